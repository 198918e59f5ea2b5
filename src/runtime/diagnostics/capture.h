/* Saves launches for `lanewise replay`. Only under `--capture`, and only the kernels that it names. The tool hears of
 * each launch that is saved, and of each that cannot be. */
#pragma once

#include "runtime/diagnostics/replica.h"

/* Saves enough to replay a launch that then crashes. The memory is that of `before`, or if that is NULL, the launch's
 * own as it is now. NULL if the launch is not saved. */
struct lw_capture *lw_begin_capture(const struct lw_kernel_run *run, const struct lw_replica *before);
/* Adds the memory as it is now and the time, which is 0 if unknown, and frees the capture. Accepts NULL. */
void lw_end_capture(struct lw_capture *capture, bool has_ended, uint64_t nanoseconds);

/* Saves a launch that has run, and whose memory `before` has kept as it was. */
static inline void lw_capture_launch(const struct lw_kernel_run *run, const struct lw_replica *before)
{
    lw_end_capture(lw_begin_capture(run, before), true, 0);
}
