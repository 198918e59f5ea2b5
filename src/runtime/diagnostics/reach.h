/* The memory that a launch can reach: that of its arguments, and the shared virtual memory that those point to. */
#pragma once

#include "runtime/diagnostics/capture/record.h"
#include "runtime/launch/launch.h"

/* Fills in the blocks of `saved`, but for their hashes, and says in `caveat` what they may lack. False, with the
 * reason there, if they cannot be told. */
bool lw_find_blocks(const struct lw_kernel_run *run, struct lw_saved_launch *saved, struct lw_buffer *caveat);
