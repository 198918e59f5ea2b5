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

/* The sum of the two in a simpler form, built before the instruction; or NULL. */
static LLVMValueRef rejoined(struct lw_unit *unit, LLVMValueRef a, LLVMValueRef b, LLVMValueRef place)
{
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef rest = i ? a : b, divisor = divisor_in(i ? b : a, rest);
        if (!divisor || !lw_apply(unit, LW_OPT_FAST_DIVISION))
            continue;
        lw_build_before(unit, place);
        return LLVMBuildSelect(unit->builder, LLVMBuildIsNull(unit->builder, divisor, ""),
                               LLVMConstNull(LLVMTypeOf(rest)), LLVMGetOperand(rest, 0), "");
    }
    return NULL;
}

static bool is_element_at_long(const struct lw_unit *unit, LLVMValueRef value)
{
    return LLVMIsAGetElementPtrInst(value) && lw_operand_count(value) == 2 &&
           LLVMTypeOf(LLVMGetOperand(value, 1)) == unit->i64;
}

/* LLVM makes two steps of a pointer of an index that is a sum in 64 bits. */
static bool rejoin(struct lw_unit *unit, LLVMValueRef value)
{
    LLVMValueRef sum = NULL, row = lw_operand_count(value) ? LLVMGetOperand(value, 0) : NULL;
    if (lw_opcode(value) == LLVMAdd && lw_is_integer(LLVMTypeOf(value))) {
        sum = rejoined(unit, row, LLVMGetOperand(value, 1), value);
    } else if (is_element_at_long(unit, value) && is_element_at_long(unit, row) &&
               LLVMGetGEPSourceElementType(value) == LLVMGetGEPSourceElementType(row)) {
        LLVMValueRef index = rejoined(unit, LLVMGetOperand(row, 1), LLVMGetOperand(value, 1), value);
        sum = index ? lw_element_at(unit, LLVMGetGEPSourceElementType(row), LLVMGetOperand(row, 0), index) : NULL;
    }
    if (sum)
        lw_replace(value, sum);
    return sum;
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
