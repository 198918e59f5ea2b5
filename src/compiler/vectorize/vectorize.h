/* The vectorizer's steps in the pipeline. All but the last two only decide. */
#pragma once

#include "compiler/ir/unit.h"

/* Sets lw_unit.scalar_reason if lanes are out of the question, or lw_unit.is_on_trial if they may yet lose. */
void lw_list_candidates(struct lw_unit *unit);
/* After scalarize: notes what the kernel's own vectors would have saved at width 1. */
void lw_weigh_packing(struct lw_unit *unit);
/* Whether the lanes on trial gain so little that loops in lanes at width 1 may beat them. */
bool lw_doubts_lanes(struct lw_unit *unit);
bool lw_may_keep_vectors(const struct lw_unit *unit);
/* Of two planned trials, the second with its own vectors. Enters the loser among the winner's candidates, and returns
 * whether that is the second. */
bool lw_weigh_trials(struct lw_unit *usual, struct lw_unit *other);
/* The same for two units whose plans are chosen, the second with merged groups or a finer range. */
bool lw_weigh_reshaping(struct lw_unit *usual, struct lw_unit *other);
void lw_choose_lanes(struct lw_unit *unit);
void lw_limit_regions(struct lw_unit *unit);
void lw_plan_packs(struct lw_unit *unit);
/* Sets lw_unit.scalar_reason if lanes lose their trial. The unit is then of no use but for its lw_unit.code. */
void lw_choose_plan(struct lw_unit *unit);
void lw_build_entry(struct lw_unit *unit);
void lw_widen_regions(struct lw_unit *unit);

/* Only its line and file are set, and only if there is a `place`. */
struct lw_remark lw_remark_on(LLVMMetadataRef place);
/* Where lanes have lost their trial most, if the kernel has lines. */
struct lw_remark lw_blame_lanes(const struct lw_unit *trial);
