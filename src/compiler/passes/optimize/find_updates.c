/* Turns a loop that spells an atomic operation into that operation, which lanes can combine.
 *
 *     do old = *p; while (atomic_cmpxchg(p, old, as_uint(as_float(old) + x)) != old);
 *     while ((x = atomic_xchg(p, atomic_xchg(p, 0.0f) + x)) != 0.0f);
 * each become
 *     atomic_fetch_add(p, x);
 *
 * The result is that of a run in which no other thread came between, and others cannot tell it from one: a round that
 * has lost leaves no trace, since the loop writes nothing else and carries nothing but the word that it has seen. */
#include "compiler/analysis/exchanges.h"
#include "compiler/analysis/loops.h"
#include "compiler/analysis/ordering.h"
#include "compiler/passes/passes.h"

enum { MOST_VISITS = 64 }; /* of the instructions that compute an operand */

/* Stands in for `model`, where the builder is. */
static LLVMValueRef build_atomic(struct lw_unit *unit, LLVMAtomicRMWBinOp operation, LLVMValueRef model,
                                 LLVMValueRef operand)
{
    LLVMAtomicOrdering order =
        LLVMIsAAtomicCmpXchgInst(model) ? LLVMGetCmpXchgSuccessOrdering(model) : LLVMGetOrdering(model);
    lw_build_ordering_fence(unit);
    LLVMValueRef atomic = LLVMBuildAtomicRMW(unit->builder, operation, lw_pointer_of(model), operand, order, false);
    LLVMSetAlignment(atomic, LLVMGetAlignment(model));
    LLVMSetVolatile(atomic, LLVMGetVolatile(model));
    lw_build_ordering_fence(unit);
    return atomic;
}

/* Fences have kept in the loop the loads that an operand needs. They read other objects: see lw_only_updates. */
static bool is_fixed(const struct lw_graph *graph, const struct lw_block *header, LLVMValueRef exchange,
                     LLVMValueRef value, unsigned *visits)
{
    if (!lw_in_loop(lw_block_of(graph, value), header))
        return true;
    bool holds = ++*visits <= MOST_VISITS &&
                 (LLVMIsALoadInst(value) ? lw_pointer_of(value) != lw_pointer_of(exchange) : lw_is_pure(value));
    for (unsigned i = 0; holds && i < lw_operand_count(value); i++)
        holds = is_fixed(graph, header, exchange, LLVMGetOperand(value, i), visits);
    return holds;
}

/* The loop's only way out, if it has no inner loops and every round makes the exchange before it gets there. */
static const struct lw_block *way_out(const struct lw_graph *graph, const struct lw_block *header,
                                      LLVMValueRef exchange)
{
    const struct lw_block *found = NULL;
    for (unsigned i = header->index; i <= header->latch->index; i++) {
        const struct lw_block *block = graph->blocks.items[i];
        if (block->loop != header || (found && lw_leaves_loop(block, header)))
            return NULL;
        found = lw_leaves_loop(block, header) ? block : found;
    }
    return found && lw_leaves_on_success_only(found, header, exchange) ? found : NULL;
}

/* Whether all that the loop sees of the word is `old`, and it carries nothing else from round to round. */
static bool sees_only(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header,
                      LLVMValueRef exchange, LLVMValueRef old)
{
    lw_each_phi(phi, header->ref)
        if (phi != old)
            return false;
    struct lw_list all = lw_instructions_in(unit, graph, header);
    lw_each(LLVMValueRef, load, &all)
        if (LLVMIsALoadInst(load) && load != old && lw_pointer_of(load) == lw_pointer_of(exchange) &&
            (lw_block_of(graph, load) == lw_block_of(graph, exchange)
                 ? lw_comes_before(load, exchange)
                 : !lw_dominates(lw_block_of(graph, exchange), lw_block_of(graph, load))))
            return false;
    return LLVMIsALoadInst(old) || (LLVMIsAPHINode(old) && lw_block_of(graph, old) == header);
}

/* The operation goes before the loop, whose one round then computes whatever the code after it wants. */
static bool replace_loop(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header)
{
    LLVMValueRef exchange = lw_retried_exchange(graph, header);
    const struct lw_block *last = exchange ? way_out(graph, header, exchange) : NULL;
    if (!last || !lw_only_updates(unit, graph, header, exchange))
        return false;
    LLVMValueRef old = lw_bits_of(LLVMGetOperand(exchange, 1)), new = lw_bits_of(LLVMGetOperand(exchange, 2));
    LLVMAtomicRMWBinOp operation;
    LLVMValueRef operand = lw_updating_operand(new, old, &operation);
    if (!operand || !is_fixed(graph, header, exchange, operand, &(unsigned){0}) ||
        !sees_only(unit, graph, header, exchange, old) || !lw_apply(unit, LW_OPT_ATOMIC_UPDATES))
        return false;
    lw_hoist(graph, header, operand);
    lw_hoist(graph, header, lw_pointer_of(exchange));
    lw_build_before(unit, LLVMGetBasicBlockTerminator(header->anchor->ref));
    LLVMValueRef seen = build_atomic(unit, operation, exchange, operand);
    LLVMValueRef pair = LLVMBuildInsertValue(unit->builder, LLVMGetPoison(LLVMTypeOf(exchange)),
                                             lw_reinterpret(unit, seen, lw_access_type(exchange)), 0, "");
    lw_replace(exchange, LLVMBuildInsertValue(unit->builder, pair, lw_int(unit->i1, 1), 1, ""));
    lw_replace(old, lw_reinterpret(unit, seen, LLVMTypeOf(old)));
    LLVMSetCondition(LLVMGetBasicBlockTerminator(last->ref),
                     lw_int(unit->i1, !lw_in_loop(last->successors[0], header)));
    return true;
}

static bool is_swap(LLVMValueRef value)
{
    return LLVMIsAAtomicRMWInst(value) && LLVMGetAtomicRMWBinOp(value) == LLVMAtomicRMWBinOpXchg;
}

/* The block's last access to memory before `end`, or NULL. */
static LLVMValueRef access_before(LLVMValueRef end)
{
    do
        end = LLVMGetPreviousInstruction(end);
    while (end && (LLVMIsAFenceInst(end) || !(lw_may_read_memory(end) || lw_may_write_memory(end))));
    return end;
}

/* Whether `sum` adds something to what a swap with zero, the last access before `end`, has taken from the address. */
static bool adds_to_taken(LLVMValueRef sum, LLVMValueRef end, LLVMValueRef pointer)
{
    LLVMValueRef take = access_before(end);
    bool leaves_zero = take && is_swap(take) && lw_pointer_of(take) == pointer && LLVMIsNull(LLVMGetOperand(take, 1));
    if (!leaves_zero || lw_opcode(sum) != LLVMFAdd)
        return false;
    LLVMValueRef operand = lw_updating_operand(sum, take, &(LLVMAtomicRMWBinOp){0});
    return operand &&
           (!LLVMIsAInstruction(operand) || LLVMGetInstructionParent(operand) != LLVMGetInstructionParent(take) ||
            lw_comes_before(operand, take));
}

static void add_at_once(struct lw_unit *unit, LLVMValueRef sum, LLVMValueRef end)
{
    LLVMValueRef take = access_before(end);
    lw_build_before(unit, take);
    LLVMValueRef seen =
        build_atomic(unit, LLVMAtomicRMWBinOpFAdd, take, lw_updating_operand(sum, take, &(LLVMAtomicRMWBinOp){0}));
    lw_replace(take, lw_reinterpret(unit, seen, LLVMTypeOf(take)));
}

/* The swap that gives the sum back finds the zero still there. The sum may come from each of the blocks before. */
static bool replace_swaps(struct lw_unit *unit, LLVMValueRef give)
{
    LLVMValueRef sum = lw_bits_of(LLVMGetOperand(give, 1));
    bool is_merged =
        LLVMIsAPHINode(sum) && LLVMGetInstructionParent(sum) == LLVMGetInstructionParent(give) && !access_before(give);
    unsigned count = is_merged ? LLVMCountIncoming(sum) : 1;
    LLVMValueRef *sums = LW_NEW(unit->pool, LLVMValueRef, count), *ends = LW_NEW(unit->pool, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        sums[i] = is_merged ? lw_bits_of(LLVMGetIncomingValue(sum, i)) : sum;
        ends[i] = is_merged ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(sum, i)) : give;
        if ((is_merged && LLVMGetNumSuccessors(ends[i]) != 1) || !adds_to_taken(sums[i], ends[i], lw_pointer_of(give)))
            return false;
    }
    if (!lw_apply(unit, LW_OPT_ATOMIC_UPDATES))
        return false;
    for (unsigned i = 0; i < count; i++)
        add_at_once(unit, sums[i], ends[i]);
    lw_replace(give, LLVMConstNull(LLVMTypeOf(give)));
    return true;
}

static void find_in(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list all = lw_instructions(unit, function), gives = {0};
    bool changed = false;
    lw_each(LLVMValueRef, value, &all)
        if (is_swap(value) && !LLVMIsAConstant(LLVMGetOperand(value, 1)))
            lw_list_add(unit->pool, &gives, value);
    lw_each(LLVMValueRef, give, &gives)
        changed |= !LLVMIsAConstant(LLVMGetOperand(give, 1)) && replace_swaps(unit, give);
    const struct lw_graph *graph =
        lw_first_exchange(function) ? lw_normalized_graph(unit, function) : &(struct lw_graph){0};
    lw_each(struct lw_block *, header, &graph->blocks)
        changed |= header->latch && replace_loop(unit, graph, header);
    if (changed)
        lw_optimize(unit, function, LW_COMBINE ",simplifycfg");
}

void lw_find_updates(struct lw_unit *unit)
{
    struct lw_list functions = lw_definitions(unit);
    lw_each(LLVMValueRef, function, &functions)
        if (!(unit->flags & LW_CODE_PLAIN))
            find_in(unit, function);
}
