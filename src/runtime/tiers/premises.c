/* An argument is bound while it has had one value, or two of which one has come back. A third value rules it out for
 * good, so a step counter is never chased. The history is only advice, and races may spoil it. */
#include "runtime/tiers/premises.h"

#include "runtime/tiers/record.h"
#include "runtime/tiers/tuner.h"

#include <string.h>

/* A longer stride is no easier to load when it is known, and a longer loop is not unrolled. */
enum { LARGEST_STEERING = 64 };
#define LARGE (UINT64_C(1) << 63) /* stands for all values beyond that */

#define each_bit(index, mask) \
    for (uint64_t index##_left = (mask), index; index##_left && ((index) = __builtin_ctzll(index##_left), true); \
         index##_left &= index##_left - 1)

/* Sign-extended. */
static uint64_t value_of(const struct lw_version *version, const void *arguments, uint64_t index)
{
    const struct lw_argument *argument = &version->routine->info->arguments[index];
    const char *bytes = (const char *)arguments + argument->offset;
    switch (argument->size) {
    case sizeof(int8_t):
        return (uint64_t)(int64_t)*(const int8_t *)bytes;
    case sizeof(int16_t):
        return (uint64_t)*(const int16_t *)bytes;
    case sizeof(int32_t):
        return (uint64_t)*(const int32_t *)bytes;
    default:
        return *(const uint64_t *)bytes;
    }
}

static const struct lw_tier *tier_of(const struct lw_version *version)
{
    return &(version->tuned ? version->tuned : version->general.champion)->code->tier;
}

static uint64_t telling_value(const struct lw_version *version, const void *arguments, uint64_t index)
{
    uint64_t value = value_of(version, arguments, index);
    return tier_of(version)->divisors >> index & 1 || value + LARGEST_STEERING <= 2 * LARGEST_STEERING ? value : LARGE;
}

static uint64_t watched(const struct lw_version *version)
{
    return (tier_of(version)->steering | tier_of(version)->divisors) & ~version->history.restless;
}

static bool meets(const struct lw_version *version, const struct lw_premise *premise, const void *arguments)
{
    for (const struct lw_fact *fact = premise->facts; fact < premise->facts + premise->count; fact++)
        if (value_of(version, arguments, fact->argument) != fact->value)
            return false;
    return true;
}

struct lw_contest *lw_contest_for(struct lw_version *version, const void *arguments)
{
    for (int i = 0; i < LW_MOST_PREMISES && version->premised[i]; i++)
        if (meets(version, &version->premised[i]->premise, arguments))
            return version->premised[i];
    return &version->general;
}

void lw_note_arguments(struct lw_version *version, const void *arguments)
{
    struct lw_history *history = &version->history;
    uint64_t launches = history->launches;
    each_bit(index, watched(version))
    {
        _Atomic uint64_t *known = history->values[index];
        uint64_t value = telling_value(version, arguments, index), bit = UINT64_C(1) << index;
        if (!launches) {
            known[0] = value;
        } else if (!(history->changed & bit)) {
            if (value == known[0])
                continue;
            known[1] = value;
            history->changed |= bit;
        } else if (value != known[0] && value != known[1]) {
            history->restless |= bit;
        } else if (!(history->returned & bit)) {
            history->returned |= bit;
        }
    }
    if (launches < 2)
        history->launches = launches + 1;
}

bool lw_propose_premise(const struct lw_version *version, const void *arguments, struct lw_premise *premise)
{
    premise->count = 0;
    if (!version->tuned || version->premised[LW_MOST_PREMISES - 1])
        return false;
    each_bit(index, watched(version) & (~version->history.changed | version->history.returned))
    {
        uint64_t value = telling_value(version, arguments, index);
        if (value != LARGE && premise->count < LW_MOST_BOUND)
            premise->facts[premise->count++] = (struct lw_fact){index, value};
    }
    return premise->count && version->specialization.fact_count + premise->count <= LW_MAX_FACTS;
}

struct lw_premise lw_premise_of_all(const struct lw_version *version, const void *arguments)
{
    struct lw_premise premise = {0};
    each_bit(index, watched(version)) if (premise.count <
                                          LW_MIN(LW_MOST_BOUND, LW_MAX_FACTS - version->specialization.fact_count))
        premise.facts[premise.count++] = (struct lw_fact){index, value_of(version, arguments, index)};
    return premise;
}

static struct lw_contest *new_contest(struct lw_version *version, const struct lw_premise *premise)
{
    struct lw_contest *contest = lw_routine_allocate(version->routine, sizeof *contest);
    if (contest) {
        memcpy(contest->premise.facts, premise->facts, premise->count * sizeof *premise->facts);
        contest->premise.count = premise->count;
        lw_open_contest(contest, version, version->general.champion);
    }
    return contest;
}

static void add(struct lw_version *version, struct lw_contest *contest)
{
    for (int i = 0; i < LW_MOST_PREMISES; i++) {
        struct lw_contest *earlier = NULL;
        if (atomic_compare_exchange_strong(&version->premised[i], &earlier, contest) ||
            memcmp(&earlier->premise, &contest->premise, sizeof contest->premise) == 0)
            return;
    }
}

void lw_add_premise(struct lw_version *version, const struct lw_premise *premise)
{
    struct lw_contest *contest = new_contest(version, premise);
    if (!contest)
        return;
    contest->heat = atomic_exchange(&version->general.heat, 0);
    contest->pace = version->general.pace;
    add(version, contest);
    version->general.save_at = 0;
    lw_post_chore(&version->general.chore, LW_AT_ONCE);
}

static bool is_worth_restoring(const struct lw_version *version, const struct lw_premise *premise)
{
    bool is = premise->count && premise->count <= LW_MOST_BOUND &&
              version->specialization.fact_count + premise->count <= LW_MAX_FACTS;
    for (uint64_t i = 0; is && i < premise->count; i++)
        is = premise->facts[i].argument < LW_MOST_STEERING && watched(version) >> premise->facts[i].argument & 1;
    return is;
}

void lw_restore_premises(struct lw_version *version, const struct lw_premise premises[LW_MOST_PREMISES])
{
    for (int i = 0; i < LW_MOST_PREMISES && version->tuned; i++) {
        struct lw_contest *contest =
            is_worth_restoring(version, &premises[i]) ? new_contest(version, &premises[i]) : NULL;
        if (!contest)
            continue;
        lw_load_contest(contest, NULL);
        lw_resume_contest(contest);
        add(version, contest);
    }
}
