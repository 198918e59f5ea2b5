/* Inductions are found by walking back from a phi's next value to the phi. Frequencies flow forward through the blocks
 * in their order, as in Wu and Larus's "Static branch frequency and program profile analysis". */
#include "compiler/analysis/loops.h"

#include "compiler/analysis/address.h"
#include "compiler/analysis/id_bounds.h"
#include "compiler/analysis/refills.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/recurrences.h"

enum {
    LONGEST_CHAIN = 200,
    ASSUMED_ROUNDS = 16, /* of a loop whose length is not known */
    REMAINING_ROUNDS = 3,
    SHORTEST_PERIOD = 4, /* of a refill; a shorter one may be a flag */
    SEARCH_DEPTH = 6,    /* within which an operand leads back to the phi, or else is the addend */
};

/* Chances of a branch's successor. */
static const double RARE = 0.001, ONLY_ARM = 0.6, INTO_LOOP = 0.95;

static bool leads_to(const struct lw_graph *graph, LLVMValueRef value, LLVMValueRef phi, unsigned depth)
{
    const struct lw_block *header = lw_block_of(graph, phi), *block = lw_block_of(graph, value);
    bool is_carried = block == header && LLVMIsAPHINode(value);
    if (is_carried || !depth || !lw_in_loop(block, header))
        return value == phi;
    bool passes_on = LLVMIsABinaryOperator(value) || LLVMIsAPHINode(value) || LLVMIsASelectInst(value) ||
                     LLVMIsAGetElementPtrInst(value);
    for (unsigned i = LLVMIsASelectInst(value) != NULL; passes_on && i < LW_MIN(lw_operand_count(value), 3); i++)
        if (leads_to(graph, LLVMGetOperand(value, i), phi, depth - 1))
            return true;
    return false;
}

/* Puts what comes before the value in the chain on `work`. Returns false if the value can be no link of one. */
static bool follow(struct lw_unit *unit, const struct lw_graph *graph, struct lw_induction *found, LLVMValueRef value,
                   struct lw_list *work)
{
    LLVMValueRef phi = found->chain.items[0];
    LLVMOpcode opcode = lw_opcode(value);
    if (opcode == LLVMPHI || opcode == LLVMSelect) {
        found->is_conditional = true;
        for (unsigned i = opcode == LLVMSelect; i < lw_operand_count(value); i++)
            lw_list_add(unit->pool, work, LLVMGetOperand(value, i));
        return true;
    }
    bool is_sum = opcode == LLVMAdd || opcode == LLVMSub;
    bool is_swapped = opcode == LLVMAdd && !leads_to(graph, LLVMGetOperand(value, 0), phi, SEARCH_DEPTH) &&
                      leads_to(graph, LLVMGetOperand(value, 1), phi, SEARCH_DEPTH);
    int64_t number = 0;
    if (opcode == LLVMGetElementPtr)
        found->is_constant &= lw_add_constant_offset(unit, value, &found->step);
    else if (is_sum)
        found->is_constant &= lw_constant(LLVMGetOperand(value, !is_swapped), &number);
    else if (opcode == LLVMAnd || opcode == LLVMURem || opcode == LLVMSRem)
        found->wraps = true;
    else
        return false;
    found->step = (int64_t)((uint64_t)found->step + (opcode == LLVMSub ? -(uint64_t)number : (uint64_t)number));
    for (unsigned i = 0; (is_sum || opcode == LLVMGetElementPtr) && i < lw_operand_count(value); i++)
        if (i != is_swapped)
            lw_list_add(unit->pool, &found->addends, LLVMGetOperand(value, i));
    lw_list_add(unit->pool, work, LLVMGetOperand(value, is_swapped));
    return true;
}

struct lw_induction lw_induction_of(struct lw_unit *unit, const struct lw_graph *graph, LLVMValueRef phi)
{
    const struct lw_block *header = lw_block_of(graph, phi);
    if (!LLVMIsAPHINode(phi) || !header->latch)
        return (struct lw_induction){0};
    struct lw_induction found = {.first = lw_incoming(phi, header->anchor->ref), .is_constant = true};
    LLVMValueRef next = lw_incoming(phi, header->latch->ref);
    LLVMOpcode opcode = lw_opcode(next);
    bool scales = opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr || opcode == LLVMSDiv;
    if (scales && LLVMGetOperand(next, 0) == phi)
        return (struct lw_induction){.progression = LW_GEOMETRIC, .first = found.first};

    struct lw_list work = {0};
    bool is_closed = false;
    lw_list_add(unit->pool, &found.chain, phi);
    for (LLVMValueRef value = next; value; value = lw_list_pop(&work)) {
        const struct lw_block *block = lw_block_of(graph, value);
        is_closed |= value == phi;
        if (lw_list_has(&found.chain, value))
            continue;
        bool is_link = lw_in_loop(block, header) && !(block == header && LLVMIsAPHINode(value)) &&
                       found.chain.count < LONGEST_CHAIN && follow(unit, graph, &found, value, &work);
        if (is_link)
            lw_list_add(unit->pool, &found.chain, value);
        found.restarts |= !is_link;
    }
    found.progression = is_closed && found.addends.count ? LW_ARITHMETIC : LW_IRREGULAR;
    found.is_constant &= is_closed && !found.is_conditional;
    return found;
}

bool lw_is_counter(const struct lw_graph *graph, const struct lw_induction *induction)
{
    if (induction->progression != LW_ARITHMETIC || induction->is_conditional || induction->wraps)
        return false;
    lw_each(LLVMValueRef, addend, &induction->addends)
        if (!lw_is_invariant(graph, lw_block_of(graph, induction->chain.items[0]), addend))
            return false;
    return true;
}

struct lw_list lw_instructions_in(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header)
{
    struct lw_list all = {0};
    lw_each_block_in(block, graph, header)
        lw_each_instruction(value, block->ref)
            lw_list_add(unit->pool, &all, value);
    return all;
}

struct lw_list lw_blocks_in(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header)
{
    struct lw_list blocks = {0};
    lw_each_block_in(block, graph, header)
        lw_list_add(unit->pool, &blocks, block->ref);
    return blocks;
}

const struct lw_block *lw_only_exit(const struct lw_graph *graph, const struct lw_block *header)
{
    const struct lw_block *exit = NULL;
    lw_each_block_in(block, graph, header) {
        if (!lw_leaves_loop(block, header))
            continue;
        const struct lw_block *target = block->successors[lw_in_loop(block->successors[0], header)];
        if (exit && exit != target)
            return NULL;
        exit = target;
    }
    return exit;
}

const struct lw_block *lw_final_exit(const struct lw_graph *graph, const struct lw_block *header)
{
    const struct lw_block *last = header->latch->predecessors.items[0];
    lw_each_block_in(block, graph, header) {
        if (lw_leaves_loop(block, header) != (block == last))
            return NULL;
    }
    return header->latch->predecessors.count == 1 && last->loop == header ? last : NULL;
}

void lw_hoist(const struct lw_graph *graph, const struct lw_block *header, LLVMValueRef value)
{
    if (!lw_in_loop(lw_block_of(graph, value), header))
        return;
    for (unsigned i = 0; i < lw_operand_count(value); i++)
        lw_hoist(graph, header, LLVMGetOperand(value, i));
    lw_move_before(value, LLVMGetBasicBlockTerminator(header->anchor->ref));
}

bool lw_empty_block(const struct lw_block *block)
{
    lw_each_instruction(value, block->ref)
        if (!LLVMIsATerminatorInst(value) && !lw_is_pure(value))
            return false;
    for (LLVMValueRef value; !LLVMIsATerminatorInst(value = LLVMGetFirstInstruction(block->ref));)
        lw_move_before(value, LLVMGetBasicBlockTerminator(block->dominator->ref));
    return true;
}

bool lw_may_copy_loop(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header, unsigned most)
{
    unsigned size = 0;
    lw_each_block_in(block, graph, header)
        lw_each_instruction(value, block->ref)
            if (++size > most || LLVMIsAAllocaInst(value) || lw_defined_callee(value) ||
                (lw_primitive_of(unit, value) && lw_may_write_memory(value)))
                return false;
    return true;
}

bool lw_loop_calls(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header, int primitive)
{
    lw_each_block_in(block, graph, header)
        lw_each_instruction(call, block->ref)
            if ((int)lw_primitive_of(unit, call) == primitive)
                return true;
    return false;
}

double lw_choose_loops(struct lw_unit *unit, const struct lw_graph *graph, const double *gains, struct lw_list *chosen)
{
    double *inside = LW_NEW(unit->pool, double, graph->blocks.count); /* by header; 0 is the outside */
    for (unsigned i = graph->blocks.count; i-- > 0;) {
        const struct lw_block *header = graph->blocks.items[i];
        if (header->latch)
            inside[header->outer ? header->outer->index : 0] += LW_MAX(inside[i], gains[i]);
    }
    for (unsigned i = 1; i < graph->blocks.count; i++)
        if (gains[i] > inside[i]) {
            lw_list_add(unit->pool, chosen, graph->blocks.items[i]);
            i = ((const struct lw_block *)graph->blocks.items[i])->latch->index;
        }
    return inside[0];
}

static void note_trip_count(void *graph, LLVMBasicBlockRef header, unsigned count)
{
    struct lw_block *block = lw_map_get(&((const struct lw_graph *)graph)->block_of, header);
    block->rounds = count;
    block->is_counted = true;
}

static bool is_preheader(const struct lw_block *block)
{
    return block->successor_count == 1 && block->successors[0]->latch && block->successors[0]->index > block->index;
}

/* Whether it is a bound that nothing from memory has a part in. */
static bool is_on_ids(LLVMValueRef value, unsigned depth)
{
    if (!LLVMIsAInstruction(value))
        return true;
    bool holds = depth && lw_is_pure(value) && !(LLVMIsAICmpInst(value) && LLVMGetICmpPredicate(value) <= LLVMIntNE);
    for (unsigned i = 0; holds && i < lw_operand_count(value); i++)
        holds = is_on_ids(LLVMGetOperand(value, i), depth - 1);
    return holds;
}

/* Of a block's first successor. */
static double chance_of(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *block)
{
    double measured = lw_branch_chance(LLVMGetBasicBlockTerminator(block->ref));
    const struct lw_block *first = block->successors[0], *second = block->successors[1];
    if (measured >= 0)
        return LW_MIN(LW_MAX(measured, RARE), 1 - RARE);
    for (unsigned i = 0; i < 2; i++) {
        uint64_t period = lw_refill_period(unit, graph, block, block->successors[i]);
        double chance = period >= SHORTEST_PERIOD ? LW_MAX(1 / (double)period, RARE) : 0;
        if (chance > 0)
            return i ? 1 - chance : chance;
    }
    if (is_preheader(first) != is_preheader(second) && (first->follows_anchor || second->follows_anchor))
        return is_preheader(first) ? INTO_LOOP : 1 - INTO_LOOP;
    if (!block->loop && lw_only_returns(first) != lw_only_returns(second) &&
        is_on_ids(lw_condition(block), SEARCH_DEPTH))
        return lw_only_returns(second) ? INTO_LOOP : 1 - INTO_LOOP;
    return second->follows_anchor ? ONLY_ARM : first->follows_anchor ? 1 - ONLY_ARM : 0.5;
}

static bool tests_against(LLVMValueRef test, LLVMValueRef bound, unsigned depth)
{
    bool joins = lw_opcode(test) == LLVMAnd || lw_opcode(test) == LLVMOr || LLVMIsASelectInst(test);
    for (unsigned i = 0; depth && (joins || LLVMIsAICmpInst(test)) && i < lw_operand_count(test); i++)
        if (joins ? tests_against(LLVMGetOperand(test, i), bound, depth - 1) : LLVMGetOperand(test, i) == bound)
            return true;
    return false;
}

/* Whether an earlier loop that is tested against the bound has left the value. */
static bool is_left_over(const struct lw_graph *graph, LLVMValueRef value, LLVMValueRef bound,
                         const struct lw_block *header, unsigned depth)
{
    const struct lw_block *block = lw_block_of(graph, value);
    if (!block || !depth)
        return false;
    if (block->loop && !lw_in_loop(header, block->loop)) {
        lw_each_block_in(exiting, graph, block->loop)
            if (lw_leaves_loop(exiting, block->loop) && tests_against(lw_condition(exiting), bound, SEARCH_DEPTH))
                return true;
        return false;
    }
    for (unsigned i = 0; LLVMIsAPHINode(value) && !block->latch && i < LW_MIN(LLVMCountIncoming(value), 2); i++)
        if (is_left_over(graph, LLVMGetIncomingValue(value, i), bound, header, depth - 1))
            return true;
    return false;
}

/* Whether it goes on from where another loop has stopped, to the same end: as after a merge, or an unrolled loop. */
static bool is_remainder(const struct lw_graph *graph, const struct lw_block *header)
{
    const struct lw_block *last = lw_final_exit(graph, header);
    LLVMValueRef test = last ? LLVMIsAICmpInst(lw_condition(last)) : NULL;
    LLVMValueRef bound = test ? LLVMGetOperand(test, !lw_is_invariant(graph, header, LLVMGetOperand(test, 0))) : NULL;
    if (!bound || LLVMIsAConstant(bound))
        return false;
    lw_each_phi(phi, header->ref)
        if (LLVMGetOperand(test, LLVMGetOperand(test, 0) == bound) == lw_incoming(phi, header->latch->ref))
            return is_left_over(graph, lw_incoming(phi, header->anchor->ref), bound, header, SEARCH_DEPTH);
    return false;
}

/* Counts the loop's exits, and takes its length from their weights if they all have some. */
static unsigned guess_rounds(const struct lw_graph *graph, struct lw_block *header)
{
    unsigned exits = 0;
    double leaving = 0, assumed = is_remainder(graph, header) ? REMAINING_ROUNDS : ASSUMED_ROUNDS;
    lw_each_block_in(block, graph, header) {
        if (!lw_leaves_loop(block, header))
            continue;
        double first = lw_branch_chance(LLVMGetBasicBlockTerminator(block->ref));
        exits++;
        leaving += first < 0 ? 1 / assumed : lw_in_loop(block->successors[0], header) ? 1 - first : first;
    }
    if (header->rounds == 0)
        header->rounds = leaving > 0 ? LW_MAX(1 / leaving, exits > 1 ? ASSUMED_ROUNDS / 2 : 1) : ASSUMED_ROUNDS;
    return exits;
}

void lw_weigh_blocks(struct lw_unit *unit, const struct lw_graph *graph)
{
    struct lw_block *entry = graph->blocks.items[0];
    if (entry->frequency > 0)
        return;
    entry->frequency = 1;
    lw_find_trip_counts(graph->function, note_trip_count, (void *)graph);
    unsigned *exits = LW_NEW(unit->pool, unsigned, graph->blocks.count);
    lw_each(struct lw_block *, block, &graph->blocks) {
        if (block->follows_anchor)
            block->frequency = block->anchor->frequency;
        if (block->latch) {
            exits[block->index] = guess_rounds(graph, block);
            block->frequency *= block->rounds;
        }
        bool is_exit = block->loop && lw_leaves_loop(block, block->loop);
        double first = block->successor_count == 2 && !is_exit ? chance_of(unit, graph, block) : 1;
        for (unsigned i = 0; i < block->successor_count; i++) {
            struct lw_block *next = block->successors[i];
            if (is_exit && !lw_in_loop(next, block->loop))
                next->frequency += block->loop->anchor->frequency / exits[block->loop->index];
            else if (next->index > block->index)
                next->frequency += block->frequency * (i && !is_exit ? 1 - first : first);
        }
    }
}
