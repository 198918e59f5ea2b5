/* LLVM turns many a scalar select in a loop into a branch, and hopes that it is predicted. One that compares data, as
 * in a merge or a search, is not. Floats have no conditional move, so they are chosen as integers.
 *
 *     x = a[i] < key ? y : z;
 * becomes
 *     x = unpredictable(a[i] < key) ? y : z;
 *
 * The same bits are chosen and no access moves, so it assumes nothing. */
#include "compiler/passes/passes.h"

enum { DEEPEST = 4 }; /* of the operations between a load and the condition */

static bool depends_on_data(LLVMValueRef value, LLVMBasicBlockRef block, unsigned depth)
{
    if (!LLVMIsAInstruction(value) || LLVMGetInstructionParent(value) != block || LLVMIsAPHINode(value))
        return false;
    bool depends = LLVMIsALoadInst(value);
    for (unsigned i = 0; !depends && depth < DEEPEST && i < lw_operand_count(value); i++)
        depends = depends_on_data(LLVMGetOperand(value, i), block, depth + 1);
    return depends;
}

static bool is_choice_by_data(LLVMValueRef value)
{
    return LLVMIsASelectInst(value) && lw_is_element(LLVMTypeOf(value)) &&
           depends_on_data(LLVMGetOperand(value, 0), LLVMGetInstructionParent(value), 0);
}

static void keep(struct lw_unit *unit, LLVMValueRef select)
{
    LLVMTypeRef type = LLVMTypeOf(select);
    LLVMValueRef condition = LLVMGetOperand(select, 0), choice = select;
    bool is_blend = LLVMIsAFCmpInst(condition) && LLVMTypeOf(LLVMGetOperand(condition, 0)) == type &&
                    !LLVMGetNextUse(LLVMGetFirstUse(condition));
    if ((type == unit->f32 || type == unit->f64) && !is_blend && !(unit->target->abilities & LW_HAS_MASK_REGISTERS)) {
        LLVMTypeRef bits = type == unit->f32 ? unit->i32 : unit->i64;
        lw_build_before(unit, select);
        LLVMValueRef yes = LLVMBuildFreeze(unit->builder, lw_reinterpret(unit, LLVMGetOperand(select, 1), bits), "");
        choice =
            LLVMBuildSelect(unit->builder, condition, yes, lw_reinterpret(unit, LLVMGetOperand(select, 2), bits), "");
        lw_replace(select, lw_reinterpret(unit, choice, type));
    }
    lw_mark(unit, choice, "unpredictable", NULL, 0);
}

void lw_keep_selects(struct lw_unit *unit)
{
    struct lw_list functions = lw_definitions(unit);
    lw_each(LLVMValueRef, function, &functions) {
        struct lw_list all = lw_instructions(unit, function);
        lw_each(LLVMValueRef, select, &all)
            if (is_choice_by_data(select) && !(unit->flags & LW_CODE_PLAIN) && lw_apply(unit, LW_OPT_KEEP_SELECTS))
                keep(unit, select);
    }
}
