/* Jump threading, but only through blocks that do nothing. Clang leaves a scope by setting a flag and testing it at the
 * scope's end, and so do programs; LLVM then no longer sees the loop's counter, and lanes need a mask for the flag.
 *
 *     if (c) flag = 0; else { i++; flag = 1; }  if (flag) continue; else break;
 * becomes
 *     if (c) break; else { i++; continue; }
 *
 * No instruction is copied or moved, so it assumes nothing. */
#include "compiler/ir/thread.h"
#include "compiler/passes/passes.h"

enum { MOST_BLOCKS = 1000 }; /* each change looks at the whole function */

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

void lw_thread_flags(struct lw_unit *unit, LLVMValueRef function)
{
    if (LLVMCountBasicBlocks(function) > MOST_BLOCKS || lw_is_huge(function) ||
        !lw_is_enabled(unit, LW_OPT_THREAD_FLAGS))
        return;
    if (narrow_in(unit, function))
        lw_optimize(unit, function, "adce,early-cse,correlated-propagation");
    if (lw_thread_constants(function))
        lw_apply(unit, LW_OPT_THREAD_FLAGS);
}
