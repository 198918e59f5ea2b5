#include "runtime/build/claim.h"

#include "abi/diagnostics/profile.h"
#include "runtime/base/lock.h"
#include "runtime/base/waiting.h"
#include "runtime/build/background.h"

#include <pthread.h>
#include <string.h>

static struct lw_claim *claims; /* under LW_LOCK_BACKGROUND */
static atomic_int releases;

/* Their threads have not come along. */
static void forget_claims(void)
{
    claims = NULL;
}

__attribute__((constructor)) static void follow_forks(void)
{
    pthread_atfork(NULL, NULL, forget_claims);
}

static bool try_claim(struct lw_claim *claim)
{
    lw_lock(LW_LOCK_BACKGROUND);
    const struct lw_claim *other = claims;
    while (other && memcmp(&other->key, &claim->key, sizeof claim->key) != 0)
        other = other->next;
    if (!other) {
        claim->next = claims;
        claims = claim;
    }
    lw_unlock(LW_LOCK_BACKGROUND);
    return !other;
}

bool lw_claim(struct lw_claim *claim, struct lw_cache_key key)
{
    bool has_waited = false;
    claim->key = key;
    for (int seen = releases; !try_claim(claim); seen = releases) {
        uint64_t start = lw_is_in_background() ? 0 : lw_profile_time();
        lw_lend_core(true);
        lw_sleep_on(&releases, seen, 0);
        lw_lend_core(false);
        if (start)
            lw_profile->accounts[LW_COMPILING].nanoseconds += lw_now() - start;
        has_waited = true;
    }
    return has_waited;
}

void lw_unclaim(struct lw_claim *claim)
{
    lw_lock(LW_LOCK_BACKGROUND);
    struct lw_claim **link = &claims;
    while (*link && *link != claim)
        link = &(*link)->next;
    if (*link)
        *link = claim->next;
    lw_unlock(LW_LOCK_BACKGROUND);
    releases++;
    lw_wake_all(&releases);
}
