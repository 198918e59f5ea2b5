#include "runtime/launch/switches.h"

#include "runtime/launch/contest.h"
#include "runtime/launch/layout.h"
#include "runtime/launch/scratch.h"
#include "runtime/launch/tiling.h"
#include "runtime/tiers/premises.h"
#include "runtime/tiers/recipe.h"

#include <stdlib.h>
#include <xxhash.h>

enum { MOST_CODES = 32 }; /* of a kernel, after which no more values of its arguments are bound */

static uint64_t draw(uint64_t seed, uint64_t number)
{
    return XXH3_64bits_withSeed(&number, sizeof number, seed);
}

static unsigned count_codes(const struct lw_routine *routine)
{
    unsigned count = 0;
    for (const struct lw_loaded_code *loaded = routine->codes; loaded; loaded = loaded->next)
        count++;
    return count;
}

static void add(struct lw_execution *execution, struct lw_loaded_code *loaded)
{
    if (!loaded)
        return;
    struct lw_code both = lw_merge_layouts(&execution->layout, loaded->code);
    if (lw_suits_range(&execution->run->launch, &both)) {
        execution->switches.codes[execution->switches.count++] = loaded;
        execution->layout = both;
    }
}

/* The profile is made up, as any must do. */
static void add_challengers(struct lw_execution *execution, uint64_t seed)
{
    const struct lw_version *version = execution->run->version;
    const struct lw_code *tuned = version->tuned->code;
    uint32_t *counts = calloc(tuned->tier.block_count, sizeof *counts);
    for (uint64_t i = 0; counts && i < tuned->tier.block_count; i++)
        counts[i] = (uint32_t)draw(seed, i) >> draw(seed, ~i) % 32;
    struct lw_premise premise = lw_premise_of_all(version, execution->run->launch.arguments);
    struct lw_code_recipe informed = {
        .binds = premise.count && count_codes(version->routine) < MOST_CODES,
        .profile = {(char *)counts, counts ? tuned->tier.block_count * sizeof *counts : 0}};
    add(execution, lw_compile_recipe(version, &premise, informed, 0));
    free(counts);
    struct lw_code_recipe rival = {.candidate = tuned->rivals[seed % LW_MOST_RIVALS]};
    if (!rival.candidate.lanes)
        rival.candidate = tuned->rivals[0];
    add(execution, lw_compile_recipe(version, &premise, rival, 0));
}

void lw_gather_switches(struct lw_execution *execution)
{
    struct lw_version *version = execution->run->version;
    const struct lw_code *tuned = version->tuned->code;
    uint64_t seed = lw_module_key(execution->run->module).words[1];
    execution->switches.seed = draw(seed, version->history.launches++);
    execution->layout = *tuned;
    execution->switches.codes[execution->switches.count++] = version->tuned;
    add_challengers(execution, seed);
    if (!version->general.sample)
        version->general.sample = lw_new_sample(version);
    execution->switches.sample = version->general.sample;
    if (tuned->waits || tuned->has_leader)
        return;
    uint32_t flags = LW_CODE_QUICK | (draw(seed, 0) % 2 ? LW_CODE_SMALL_LAUNCH : 0);
    const struct lw_loaded_code *quick = lw_compile_recipe(version, NULL, (struct lw_code_recipe){0}, flags);
    struct lw_launch launch = execution->run->launch;
    lw_set_extent(&launch, tuned);
    if (quick && quick->code->tier.is_quick && lw_shares_extent(&launch, quick->code))
        execution->quick.loaded = quick;
}

bool lw_run_switching(struct lw_execution *execution, uint64_t first, uint64_t end)
{
    const struct lw_kernel_run *run = execution->run;
    struct lw_sample *sample = execution->switches.sample;
    bool has_run = true;
    for (uint64_t tile = first, count, nanoseconds; has_run && tile < end; tile += count) {
        count = 1;
        uint64_t choice = draw(execution->switches.seed, tile) % (execution->switches.count + 1);
        if (choice == execution->switches.count && sample && !atomic_exchange(&sample->is_taken, true)) {
            has_run = lw_run_sampled(execution, sample, tile, &nanoseconds);
            sample->is_taken = false;
            continue;
        }
        const struct lw_code *code = execution->switches.codes[choice % execution->switches.count]->code;
        code = lw_tiles_suit(&run->launch, &execution->layout, code) ? code : run->loaded->code;
        count = LW_MIN(end - tile, code->merged_groups);
        has_run = lw_run_with_scratch(code, &run->launch, tile, tile + count);
    }
    return has_run;
}
