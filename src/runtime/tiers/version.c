#include "runtime/tiers/version.h"

#include "abi/diagnostics/watcher.h"
#include "runtime/tiers/premises.h"
#include "runtime/tiers/record.h"
#include "runtime/tiers/tuner.h"
#include "support/settings.h"

#include <string.h>

bool lw_tunes_in_background(void)
{
    return lw_settings()->background && lw_watch_mode != LW_WATCH_CHECK && lw_watch_mode != LW_WATCH_VERIFY &&
           !lw_settings()->switches;
}

static struct lw_version *find(struct lw_version *list, const struct lw_specialization *specialization)
{
    while (list && memcmp(&list->specialization, specialization, lw_specialization_size(specialization)) != 0)
        list = list->next;
    return list;
}

struct lw_version *lw_find_version(const struct lw_routine *routine, const struct lw_specialization *specialization)
{
    return find(routine->versions, specialization);
}

static struct lw_loaded_code *first_code(struct lw_version *version, struct lw_first_launch launch,
                                         struct lw_buffer *log)
{
    struct lw_routine *routine = version->routine;
    if (!lw_tunes_in_background())
        return lw_routine_code(routine, &version->specialization, log);
    struct lw_specialization hasty = version->specialization;
    hasty.flags |= launch.flags;
    struct lw_loaded_code *loaded = lw_routine_recall(routine, &hasty, (struct lw_bytes){0});
    if (!loaded && launch.is_timed)
        lw_await_free_cores();
    if (!loaded || (routine->is_guessed && !routine->is_launched))
        lw_compile_ahead(launch.kernel, &hasty);
    routine->is_launched = true;
    if (!loaded)
        loaded = lw_routine_code(routine, &hasty, log);
    /* Quick code runs in the smallest tiles, and the leaders must all be in the first. */
    if (loaded && loaded->code->tier.is_quick && loaded->code->has_leader)
        return lw_routine_code(routine, &version->specialization, log);
    return loaded;
}

static bool has_future(const struct lw_code *code)
{
    return code->tier.is_quick || code->rival_cost || code->tier.steering || code->tier.divisors;
}

void lw_resume_version(struct lw_version *version)
{
    struct lw_premise premises[LW_MOST_PREMISES] = {0};
    lw_load_contest(&version->general, premises);
    lw_restore_premises(version, premises);
    lw_resume_contest(&version->general);
}

/* Threads that miss together each make a version, and the first one's is kept. */
static struct lw_version *publish(struct lw_routine *routine, struct lw_version *version)
{
    version->next = routine->versions;
    do {
        struct lw_version *earlier = find(version->next, &version->specialization);
        if (earlier)
            return earlier;
    } while (!atomic_compare_exchange_weak(&routine->versions, &version->next, version));
    if (!version->tuned)
        lw_post_chore(&version->general.chore, LW_WHEN_IDLE);
    return version;
}

struct lw_version *lw_add_version(struct lw_routine *routine, const struct lw_specialization *specialization,
                                  struct lw_first_launch launch, struct lw_buffer *log)
{
    struct lw_version *version = lw_routine_allocate(routine, sizeof *version);
    if (!version) {
        lw_buffer_printf(log, "error: out of memory\n");
        return NULL;
    }
    version->routine = routine;
    memcpy(&version->specialization, specialization, lw_specialization_size(specialization));
    struct lw_loaded_code *first = first_code(version, launch, log);
    if (!first)
        return NULL;
    version->first = first;
    version->tuned = first->code->tier.is_quick ? NULL : first;
    lw_open_contest(&version->general, version, first);
    version->is_final = !has_future(first->code) || specialization->flags & LW_CODE_CHECKED || lw_settings()->switches;
    if (!version->is_final)
        lw_resume_version(version);
    return publish(routine, version);
}
