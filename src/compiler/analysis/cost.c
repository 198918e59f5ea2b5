/* A round of a loop, or the code outside all loops, takes as long as the larger of two bounds: the time for which its
 * instructions keep the CPU busy, and the time for which it waits for results. It waits for the round before where a
 * phi carries a result, and for its own longest chain as far as the CPU cannot see past it into the next round. The
 * parts of a pack add to the first bound and share the second, which is why larger packs gain. */
#include "compiler/analysis/cost.h"

#include "compiler/analysis/address.h"
#include "compiler/analysis/agreement.h"
#include "compiler/analysis/interleaving.h"
#include "compiler/analysis/loops.h"
#include "compiler/analysis/operation_cost.h"
#include "compiler/analysis/pressure.h"
#include "compiler/analysis/stride.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/primitive.h"

#include <math.h>
#include <stdlib.h>

/* Of the branches that differ among work-items, and of those that order two values from memory, as in a sort. */
static const double MISPREDICTED_SHARE = 0.1, SORTING_SHARE = 0.45;
static const double IMPERFECT_OVERLAP = 0.25; /* of the smaller bound, which still shows */
static const double LOOP_LANES_USED = 0.7;    /* by LLVM's vectorizer; the rest goes into a loop's start and end */
static const double RELOAD_SHARE = 0.3; /* of a move: most reloads are an operand of the instruction that needs them */
/* Moves that a spill is worth where the units for memory are otherwise idle, and where they are always busy. */
static const double IDLE_SPILL = 0.6, BUSY_SPILL = 4.5;
static const double PACK_OVERHEAD = 1.5; /* cycles of the loop over work-items */
enum {
    WINDOW = 96,     /* instructions that the CPU can choose among */
    MASK_UPKEEP = 3, /* operations where lanes part ways */
    LOOP_VECTOR_BYTES = 32,
    CACHE_LINE = 64,
    MOST_VISITS = 24, /* of the operations between a counter and an address */
    TRIAL_ROUNDS = 3, /* after which each further one takes the same time */
};

/* A loop without its inner loops, or the code outside all. The sums are over all its rounds. */
struct level {
    struct lw_list steps;
    double work, instructions, stretch; /* the last is its time over its work */
};

struct step {
    LLVMValueRef value;
    double latency, ready;
};

struct estimate {
    const struct lw_shapes *shapes;
    bool is_alone, vectorizes_loops;
    struct lw_cost cost;
    struct lw_map groups, step_of;
};

double lw_frequency_of(const struct lw_shapes *shapes, const struct lw_block *block)
{
    const struct lw_callee *callee = lw_find_callee(shapes->unit, shapes->graph->function);
    lw_weigh_blocks(shapes->unit, shapes->graph);
    return lw_runs_of(shapes, block) * (callee ? callee->calls : 1);
}

double lw_cycles_of(const struct lw_shapes *shapes, const struct lw_map *groups, LLVMValueRef value)
{
    return lw_operation_cost(shapes, groups, value).cycles * lw_copies_of(shapes, value);
}

static double mispredicted_share(const struct lw_block *block)
{
    LLVMValueRef test = lw_condition(block);
    if (block->loop && lw_leaves_loop(block, block->loop))
        return 1 / block->loop->rounds;
    bool sorts =
        LLVMIsACmpInst(test) && LLVMIsALoadInst(LLVMGetOperand(test, 0)) && LLVMIsALoadInst(LLVMGetOperand(test, 1));
    return sorts ? SORTING_SHARE : MISPREDICTED_SHARE;
}

/* What a block costs beside its instructions: masks and spills in a pack, and mispredictions alone. `moving` is the
 * share of its time that goes to accesses. */
static double upkeep_of(struct estimate *estimate, const struct lw_block *block, double moving)
{
    const struct lw_shapes *shapes = estimate->shapes;
    const struct lw_costs *costs = shapes->unit->costs;
    if (estimate->is_alone)
        return lw_diverges(shapes, block) ? costs->misprediction * mispredicted_share(block) : 0;
    double masks = lw_diverges(shapes, block) * MASK_UPKEEP * costs->vector * shapes->pack.spans * shapes->pack.rows;
    double excess = (double)lw_pressure(shapes, block) + LW_SPARE_REGISTERS - shapes->unit->target->registers;
    estimate->cost.is_crowded |= excess > shapes->unit->target->registers && block->loop && !block->is_rare;
    double spills = excess > 0 ? LW_MAX(RELOAD_SHARE * lw_spills(shapes, block), 2 * excess) : 0;
    double weight = IDLE_SPILL + (excess > LW_SPARE_REGISTERS ? (BUSY_SPILL - IDLE_SPILL) * moving : 0);
    return masks + spills * weight * costs->move;
}

static void add_block(struct estimate *estimate, const struct lw_block *block, struct level *level)
{
    const struct lw_shapes *shapes = estimate->shapes;
    double runs = estimate->is_alone ? block->frequency : lw_runs_of(shapes, block), cycles = 0, moves = 0;
    double rounds = !block->loop ? 1 : estimate->is_alone ? block->loop->frequency : lw_runs_of(shapes, block->loop);
    if (!estimate->is_alone)
        lw_find_interleaved(shapes, block, &estimate->groups);
    lw_each_instruction(value, block->ref) {
        struct lw_operation_cost one = lw_operation_cost(shapes, estimate->is_alone ? NULL : &estimate->groups, value);
        struct lw_shape shape = lw_shape_of(shapes, value);
        double copies = estimate->is_alone ? 1 : lw_copies_of(shapes, value);
        cycles += copies * one.cycles + (shape.speculated && !estimate->is_alone ? shapes->pack.rows : 0);
        moves += lw_pointer_index(value) >= 0 ? copies * one.cycles : 0;
        estimate->cost.transposing += lw_map_get(&estimate->groups, value) ? runs * copies * one.cycles : 0;
        level->instructions += runs * copies * one.cycles / shapes->unit->costs->vector;
        estimate->cost.size += shape.varying ? 1 + (unsigned)LW_MIN(floor(one.cycles) * 2, 2 * shapes->pack.lanes) : 0;
        estimate->cost.has_loops |= lw_callee(value) && !LLVMIsDeclaration(lw_callee(value));
        struct step *step = LW_NEW(shapes->unit->pool, struct step, 1);
        *step = (struct step){value, one.latency * LW_MIN(runs / rounds, 1), 0};
        lw_list_add(shapes->unit->pool, &level->steps, step);
        lw_map_set(shapes->unit->pool, &estimate->step_of, value, step);
    }
    cycles += upkeep_of(estimate, block, moves / LW_MAX(cycles, 1));
    level->work += estimate->cost.by_block[block->index] = runs * cycles;
}

/* Finds when each result of the next round is ready. Returns the time of the last. */
static double time_round(const struct estimate *estimate, const struct level *level, const struct lw_block *header)
{
    double last = 0;
    lw_each(struct step *, step, &level->steps) {
        double start = 0;
        for (unsigned i = 0; i < lw_operand_count(step->value); i++) {
            LLVMValueRef operand = LLVMGetOperand(step->value, i);
            const struct step *input = lw_map_get(&estimate->step_of, operand);
            if (input && lw_block_of(estimate->shapes->graph, operand)->loop == header)
                start = LW_MAX(start, input->ready);
        }
        step->ready = start + step->latency;
        last = LW_MAX(last, step->ready);
    }
    return last;
}

/* The cycles for which one round waits. */
static double wait_of(const struct estimate *estimate, const struct level *level, const struct lw_block *header,
                      double rounds)
{
    double chain = time_round(estimate, level, header), end = chain;
    for (int round = 0; header && round < TRIAL_ROUNDS; round++)
        end = time_round(estimate, level, header);
    return LW_MAX((end - chain) / TRIAL_ROUNDS, chain * LW_MIN(level->instructions / rounds / WINDOW, 1));
}

/* Whether nothing but sums and products lies between the loop's counters and the value. LLVM guesses at no clamp. */
static bool is_affine(const struct lw_graph *graph, const struct lw_block *header, LLVMValueRef value, unsigned *visits)
{
    if (lw_block_of(graph, value) != header || LLVMIsAPHINode(value))
        return true;
    enum lw_motion motion = lw_stride_rule_of(value).motion;
    bool holds =
        ++*visits <= MOST_VISITS && (motion == LW_LINEAR || motion == LW_EXTENSION || LLVMIsAGetElementPtrInst(value));
    for (unsigned i = 0; holds && i < lw_operand_count(value); i++)
        holds = is_affine(graph, header, LLVMGetOperand(value, i), visits);
    return holds || lw_is_invariant(graph, header, value);
}

/* Of integers, whose order LLVM may change. */
static bool is_reduction(const struct lw_block *header, LLVMValueRef phi)
{
    LLVMValueRef next = lw_incoming(phi, header->latch->ref),
                 user = LLVMGetFirstUse(phi) ? LLVMGetUser(LLVMGetFirstUse(phi)) : NULL;
    enum lw_motion motion = lw_stride_rule_of(next).motion;
    return lw_is_integer(LLVMTypeOf(phi)) && (motion == LW_CLAMP || motion == LW_FLIP || motion == LW_MASK) && user &&
           !LLVMGetNextUse(LLVMGetFirstUse(phi)) && lw_opcode(user) == lw_opcode(next) &&
           lw_callee(user) == lw_callee(next);
}

/* How many rounds of a work-item's loop LLVM is likely to run at once. */
static double rounds_at_once(const struct lw_shapes *shapes, const struct lw_block *header)
{
    struct lw_unit *unit = shapes->unit;
    uint64_t widest = 0;
    if (header->latch->index > header->index + 1)
        return 1;
    lw_each_instruction(value, header->ref) {
        if (LLVMIsAPHINode(value) && lw_induction_of(unit, shapes->graph, value).progression != LW_ARITHMETIC &&
            !is_reduction(header, value))
            return 1;
        if (!lw_may_read_memory(value) && !lw_may_write_memory(value))
            continue;
        if (!lw_is_plain_access(unit, value))
            return 1;
        struct lw_address address = lw_address_of(unit, value);
        int64_t step = lw_stride_in_loop(unit, shapes->graph, header, address.base);
        bool walks = step != LW_NO_STRIDE && llabs(step) <= CACHE_LINE &&
                     is_affine(shapes->graph, header, address.base, &(unsigned){0});
        if (lw_primitive_of(unit, address.root) != LW_PRIVATE_AT && !walks)
            return 1;
        widest = LW_MAX(widest, lw_size_of(unit, lw_access_type(value)));
    }
    return widest ? LOOP_LANES_USED * LW_MIN(unit->target->register_bytes, LOOP_VECTOR_BYTES) / (double)widest : 1;
}

static void time_level(struct estimate *estimate, struct level *level, const struct lw_block *header)
{
    double rounds = !header ? 1 : estimate->is_alone ? header->frequency : lw_runs_of(estimate->shapes, header);
    double wait = rounds * wait_of(estimate, level, header, rounds);
    double time = LW_MAX(level->work, wait) + IMPERFECT_OVERLAP * LW_MIN(level->work, wait);
    time /= header && estimate->vectorizes_loops ? rounds_at_once(estimate->shapes, header) : 1;
    level->stretch = level->work > 0 ? time / level->work : 1;
    estimate->cost.waits |= header && wait > level->work;
}

static struct lw_cost estimate_cost(const struct lw_shapes *shapes, bool is_alone, bool vectorizes_loops)
{
    const struct lw_list *blocks = &shapes->graph->blocks;
    struct estimate estimate = {.shapes = shapes,
                                .is_alone = is_alone,
                                .vectorizes_loops = vectorizes_loops,
                                .cost.by_block = LW_NEW(shapes->unit->pool, double, blocks->count)};
    struct level *levels = LW_NEW(shapes->unit->pool, struct level, blocks->count); /* by header; 0 is the outside */
    lw_weigh_blocks(shapes->unit, shapes->graph);
    lw_each(struct lw_block *, block, blocks)
        add_block(&estimate, block, &levels[block->loop ? block->loop->index : 0]);
    double items = is_alone ? 1 : lw_items_of(shapes);
    estimate.cost.cycles = PACK_OVERHEAD / items;
    lw_each(struct lw_block *, block, blocks) {
        if (block->latch || !block->index)
            time_level(&estimate, &levels[block->index], block->loop);
        estimate.cost.by_block[block->index] *= levels[block->loop ? block->loop->index : 0].stretch / items;
        estimate.cost.cycles += estimate.cost.by_block[block->index];
        estimate.cost.has_loops |= block->latch && !block->is_rare;
        estimate.cost.has_divergent_loops |= block->latch && !block->is_rare && lw_is_divergent_loop(shapes, block);
    }
    estimate.cost.transposing /= items * estimate.cost.cycles;
    return estimate.cost;
}

struct lw_cost lw_cost_of(const struct lw_shapes *shapes)
{
    return estimate_cost(shapes, false, false);
}

struct lw_cost lw_cost_alone(const struct lw_shapes *shapes)
{
    return estimate_cost(shapes, true, false);
}

struct lw_cost lw_cost_at_width_1(const struct lw_shapes *shapes)
{
    return estimate_cost(shapes, true, true);
}

double lw_cycles_in(const struct lw_cost *cost, const struct lw_block *header)
{
    double cycles = 0;
    for (unsigned i = header->index; i <= header->latch->index; i++)
        cycles += cost->by_block[i];
    return cycles;
}
