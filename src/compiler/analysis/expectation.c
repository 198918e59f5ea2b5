#include "compiler/analysis/expectation.h"

#include "compiler/analysis/address.h"
#include "compiler/analysis/cost.h"
#include "compiler/analysis/interleaving.h"
#include "compiler/analysis/pattern.h"
#include "compiler/analysis/speculation.h"
#include "compiler/analysis/stride.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/primitive.h"

#include <math.h>
#include <stdlib.h>

/* That one work-item runs the arm of a branch. Some lane of a vector always does. */
static const double ARM_CHANCE = 0.6;
static const double MISPREDICTED_SHARE = 0.2;
/* Of the lanes of a vectorized loop; the rest goes into its start and its last rounds. */
static const double LOOP_LANES_USED = 0.7;
/* Cycles. Alone, a work-item moves a run of its own in vectors, from lines that are prefetched; lanes must transpose
 * it, from as many streams as there are lanes. Fitted to the benchmarks on a Xeon. */
static const double OWN_RUN_SURCHARGE = 2, GATHER_SURCHARGE = 0.6, STORE_FACTOR = 1.5, NARROW_FACTOR = 0.5;
/* Lanes have the start of each such loop at hand when the last one ends with a mispredicted branch. */
static const double OUTLINED_SHARE = 0.85;
enum {
    OUTLINED_LOOP = 100, /* cycles of one that runs lane by lane */
    CACHE_LINE = 64,
    LOAD_LATENCY = 6,      /* cycles, from the first-level cache and with the index extended */
    MOST_RECURRENCES = 16, /* a loop with more has enough to do while it waits */
    LOOP_VECTOR_BYTES = 32,
    DEEPEST = 16, /* of a chain of operations from one round to the next */
};

static const struct lw_block *block_at(const struct lw_shapes *shapes, unsigned index)
{
    return shapes->graph->blocks.items[index];
}

static bool is_real(LLVMValueRef value)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

static double latency_of(const struct lw_costs *costs, LLVMValueRef value)
{
    if (LLVMIsALoadInst(value))
        return LOAD_LATENCY;
    if (LLVMIsAPHINode(value) || LLVMIsAGetElementPtrInst(value))
        return 0;
    return is_real(value) || LLVMIsAFCmpInst(value) ? costs->latency : costs->integer_latency;
}

/* The cycles on the longest way from a header's phi to the value, or a negative number if there is none. */
static double cycles_from(const struct lw_shapes *shapes, LLVMValueRef phi, LLVMValueRef value, struct lw_map *known,
                          unsigned depth)
{
    const struct lw_block *header = lw_block_of(shapes->graph, phi), *block = lw_block_of(shapes->graph, value);
    if (value == phi || depth > DEEPEST || !lw_in_loop(block, header) || (block == header && LLVMIsAPHINode(value)))
        return value == phi ? 0 : -1;
    double *cycles = lw_map_get(known, value);
    if (cycles)
        return *cycles;
    lw_map_set(shapes->unit->pool, known, value, cycles = LW_NEW(shapes->unit->pool, double, 1));
    *cycles = -1;
    for (unsigned i = 0; i < lw_operand_count(value); i++) {
        double before = cycles_from(shapes, phi, LLVMGetOperand(value, i), known, depth + 1);
        *cycles = before < 0 ? *cycles : LW_MAX(*cycles, before + latency_of(shapes->unit->costs, value));
    }
    return *cycles;
}

double lw_recurrence_of(const struct lw_shapes *shapes, const struct lw_block *header)
{
    double longest = 0;
    unsigned count = 0;
    lw_each_phi(phi, header->ref) {
        if (++count > MOST_RECURRENCES)
            break;
        double own = cycles_from(shapes, phi, lw_incoming(phi, header->latch->ref), &(struct lw_map){0}, 0);
        longest = LW_MAX(longest, own);
    }
    return longest;
}

/* How many rounds of an innermost loop LLVM is likely to run at once. */
static double rounds_at_once(const struct lw_shapes *shapes, const struct lw_block *header)
{
    struct lw_unit *unit = shapes->unit;
    uint64_t widest = 0;
    lw_each_phi(phi, header->ref)
        if (!lw_induction_step(shapes->graph, phi) && !lw_is_pointer(LLVMTypeOf(phi)))
            return 1;
    if (header->latch->index > header->index + 1)
        return 1;
    lw_each_instruction(access, header->ref) {
        if (!lw_may_read_memory(access) && !lw_may_write_memory(access))
            continue;
        if (!lw_is_plain_access(unit, access))
            return 1;
        struct lw_address address = lw_address_of(unit, access);
        uint64_t size = lw_size_of(unit, lw_access_type(access));
        int64_t step = lw_stride_in_loop(unit, shapes->graph, header, address.base);
        if (lw_primitive_of(unit, address.root) != LW_PRIVATE_AT && (step == LW_NO_STRIDE || llabs(step) > CACHE_LINE))
            return 1;
        widest = LW_MAX(widest, size);
    }
    return widest ? LOOP_LANES_USED * LW_MIN(unit->target->register_bytes, LOOP_VECTOR_BYTES) / (double)widest : 1;
}

static bool is_innermost(const struct lw_shapes *shapes, const struct lw_block *header)
{
    for (unsigned i = header->index + 1; i <= header->latch->index; i++)
        if (block_at(shapes, i)->latch)
            return false;
    return true;
}

static void weigh_loop(const struct lw_shapes *shapes, const struct lw_block *header, const double *chances,
                       double *cycles)
{
    double sum = 0, rounds = pow(LW_ASSUMED_ROUNDS, header->depth) * chances[header->index];
    for (unsigned i = header->index; i <= header->latch->index; i++) {
        sum += cycles[i];
        cycles[i] = 0;
    }
    cycles[header->index] = LW_MAX(sum / rounds_at_once(shapes, header), rounds * lw_recurrence_of(shapes, header));
}

/* What an access costs each lane beyond lw_cost_of's figure, set against the same access of a work-item alone. */
static double surcharge(const struct lw_shapes *shapes, const struct lw_map *groups, LLVMValueRef access)
{
    struct lw_unit *unit = shapes->unit;
    if (!lw_is_plain_access(unit, access))
        return 0;
    LLVMValueRef pointer = lw_pointer_of(access);
    struct lw_shape shape = lw_shape_of(shapes, pointer);
    const struct lw_interleaved *group = lw_map_get(groups, access);
    const struct lw_block *loop = lw_block_of(shapes->graph, access)->loop;
    int64_t size = (int64_t)lw_size_of(unit, lw_access_type(access));
    if ((!shape.varying && llabs(shape.stride) <= LW_COALESCED_STRIDE) || (group && group->is_dense && size < 8) ||
        (!group &&
         (lw_likely_stride(shapes, access) == size || lw_find_butterfly(shapes, access, &(struct lw_butterfly){0}))))
        return 0;
    int64_t step = loop ? lw_stride_in_loop(unit, shapes->graph, loop, pointer) : 0;
    bool is_own_run =
        (group && group->members.count > 1) || (step && step != LW_NO_STRIDE && llabs(step) <= CACHE_LINE);
    return (is_own_run ? OWN_RUN_SURCHARGE : GATHER_SURCHARGE) * (LLVMIsAStoreInst(access) ? STORE_FACTOR : 1) *
           (size < 8 ? NARROW_FACTOR : 1);
}

/* Adds what lw_cost_of leaves out of one round of a block. */
static void add_omissions(const struct lw_shapes *shapes, const struct lw_block *block, double *alone, double *in_lanes)
{
    struct lw_unit *unit = shapes->unit;
    struct lw_map groups = {0};
    lw_find_interleaved(shapes, block, &groups);
    lw_each_instruction(value, block->ref) {
        *in_lanes += surcharge(shapes, &groups, value);
        if (lw_pointer_index(value) >= 0 && lw_is_atomic(value))
            *alone += 2 * unit->costs->lane_move;
        if (lw_defined_callee(value) && !lw_find_callee(unit, lw_callee(value))) {
            *alone += OUTLINED_LOOP;
            *in_lanes += OUTLINED_SHARE * OUTLINED_LOOP - unit->costs->lane_call;
        }
    }
    bool is_exit = block->loop && block->successor_count == 2 &&
                   !(lw_in_loop(block->successors[0], block->loop) && lw_in_loop(block->successors[1], block->loop));
    if (lw_diverges(shapes, block))
        *alone += unit->costs->misprediction * (is_exit ? 1.0 / LW_ASSUMED_ROUNDS : MISPREDICTED_SHARE);
    if (lw_pressure(shapes, block) > unit->target->registers)
        *in_lanes += lw_spills(shapes, block) * 2 * unit->costs->move / shapes->pack.lanes;
}

static bool leads_to_loop(const struct lw_block *block)
{
    return block->successor_count == 1 && block->successors[0]->latch;
}

struct lw_expectation lw_expect(const struct lw_shapes *shapes)
{
    struct lw_unit *unit = shapes->unit;
    const struct lw_list *blocks = &shapes->graph->blocks;
    struct lw_pack one = {.lanes = 1,
                          .spans = 1,
                          .rows = 1,
                          .lane_dimension = shapes->pack.lane_dimension,
                          .row_dimension = shapes->pack.row_dimension};
    struct lw_cost wide = lw_cost_of(shapes), scalar = lw_cost_of(lw_find_shapes(unit, shapes->graph, one));
    struct lw_expectation expected = {.has_loops = wide.has_loops || wide.has_calls};
    double *chances = LW_NEW(unit->pool, double, blocks->count), *cycles = scalar.by_block;
    lw_each(struct lw_block *, block, blocks) {
        bool is_arm = block->anchor && !block->latch && !block->follows_anchor && !leads_to_loop(block) &&
                      !lw_is_full(shapes, block) && block->anchor->successor_count == 2 &&
                      lw_diverges(shapes, block->anchor);
        double rounds = block->is_rare ? 0 : pow(LW_ASSUMED_ROUNDS, block->depth);
        double chance = chances[block->index] =
            (block->anchor ? chances[block->anchor->index] : 1) * (is_arm ? ARM_CHANCE : 1);
        double alone = 0, in_lanes = 0;
        add_omissions(shapes, block, &alone, &in_lanes);
        cycles[block->index] = (cycles[block->index] + rounds * alone) * chance;
        expected.in_lanes += wide.by_block[block->index] + rounds * in_lanes;
    }
    lw_each(struct lw_block *, block, blocks) {
        if (block->latch && !block->is_rare && is_innermost(shapes, block))
            weigh_loop(shapes, block, chances, cycles);
        expected.alone += cycles[block->index];
    }
    return expected;
}
