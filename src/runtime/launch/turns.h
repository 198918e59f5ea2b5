/* Runs a work-group whose sub-groups may wait for each other: each on a stack of its own, in turns. */
#pragma once

#include "abi/launch.h"

#include <stdbool.h>

/* For code with lw_code.takes_turns; otherwise like its `run`. False if there is no memory for the stacks. */
bool lw_run_in_turns(const struct lw_code *code, const struct lw_launch *launch, void *local_memory,
                     void *private_memory, uint64_t first, uint64_t end);
/* lw_launch.pause */
void lw_pause(int at_barrier);
