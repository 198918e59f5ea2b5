/* Values that are saved over barriers share a place where one flows into the other, as an accumulator and its next
 * value do, and no region needs both. The regions in between then need not copy them. */
#pragma once

#include "compiler/analysis/liveness.h"

/* Sets each saved value's `owner`. */
void lw_coalesce_slots(struct lw_liveness *liveness);
