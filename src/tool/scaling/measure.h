/* Times a few launches and a copy on this installation's driver, in a child process. */
#pragma once

#include "support/buffer.h"

#include <stdint.h>

enum lw_figure { LW_ARITHMETIC, LW_TRIAD, LW_COPY, LW_LAUNCH, LW_FIGURE_COUNT };

/* `bytes` is the size of each of the triad's three arrays, a multiple of 4096. Gives GFLOP/s, GB/s twice, and
 * microseconds. False after appending the reason to `fault`. Call it before this process has used OpenCL. */
bool lw_measure_scaling(unsigned threads, uint64_t bytes, double figures[LW_FIGURE_COUNT], struct lw_buffer *fault);
