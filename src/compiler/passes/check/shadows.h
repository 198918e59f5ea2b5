/* Computes beside each value which of its bits are unset, and where they come from, as MemorySanitizer does
 * (Stepanov and Serebryany). Builders insert where unit->builder stands. */
#pragma once

#include "compiler/ir/ir.h"

struct lw_shadow_value {
    LLVMValueRef mask;   /* of lw_mask_type; NULL if the value is always set */
    LLVMValueRef origin; /* see abi/diagnostics/check.h; means nothing while the mask is zero */
};

/* Integers in the shape of the type. A struct or an array has one bit for all. */
LLVMTypeRef lw_mask_type(const struct lw_unit *unit, LLVMTypeRef type);
LLVMValueRef lw_build_any(struct lw_unit *unit, LLVMValueRef mask);
/* A mask of this type in which each lane is wholly unset if a bit of that lane, or else of any, is. */
LLVMValueRef lw_build_spread(struct lw_unit *unit, LLVMValueRef mask, LLVMTypeRef type);
/* The bits of both, which have one type. */
struct lw_shadow_value lw_join_shadows(struct lw_unit *unit, struct lw_shadow_value a, struct lw_shadow_value b);

/* For an instruction whose result depends on its operands alone. At least one of these has a mask. */
struct lw_shadow_value lw_propagate_shadow(struct lw_unit *unit, LLVMValueRef instruction,
                                           const struct lw_shadow_value *operands);
