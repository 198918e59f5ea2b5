/* Tests once, before a loop, a condition that is the same in all its rounds.
 *
 *     for (...) if (c) a(); else b();
 * becomes
 *     if (c) for (...) a(); else for (...) b();
 *
 * Lanes that disagree on the condition run both loops, so then it is done only if those have little in common. The
 * condition is computed from values alone, so other threads cannot change it. A loop in which work-items meet stays
 * as it is, and the lanes of a sub-group stay in one loop. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/loops.h"
#include "compiler/ir/divide.h"
#include "compiler/ir/peel.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

#include <math.h>

enum {
    LARGEST_LOOP = 600,  /* instructions */
    MOST_GROWTH = 1000,  /* the same, of a function */
    MOST_CONDITIONS = 3, /* of one loop */
    MOST_TRIED = 8,
    MOST_VISITS = 32,
    DEEPEST = 3, /* of the && and || in one condition */
    /* In instructions of a round. */
    BRANCH_COST = 3,
    COUNTER_COST = 2,
    LEAST_SHARE = 8, /* a copy of the loop must save one in so many */
    INNER_ROUNDS = 8,
};

struct loop {
    struct lw_unit *unit;
    const struct lw_graph *graph;
    const struct lw_block *header;
    struct lw_list instructions;
};

/* Whether `condition == answer` follows from `known == value`. */
static bool implies(LLVMValueRef known, bool value, LLVMValueRef condition, bool answer, unsigned depth)
{
    LLVMValueRef parts[2];
    if (condition == known)
        return value == answer;
    return depth < DEEPEST && lw_split_condition(condition, !answer, parts) &&
           (implies(known, value, parts[0], answer, depth + 1) || implies(known, value, parts[1], answer, depth + 1));
}

/* A flag for each block of the loop: whether it can run if the condition has this value. */
static bool *find_live(const struct loop *loop, LLVMValueRef known, bool value)
{
    const struct lw_block *header = loop->header;
    bool *is_live = LW_NEW(loop->unit->pool, bool, header->latch->index + 1 - header->index);
    is_live[0] = true;
    for (unsigned i = header->index; i <= header->latch->index; i++) {
        const struct lw_block *block = loop->graph->blocks.items[i];
        for (unsigned s = 0; is_live[i - header->index] && s < block->successor_count; s++)
            if (lw_in_loop(block->successors[s], header) &&
                (block->successor_count == 1 || !implies(known, value, lw_condition(block), s == 1, 0)))
                is_live[block->successors[s]->index - header->index] = true;
    }
    return is_live;
}

static bool pays(const struct loop *loop, LLVMValueRef condition, bool splits_lanes)
{
    const bool *if_true = find_live(loop, condition, true), *if_false = find_live(loop, condition, false);
    double saved = 0, common = 0, all = 0;
    lw_each(LLVMValueRef, value, &loop->instructions) {
        const struct lw_block *block = lw_block_of(loop->graph, value);
        unsigned at = block->index - loop->header->index;
        double weight = block->is_rare ? 0 : pow(INNER_ROUNDS, block->depth - loop->header->depth);
        if (LLVMIsATerminatorInst(value) && block->successor_count == 2 &&
            (implies(condition, true, lw_condition(block), true, 0) || lw_condition(block) == condition ||
             implies(condition, false, lw_condition(block), false, 0)))
            saved += weight * BRANCH_COST;
        if (LLVMIsATerminatorInst(value) || LLVMIsAPHINode(value) || LLVMIsAGetElementPtrInst(value) ||
            LLVMIsACastInst(value))
            continue;
        all += weight;
        common += if_true[at] && if_false[at] ? weight : 0;
    }
    return saved * LEAST_SHARE >= all && (!splits_lanes || common <= saved / 2 + COUNTER_COST);
}

static void add_conditions(const struct loop *loop, LLVMValueRef condition, unsigned depth, struct lw_list *found)
{
    LLVMValueRef parts[2];
    if (lw_is_invariant(loop->graph, loop->header, condition)) {
        if (!LLVMIsAConstant(condition) && found->count < MOST_TRIED && !lw_list_has(found, condition))
            lw_list_add(loop->unit->pool, found, condition);
    } else if (depth < DEEPEST &&
               (lw_split_condition(condition, true, parts) || lw_split_condition(condition, false, parts))) {
        add_conditions(loop, parts[0], depth + 1, found);
        add_conditions(loop, parts[1], depth + 1, found);
    }
}

/* None if the loop cannot be copied. */
static struct lw_list conditions_of(const struct loop *loop)
{
    struct lw_list found = {0};
    lw_each(LLVMValueRef, value, &loop->instructions) {
        const struct lw_block *block = lw_block_of(loop->graph, value);
        if (LLVMIsAAllocaInst(value) || (lw_primitive_of(loop->unit, value) && lw_may_write_memory(value)))
            return (struct lw_list){0};
        if (LLVMIsATerminatorInst(value) && block->successor_count == 2)
            add_conditions(loop, lw_condition(block), 0, &found);
    }
    return found;
}

static void assume(LLVMValueRef user, LLVMValueRef condition, LLVMValueRef value)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++)
        if (LLVMGetOperand(user, i) == condition)
            LLVMSetOperand(user, i, value);
}

/* Takes LLVM's promises from a condition on arguments and ids, so that it cannot be poison, or returns false. A freeze
 * does the same for any, but hides a guard from the passes that clip the range to it. */
static bool make_defined(struct lw_unit *unit, LLVMValueRef value, unsigned *visits)
{
    if (!LLVMIsAInstruction(value) || lw_is_size(lw_primitive_of(unit, value)))
        return LLVMIsAConstantInt(value) || LLVMIsAInstruction(value) || lw_is_kernel_argument(unit, value);
    LLVMOpcode opcode = lw_opcode(value);
    bool holds = ++*visits <= MOST_VISITS &&
                 (opcode == LLVMICmp || opcode == LLVMSelect || opcode == LLVMAnd || opcode == LLVMAdd ||
                  opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc);
    for (unsigned i = 0; holds && i < lw_operand_count(value); i++)
        holds = make_defined(unit, LLVMGetOperand(value, i), visits);
    if (holds)
        lw_drop_promises(value);
    return holds;
}

static void unswitch(const struct loop *loop, LLVMValueRef condition)
{
    struct lw_unit *unit = loop->unit;
    lw_hoist(loop->graph, loop->header, condition);
    struct lw_list users = lw_instructions_in(unit, loop->graph, loop->header);
    struct lw_list copies = lw_instructions_in(unit, loop->graph, loop->header);
    struct lw_list blocks = lw_blocks_in(unit, loop->graph, loop->header);
    lw_build_before(unit, LLVMGetBasicBlockTerminator(loop->header->anchor->ref));
    bool is_defined = make_defined(unit, condition, &(unsigned){0});
    lw_version_loop(loop->header->anchor->ref, (LLVMBasicBlockRef *)blocks.items, blocks.count,
                    is_defined ? condition : LLVMBuildFreeze(unit->builder, condition, ""),
                    (LLVMValueRef *)copies.items, copies.count);
    for (unsigned i = 0; i < users.count; i++) {
        assume(users.items[i], condition, lw_int(unit->i1, 1));
        assume(copies.items[i], condition, lw_int(unit->i1, 0));
    }
}

/* Takes one condition out of each nest, as far out as it can. Returns whether there was any. */
static bool unswitch_once(struct lw_unit *unit, LLVMValueRef function, unsigned *room)
{
    const struct lw_graph *graph = lw_normalized_graph(unit, function);
    const struct lw_shapes *shapes = NULL;
    unsigned next = 0, before = *room;
    lw_each(struct lw_block *, header, &graph->blocks) {
        if (!header->latch || header->index < next || header->is_rare ||
            header->latch->index - header->index > LARGEST_LOOP)
            continue;
        struct loop loop = {unit, graph, header, lw_instructions_in(unit, graph, header)};
        if (loop.instructions.count > LW_MIN(LARGEST_LOOP, *room))
            continue;
        struct lw_list conditions = conditions_of(&loop);
        if (conditions.count && !shapes && function == unit->kernel && lw_width(unit) > 1)
            shapes = lw_find_group_shapes(unit, graph);
        lw_each(LLVMValueRef, condition, &conditions) {
            bool splits_lanes = shapes ? !lw_is_uniform(shapes, condition) : lw_width(unit) > 1;
            if ((splits_lanes && unit->has_sub_groups) || !pays(&loop, condition, splits_lanes) ||
                !lw_apply(unit, LW_OPT_UNSWITCH_LOOPS))
                continue;
            unswitch(&loop, condition);
            *room -= loop.instructions.count;
            next = header->latch->index + 1;
            break;
        }
    }
    return *room != before;
}

void lw_unswitch_loops(struct lw_unit *unit)
{
    struct lw_list functions = unit->flags & LW_CODE_PLAIN ? (struct lw_list){0} : lw_definitions(unit);
    lw_each(LLVMValueRef, function, &functions) {
        unsigned room = MOST_GROWTH;
        if (lw_is_huge(function) || !lw_count_loops(function))
            continue;
        for (int i = 0; i < MOST_CONDITIONS && unswitch_once(unit, function, &room); i++)
            lw_optimize(unit, function,
                        "simplifycfg,early-cse," LW_COMBINE ",loop-mssa(licm),adce,loop(loop-deletion),simplifycfg");
    }
}
