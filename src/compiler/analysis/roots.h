/* Traces pointers back to the small object that they point into, and their offsets in it as 32-bit numbers. */
#pragma once

#include "compiler/analysis/shape.h"

struct lw_roots {
    const struct lw_shapes *shapes; /* for a whole group */
    struct lw_map root_of, scale_of, alignment_of, offset_of, narrow_of;
    struct lw_map mixed; /* phis and selects whose inputs have different roots: their own root, or none */
};

/* variable + constant, modulo 2^32, in units of the root's scale. `variable` may be NULL. */
struct lw_index {
    LLVMValueRef variable;
    uint32_t constant;
};

struct lw_roots *lw_find_roots(const struct lw_shapes *shapes);
/* A private variable, or a pointer that a whole group shares; NULL if the object is unknown or may be large. */
LLVMValueRef lw_root_of(const struct lw_roots *roots, LLVMValueRef pointer);
/* A power of two that divides every offset from the root. */
unsigned lw_scale_of(const struct lw_roots *roots, LLVMValueRef root);

/* A power of two that provably divides the offset of this pointer into a private variable. */
unsigned lw_alignment_of(const struct lw_roots *roots, LLVMValueRef pointer);
/* Adds the instructions that compute the index beside those that compute the pointer. Moves the builder. */
struct lw_index lw_index_of(struct lw_roots *roots, LLVMValueRef pointer);
LLVMValueRef lw_index_value(struct lw_unit *unit, struct lw_index index);
