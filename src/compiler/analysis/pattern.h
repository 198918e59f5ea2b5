/* Indices whose lanes lie at constant distances, though not at equal ones, such as `lid ^ 4` or `lid + lid / 16`. */
#pragma once

#include "compiler/analysis/divergence.h"

enum { LW_MAX_ROW = 128 };

/* Lane i of a row has base + offsets[i], where the base is a multiple of 2^zeros: 0 if that is 32. */
struct lw_pattern {
    unsigned zeros, steps; /* `steps` counts the operations on the longest way to it */
    uint32_t offsets[LW_MAX_ROW];
};

/* NULL unless the value is a 32-bit integer with a pattern. */
const struct lw_pattern *lw_pattern_of(const struct lw_shapes *shapes, LLVMValueRef value);

/* An access at root[addend + (id ^ partner)], with a partner that is only known at run time. Each vector then covers
 * one aligned run of memory, in another order. */
struct lw_butterfly {
    LLVMValueRef id, partner, addend; /* the last may be NULL */
};

bool lw_find_butterfly(const struct lw_shapes *shapes, LLVMValueRef access, struct lw_butterfly *found);
