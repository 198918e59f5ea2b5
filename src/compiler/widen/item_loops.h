/* The loops that take a region through the work-items of a tile. */
#pragma once

#include "compiler/analysis/plan.h"
#include "compiler/widen/frame.h"

void lw_build_item_loops(struct lw_unit *unit, struct lw_frame *frame, const struct lw_plan *plan,
                         const struct lw_region_plan *region);
