/* Two codes alternate on the same launches and threads until their times tell which is faster. */
#pragma once

#include "runtime/build/code.h"

/* Sums over one side's bouts, of their nanoseconds t and their work-items n. */
struct lw_tally {
    double bouts, t, n, tt, tn, nn;
};

enum lw_verdict { LW_UNDECIDED, LW_CHAMPION_STAYS, LW_CHALLENGER_WINS };

struct lw_duel {
    struct lw_loaded_code *codes[2]; /* the challenger is side 1 */
    _Atomic uint64_t bouts_begun;
    /* Under LW_LOCK_CONTESTS. */
    struct lw_tally tallies[2];
    enum lw_verdict verdict;
};

/* The sides follow the Thue-Morse sequence, which is fair to work that grows along the range or has a period. */
static inline int lw_next_side(struct lw_duel *duel)
{
    return __builtin_parityll(duel->bouts_begun++);
}

void lw_add_bout(struct lw_tally *tally, uint64_t nanoseconds, uint64_t items);
enum lw_verdict lw_judge_duel(const struct lw_tally tallies[2]);
