/* A launch's part in a contest (runtime/tiers/version.h). Its tiles run in slices, between which it may take a sample,
 * give a challenger a bout, or go on in a new champion. Codes change within a launch only if its tiles suit them.
 * Otherwise, and if launches are short, whole launches are a duel's bouts. */
#pragma once

#include "runtime/launch/execution.h"

bool lw_needs_watching(const struct lw_kernel_run *run, const struct lw_contest *contest);
/* Before the tiles run. It may change run->loaded and the layout. */
void lw_enter_contest(struct lw_execution *execution, struct lw_contest *contest);
/* These return as lw_run_with_scratch does. */
bool lw_run_contested(struct lw_execution *execution, uint64_t first, uint64_t end);
/* Runs a corner of the tile in the sample's code if that suits it, and the rest in run->loaded. Gives the corner's
 * nanoseconds, or 0. */
bool lw_run_sampled(struct lw_execution *execution, struct lw_sample *sample, uint64_t tile, uint64_t *nanoseconds);
void lw_leave_contest(struct lw_execution *execution, struct lw_contest *contest, uint64_t nanoseconds);

/* How many of the tiles that a thread has `left` it should run at once. */
uint64_t lw_next_slice(const struct lw_execution *execution, uint64_t left);
/* Adds the time to the contest's heat, and fits the length of slices to it. */
void lw_book_slice(struct lw_execution *execution, struct lw_contest *contest, uint64_t tiles, uint64_t nanoseconds);
