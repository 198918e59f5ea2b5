/* A loop waits if its end depends, through data or control, on a poll: a read that is meant to see change. The loops of
 * lock-free algorithms look much the same but make progress by themselves, and are worth keeping in lanes: they retry a
 * compare-and-exchange, draw tickets from a counter, or probe one place after another. */
#include "compiler/analysis/waits.h"

enum {
    DEEPEST = 4, /* of the && and || in one condition */
    LONGEST_SPIN =
        24, /* instructions: a counted loop with more does work of its own, and only looks for an early end */
};

struct search {
    struct lw_unit *unit;
    const struct lw_graph *graph;
    const struct lw_block *header;
    struct lw_map dependent; /* a set: the values, and the blocks' running at all, that depend on a poll */
};

typedef bool condition_test(const struct search *search, LLVMValueRef condition, bool answer);

static const struct lw_block *block_at(const struct search *search, unsigned index)
{
    return search->graph->blocks.items[index];
}

static bool is_inside(const struct search *search, LLVMValueRef value)
{
    return lw_in_loop(lw_block_of(search->graph, value), search->header);
}

bool lw_may_poll(struct lw_unit *unit, struct lw_map *callees, LLVMValueRef instruction)
{
    static char yes, no;
    LLVMValueRef callee = lw_callee(instruction);
    if (!callee)
        return lw_pointer_index(instruction) >= 0 && !LLVMIsAStoreInst(instruction) &&
               (lw_is_atomic(instruction) || LLVMGetVolatile(instruction));
    if (!lw_map_get(callees, callee)) {
        bool polls = false;
        lw_each_block(block, callee)
            lw_each_instruction(inner, block)
                polls = polls || lw_may_poll(unit, callees, inner);
        lw_map_set(unit->pool, callees, callee, polls ? &yes : &no);
    }
    return lw_map_get(callees, callee) == &yes;
}

static LLVMValueRef bits_of(LLVMValueRef value)
{
    while (lw_opcode(value) == LLVMBitCast || lw_opcode(value) == LLVMFreeze)
        value = LLVMGetOperand(value, 0);
    return value;
}

/* The compare-and-exchange whose old value (0) or success (1) this is, if it expects what the loop has read. */
static LLVMValueRef exchange_behind(const struct search *search, LLVMValueRef value, unsigned member)
{
    value = bits_of(value);
    if (lw_opcode(value) != LLVMExtractValue || LLVMGetIndices(value)[0] != member)
        return NULL;
    LLVMValueRef exchange = LLVMIsAAtomicCmpXchgInst(LLVMGetOperand(value, 0));
    LLVMValueRef expected = exchange ? bits_of(LLVMGetOperand(exchange, 1)) : NULL;
    return expected && is_inside(search, expected) && !LLVMIsABinaryOperator(expected) ? exchange : NULL;
}

static bool is_lost_race(const struct search *search, LLVMValueRef condition, bool answer)
{
    if (!LLVMIsACmpInst(condition))
        return !answer && exchange_behind(search, condition, 1);
    bool says_equal = LLVMIsAICmpInst(condition) ? LLVMGetICmpPredicate(condition) == LLVMIntEQ
                                                 : LLVMGetFCmpPredicate(condition) == LLVMRealOEQ;
    for (unsigned i = 0; i < 2 && answer != says_equal; i++) {
        LLVMValueRef exchange = exchange_behind(search, LLVMGetOperand(condition, i), 0);
        if (exchange && bits_of(LLVMGetOperand(exchange, 1)) == bits_of(LLVMGetOperand(condition, !i)))
            return true;
    }
    return false;
}

static bool is_count(const struct search *search, LLVMValueRef condition, bool answer)
{
    (void)answer;
    return LLVMIsACmpInst(condition) && is_inside(search, condition) && !lw_map_get(&search->dependent, condition);
}

/* Whether `condition == answer` has a part that passes the test. */
static bool implies(const struct search *search, LLVMValueRef condition, bool answer, condition_test *test,
                    unsigned depth)
{
    LLVMValueRef parts[2];
    if (depth < DEEPEST && lw_opcode(condition) == LLVMXor && LLVMIsAConstantInt(LLVMGetOperand(condition, 1)))
        return implies(search, LLVMGetOperand(condition, 0), !answer, test, depth + 1);
    if (depth < DEEPEST && lw_split_condition(condition, answer, parts))
        return implies(search, parts[0], answer, test, depth + 1) || implies(search, parts[1], answer, test, depth + 1);
    return test(search, condition, answer);
}

static bool every_round_passes(const struct search *search, condition_test *test)
{
    for (const struct lw_block *block = search->header->latch; block != search->header;) {
        block = block->dominator;
        for (unsigned i = 0; block->successor_count == 2 && i < 2; i++)
            if (!lw_in_loop(block->successors[!i], search->header) &&
                implies(search, lw_condition(block), i == 0, test, 0))
                return true;
    }
    return false;
}

static bool is_only_compared(LLVMValueRef value, unsigned depth)
{
    lw_each_use(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsACmpInst(user) && (depth == DEEPEST || lw_may_write_memory(user) || LLVMIsAGetElementPtrInst(user) ||
                                      !is_only_compared(user, depth + 1)))
            return false;
    }
    return true;
}

/* A ticket, or a value that is exchanged for another each time. */
static bool makes_progress(const struct search *search, LLVMValueRef access)
{
    if (lw_opcode(access) != LLVMAtomicRMW)
        return false;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(access);
    LLVMValueRef operand = LLVMGetOperand(access, 1);
    if (operation == LLVMAtomicRMWBinOpXchg)
        return is_inside(search, operand) && !is_only_compared(access, 0);
    return (operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpSub) &&
           operand != LLVMConstNull(LLVMTypeOf(operand)) && !is_only_compared(access, 0);
}

/* Whether the value is computed from a counter that no round leaves as it is. */
static bool moves_on(const struct search *search, LLVMValueRef value, unsigned depth)
{
    if (!is_inside(search, value) || depth > DEEPEST || lw_pointer_index(value) >= 0)
        return false;
    if (LLVMIsAPHINode(value)) {
        LLVMValueRef next =
            lw_block_of(search->graph, value) == search->header ? lw_incoming(value, search->header->latch->ref) : NULL;
        return next && (LLVMIsABinaryOperator(next) || LLVMIsAGetElementPtrInst(next)) &&
               !lw_map_get(&search->dependent, next);
    }
    for (unsigned i = 0; i < lw_operand_count(value); i++)
        if (moves_on(search, LLVMGetOperand(value, i), depth + 1))
            return true;
    return false;
}

/* Whether a poll decides a branch between the block's anchor and the block. Inner loops are judged by themselves. */
static bool follows_dependent_branch(const struct search *search, const struct lw_block *block)
{
    for (unsigned i = block->anchor->index; i < block->index; i++) {
        const struct lw_block *from = block_at(search, i);
        if (from->loop == search->header && from->successor_count == 2 &&
            lw_map_get(&search->dependent, lw_condition(from)))
            return true;
    }
    return false;
}

static bool spread_in(struct search *search, const struct lw_block *block)
{
    struct lw_pool *pool = search->unit->pool;
    bool is_chosen = block != search->header && follows_dependent_branch(search, block), changed = false;
    if (block != search->header &&
        ((is_chosen && !block->follows_anchor) || lw_map_get(&search->dependent, block->anchor)))
        changed |= lw_map_mark(pool, &search->dependent, (void *)block);
    lw_each_instruction(value, block->ref) {
        bool depends = is_chosen && LLVMIsAPHINode(value) && !block->latch;
        for (unsigned i = 0; i < lw_operand_count(value) && !depends; i++)
            depends = lw_map_get(&search->dependent, LLVMGetOperand(value, i));
        changed |= depends && lw_map_mark(pool, &search->dependent, value);
    }
    return changed;
}

static void spread_from(struct search *search, const struct lw_list *polls)
{
    search->dependent = (struct lw_map){0};
    lw_each(LLVMValueRef, poll, polls)
        lw_map_mark(search->unit->pool, &search->dependent, poll);
    for (bool changed = polls->count; changed;) {
        changed = false;
        for (unsigned i = search->header->index; i <= search->header->latch->index; i++)
            changed |= spread_in(search, block_at(search, i));
    }
}

static bool end_depends(const struct search *search)
{
    for (unsigned i = search->header->index; i <= search->header->latch->index; i++) {
        const struct lw_block *block = block_at(search, i);
        for (unsigned s = 0; s < block->successor_count; s++)
            if (!lw_in_loop(block->successors[s], search->header) &&
                (lw_map_get(&search->dependent, lw_condition(block)) || lw_map_get(&search->dependent, block)))
                return true;
    }
    return false;
}

/* In a loop that holds a fence and changes nothing, a plain load is a poll too. Returns the loop's size. */
static unsigned find_polls(const struct search *search, struct lw_map *callees, struct lw_list *polls)
{
    struct lw_list loads = {0};
    unsigned size = 0, fences = 0, writes = 0;
    for (unsigned i = search->header->index; i <= search->header->latch->index; i++)
        lw_each_instruction(value, block_at(search, i)->ref) {
            size++;
            fences += LLVMIsAFenceInst(value) != NULL;
            writes += lw_may_write_memory(value);
            if (lw_may_poll(search->unit, callees, value) && !makes_progress(search, value))
                lw_list_add(search->unit->pool, polls, value);
            else if (LLVMIsALoadInst(value))
                lw_list_add(search->unit->pool, &loads, value);
        }
    if (fences && fences == writes)
        *polls = loads;
    return size;
}

bool lw_is_wait(struct lw_unit *unit, struct lw_map *callees, const struct lw_graph *graph,
                const struct lw_block *header)
{
    struct search search = {.unit = unit, .graph = graph, .header = header};
    struct lw_list reads = {0}, polls = {0};
    unsigned size = find_polls(&search, callees, &reads);
    if (!reads.count || every_round_passes(&search, is_lost_race))
        return false;
    spread_from(&search, &reads);
    lw_each(LLVMValueRef, read, &reads)
        if (lw_pointer_index(read) < 0 || !moves_on(&search, LLVMGetOperand(read, 0), 0))
            lw_list_add(unit->pool, &polls, read);
    spread_from(&search, &polls);
    return end_depends(&search) && (size <= LONGEST_SPIN || !every_round_passes(&search, is_count));
}
