/* The setting `switches`, which tests that all codes of a kernel give the same bytes, and fit together at any tile. A
 * launch waits for several, begins in quick code, and changes its code at random. The choices follow from the program
 * and from how many launches have gone before. */
#pragma once

#include "runtime/launch/execution.h"

/* Fills in `switches`, `layout` and perhaps `quick.loaded`. */
void lw_gather_switches(struct lw_execution *execution);
/* Returns as lw_run_with_scratch does. */
bool lw_run_switching(struct lw_execution *execution, uint64_t first, uint64_t end);
