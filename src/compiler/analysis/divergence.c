/* One fixed point for data and control: a branch on a value that differs leaves lanes waiting, and a phi varies if
 * lanes may wait at its block while others arrive. The waiting sets are the thread frontiers of Diamos and others; they
 * also give the partial linearization of Moll and Hack, in which uniform branches stay branches.
 *
 *     if (n > 0) x = id + n; if (id & 1) x = 0;
 * becomes
 *     a branch, and x with stride 1;  a mask, and x varying
 *
 * A load from one address is uniform only as far as disturbance.h allows. speculation.c says when a shape may be
 * guessed. */
#include "compiler/analysis/divergence.h"

#include "compiler/analysis/address.h"
#include "compiler/analysis/disturbance.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/primitive.h"

enum { FEWEST_TRANSPOSED = 4 }; /* the side of a square of words in the narrowest register */

struct solver {
    struct lw_shapes *shapes;
    bool changed;
};

struct lw_shape lw_shape_of(const struct lw_shapes *shapes, LLVMValueRef value)
{
    const struct lw_shape *known = LLVMIsAConstant(value) ? NULL : lw_map_get(&shapes->shape_of, value);
    int64_t number;
    if (known)
        return *known;
    if (lw_constant(value, &number))
        return (struct lw_shape){.zeros = (uint8_t)(number ? __builtin_ctzll((uint64_t)number) : 64)};
    return (struct lw_shape){0};
}

unsigned lw_copies_of(const struct lw_shapes *shapes, LLVMValueRef value)
{
    struct lw_shape shape = lw_shape_of(shapes, value);
    return (shape.by_row ? shapes->pack.rows : 1) * (shape.varying ? shapes->pack.spans : 1);
}

bool lw_is_uniform(const struct lw_shapes *shapes, LLVMValueRef value)
{
    struct lw_shape shape = lw_shape_of(shapes, value);
    return !shape.varying && !shape.stride && !shape.by_row;
}

bool lw_diverges(const struct lw_shapes *shapes, const struct lw_block *block)
{
    return block->successor_count == 2 && !lw_is_uniform(shapes, lw_condition(block));
}

bool lw_is_full(const struct lw_shapes *shapes, const struct lw_block *block)
{
    return !shapes->pack.masked && !shapes->flows[block->index].waiting.count;
}

const struct lw_block *lw_next_block(const struct lw_shapes *shapes, const struct lw_block *block,
                                     const struct lw_block *target)
{
    const struct lw_list *waiting = &shapes->flows[block->index].waiting;
    const struct lw_block *first = waiting->count ? waiting->items[0] : target;
    return first->index < target->index ? first : target;
}

struct lw_shape lw_merge_shapes(struct lw_shape a, struct lw_shape b)
{
    struct lw_shape both = {.varying = a.varying || b.varying || a.stride != b.stride,
                            .by_row = a.by_row || b.by_row,
                            .origins = a.origins | b.origins};
    if (!both.varying) {
        both.stride = a.stride;
        both.zeros = LW_MIN(a.zeros, b.zeros);
        both.speculated = b.speculated;
    }
    return both;
}

static void update(struct solver *solver, LLVMValueRef value, struct lw_shape shape)
{
    struct lw_shapes *shapes = solver->shapes;
    struct lw_shape *known = lw_map_get(&shapes->shape_of, value);
    if (!known) {
        known = LW_NEW(shapes->unit->pool, struct lw_shape, 1);
        lw_map_set(shapes->unit->pool, &shapes->shape_of, value, known);
        *known = lw_merge_shapes(shape, shape);
        solver->changed = true;
    }
    shape = lw_merge_shapes(*known, shape);
    solver->changed |= shape.varying != known->varying || shape.by_row != known->by_row ||
                       shape.zeros != known->zeros || shape.origins != known->origins;
    shapes->speculations += shape.speculated;
    *known = shape;
}

static bool is_divergent_join(const struct lw_shapes *shapes, const struct lw_block *block)
{
    lw_each(struct lw_block *, from, &block->predecessors)
        if (lw_list_has(&shapes->flows[from->index].waiting, block))
            return true;
    return false;
}

static struct lw_shape phi_shape(const struct lw_shapes *shapes, LLVMValueRef phi)
{
    struct lw_shape shape = {0};
    bool first = true;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        if (LLVMIsAInstruction(value) && !lw_map_get(&shapes->shape_of, value))
            continue;
        struct lw_shape incoming = lw_shape_of(shapes, value);
        incoming.speculated = false;
        shape = first ? incoming : lw_merge_shapes(shape, incoming);
        first = false;
    }
    return shape;
}

/* Whether running the work-item again from the region's start could show. */
static bool acts(struct lw_unit *unit, LLVMValueRef instruction)
{
    if (lw_opcode(instruction) == LLVMStore && !unit->has_barriers)
        return lw_primitive_of(unit, lw_address_of(unit, instruction).root) != LW_PRIVATE_AT;
    return lw_may_write_memory(instruction) && !LLVMIsAFenceInst(instruction) &&
           lw_primitive_of(unit, instruction) != LW_LIMIT;
}

static void add_waiting(struct solver *solver, const struct lw_block *at, struct lw_block *waiter)
{
    struct lw_list *list = &solver->shapes->flows[at->index].waiting;
    if (waiter == at || lw_list_has(list, waiter))
        return;
    lw_list_add(solver->shapes->unit->pool, list, waiter);
    unsigned i = list->count - 1;
    for (; i > 0 && ((struct lw_block *)list->items[i - 1])->index > waiter->index; i--)
        list->items[i] = list->items[i - 1];
    list->items[i] = waiter;
    solver->changed = true;
}

/* Control goes from `block` to `next`, and whoever waited still waits. */
static void pass_on(struct solver *solver, const struct lw_block *block, const struct lw_block *next, bool acted)
{
    struct lw_flow *flows = solver->shapes->flows;
    lw_each(struct lw_block *, waiter, &flows[block->index].waiting)
        add_waiting(solver, next, waiter);
    solver->changed |= acted && !flows[next->index].has_acted;
    flows[next->index].has_acted |= acted;
}

static void suspect_empty(struct solver *solver, const struct lw_block *block)
{
    struct lw_flow *flow = &solver->shapes->flows[block->index];
    if (flow->may_be_empty || block->follows_anchor || !flow->waiting.count)
        return;
    flow->may_be_empty = solver->changed = true;
}

static void leave(struct solver *solver, const struct lw_block *block, bool acted)
{
    const struct lw_shapes *shapes = solver->shapes;
    const struct lw_flow *flow = &shapes->flows[block->index];
    bool diverges = lw_diverges(shapes, block);
    for (unsigned i = 0; i < block->successor_count; i++) {
        struct lw_block *target = block->successors[i], *first = target;
        if (diverges && block->successors[!i]->index < target->index)
            first = block->successors[!i];
        const struct lw_block *next = lw_next_block(shapes, block, first);
        pass_on(solver, block, next, acted);
        add_waiting(solver, next, target);
        if (diverges || next != target)
            suspect_empty(solver, next);
    }
    if (flow->may_be_empty) {
        pass_on(solver, block, flow->waiting.items[0], flow->has_acted);
        suspect_empty(solver, flow->waiting.items[0]);
    }
}

static void visit(struct solver *solver, const struct lw_block *block)
{
    struct lw_shapes *shapes = solver->shapes;
    bool acted = shapes->flows[block->index].has_acted, joins = is_divergent_join(shapes, block);
    lw_each_instruction(value, block->ref) {
        struct lw_shape shape = {.varying = true, .by_row = shapes->pack.rows > 1};
        if (!LLVMIsAPHINode(value))
            shape = lw_derive_shape(shapes, block, value);
        else if (!joins)
            shape = phi_shape(shapes, value);
        bool may_give_up = shapes->pack.speculative && !acted && lw_is_enabled(shapes->unit, LW_OPT_SPECULATE);
        if (may_give_up && (shape.varying || shape.by_row || lw_primitive_of(shapes->unit, value) == LW_USUAL))
            lw_speculate_shape(shapes, block, value, &shape);
        update(solver, value, shape);
        acted = acted || acts(shapes->unit, value);
    }
    leave(solver, block, acted);
}

/* The kernel's own are the same for all. */
static void give_parameters_shapes(struct lw_shapes *shapes)
{
    const struct lw_callee *callee = lw_find_callee(shapes->unit, shapes->graph->function);
    static struct lw_shape varying = {.varying = true};
    if (!callee || (shapes->pack.lanes == 1 && !shapes->pack.whole_group))
        return;
    for (unsigned i = 0; i < LLVMCountParams(callee->function); i++)
        lw_map_set(shapes->unit->pool, &shapes->shape_of, LLVMGetParam(callee->function, i),
                   callee->parameters && !shapes->pack.rows_of ? &callee->parameters[i] : &varying);
}

static struct lw_shapes *solve(struct lw_unit *unit, const struct lw_graph *graph, struct lw_pack pack)
{
    struct lw_shapes *shapes = LW_NEW(unit->pool, struct lw_shapes, 1);
    *shapes = (struct lw_shapes){
        .unit = unit, .graph = graph, .pack = pack, .flows = LW_NEW(unit->pool, struct lw_flow, graph->blocks.count)};
    shapes->runs = LW_NEW(unit->pool, double, graph->blocks.count);
    shapes->patterns = LW_NEW(unit->pool, struct lw_map, 1);
    if (pack.whole_group)
        shapes->disturbed = lw_find_disturbed_reads(unit, graph);
    give_parameters_shapes(shapes);
    for (struct solver solver = {shapes, true}; solver.changed;) {
        solver.changed = false;
        shapes->speculations = 0;
        lw_each(struct lw_block *, block, &graph->blocks)
            visit(&solver, block);
    }
    return shapes;
}

struct lw_shapes *lw_find_shapes(struct lw_unit *unit, const struct lw_graph *graph, struct lw_pack pack)
{
    struct lw_shapes *shapes = solve(unit, graph, pack);
    if (pack.rows >= FEWEST_TRANSPOSED && pack.lanes >= FEWEST_TRANSPOSED && lw_is_enabled(unit, LW_OPT_TRANSPOSE_ROWS))
        shapes->across = solve(unit, graph,
                               (struct lw_pack){.lanes = pack.rows,
                                                .spans = 1,
                                                .rows = 1,
                                                .lane_dimension = pack.row_dimension,
                                                .row_dimension = pack.lane_dimension,
                                                .rows_of = shapes});
    return shapes;
}

struct lw_shapes *lw_find_group_shapes(struct lw_unit *unit, const struct lw_graph *graph)
{
    return lw_find_shapes(unit, graph, (struct lw_pack){.lanes = 1, .spans = 1, .rows = 1, .whole_group = true});
}

struct lw_shapes *lw_find_trial_shapes(struct lw_unit *unit, const struct lw_graph *graph)
{
    struct lw_pack pack = {.lanes = lw_width(unit),
                           .spans = 1,
                           .rows = 1,
                           .lane_dimension = unit->trial_dimension,
                           .row_dimension = !unit->trial_dimension,
                           .speculative = true};
    return lw_find_shapes(unit, graph, pack);
}
