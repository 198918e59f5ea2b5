#include "runtime/tiers/record.h"

#include "runtime/base/lock.h"
#include "runtime/build/helper_file.h"
#include "runtime/build/module.h"
#include "runtime/tiers/recipe.h"
#include "support/settings.h"

#include <string.h>

/* It has no padding. The champion's profile and the contest's follow it. */
struct record {
    uint64_t heat, spent_heat, pace, usual_pace, compilations, step, attempt;
    uint64_t champion_binds;
    struct lw_candidate champion;
    struct lw_tally tallies[2];
    uint64_t launches, changed, returned, restless, values[LW_MOST_STEERING][2];
    struct lw_premise premises[LW_MOST_PREMISES];
};

/* Another build of the compiler may have other rivals. The diagnostics compile a program anew, with its lines, and find
 * its record by the instructions. */
static struct lw_cache_key key_of(const struct lw_contest *contest)
{
    const struct lw_version *version = contest->version;
    struct lw_cache_key parts[] = {
        {{sizeof(struct record)}},
        {{0}},
        version->tuned ? version->tuned->key : lw_module_key(version->routine->module),
        lw_cache_key_of((struct lw_bytes){version->routine->info->name, strlen(version->routine->info->name)}),
        lw_cache_key_of((struct lw_bytes){(const char *)&version->specialization,
                                          lw_specialization_size(&version->specialization)}),
        lw_cache_key_of((struct lw_bytes){(const char *)&lw_settings()->disable, sizeof lw_settings()->disable}),
        lw_cache_key_of((struct lw_bytes){(const char *)&contest->premise, sizeof contest->premise}),
    };
    lw_helper_identify(&parts[1]);
    return lw_cache_key_of((struct lw_bytes){(const char *)parts, sizeof parts});
}

static void put_history(struct record *record, const struct lw_version *version)
{
    const struct lw_history *history = &version->history;
    record->launches = history->launches;
    record->changed = history->changed;
    record->returned = history->returned;
    record->restless = history->restless;
    for (int i = 0; i < 2 * LW_MOST_STEERING; i++)
        record->values[i / 2][i % 2] = history->values[i / 2][i % 2];
    for (int i = 0; i < LW_MOST_PREMISES && version->premised[i]; i++)
        record->premises[i] = version->premised[i]->premise;
}

static void get_history(const struct record *record, struct lw_history *history)
{
    history->launches = record->launches;
    history->changed = record->changed;
    history->returned = record->returned;
    history->restless = record->restless;
    for (int i = 0; i < 2 * LW_MOST_STEERING; i++)
        history->values[i / 2][i % 2] = record->values[i / 2][i % 2];
}

/* A compilation slows the one run in which it comes. So the next few runs should pay for theirs mostly by themselves.
 */
static uint64_t heat_to_leave(const struct lw_contest *contest)
{
    enum { LEFT_SHARE = 4 };
    uint64_t heat = contest->heat, settled = LW_MIN(LW_MAX(contest->inherited_heat, contest->spent_heat), heat);
    return contest->version->tuned ? settled + (heat - settled) / LEFT_SHARE : heat;
}

void lw_save_contest(struct lw_contest *contest)
{
    const struct lw_version *version = contest->version;
    const struct lw_loaded_code *champion = contest->champion;
    struct record record = {
        .heat = heat_to_leave(contest),
        .spent_heat = contest->spent_heat,
        .pace = contest->pace,
        .compilations = contest->compilations,
        .step = contest->step,
        .attempt = contest->attempt,
        .champion_binds = champion->specialization.fact_count > version->specialization.fact_count,
        .champion = champion->specialization.candidate,
    };
    lw_lock(LW_LOCK_CONTESTS);
    record.usual_pace = contest->window.usual_pace;
    memcpy(record.tallies, contest->duel ? contest->duel->tallies : contest->resumed, sizeof record.tallies);
    lw_unlock(LW_LOCK_CONTESTS);
    if (contest == &version->general)
        put_history(&record, version);
    struct lw_buffer bytes = {0};
    lw_buffer_append(&bytes, &record, sizeof record);
    lw_put_bytes(&bytes, champion->profile);
    lw_put_bytes(&bytes, contest->profile);
    if (!bytes.failed)
        lw_cache_write(key_of(contest), lw_bytes_of(&bytes));
    lw_buffer_free(&bytes);
}

/* A champion that has left the cache is compiled again. */
static void restore(struct lw_contest *contest, const struct record *record, struct lw_code_recipe recipe,
                    struct lw_bytes profile)
{
    const struct lw_version *version = contest->version;
    contest->heat = contest->inherited_heat = record->heat;
    contest->spent_heat = record->spent_heat;
    contest->pace = record->pace;
    contest->attempt = (uint32_t)record->attempt;
    struct lw_loaded_code *champion = version->tuned ? lw_compile_recipe(version, &contest->premise, recipe, 0) : NULL;
    char *copy = champion ? lw_routine_allocate(version->routine, profile.size) : NULL;
    if (!copy)
        return;
    contest->champion = champion;
    contest->profile = (struct lw_bytes){memcpy(copy, profile.data, profile.size), profile.size};
    contest->step = (uint32_t)LW_MIN(record->step, LW_STEP_END);
    contest->compilations = record->compilations;
    lw_lock(LW_LOCK_CONTESTS);
    contest->window.usual_pace = record->usual_pace;
    lw_unlock(LW_LOCK_CONTESTS);
    memcpy(contest->resumed, record->tallies, sizeof record->tallies);
}

void lw_load_contest(struct lw_contest *contest, struct lw_premise premises[LW_MOST_PREMISES])
{
    struct lw_buffer file = {0};
    struct lw_reader reader = {0};
    struct record record = {0};
    if (lw_cache_read(key_of(contest), &file, &reader.rest)) {
        lw_get_raw(&reader, &record, sizeof record);
        struct lw_code_recipe recipe = {record.champion_binds, record.champion, lw_get_bytes(&reader)};
        struct lw_bytes profile = lw_get_bytes(&reader);
        if (lw_read_whole(&reader))
            restore(contest, &record, recipe, profile);
        if (lw_read_whole(&reader) && premises) {
            get_history(&record, &contest->version->history);
            memcpy(premises, record.premises, sizeof record.premises);
        }
    }
    lw_buffer_free(&file);
}
