/* Since counters wrap, a loop that includes its end never stops if that is the largest number, and LLVM cannot count its
 * rounds. Without a count it is neither unrolled, vectorized nor blocked.
 *
 *     for (i = first; i <= last; i++)
 * becomes
 *     for (i = first; i < add_sat(last, 1); i++)
 *
 * The two differ only where the first would never end, for it must have no other exit. A loop that may wait for the
 * host has one, to its pause. */
#include "compiler/analysis/loops.h"
#include "compiler/ir/divide.h"
#include "compiler/passes/passes.h"

#include <stdlib.h>

enum { MOST_LOOPS = 300 };

/* The test of the loop's only exit, if every round makes it. */
static const struct lw_block *only_test(const struct lw_graph *graph, const struct lw_block *header)
{
    const struct lw_block *found = NULL;
    lw_each_block_in(block, graph, header) {
        if (lw_leaves_loop(block, header) && found)
            return NULL;
        found = lw_leaves_loop(block, header) ? block : found;
    }
    return found && LLVMIsAICmpInst(lw_condition(found)) ? found : NULL;
}

/* 1 or -1 if the value is a counter that steps so, or its next value; else 0. */
static int64_t step_of(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header, LLVMValueRef value)
{
    lw_each_phi(phi, header->ref) {
        struct lw_induction induction = lw_induction_of(unit, graph, phi);
        if (induction.is_constant && !induction.wraps && llabs(induction.step) == 1 && lw_list_has(&induction.chain, value))
            return induction.step;
    }
    return 0;
}

static void count_in(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header)
{
    const struct lw_block *exiting = only_test(graph, header);
    LLVMValueRef test = exiting ? lw_condition(exiting) : NULL;
    for (unsigned i = 0; test && lw_is_integer(LLVMTypeOf(LLVMGetOperand(test, 0))) && i < 2; i++) {
        LLVMValueRef counter = LLVMGetOperand(test, i), end = LLVMGetOperand(test, !i);
        LLVMIntPredicate order = LLVMGetICmpPredicate(test);
        bool is_signed = order >= LLVMIntSGT, stays_if = lw_in_loop(exiting->successors[0], header);
        order = is_signed ? order - LLVMIntSGT + LLVMIntUGT : order;
        bool includes_end = order > LLVMIntNE && (order == LLVMIntUGE || order == LLVMIntULE) == stays_if;
        bool rises = ((order == LLVMIntULT || order == LLVMIntULE) == stays_if) != i;
        if (!includes_end || step_of(unit, graph, header, counter) != (rises ? 1 : -1) ||
            !lw_is_invariant(graph, header, end) || !lw_apply(unit, LW_OPT_COUNT_INCLUSIVE_LOOPS))
            continue;
        static const char *const steps[2][2] = {{"llvm.usub.sat", "llvm.uadd.sat"}, {"llvm.ssub.sat", "llvm.sadd.sat"}};
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(exiting->ref);
        lw_build_before(unit, branch);
        end = lw_intrinsic2(unit, steps[is_signed][rises], end, lw_int(LLVMTypeOf(end), 1));
        LLVMValueRef stays = LLVMBuildICmp(unit->builder, is_signed ? LLVMIntSLT : LLVMIntULT, rises ? counter : end,
                                           rises ? end : counter, "");
        LLVMSetCondition(branch, stays_if ? stays : LLVMBuildNot(unit->builder, stays, ""));
        return;
    }
}

void lw_count_inclusive_loops(struct lw_unit *unit)
{
    struct lw_list functions = unit->flags & LW_CODE_PLAIN ? (struct lw_list){0} : lw_definitions(unit);
    lw_each(LLVMValueRef, function, &functions) {
        unsigned loops = lw_count_loops(function);
        if (!loops || loops > MOST_LOOPS)
            continue;
        const struct lw_graph *graph = lw_normalized_graph(unit, function);
        lw_each(struct lw_block *, header, &graph->blocks)
            if (header->latch)
                count_in(unit, graph, header);
    }
}
