/* How far the lanes of a pack are likely to go the same way. */
#pragma once

#include "compiler/analysis/divergence.h"

double lw_items_of(const struct lw_shapes *shapes);
bool lw_is_divergent_loop(const struct lw_shapes *shapes, const struct lw_block *header);
/* How often the pack runs the block in one call of its function. The blocks must be weighed: see loops.h. */
double lw_runs_of(const struct lw_shapes *shapes, const struct lw_block *block);
/* Whether the lanes leave the loop at about the same time, since only their ids tell when. */
bool lw_ends_evenly(const struct lw_shapes *shapes, const struct lw_block *header);
/* The share of a loop's time in which a lane only waits for the others. */
double lw_idle_share(const struct lw_shapes *shapes, const struct lw_block *header);
/* Whether the lanes' values differ by more than their ids. A long search gives up, and says so. */
bool lw_comes_from_data(const struct lw_shapes *shapes, LLVMValueRef root);
