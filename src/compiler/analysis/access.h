/* How a pack makes each access to memory. The emitter, the cost model and `--explain` all go by this. */
#pragma once

#include "compiler/analysis/interleaving.h"
#include "compiler/analysis/pattern.h"

enum lw_access_kind {
    LW_ONE_ADDRESS,   /* a scalar for each row */
    LW_CONTIGUOUS,    /* a vector, forwards or backwards */
    LW_LIKELY_RUN,    /* a test at run time, and then a vector or LW_SCATTERED */
    LW_BUTTERFLY,     /* a vector and a permutation */
    LW_DENSE_GROUP,   /* with its interleaved group, as whole vectors and shuffles */
    LW_SPARSE_GROUP,  /* with its group, some bytes for each lane and a transposition */
    LW_CROSSWISE,     /* the rows lie side by side for each lane, and are moved like the fields of such a group */
    LW_SCATTERED,     /* a gather or scatter */
    LW_SHARED_ATOMIC, /* one for the pack, if its operation allows that */
    LW_EACH_LANE,     /* a loop over the lanes that are on */
};

struct lw_access_plan {
    enum lw_access_kind kind;
    int64_t size;
    const struct lw_interleaved *group;
    struct lw_butterfly butterfly;
};

/* `groups` holds those that lw_find_interleaved has found in the access's block. */
struct lw_access_plan lw_classify_access(const struct lw_shapes *shapes, const struct lw_map *groups,
                                         LLVMValueRef access);
/* What `--explain` calls it, or NULL if it is not slow. */
const char *lw_slow_access_name(enum lw_access_kind kind, LLVMValueRef access);
/* Whether the lanes lie so close together that they use the whole of each cache line that they touch. */
bool lw_is_coalesced(const struct lw_shapes *shapes, LLVMValueRef access);
