/* Traces pointers back to the small object that they point into. */
#pragma once

#include "compiler/analysis/divergence.h"

struct lw_roots {
    const struct lw_shapes *shapes; /* for a whole group */
    struct lw_map root_of, scale_of, alignment_of;
    struct lw_map stand_ins; /* from a kept function's parameter to the same as root[index]; a root's is itself */
    struct lw_map mixed;     /* phis and selects whose inputs have different roots: their own root, or none */
};

struct lw_roots *lw_find_roots(const struct lw_shapes *shapes, struct lw_map stand_ins);
/* A private variable, or a pointer that a whole group shares; NULL if the object is unknown or may be large. */
LLVMValueRef lw_root_of(const struct lw_roots *roots, LLVMValueRef pointer);
/* A power of two that divides every offset from the root. */
unsigned lw_scale_of(const struct lw_roots *roots, LLVMValueRef root);

/* A power of two that provably divides the offset of this pointer into a private variable. */
unsigned lw_alignment_of(const struct lw_roots *roots, LLVMValueRef pointer);
