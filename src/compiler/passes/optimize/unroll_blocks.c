/* Gives the loop over a work-item's block of elements, whose end is clipped to that of the array, a version that all
 * lanes leave together. A short one is unrolled, so that its accesses form an interleaved group.
 *
 *     for (i = first; i < min(first + 4, n); i++) f(i);
 * becomes
 *     if (min(first + 4, n) - first == 4) { f(first); ... f(first + 3); } else the loop as before
 *
 * The length is a guess, and the test counts the rounds; so it assumes nothing. */
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/loops.h"
#include "compiler/ir/divide.h"
#include "compiler/ir/optimize.h"
#include "compiler/ir/peel.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

enum { LONGEST_BLOCK = 8, LARGEST_UNROLLED = 1200 /* instructions */ };

static bool is_minimum(LLVMValueRef value)
{
    return lw_is_intrinsic(value, "llvm.smin") || lw_is_intrinsic(value, "llvm.umin");
}

/* The `length` of an end that is min(x + length, y), if it is the same for all work-items; or NULL. */
static LLVMValueRef length_within(const struct lw_shapes *shapes, LLVMValueRef end)
{
    end = LLVMIsACastInst(end) ? LLVMGetOperand(end, 0) : end;
    /* If both are constants, LLVM may have made that min(x, y - length) + length. */
    if (lw_opcode(end) == LLVMAdd && is_minimum(LLVMGetOperand(end, 0)) && !lw_is_uniform(shapes, end))
        return LLVMIsAConstantInt(LLVMGetOperand(end, 1));
    for (unsigned i = 0; i < 4 && is_minimum(end); i++) {
        LLVMValueRef sum = LLVMGetOperand(end, i / 2);
        if (lw_opcode(sum) == LLVMAdd && !lw_is_uniform(shapes, sum) &&
            lw_is_uniform(shapes, LLVMGetOperand(sum, i % 2)))
            return LLVMGetOperand(sum, i % 2);
    }
    return NULL;
}

/* The test of the loop's only exit, if that is `counter + 1 < end` at the end of each round. */
static LLVMValueRef end_test(const struct lw_graph *graph, const struct lw_block *header)
{
    const struct lw_block *last = lw_final_exit(graph, header);
    LLVMValueRef test = last && last->successors[0] == header->latch ? LLVMIsAICmpInst(lw_condition(last)) : NULL;
    if (!test || (LLVMGetICmpPredicate(test) != LLVMIntSLT && LLVMGetICmpPredicate(test) != LLVMIntULT))
        return NULL;
    LLVMValueRef next = LLVMGetOperand(test, 0);
    LLVMValueRef counter = lw_opcode(next) == LLVMAdd ? LLVMGetOperand(next, 0) : NULL;
    bool counts = counter && LLVMIsAPHINode(counter) && LLVMGetInstructionParent(counter) == header->ref &&
                  LLVMGetOperand(next, 1) == lw_int(LLVMTypeOf(next), 1) &&
                  lw_incoming(counter, header->latch->ref) == next;
    return counts && !lw_in_loop(lw_block_of(graph, LLVMGetOperand(test, 1)), header) ? test : NULL;
}

static void count_rounds(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header,
                         LLVMValueRef test, LLVMValueRef length)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef before = header->anchor->ref;
    LLVMValueRef end = LLVMGetOperand(test, 1), first = lw_incoming(LLVMGetOperand(LLVMGetOperand(test, 0), 0), before);
    struct lw_list blocks = lw_blocks_in(unit, graph, header);
    lw_build_before(unit, LLVMGetBasicBlockTerminator(before));
    LLVMTypeRef type = LLVMTypeOf(end);
    length = LLVMBuildIntCast2(builder, length, type, false, "");
    LLVMValueRef is_whole = LLVMBuildICmp(builder, LLVMIntEQ, LLVMBuildSub(builder, end, first, ""), length, "");
    is_whole = LLVMBuildAnd(builder, is_whole, LLVMBuildICmp(builder, LLVMGetICmpPredicate(test), first, end, ""), "");
    lw_version_loop(before, (LLVMBasicBlockRef *)blocks.items, blocks.count, is_whole, NULL, 0);
    LLVMValueRef fork = LLVMGetBasicBlockTerminator(before);
    lw_build_before(unit, fork);
    lw_branch_likely(unit, is_whole, LLVMGetSuccessor(fork, 0), LLVMGetSuccessor(fork, 1));
    LLVMInstructionEraseFromParent(fork);

    LLVMValueRef counter = LLVMGetOperand(LLVMGetOperand(test, 0), 0);
    lw_build_before(unit, counter);
    LLVMValueRef round = LLVMBuildPhi(builder, type, "round");
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(((struct lw_block *)header->latch->predecessors.items[0])->ref);
    lw_build_before(unit, branch);
    LLVMValueRef next = LLVMBuildAdd(builder, round, lw_int(type, 1), "");
    for (unsigned i = 0; i < LLVMCountIncoming(counter); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(counter, i);
        LLVMAddIncoming(round, (LLVMValueRef[]){from == header->latch->ref ? next : lw_int(type, 0)}, &from, 1);
    }
    LLVMSetCondition(branch, LLVMBuildICmp(builder, LLVMIntNE, next, length, ""));
}

void lw_unroll_blocks(struct lw_unit *unit)
{
    if (lw_width(unit) == 1 || unit->flags & LW_CODE_PLAIN || !lw_count_loops(unit->kernel))
        return;
    const struct lw_graph *graph = lw_normalized_graph(unit, unit->kernel);
    const struct lw_shapes *shapes = NULL;
    lw_each(struct lw_block *, header, &graph->blocks) {
        LLVMValueRef test = header->latch && !header->outer ? end_test(graph, header) : NULL;
        shapes = test && !shapes ? lw_find_group_shapes(unit, graph) : shapes;
        LLVMValueRef length = test ? length_within(shapes, LLVMGetOperand(test, 1)) : NULL;
        struct lw_list instructions = length ? lw_instructions_in(unit, graph, header) : (struct lw_list){0};
        if (length && lw_may_copy_loop(unit, graph, header, LARGEST_UNROLLED) && lw_apply(unit, LW_OPT_UNROLL_BLOCKS)) {
            int64_t rounds;
            count_rounds(unit, graph, header, test, length);
            if (lw_constant(length, &rounds) && rounds > 1 && rounds <= LONGEST_BLOCK &&
                rounds * instructions.count <= LARGEST_UNROLLED)
                lw_ask_to_unroll(LLVMGetBasicBlockTerminator(header->latch->ref), (unsigned)rounds);
            lw_optimize(unit, unit->kernel,
                        "simplifycfg,loop-unroll<O2;no-partial;no-peeling;no-runtime>,early-cse<memssa>," LW_COMBINE
                        ",simplifycfg");
            return;
        }
    }
}
