/* Restates the tests of loops whose rounds LLVM cannot count, or counts for each work-item. Without a count a loop is
 * neither unrolled, vectorized nor blocked, and one that differs needs masks.
 *
 *     for (i = first; i <= last; i++)                  for (i = lid; i < 256; i += 64)    with lid below 64
 * become
 *     for (i = first; i < add_sat(last, 1); i++)       for (i = lid; i - lid < 256; i += 64)
 *
 * Counters wrap, so the first never stops if `last` is the largest number. Only then does the new loop differ, and it
 * must have no other exit. A loop that may wait for the host has one, to its pause. */
#include "compiler/analysis/loops.h"
#include "compiler/ir/divide.h"
#include "compiler/passes/passes.h"

#include <stdlib.h>

enum { MOST_LOOPS = 300 };
enum { LARGEST_NUMBER = 1 << 29 }; /* so that no sum of three wraps */

/* The loop goes on while counter < end, or <=; or the other way round if the counter falls. */
struct exit_test {
    const struct lw_block *block;
    LLVMValueRef counter, end;
    struct lw_induction induction;
    bool is_signed, includes_end, stays_if;
};

/* Of the loop's only exit, if the counter moves towards the end by a constant. */
static bool find_test(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header,
                      struct exit_test *test)
{
    lw_each_block_in(block, graph, header) {
        if (lw_leaves_loop(block, header) && test->block)
            return false;
        test->block = lw_leaves_loop(block, header) ? block : test->block;
    }
    LLVMValueRef compare = test->block ? LLVMIsAICmpInst(lw_condition(test->block)) : NULL;
    if (!compare || LLVMGetICmpPredicate(compare) <= LLVMIntNE ||
        !lw_is_integer(LLVMTypeOf(LLVMGetOperand(compare, 0))) || !lw_dominates(test->block, header->latch))
        return false;
    LLVMIntPredicate order = LLVMGetICmpPredicate(compare);
    bool is_swapped = lw_is_invariant(graph, header, LLVMGetOperand(compare, 0));
    test->counter = LLVMGetOperand(compare, is_swapped);
    test->end = LLVMGetOperand(compare, !is_swapped);
    test->is_signed = order >= LLVMIntSGT;
    test->stays_if = lw_in_loop(test->block->successors[0], header);
    order = test->is_signed ? order - LLVMIntSGT + LLVMIntUGT : order;
    test->includes_end = (order == LLVMIntUGE || order == LLVMIntULE) == test->stays_if;
    bool must_rise = ((order == LLVMIntULT || order == LLVMIntULE) == test->stays_if) != is_swapped;
    lw_each_phi(phi, header->ref) {
        test->induction = lw_induction_of(unit, graph, phi);
        if (test->induction.is_constant && !test->induction.wraps &&
            (test->counter == phi || test->counter == lw_incoming(phi, header->latch->ref)))
            return (must_rise ? test->induction.step > 0 : test->induction.step < 0) &&
                   lw_is_invariant(graph, header, test->end);
    }
    return false;
}

static void stay_while_less(struct lw_unit *unit, const struct exit_test *test, LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef stays = LLVMBuildICmp(unit->builder, test->is_signed ? LLVMIntSLT : LLVMIntULT, a, b, "");
    LLVMSetCondition(LLVMGetBasicBlockTerminator(test->block->ref),
                     test->stays_if ? stays : LLVMBuildNot(unit->builder, stays, ""));
}

/* Whether the counter passes the end in the same round, wherever it starts. */
static bool is_in_turns(struct lw_unit *unit, const struct exit_test *test)
{
    int64_t end, step = test->induction.step;
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(test->end));
    if (LLVMIsAConstant(test->induction.first) || bits < 32 || !lw_constant(test->end, &end) || end <= 0 ||
        end > LARGEST_NUMBER || step <= 0 || step > LARGEST_NUMBER)
        return false;
    return lw_known_maximum(unit->layout, test->induction.first) <= (uint64_t)((end + test->includes_end - 1) % step);
}

static void count_in(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header)
{
    static const char *const one_more[2][2] = {{"llvm.usub.sat", "llvm.uadd.sat"}, {"llvm.ssub.sat", "llvm.sadd.sat"}};
    struct exit_test test = {0};
    if (!find_test(unit, graph, header, &test))
        return;
    bool has_turns = is_in_turns(unit, &test), rises = test.induction.step > 0;
    if (!(has_turns || (test.includes_end && llabs(test.induction.step) == 1)) || !lw_apply(unit, LW_OPT_COUNT_LOOPS))
        return;
    lw_build_before(unit, LLVMGetBasicBlockTerminator(test.block->ref));
    LLVMValueRef counter = test.counter, end = test.end;
    if (has_turns)
        counter = LLVMBuildSub(unit->builder, counter, test.induction.first, "");
    if (test.includes_end)
        end = lw_intrinsic2(unit, one_more[test.is_signed][rises], end, lw_int(LLVMTypeOf(end), 1));
    stay_while_less(unit, &test, rises ? counter : end, rises ? end : counter);
}

void lw_restate_loop_tests(struct lw_unit *unit)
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
