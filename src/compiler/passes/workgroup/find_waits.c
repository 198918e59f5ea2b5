/* Makes progress a property of the code. One thread runs a whole group, and lanes that leave a loop wait for those
 * that stay, perhaps with a lock in their hands. So each loop that may wait pauses now and then:
 *
 *     while (atomic_xchg(lock, 1));
 * becomes
 *     for (round = 0; pause(round has reached the loop's patience), atomic_xchg(lock, 1); round++);
 *
 * split-barriers makes a work-item that pauses step aside until all others of its group have had their turn. It relies
 * on such loops having been inlined into the kernel, and runs before they are rotated: at the top of a round as the
 * program has it, a work-item has given back what its last try took. Across threads, groups begin in order. */
#include "compiler/analysis/ordering.h"
#include "compiler/analysis/waits.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

/* Rounds between pauses. After its first pause a loop runs in slower code, where nothing is uniform,
 * while lanes that spin beside the lock's holder waste every round. */
static const int64_t patience[] = {[LW_SPIN] = 1, [LW_SEARCH] = 32, [LW_EARLY_EXIT] = 1 << 16};

static bool meets_barrier_each_round(struct lw_unit *unit, const struct lw_block *header)
{
    for (const struct lw_block *block = header->latch; lw_in_loop(block, header); block = block->dominator)
        lw_each_instruction(call, block->ref)
            if (lw_primitive_of(unit, call) == LW_BARRIER)
                return true;
    return false;
}

/* Before the round's first poll whose answer counts, which is the top even if a producer of SPIR-V has rotated it. */
static LLVMValueRef place_of_pause(struct lw_unit *unit, struct lw_map *callees, const struct lw_block *header)
{
    LLVMValueRef place = NULL;
    for (const struct lw_block *block = header->latch; lw_in_loop(block, header); block = block->dominator)
        for (LLVMValueRef at = LLVMGetLastInstruction(block->ref); at; at = LLVMGetPreviousInstruction(at))
            if (block->loop == header && LLVMGetFirstUse(at) && lw_ordering_of(unit, callees, at) & LW_POLLS)
                place = at;
    return place ? place : LLVMGetBasicBlockTerminator(header->ref);
}

/* One time in eight a work-item stays a round longer. Lanes that undo each other's tries in step so get one alone. */
static LLVMValueRef jitter(struct lw_unit *unit, LLVMValueRef round)
{
    enum { GOLDEN_RATIO = -1640531535 };
    LLVMValueRef slot = lw_call_primitive(unit, LW_SLOT, unit->i32, NULL, 0);
    LLVMValueRef hash = LLVMBuildMul(unit->builder, round, lw_int(unit->i32, GOLDEN_RATIO), "");
    hash =
        LLVMBuildMul(unit->builder, LLVMBuildXor(unit->builder, hash, slot, ""), lw_int(unit->i32, GOLDEN_RATIO), "");
    LLVMValueRef is_drawn = LLVMBuildICmp(unit->builder, LLVMIntULT, hash, lw_int(unit->i32, 1 << 29), "");
    return LLVMBuildZExt(unit->builder, is_drawn, unit->i32, "");
}

static void add_pause(struct lw_unit *unit, const struct lw_block *header, LLVMValueRef place, int64_t rounds)
{
    LLVMBuilderRef builder = unit->builder;
    lw_build_before(unit, LLVMGetFirstInstruction(header->ref));
    LLVMValueRef round = LLVMBuildPhi(builder, unit->i32, "round"), due = LLVMBuildPhi(builder, unit->i32, "due");
    lw_build_before(unit, place);
    LLVMValueRef is_due = LLVMBuildICmp(builder, LLVMIntEQ, round, due, "");
    lw_call_primitive(unit, LW_PAUSE, unit->nothing, &is_due, 1);
    LLVMValueRef later = LLVMBuildAdd(builder, round, lw_int(unit->i32, rounds), "");
    later = LLVMBuildSelect(builder, is_due, LLVMBuildAdd(builder, later, jitter(unit, round), ""), due, "");
    LLVMBasicBlockRef from[] = {header->anchor->ref, header->latch->ref};
    LLVMValueRef next = LLVMBuildAdd(builder, round, lw_int(unit->i32, 1), "");
    LLVMAddIncoming(round, (LLVMValueRef[]){lw_int(unit->i32, 0), next}, from, 2);
    LLVMAddIncoming(due, (LLVMValueRef[]){lw_int(unit->i32, rounds), later}, from, 2);
}

void lw_find_waits(struct lw_unit *unit)
{
    struct lw_map callees = {0};
    if (!lw_has_waits(unit, &callees, unit->kernel))
        return;
    /* Clang leads a `return` in a loop through a block that it shares with `continue`, so it only seems to go on. */
    lw_optimize(unit, unit->kernel, "correlated-propagation,jump-threading,simplifycfg");
    const struct lw_graph *graph = lw_normalized_graph(unit, unit->kernel);
    lw_each(struct lw_block *, header, &graph->blocks) {
        enum lw_wait wait = header->latch ? lw_wait_of(unit, &callees, graph, header) : LW_NO_WAIT;
        unit->waits |= wait != LW_NO_WAIT;
        if (wait && !meets_barrier_each_round(unit, header))
            add_pause(unit, header, place_of_pause(unit, &callees, header), patience[wait]);
    }
}
