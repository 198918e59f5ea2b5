#include "compiler/analysis/cost.h"

#include "compiler/analysis/address.h"
#include "compiler/analysis/interleaving.h"
#include "compiler/analysis/pattern.h"
#include "compiler/analysis/speculation.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/primitive.h"

#include <stdlib.h>

/* A loop whose lanes leave at different times runs for as long as the slowest, and with masks. */
static const double UNEVEN_ROUNDS = 1.8;
static const double RARE_WEIGHT = 0.01;

enum {
    ATOMIC_MOVES = 4,     /* of one that is made once for the pack */
    TEST_OPERATIONS = 5,  /* of testing a stride */
    RUN_MOVES = 3,        /* a run of an interleaved group is moved, and shuffled twice */
    MOST_SHARING = 3,     /* members of a group, past which their transposition costs as much as it saves */
    SHORTEST_STREAM = 32, /* bytes that a lane moves at once, from which on it needs a cache line of its own */
    MOST_REGISTERS = 32,
};

static unsigned registers_for(const struct lw_shapes *shapes, LLVMTypeRef type)
{
    const struct lw_unit *unit = shapes->unit;
    if (type == unit->nothing || (type == unit->i1 && unit->target->abilities & LW_HAS_MASK_REGISTERS))
        return 0;
    return (unsigned)LW_DIVIDE_UP(lw_size_of(unit, type) * shapes->pack.lanes, unit->target->register_bytes);
}

static double access_cost(const struct lw_shapes *shapes, const struct lw_map *groups, LLVMValueRef access)
{
    const struct lw_costs *costs = shapes->unit->costs;
    const struct lw_interleaved *group = lw_map_get(groups, access);
    struct lw_shape pointer = lw_shape_of(shapes, lw_pointer_of(access));
    double lanes = shapes->pack.lanes, registers = registers_for(shapes, lw_access_type(access));
    if (!lw_is_plain_access(shapes->unit, access))
        return pointer.varying || pointer.stride ? lanes * 2 * costs->lane_move : ATOMIC_MOVES * costs->move;
    if (llabs(pointer.stride) == (int64_t)lw_size_of(shapes->unit, lw_access_type(access)))
        return registers * costs->move;
    if (!group && lw_find_butterfly(shapes, access, &(struct lw_butterfly){0}))
        return registers * RUN_MOVES * costs->move;
    if (!group && lw_likely_stride(shapes, access) == (int64_t)lw_size_of(shapes->unit, lw_access_type(access)))
        return registers * costs->move + TEST_OPERATIONS * costs->vector;
    if (group && group->is_dense)
        return registers * RUN_MOVES * costs->move * lw_cover_group(shapes, group, 0).count / group->members.count;
    if (lw_opcode(access) == LLVMStore && !lw_is_full(shapes, lw_block_of(shapes->graph, access)) &&
        !lw_prefers_masked_scatter(shapes->unit->job->specialization, lw_size_of(shapes->unit, lw_access_type(access))))
        return lanes * 2 * costs->lane_move + costs->misprediction;
    return lanes * (group && group->places ? costs->move : costs->lane_move) /
           (group ? LW_MIN(group->members.count, MOST_SHARING) : 1);
}

/* For one vector, or for one scalar if the value does not vary. */
static double operation_cost(const struct lw_shapes *shapes, const struct lw_map *groups, LLVMValueRef value)
{
    const struct lw_costs *costs = shapes->unit->costs;
    LLVMOpcode opcode = lw_opcode(value);
    bool varies = lw_shape_of(shapes, value).varying;
    if (lw_pointer_index(value) >= 0)
        return varies ? access_cost(shapes, groups, value) : costs->move * (1 + lw_is_atomic(value));
    if (opcode == LLVMGetElementPtr || opcode == LLVMBitCast || opcode == LLVMFreeze || opcode == LLVMPHI ||
        opcode == LLVMFence)
        return 0;
    double each = varies ? costs->vector * LW_MAX(registers_for(shapes, LLVMTypeOf(value)), 1) : costs->scalar;
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    if (!varies && (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind))
        each = costs->vector;
    if (lw_primitive_of(shapes->unit, value) == LW_SLEEF)
        return costs->library_call * each;
    if (opcode == LLVMFDiv || opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem ||
        lw_is_intrinsic(value, "llvm.sqrt"))
        return costs->division * each;
    const struct lw_callee *callee = lw_find_callee(shapes->unit, lw_callee(value));
    if (callee)
        return costs->lane_call + callee->cycles[shapes->pack.lanes > 1] * shapes->pack.lanes;
    if (opcode == LLVMCall && !lw_primitive_of(shapes->unit, value) && !lw_is_pure(value))
        return costs->lane_call * shapes->pack.lanes;
    return each;
}

static unsigned held_in(const struct lw_shapes *shapes, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || !lw_shape_of(shapes, value).varying || lw_is_pointer(LLVMTypeOf(value)))
        return 0;
    return registers_for(shapes, LLVMTypeOf(value));
}

static bool is_used_elsewhere(LLVMValueRef value, const struct lw_block *block)
{
    lw_each_use(use, value)
        if (LLVMGetInstructionParent(LLVMGetUser(use)) != block->ref || LLVMIsAPHINode(LLVMGetUser(use)))
            return true;
    return false;
}

unsigned lw_pressure(const struct lw_shapes *shapes, const struct lw_block *block)
{
    struct lw_pool *pool = shapes->unit->pool;
    struct lw_map live = {0};
    unsigned now = 0;
    lw_each_instruction(value, block->ref)
        if (is_used_elsewhere(value, block) && lw_map_mark(pool, &live, value))
            now += held_in(shapes, value);
    unsigned most = now;
    for (LLVMValueRef value = LLVMGetLastInstruction(block->ref); value && !LLVMIsAPHINode(value);
         value = LLVMGetPreviousInstruction(value)) {
        now -= lw_map_get(&live, value) ? held_in(shapes, value) : 0;
        for (unsigned i = 0; i < lw_operand_count(value); i++) {
            LLVMValueRef operand = LLVMGetOperand(value, i);
            bool is_near = !block->loop || lw_in_loop(lw_block_of(shapes->graph, operand), block->loop);
            if (is_near && lw_map_mark(pool, &live, operand))
                now += held_in(shapes, operand);
        }
        most = LW_MAX(most, now);
    }
    return most;
}

/* Returns whether the value needs no register, or is among those touched last. */
static bool touch(const struct lw_shapes *shapes, LLVMValueRef *recent, LLVMValueRef value)
{
    unsigned size = held_in(shapes, value);
    if (!size)
        return true;
    unsigned count = shapes->unit->target->registers / size, at = 0;
    while (at < count && recent[at] != value)
        at++;
    for (unsigned i = LW_MIN(at, count - 1); count && i > 0; i--)
        recent[i] = recent[i - 1];
    recent[0] = value;
    return at < count;
}

double lw_spills(const struct lw_shapes *shapes, const struct lw_block *block)
{
    LLVMValueRef recent[MOST_REGISTERS] = {0};
    double misses = 0;
    lw_each_instruction(value, block->ref) {
        for (unsigned i = 0; !LLVMIsAPHINode(value) && i < lw_operand_count(value); i++)
            misses += !touch(shapes, recent, LLVMGetOperand(value, i));
        touch(shapes, recent, value);
    }
    return misses;
}

/* The longest chain of dependent vector operations, through the blocks of one loop or of none. */
struct chains {
    struct lw_map finish_of; /* from a value to the cycle in which it is ready */
    double latency, work;
};

static void add_to_chains(const struct lw_shapes *shapes, struct chains *chains, LLVMValueRef value, double cycles)
{
    double *finish = LW_NEW(shapes->unit->pool, double, 1);
    for (unsigned i = 0; i < lw_operand_count(value); i++) {
        const double *input = lw_map_get(&chains->finish_of, LLVMGetOperand(value, i));
        *finish = LW_MAX(*finish, input ? *input : 0);
    }
    bool is_quick = lw_is_integer(LLVMTypeOf(value)) && lw_opcode(value) != LLVMMul && lw_opcode(value) != LLVMLoad;
    *finish +=
        cycles + (cycles > 0 ? is_quick ? shapes->unit->costs->integer_latency : shapes->unit->costs->latency : 0);
    lw_map_set(shapes->unit->pool, &chains->finish_of, value, finish);
    chains->latency = LW_MAX(chains->latency, *finish);
    chains->work += cycles;
}

static bool is_divergent_loop(const struct lw_shapes *shapes, const struct lw_block *header)
{
    return shapes->flows[header->index].waiting.count > shapes->flows[header->anchor->index].waiting.count;
}

static double weight_of(const struct lw_shapes *shapes, const struct lw_block *block, struct lw_cost *cost)
{
    double weight = block->is_rare ? RARE_WEIGHT : 1;
    for (const struct lw_block *loop = block->loop; loop; loop = loop->outer) {
        cost->has_divergent_loops |= is_divergent_loop(shapes, loop);
        weight *= LW_ASSUMED_ROUNDS * (is_divergent_loop(shapes, loop) ? UNEVEN_ROUNDS : 1);
    }
    return weight;
}

static double per_item(const struct lw_shapes *shapes, LLVMValueRef value, double cycles)
{
    const struct lw_pack *pack = &shapes->pack;
    struct lw_shape shape = lw_shape_of(shapes, value);
    return cycles / (pack->lanes * (shape.varying ? 1 : pack->spans) * (shape.by_row ? 1 : pack->rows));
}

double lw_frequency_of(const struct lw_shapes *shapes, const struct lw_block *block)
{
    const struct lw_callee *callee = lw_find_callee(shapes->unit, shapes->graph->function);
    return weight_of(shapes, block, &(struct lw_cost){0}) * (callee ? callee->calls : 1);
}

double lw_cycles_of(const struct lw_shapes *shapes, const struct lw_map *groups, LLVMValueRef value)
{
    double cycles = per_item(shapes, value, operation_cost(shapes, groups, value));
    /* A function with no wide form holds a loop that each lane runs alone. */
    LLVMValueRef loop = lw_defined_callee(value);
    if (loop && !lw_find_callee(shapes->unit, loop))
        lw_each_block(block, loop)
            lw_each_instruction(step, block)
                cycles += LW_ASSUMED_ROUNDS * shapes->unit->costs->scalar;
    return cycles * lw_frequency_of(shapes, lw_block_of(shapes->graph, value));
}

double lw_idle_cycles(const struct lw_shapes *shapes, const struct lw_map *groups, const struct lw_block *header)
{
    double cycles = 0;
    for (unsigned i = header->index; i <= header->latch->index; i++)
        lw_each_instruction(value, ((const struct lw_block *)shapes->graph->blocks.items[i])->ref)
            cycles += lw_cycles_of(shapes, groups, value);
    return cycles * (1 - 1 / UNEVEN_ROUNDS);
}

static bool is_scatter(const struct lw_shapes *shapes, LLVMValueRef store)
{
    return LLVMIsAStoreInst(store) && lw_shape_of(shapes, LLVMGetOperand(store, 1)).varying &&
           !lw_is_scratch(shapes->unit, store) && !lw_likely_stride(shapes, store);
}

struct lw_cost lw_cost_of(const struct lw_shapes *shapes)
{
    const struct lw_pack *pack = &shapes->pack;
    struct lw_cost cost = {.by_block = LW_NEW(shapes->unit->pool, double, shapes->graph->blocks.count)};
    struct lw_map groups = {0};
    struct chains chains = {0};
    unsigned deepest = 0;
    lw_each(struct lw_block *, block, &shapes->graph->blocks)
        deepest = LW_MAX(deepest, block->is_rare ? 0 : block->depth);
    lw_each(struct lw_block *, block, &shapes->graph->blocks) {
        double weight = weight_of(shapes, block, &cost);
        bool is_hot = block->depth == deepest && !block->is_rare;
        lw_find_interleaved(shapes, block, &groups);
        lw_each_instruction(value, block->ref) {
            struct lw_shape shape = lw_shape_of(shapes, value);
            double cycles = operation_cost(shapes, &groups, value);
            cost.by_block[block->index] += per_item(shapes, value, weight * cycles);
            cost.size += shape.varying ? 1 + LW_MIN((unsigned)cycles * 2, 2 * pack->lanes) : 0;
            const struct lw_interleaved *group = lw_map_get(&groups, value);
            cost.has_streams |=
                block->loop && group && !group->is_dense && group->length * group->size >= SHORTEST_STREAM;
            cost.has_streams |= block->loop && !group && is_scatter(shapes, value);
            cost.has_calls |= lw_defined_callee(value) != NULL;
            cost.has_wide_calls |= lw_find_callee(shapes->unit, lw_callee(value)) != NULL;
            if (is_hot && shape.varying)
                add_to_chains(shapes, &chains, value, cycles);
        }
        cost.cycles += cost.by_block[block->index];
        cost.registers = LW_MAX(cost.registers, is_hot ? lw_pressure(shapes, block) : 0);
    }
    cost.slack = chains.work > 0 ? chains.latency / chains.work : 0;
    cost.has_loops = deepest > 0;
    return cost;
}
