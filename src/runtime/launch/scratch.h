/* The local and private memory of the thread that runs a kernel, and a stack if the kernel needs a large one. They are
 * kept for the thread's later launches. */
#pragma once

#include "abi/launch.h"

#include <stdbool.h>

/* What one thread needs for the tiles of this launch. */
uint64_t lw_private_bytes(const struct lw_code *code, const struct lw_launch *launch);

/* Runs the tiles from `first` up to `end` on this thread. False if there is no memory for that. */
bool lw_run_with_scratch(const struct lw_code *code, const struct lw_launch *launch, uint64_t first, uint64_t end);
/* The same for all tiles, outside any command: whatever this thread's stack and floating-point state are. */
bool lw_run_on_any_thread(const struct lw_code *code, const struct lw_launch *launch);
