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
    lw_each(LLVMValueRef, function, &functions)
        if (LLVMCountBasicBlocks(function) <= MOST_BLOCKS && lw_count_loops(function) && thread_in(unit, function))
            lw_optimize(unit, function, "instsimplify,simplifycfg");
}
