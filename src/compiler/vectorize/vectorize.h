/* The vectorizer's steps in the pipeline. All but the last two only decide. */
#pragma once

#include "compiler/ir/unit.h"

void lw_choose_lanes(struct lw_unit *unit);
void lw_limit_regions(struct lw_unit *unit);
void lw_plan_packs(struct lw_unit *unit);
void lw_plan_calls(struct lw_unit *unit);
/* Sets lw_unit.prefers_scalar if width 1 is better after all. The pipeline then goes back to before the lanes. */
void lw_choose_width(struct lw_unit *unit);
bool lw_may_choose_width(const struct lw_unit *unit);
void lw_build_entry(struct lw_unit *unit);
void lw_widen_regions(struct lw_unit *unit);
