/* Merges identical work in flight. A thread claims a key before it looks for the result, and lets go once the result
 * is where the next one looks. */
#pragma once

#include "runtime/build/cache.h"

struct lw_claim {
    struct lw_claim *next;
    struct lw_cache_key key;
};

/* Waits while another thread holds the key, and returns whether it has. `claim` stays in place until lw_unclaim. */
bool lw_claim(struct lw_claim *claim, struct lw_cache_key key);
void lw_unclaim(struct lw_claim *claim);
