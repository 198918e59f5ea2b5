/* The part of a contest that the threads of launches run. None of it waits. */
#pragma once

#include "runtime/tiers/version.h"

/* Books a thread's time on a launch with these arguments, and calls the chore if that has work. */
void lw_add_heat(struct lw_contest *contest, const void *arguments, uint64_t nanoseconds);
/* Notes how fast tuned code has run. A settled contest is reopened if that has changed much. */
void lw_note_pace(struct lw_contest *contest, uint64_t nanoseconds, uint64_t items);
void lw_end_bout(struct lw_contest *contest, struct lw_duel *duel, int side, uint64_t nanoseconds, uint64_t items);

/* NULL unless the contest wants a sample and no other thread is taking one. */
struct lw_sample *lw_take_sample(struct lw_contest *contest);
/* `nanoseconds` is 0 if the launch's tiles do not suit the counting code. */
void lw_return_sample(struct lw_contest *contest, struct lw_sample *sample, uint64_t nanoseconds);
