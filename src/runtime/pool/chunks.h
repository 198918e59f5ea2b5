/* Deals out the steps of a loop without a lock. Each core under a branch has a part of them, which depends only on the
 * number of steps: so its caches and its node may still hold that data from the last launch. A thread that has done its
 * part takes from the nearest that has steps left. */
#pragma once

#include "runtime/base/waiting.h"
#include "runtime/pool/team.h"

#include <stdalign.h>

enum { LW_STEP_BITS = 48 };

/* Of a branch: a round's number above LW_STEP_BITS, and below them the steps that have been taken from a core's part,
 * or 1 if a larger branch has none left. One of an earlier round counts as 0, so a round begins without clearing any.
 */
struct lw_mark {
    alignas(LW_CACHE_LINE) _Atomic uint64_t word;
};

struct lw_chunks {
    const struct lw_branch *top;
    struct lw_mark *marks; /* by the branches' index */
    uint16_t round;
    bool is_backwards;     /* each part is dealt out from its end */
    uint64_t first, count; /* the steps before `first` are not dealt; the count has at most LW_STEP_BITS */
    uint64_t least;        /* steps that are worth taking */
};

/* One thread's way through the parts. */
struct lw_taker {
    uint64_t first, end; /* the chunk last taken */
    const struct lw_branch *home, *core;
    unsigned path; /* its bits choose among equally near parts, so that thieves spread */
    uint64_t most;
    unsigned node;
    bool keeps_to_node; /* until its caller says otherwise */
};

struct lw_taker lw_chunks_taker(const struct lw_chunks *chunks, unsigned unit);
/* False when every step has been taken, and `core` is then NULL; or when it keeps to its node and that has none left.
 */
bool lw_chunks_take(const struct lw_chunks *chunks, struct lw_taker *taker);
/* Whether some thread has found that out. */
bool lw_chunks_are_gone(const struct lw_chunks *chunks);
