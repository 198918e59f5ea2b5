/* Finds the flat index that a kernel puts together again from its row and column.
 *
 *     i / width * width + i % width
 * becomes
 *     width == 0 ? 0 : i
 *
 * It relies on the results that ir/division.c gives every division, also by 0 and by -1. */
#include "compiler/passes/passes.h"

/* Whether the product is that of a divisor and of the quotient that belongs to the remainder. Returns the divisor. */
static LLVMValueRef divisor_in(LLVMValueRef product, LLVMValueRef rest)
{
    for (unsigned i = 0; lw_opcode(product) == LLVMMul && i < 2; i++)
        if (lw_are_parts_of_division(LLVMGetOperand(product, i), rest, LLVMGetOperand(product, !i)))
            return LLVMGetOperand(product, !i);
    return NULL;
}

static bool rejoin(struct lw_unit *unit, LLVMValueRef sum)
{
    for (unsigned i = 0; lw_opcode(sum) == LLVMAdd && lw_is_integer(LLVMTypeOf(sum)) && i < 2; i++) {
        LLVMValueRef rest = LLVMGetOperand(sum, i), divisor = divisor_in(LLVMGetOperand(sum, !i), rest);
        if (!divisor || !lw_apply(unit, LW_OPT_FAST_DIVISION))
            continue;
        lw_build_before(unit, sum);
        lw_replace(sum, LLVMBuildSelect(unit->builder, LLVMBuildIsNull(unit->builder, divisor, ""),
                                        LLVMConstNull(LLVMTypeOf(sum)), LLVMGetOperand(rest, 0), ""));
        return true;
    }
    return false;
}

void lw_rejoin_divisions(struct lw_unit *unit)
{
    struct lw_list functions = unit->flags & LW_CODE_PLAIN ? (struct lw_list){0} : lw_definitions(unit);
    lw_each(LLVMValueRef, function, &functions) {
        struct lw_list all = lw_instructions(unit, function);
        bool found = false;
        lw_each(LLVMValueRef, sum, &all)
            found |= rejoin(unit, sum);
        if (found)
            lw_optimize(unit, function, "adce");
    }
}
