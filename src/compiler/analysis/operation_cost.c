#include "compiler/analysis/operation_cost.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/address.h"
#include "compiler/analysis/agreement.h"
#include "compiler/analysis/cost.h"
#include "compiler/analysis/pressure.h"
#include "compiler/analysis/stride.h"
#include "compiler/analysis/tables.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/module.h"
#include "compiler/ir/optimize.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/types.h"

#include <math.h>
#include <stdlib.h>

enum {
    ATOMIC_MOVES = 4,
    TEST_OPERATIONS = 5,    /* of testing a stride */
    PERMUTE_OPERATIONS = 2, /* that a permute across a whole register is worth */
    RUN_MOVES = 3,          /* a run of an interleaved group is moved, and shuffled twice */
    MOST_SHARING = 3,       /* members of a group, past which their transposition costs as much as it saves */
    PIECE_FIELDS = 8,       /* the most that are moved at once for a lane */
    MOST_CROSSWISE = 8,     /* rows that are one piece */
    CACHE_LINE = 64,
    LOAD_LATENCY = 6, /* from the first-level cache, with the index extended */
};

/* Cycles a lane. Alone, a work-item moves a run of its own in vectors, from lines that are prefetched; lanes must
 * transpose it, from as many streams as there are lanes. Fitted to the benchmarks. */
static const double OWN_RUN = 2, ANYWHERE = 0.6, STORE_FACTOR = 1.5, NARROW_FACTOR = 0.5;
/* For each byte, where a loop reads on along the rows and takes half a cache line at once. */
static const double WHOLE_PIECES = 0.06;
/* A vector from global memory is seldom aligned, and often comes from the second cache. */
static const double GLOBAL_FACTOR = 1.6;
/* For each further vector of a row: more streams than the cache has ways evict each other. */
static const double CROWDING = 0.25;

static double stream_cycles(const struct lw_shapes *shapes, LLVMValueRef access, const struct lw_access_plan *how)
{
    const struct lw_block *loop = lw_block_of(shapes->graph, access)->loop;
    int64_t stride = llabs(lw_shape_of(shapes, lw_pointer_of(access)).stride);
    bool is_small_record = how->kind == LW_DENSE_GROUP && stride <= (how->size < 8 ? 2 * CACHE_LINE : CACHE_LINE / 2);
    if (lw_is_coalesced(shapes, access) || lw_space_of(lw_pointer_of(access)) == LW_SPACE_LOCAL || is_small_record)
        return 0;
    int64_t step = loop ? lw_stride_in_loop(shapes->unit, shapes->graph, loop, lw_pointer_of(access)) : 0;
    bool walks = step && step != LW_NO_STRIDE && llabs(step) <= CACHE_LINE;
    unsigned members = how->group ? how->group->members.count : 1;
    if (!walks && members > 1 && lw_comes_from_data(shapes, lw_pointer_of(access)))
        return shapes->pack.lanes * ANYWHERE / members;
    if (walks && LLVMIsALoadInst(access) && members * how->size >= CACHE_LINE / 2)
        return shapes->pack.lanes * WHOLE_PIECES * (double)how->size * (1 + CROWDING * (shapes->pack.spans - 1));
    bool is_own_run = walks || members > 1;
    bool is_crowded = loop && (is_own_run || LLVMIsAStoreInst(access)) && !lw_is_scratch(shapes->unit, access);
    return shapes->pack.lanes * (is_own_run ? OWN_RUN : ANYWHERE) * (LLVMIsAStoreInst(access) ? STORE_FACTOR : 1) *
           (how->size < 8 ? NARROW_FACTOR : 1) * (1 + (is_crowded ? CROWDING * (shapes->pack.spans - 1) : 0));
}

/* Less than a cache line cannot be stored past the caches, and must be read first. */
static bool misses_streaming(const struct lw_shapes *shapes, LLVMValueRef access, int64_t size)
{
    return shapes->unit->flags & LW_CODE_STREAMS && LLVMIsAStoreInst(access) &&
           size * shapes->pack.lanes * shapes->pack.spans < CACHE_LINE;
}

/* Among how many members of its group, which may be NULL, the move of a piece is divided. */
static double sharing_of(const struct lw_shapes *shapes, const struct lw_interleaved *group, LLVMValueRef access)
{
    unsigned near = 0;
    for (unsigned i = 0; group && i < group->members.count; i++)
        near += abs((int)lw_field_of(shapes->unit, group, group->members.items[i]) -
                    (int)lw_field_of(shapes->unit, group, access)) < PIECE_FIELDS;
    return LW_MAX(LW_MIN(near, MOST_SHARING), 1);
}

static double access_cycles(const struct lw_shapes *shapes, const struct lw_map *groups, LLVMValueRef access)
{
    const struct lw_costs *costs = shapes->unit->costs;
    struct lw_access_plan how = lw_classify_access(shapes, groups, access);
    double lanes = shapes->pack.lanes, vector = lw_registers_for(shapes, lw_access_type(access)) * costs->move;
    double members = how.group ? how.group->members.count : 1;
    switch (how.kind) {
    case LW_ONE_ADDRESS:
    case LW_CONTIGUOUS:
        return vector * (misses_streaming(shapes, access, how.size) ? 2 : 1) *
               (lw_is_scratch(shapes->unit, access) ? 1 : GLOBAL_FACTOR);
    case LW_LIKELY_RUN:
        return vector + TEST_OPERATIONS * costs->vector;
    case LW_BUTTERFLY:
        return RUN_MOVES * vector;
    case LW_DENSE_GROUP:
        if (how.group && how.group->word)
            return RUN_MOVES * costs->move;
        return RUN_MOVES * vector * lw_cover_group(shapes, how.group, 0).count / members +
               stream_cycles(shapes, access, &how);
    case LW_CROSSWISE:
        return (lanes * costs->lane_move + stream_cycles(shapes, access, &how)) /
               LW_MIN(shapes->pack.rows, MOST_CROSSWISE);
    case LW_SHARED_ATOMIC:
        return ATOMIC_MOVES * costs->move;
    case LW_EACH_LANE:
        return lanes * 2 * costs->lane_move;
    default:
        break;
    }
    if (lw_is_vector(lw_access_type(access)) &&
        (LLVMIsALoadInst(access) || lw_is_full(shapes, lw_block_of(shapes->graph, access))))
        return lanes * (costs->move + costs->vector) + vector + stream_cycles(shapes, access, &how);
    if (lw_table_permutes(shapes, access))
        return (2 * lw_table_permutes(shapes, access) + 1) * costs->vector;
    if (LLVMIsAStoreInst(access) && !lw_is_full(shapes, lw_block_of(shapes->graph, access)) &&
        !lw_prefers_masked_scatter(shapes->unit->job->specialization, (uint64_t)how.size))
        return lanes * 2 * costs->lane_move + costs->misprediction / 2 + stream_cycles(shapes, access, &how);
    return lanes * (how.group && how.group->places ? costs->move : costs->lane_move) /
               sharing_of(shapes, how.group, access) +
           stream_cycles(shapes, access, &how);
}

/* Of a function that has no wide form, or has not been given one yet. */
static double cycles_alone_in(struct lw_unit *unit, LLVMValueRef function, bool is_at_width_1)
{
    double *cycles = lw_map_get(&unit->cycles_alone, function);
    if (!cycles) {
        lw_map_set(unit->pool, &unit->cycles_alone, function, cycles = LW_NEW(unit->pool, double, 2));
        lw_normalize(unit, function);
        const struct lw_shapes *shapes = lw_find_group_shapes(unit, lw_make_graph(unit, function));
        cycles[0] = lw_cost_alone(shapes).cycles;
        cycles[1] = lw_cost_at_width_1(shapes).cycles;
    }
    return cycles[is_at_width_1];
}

static double call_cycles(const struct lw_shapes *shapes, LLVMValueRef call, bool is_alone, bool is_at_width_1)
{
    struct lw_unit *unit = shapes->unit;
    const struct lw_callee *callee = is_alone ? NULL : lw_find_callee(unit, lw_callee(call));
    if (callee)
        return unit->costs->lane_call + callee->cycles * shapes->pack.lanes;
    double body = lw_defined_callee(call) ? cycles_alone_in(unit, lw_callee(call), is_at_width_1) : 0;
    return (unit->costs->lane_call + body) * (is_alone ? 1 : shapes->pack.lanes);
}

/* Whether it is one of the three steps by which shuffle() moves a component. LLVM makes one permute of them all. */
static bool is_in_permute(LLVMValueRef value)
{
    LLVMValueRef pick = LLVMIsAInsertElementInst(value) ? LLVMGetOperand(value, 1) : value;
    if (LLVMIsAExtractElementInst(value) && LLVMIsAConstant(LLVMGetOperand(value, 1)) && LLVMGetFirstUse(value))
        pick = LLVMGetUser(LLVMGetFirstUse(value));
    return LLVMIsAExtractElementInst(pick) && LLVMIsAExtractElementInst(LLVMGetOperand(pick, 1));
}

struct lw_operation_cost lw_operation_cost(const struct lw_shapes *shapes, const struct lw_map *groups,
                                           LLVMValueRef value)
{
    struct lw_unit *unit = shapes->unit;
    const struct lw_costs *costs = unit->costs;
    LLVMOpcode opcode = lw_opcode(value);
    bool is_access = lw_pointer_index(value) >= 0, varies = groups && lw_shape_of(shapes, value).varying;
    LLVMTypeRef type = is_access ? lw_access_type(value) : LLVMTypeOf(value);
    /* A work-item's own vectors, while the kernel still has them. */
    double registers = lw_is_vector(type) ? ceil((double)lw_size_of(unit, type) / unit->target->register_bytes) : 1;
    if (is_access) {
        double cycles = varies ? access_cycles(shapes, groups, value)
                               : costs->move * (!lw_is_atomic(value)         ? registers
                                                : lw_is_scratch(unit, value) ? 2
                                                                             : ATOMIC_MOVES);
        return (struct lw_operation_cost){cycles, cycles + LOAD_LATENCY};
    }
    bool only_renames =
        opcode == LLVMGetElementPtr || opcode == LLVMBitCast || opcode == LLVMFreeze || opcode == LLVMPHI;
    if (only_renames || opcode == LLVMFence || opcode == LLVMAlloca)
        return (struct lw_operation_cost){0};
    if (!groups && unit->target->abilities & LW_HAS_VARIABLE_PERMUTE && is_in_permute(value))
        return (struct lw_operation_cost){costs->vector / LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(value, 0))), 0};
    enum lw_primitive primitive = lw_primitive_of(unit, value);
    if (opcode == LLVMCall && !primitive && !lw_is_pure(value))
        return (struct lw_operation_cost){call_cycles(shapes, value, !varies, !groups), 0};

    LLVMTypeRef element = lw_lane_type(type);
    bool is_real = (lw_is_element(element) && !lw_is_integer(element) && !lw_is_pointer(element)) || opcode == LLVMFCmp;
    double cycles = varies                          ? costs->vector * LW_MAX(lw_registers_for(shapes, type), 1)
                    : is_real || lw_is_vector(type) ? costs->vector * registers
                                                    : costs->scalar;
    /* A component of the work-items' own vectors comes from all their registers, or goes to all. */
    if (varies && (opcode == LLVMExtractElement || opcode == LLVMInsertElement))
        cycles = PERMUTE_OPERATIONS * costs->vector * lw_registers_for(shapes, LLVMTypeOf(LLVMGetOperand(value, 0)));
    if (varies && opcode == LLVMCall && !primitive && !lw_wide_intrinsic(value, shapes->pack.lanes))
        cycles *= shapes->pack.lanes;
    if (primitive == LW_SLEEF)
        return (struct lw_operation_cost){costs->library_call * cycles, 0};
    if (opcode == LLVMFDiv || lw_is_division(value) || lw_is_intrinsic(value, "llvm.sqrt"))
        return (struct lw_operation_cost){costs->division * cycles, costs->division * cycles + 2 * costs->latency};
    return (struct lw_operation_cost){cycles, is_real || opcode == LLVMMul ? costs->latency
                                              : varies                     ? costs->integer_latency
                                                                           : 1};
}
