#include "runtime/tiers/recipe.h"

static struct lw_specialization specialize(const struct lw_version *version, const struct lw_premise *premise,
                                           struct lw_code_recipe recipe, uint32_t flags)
{
    struct lw_specialization specialization = version->specialization;
    specialization.flags |= flags | LW_CODE_UNANNOUNCED;
    specialization.candidate = recipe.candidate;
    for (uint64_t i = 0; recipe.binds && i < premise->count; i++)
        specialization.facts[specialization.fact_count++] = premise->facts[i];
    return specialization;
}

static bool is_plain_recipe(struct lw_code_recipe recipe)
{
    return !recipe.binds && !recipe.profile.size && lw_same_candidate(recipe.candidate, (struct lw_candidate){0});
}

struct lw_loaded_code *lw_recall_recipe(const struct lw_contest *contest, struct lw_code_recipe recipe)
{
    const struct lw_version *version = contest->version;
    struct lw_specialization specialization = specialize(version, &contest->premise, recipe, 0);
    return is_plain_recipe(recipe) ? version->tuned
                                   : lw_routine_recall(version->routine, &specialization, recipe.profile);
}

struct lw_loaded_code *lw_compile_recipe(const struct lw_version *version, const struct lw_premise *premise,
                                         struct lw_code_recipe recipe, uint32_t flags)
{
    struct lw_specialization specialization = specialize(version, premise, recipe, flags);
    return is_plain_recipe(recipe) && !flags ? version->tuned
                                             : lw_routine_try(version->routine, &specialization, recipe.profile);
}

struct lw_sample *lw_new_sample(const struct lw_version *version)
{
    const struct lw_code *tuned = version->tuned->code;
    if (tuned->waits || tuned->has_leader || version->routine->info->uses & LW_USES_SUB_GROUPS ||
        version->specialization.flags & LW_CODE_WARPS)
        return NULL;
    struct lw_loaded_code *code = lw_compile_recipe(version, NULL, (struct lw_code_recipe){0}, LW_CODE_COUNTS);
    size_t bytes = code ? code->code->tier.block_count * sizeof(uint32_t) : 0;
    struct lw_sample *sample = code ? lw_routine_allocate(version->routine, sizeof *sample + bytes) : NULL;
    if (sample)
        sample->code = code;
    return sample;
}
