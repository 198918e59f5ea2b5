/* Finds that only the first work-items of each row have anything to do in a region, as under `if (lid < step)`. */
#pragma once

#include "compiler/analysis/shape.h"

/* If so, adds a call of LW_LIMIT and returns true. `shapes` are for a whole group. */
bool lw_limit_work_items(const struct lw_shapes *shapes, unsigned dimension);
