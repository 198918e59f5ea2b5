/* The local and private memory of the thread that runs a kernel. It is kept for the thread's later launches. */
#pragma once

#include "abi/launch.h"

#include <stdbool.h>

struct lw_scratch_sizes {
    uint64_t local_bytes, private_bytes;
};

/* Runs the tiles from `first` up to `end` on this thread. False if there is no memory for that. */
bool lw_run_with_scratch(const struct lw_code *code, const struct lw_launch *launch, struct lw_scratch_sizes sizes,
                         uint64_t first, uint64_t end);
