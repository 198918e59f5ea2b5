/* How a launch's tiles and local memory are laid out for a code, and which other codes can run in that layout. */
#pragma once

#include "runtime/launch/launch.h"

/* Makes this the run's code, with its cost and its layout. */
void lw_plan_launch(struct lw_kernel_run *run, struct lw_loaded_code *loaded);
void lw_lay_out(struct lw_kernel_run *run, const struct lw_code *code);
/* Whether `code` can run tiles of the launch, which is laid out for `layout`. */
bool lw_tiles_suit(const struct lw_launch *launch, const struct lw_code *layout, const struct lw_code *code);
/* What to lay a launch out for, so that it suits both if it can. */
struct lw_code lw_merge_layouts(const struct lw_code *first, const struct lw_code *second);

/* The launch in smaller tiles. Each size divides the tile's, unless the tile spans the range. */
struct lw_launch lw_refine(const struct lw_launch *launch, const uint64_t size[3]);
/* The index of the first of those that lie in `tile`. It rises with `tile`. */
uint64_t lw_corner_of(const struct lw_launch *launch, uint64_t tile, const struct lw_launch *fine);
/* Runs those in `tile` whose index is at least `least`. Returns as lw_run_with_scratch does. */
bool lw_run_rest_of(const struct lw_code *code, const struct lw_launch *launch, uint64_t tile,
                    const struct lw_launch *fine, uint64_t least);
