/* Jump threading, but only through blocks that do nothing. Clang leaves a scope by setting a flag and testing it at the
 * scope's end, and so do programs; LLVM then no longer sees the loop's counter, and lanes need a mask for the flag.
 *
 *     if (c) flag = 0; else { i++; flag = 1; }  if (flag) continue; else break;
 * becomes
 *     if (c) break; else { i++; continue; }
 *
 * No instruction is copied or moved, so it assumes nothing. */
#include "compiler/ir/divide.h"
#include "compiler/ir/peel.h"
#include "compiler/passes/passes.h"

enum { MOST_BLOCKS = 300 }; /* each change looks at the whole function */

/* The phi of constants that the block only tests, or NULL. */
static LLVMValueRef flag_of(LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    LLVMValueRef flag = LLVMIsABranchInst(branch) && LLVMIsConditional(branch) ? LLVMIsAPHINode(LLVMGetOperand(branch, 0)) : NULL;
    if (!flag || LLVMGetInstructionParent(flag) != block || lw_first_after_phis(block) != branch)
        return NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(flag); i++)
        if (!LLVMIsAConstantInt(LLVMGetIncomingValue(flag, i)))
            return NULL;
    return flag;
}

/* A bool is kept in a byte, of which LLVM does not see that a branch on its low bit tells all. */
static LLVMValueRef low_bit(struct lw_unit *unit, struct lw_map *bit_of, LLVMValueRef byte, LLVMValueRef user)
{
    LLVMValueRef bit = lw_map_get(bit_of, byte);
    if (bit)
        return bit;
    if (LLVMIsASelectInst(byte)) {
        LLVMValueRef yes = low_bit(unit, bit_of, LLVMGetOperand(byte, 1), byte);
        LLVMValueRef no = low_bit(unit, bit_of, LLVMGetOperand(byte, 2), byte);
        lw_build_before(unit, byte);
        bit = LLVMBuildSelect(unit->builder, LLVMGetOperand(byte, 0), yes, no, "");
    } else if (LLVMIsAPHINode(byte)) {
        lw_build_before(unit, byte);
        bit = LLVMBuildPhi(unit->builder, unit->i1, "");
    } else {
        if (LLVMIsAInstruction(byte))
            lw_build_after(unit, byte);
        else
            lw_build_at_entry(unit, LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)));
        bit = LLVMBuildTrunc(unit->builder, byte, unit->i1, "");
    }
    lw_map_set(unit->pool, bit_of, byte, bit);
    for (unsigned i = 0; LLVMIsAPHINode(byte) && i < LLVMCountIncoming(byte); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(byte, i);
        LLVMValueRef input = low_bit(unit, bit_of, LLVMGetIncomingValue(byte, i), byte);
        LLVMAddIncoming(bit, &input, &from, 1);
    }
    return bit;
}

static bool narrow_in(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_map bit_of = {0};
    struct lw_list all = lw_instructions(unit, function);
    lw_each(LLVMValueRef, test, &all)
        if (LLVMIsATruncInst(test) && LLVMTypeOf(test) == unit->i1 && LLVMIsAPHINode(LLVMGetOperand(test, 0)) &&
            lw_apply(unit, LW_OPT_THREAD_FLAGS))
            lw_replace(test, low_bit(unit, &bit_of, LLVMGetOperand(test, 0), test));
    return bit_of.count;
}

static bool thread_in(struct lw_unit *unit, LLVMValueRef function)
{
    bool has_flags = false;
    lw_each_block(block, function)
        has_flags |= flag_of(block) != NULL;
    if (!has_flags)
        return false;
    const struct lw_graph *graph = lw_normalized_graph(unit, function);
    lw_each(struct lw_block *, block, &graph->blocks) {
        LLVMValueRef flag = block->latch ? NULL : flag_of(block->ref);
        if (!flag || !lw_apply(unit, LW_OPT_THREAD_FLAGS))
            continue;
        for (unsigned left = LLVMCountIncoming(flag); left-- > 1;)
            lw_bypass_block(block->ref, LLVMGetIncomingBlock(flag, left),
                            LLVMGetSuccessor(LLVMGetBasicBlockTerminator(block->ref), LLVMIsNull(LLVMGetIncomingValue(flag, left))));
    }
    return true;
}

void lw_thread_flags(struct lw_unit *unit)
{
    struct lw_list functions = unit->flags & LW_CODE_PLAIN ? (struct lw_list){0} : lw_definitions(unit);
    lw_each(LLVMValueRef, function, &functions) {
        if (LLVMCountBasicBlocks(function) > MOST_BLOCKS || lw_is_huge(function) || !lw_count_loops(function))
            continue;
        if (narrow_in(unit, function))
            lw_optimize(unit, function, "adce,early-cse,correlated-propagation,simplifycfg," LW_COMBINE);
        if (thread_in(unit, function))
            lw_optimize(unit, function, "instsimplify,simplifycfg");
    }
}
