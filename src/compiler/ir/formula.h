/* How an integer follows from the kernel's arguments alone. A formula outlives the instructions that it was read from,
 * and can be computed anew in any function. */
#pragma once

#include "compiler/ir/unit.h"

struct lw_formula;

/* NULL unless the value is computed from the arguments in a few steps that cannot trap. */
const struct lw_formula *lw_formula_of(struct lw_unit *unit, LLVMValueRef value);
/* The same, but the size of the range and the number of its groups count too, and there may be divisions. */
const struct lw_formula *lw_launch_formula_of(struct lw_unit *unit, LLVMValueRef value);
/* Computes it where the builder is; from these values in place of the arguments, unless they are NULL. */
LLVMValueRef lw_build_formula(struct lw_unit *unit, const struct lw_formula *formula, const LLVMValueRef *arguments);
/* Computes either kind from a struct lw_launch. */
LLVMValueRef lw_build_formula_at(struct lw_unit *unit, const struct lw_formula *formula, LLVMValueRef launch);
