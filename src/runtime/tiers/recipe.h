/* The codes that are derived from a version that has tuned code. */
#pragma once

#include "runtime/tiers/version.h"

/* How a code differs from its version's tuned code. */
struct lw_code_recipe {
    bool binds; /* the arguments of the contest's premise */
    struct lw_candidate candidate;
    struct lw_bytes profile;
};

/* NULL unless it is loaded or in the cache. */
struct lw_loaded_code *lw_recall_recipe(const struct lw_contest *contest, struct lw_code_recipe recipe);
/* NULL if the compiler fails. `flags` are added to the version's. */
struct lw_loaded_code *lw_compile_recipe(const struct lw_version *version, const struct lw_premise *premise,
                                         struct lw_code_recipe recipe, uint32_t flags);
/* NULL if the compiler fails, or the version's tuned code does not allow for one. */
struct lw_sample *lw_new_sample(const struct lw_version *version);
