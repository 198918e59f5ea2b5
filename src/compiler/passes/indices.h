/* Builds the offsets of pointers from their roots as 32-bit numbers. */
#pragma once

#include "compiler/analysis/roots.h"

/* All zeros but `roots` is one that has built nothing yet. */
struct lw_indexer {
    const struct lw_roots *roots;
    struct lw_map offset_of, narrow_of;
};

/* variable + constant, modulo 2^32, in units of the root's scale. `variable` may be NULL. */
struct lw_index {
    LLVMValueRef variable;
    uint32_t constant;
};

/* Adds the instructions that compute the index beside those that compute the pointer. Moves the builder. */
struct lw_index lw_index_of(struct lw_indexer *indexer, LLVMValueRef pointer);
/* Rewrites the pointers of all accesses as root[32-bit index] + constant. Kept functions may be replaced. */
void lw_index_accesses(struct lw_unit *unit);
LLVMValueRef lw_index_value(struct lw_unit *unit, struct lw_index index);
