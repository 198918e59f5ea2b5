/* Makes two accesses of one that goes through a choice of two arrays, which LLVM forms from `c ? a[i] : b[i]`. Each
 * then has a root and a stride, and is a masked vector, where the one was a gather by whole pointers.
 *
 *     v = (c ? a : b)[i];
 * becomes
 *     if (c) v = a[i]; else v = b[i];
 *
 * Memory sees the same accesses, so it assumes nothing. Where data decides the index too, one gather is the cheaper. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/speculation.h"
#include "compiler/ir/llvm_extra.h"
#include "compiler/passes/passes.h"

enum { MOST_SPLITS = 64, LONGEST_PATH = 4 /* of the steps from the choice to the access */ };

static bool moves_evenly(const struct lw_shapes *shapes, LLVMValueRef value)
{
    return lw_trace_lane_stride(shapes, value) != LW_NO_STRIDE;
}

/* The select that the pointer comes from, if it alone keeps the lanes from lying at even distances; or NULL. */
static LLVMValueRef choice_in(const struct lw_shapes *shapes, LLVMValueRef pointer)
{
    for (unsigned step = 0; step < LONGEST_PATH && LLVMIsAGetElementPtrInst(pointer); step++) {
        for (unsigned i = 1; i < lw_operand_count(pointer); i++)
            if (!moves_evenly(shapes, LLVMGetOperand(pointer, i)))
                return NULL;
        pointer = LLVMGetOperand(pointer, 0);
    }
    if (!LLVMIsASelectInst(pointer) || !lw_shape_of(shapes, pointer).varying)
        return NULL;
    LLVMValueRef a = LLVMGetOperand(pointer, 1), b = LLVMGetOperand(pointer, 2);
    bool are_apart = lw_address_at(shapes->unit, a).root != lw_address_at(shapes->unit, b).root;
    return are_apart && moves_evenly(shapes, a) && moves_evenly(shapes, b) ? pointer : NULL;
}

/* Copies the access, or a step on its way, for one arm of the choice. */
static LLVMValueRef copy_for(struct lw_unit *unit, LLVMValueRef value, LLVMValueRef choice, unsigned arm)
{
    if (value == choice)
        return LLVMGetOperand(choice, 1 + arm);
    unsigned at = LLVMIsAGetElementPtrInst(value) ? 0 : (unsigned)lw_pointer_index(value);
    LLVMValueRef pointer = copy_for(unit, LLVMGetOperand(value, at), choice, arm), copy = LLVMInstructionClone(value);
    LLVMSetOperand(copy, at, pointer);
    LLVMInsertIntoBuilder(unit->builder, copy);
    return copy;
}

static void split(struct lw_unit *unit, LLVMValueRef access, LLVMValueRef choice)
{
    LLVMBasicBlockRef before = LLVMGetInstructionParent(access), join = lw_split_block(access), arms[2];
    LLVMValueRef copies[2];
    lw_build_before(unit, access);
    for (unsigned arm = 0; arm < 2; arm++) {
        LLVMPositionBuilderAtEnd(unit->builder, arms[arm] = LLVMInsertBasicBlockInContext(unit->context, join, ""));
        copies[arm] = copy_for(unit, access, choice, arm);
        LLVMBuildBr(unit->builder, join);
    }
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(unit->builder, before);
    LLVMBuildCondBr(unit->builder, LLVMGetOperand(choice, 0), arms[0], arms[1]);
    if (LLVMIsAStoreInst(access)) {
        LLVMInstructionEraseFromParent(access);
        return;
    }
    lw_build_before(unit, access);
    LLVMValueRef value = LLVMBuildPhi(unit->builder, LLVMTypeOf(access), "");
    LLVMAddIncoming(value, copies, arms, 2);
    lw_replace(access, value);
}

static bool has_choice_of_pointers(LLVMValueRef function)
{
    lw_each_block(block, function)
        lw_each_instruction(value, block)
            if (LLVMIsASelectInst(value) && lw_is_pointer(LLVMTypeOf(value)))
                return true;
    return false;
}

void lw_split_choices(struct lw_unit *unit)
{
    if (lw_width(unit) == 1 || unit->flags & LW_CODE_PLAIN || !lw_is_enabled(unit, LW_OPT_SPLIT_CHOICES) ||
        !has_choice_of_pointers(unit->kernel))
        return;
    const struct lw_shapes *shapes = lw_find_trial_shapes(unit, lw_normalized_graph(unit, unit->kernel));
    struct lw_list all = lw_instructions(unit, unit->kernel), accesses = {0}, choices = {0};
    lw_each(LLVMValueRef, access, &all) {
        bool is_plain = (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access)) && lw_is_plain_access(unit, access);
        LLVMValueRef choice = is_plain ? choice_in(shapes, lw_pointer_of(access)) : NULL;
        if (choice && accesses.count < MOST_SPLITS && lw_apply(unit, LW_OPT_SPLIT_CHOICES)) {
            lw_list_add(unit->pool, &accesses, access);
            lw_list_add(unit->pool, &choices, choice);
        }
    }
    for (unsigned i = 0; i < accesses.count; i++)
        split(unit, accesses.items[i], choices.items[i]);
}
