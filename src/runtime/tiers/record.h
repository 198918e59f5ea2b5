/* A contest's record in the cache, by which it goes on in later processes. Of processes that run together, the last to
 * write prevails. */
#pragma once

#include "runtime/tiers/version.h"

/* Only for the contest's chore. */
void lw_save_contest(struct lw_contest *contest);
/* Brings a contest that has just been opened to where the record left off, if there is one. A general contest's also
 * holds the version's history, and its `premises`. */
void lw_load_contest(struct lw_contest *contest, struct lw_premise premises[LW_MOST_PREMISES]);
