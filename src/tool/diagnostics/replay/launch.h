/* Runs a captured launch. */
#pragma once

#include "tool/diagnostics/replay/memory.h"

/* Gives the time that the device reports. False, with the device's failure. */
bool lw_run_launch(struct lw_placed_memory *memory, cl_program program, uint64_t *nanoseconds);
