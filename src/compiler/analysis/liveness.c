/* Finds the values that live across a stop, by walking back from each use as in Brandner and others' "Computing
 * liveness sets for SSA-form programs", and which of them are better computed again than saved.
 *
 *     i = id * 4 + n; barrier(); a[i] = 0;
 * becomes
 *     barrier(); a[id * 4 + n] = 0;
 *
 * Only what touches no memory and cannot trap is computed again, so other threads and the host cannot change it. A
 * value is kept once for the group only if it is uniform, which a load is not if anybody may write between two
 * work-items' loads (disturbance.h). */
#include "compiler/analysis/liveness.h"

#include "compiler/ir/primitive.h"

enum { DEAREST = 16, TOO_DEAR = 1000 }; /* instructions */

LLVMValueRef lw_stop_of(struct lw_unit *unit, const struct lw_block *block)
{
    LLVMValueRef last = LLVMGetPreviousInstruction(LLVMGetBasicBlockTerminator(block->ref));
    return last && lw_is_stop(lw_primitive_of(unit, last)) ? last : NULL;
}

static struct lw_live_value *judge(struct lw_liveness *liveness, LLVMValueRef value, unsigned depth);

/* Only index arithmetic is worth doing again: a load of anything else is as fast, and loses no shape. */
static unsigned cost_of(struct lw_liveness *liveness, LLVMValueRef value, unsigned depth)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (depth > DEAREST || !lw_is_pure(value) || (!lw_is_integer(type) && !lw_is_pointer(type)))
        return TOO_DEAR;
    unsigned cost = !LLVMIsACastInst(value) && !lw_primitive_of(liveness->shapes->unit, value);
    for (unsigned i = 0; i < lw_operand_count(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        if (!LLVMIsAInstruction(operand))
            continue;
        const struct lw_live_value *input = judge(liveness, operand, depth + 1);
        if (input->recovery == LW_SAVED)
            return TOO_DEAR;
        cost += input->recovery == LW_REMATERIALIZED ? input->cost : 0;
    }
    return cost;
}

/* Work-items that pass a barrier by, as the members of a merged group may, can begin the loop's next round while others
 * still stand at that barrier. */
static void note_overtaking(struct lw_liveness *liveness, const struct lw_block *barrier)
{
    lw_each(struct lw_block *, waiter, &liveness->shapes->flows[barrier->index].waiting)
        for (struct lw_block *loop = barrier->loop; loop; loop = loop->outer)
            if (lw_in_loop(waiter, loop))
                lw_map_mark(liveness->shapes->unit->pool, &liveness->is_out_of_step, loop);
}

/* Whether all work-items that hold the value have it from the same round of each loop. */
static bool is_in_step(const struct lw_liveness *liveness, LLVMValueRef value)
{
    for (const struct lw_block *loop = lw_block_of(liveness->shapes->graph, value)->loop; loop; loop = loop->outer)
        if (lw_map_get(&liveness->is_out_of_step, loop))
            return false;
    return true;
}

static struct lw_live_value *judge(struct lw_liveness *liveness, LLVMValueRef value, unsigned depth)
{
    struct lw_pool *pool = liveness->shapes->unit->pool;
    struct lw_live_value *carried = lw_map_get(&liveness->live_value_of, value);
    if (carried)
        return carried;
    carried = LW_NEW(pool, struct lw_live_value, 1);
    *carried = (struct lw_live_value){.value = value, .cost = cost_of(liveness, value, depth)};
    bool is_shared = !liveness->at_barriers && lw_is_uniform(liveness->shapes, value) && is_in_step(liveness, value);
    if (carried->cost > (lw_is_enabled(liveness->shapes->unit, LW_OPT_REMATERIALIZE) ? DEAREST : 0))
        carried->recovery = is_shared ? LW_KEPT_ONCE : LW_SAVED;
    lw_map_set(pool, &liveness->live_value_of, value, carried);
    return carried;
}

static void need(struct lw_liveness *liveness, struct lw_start *start, LLVMValueRef value)
{
    struct lw_pool *pool = liveness->shapes->unit->pool;
    if (!LLVMIsAInstruction(value) || !lw_map_mark(pool, &start->has_need, value))
        return;
    struct lw_live_value *carried = judge(liveness, value, 0);
    for (unsigned i = 0; carried->recovery == LW_REMATERIALIZED && i < lw_operand_count(value); i++)
        need(liveness, start, LLVMGetOperand(value, i));
    lw_list_add(pool, &start->needs, carried);
    if (!carried->is_needed)
        lw_list_add(pool, &liveness->all, carried);
    carried->is_needed = true;
}

/* A barrier may keep a value that is dead, to recompute another from it. A work-item must carry it there. */
static void add_barriers_that_keep(const struct lw_liveness *at_barriers, LLVMValueRef value, struct lw_list *work)
{
    const struct lw_live_value *carried = lw_map_get(&at_barriers->live_value_of, value);
    if (!carried || carried->recovery != LW_KEPT_ONCE)
        return;
    lw_each(struct lw_start *, start, &at_barriers->starts)
        if (lw_map_get(&start->has_need, value))
            lw_list_add(at_barriers->shapes->unit->pool, work, (void *)start->block);
}

/* `live` holds, by block, the last value that was found live on entry. */
static void trace_value(struct lw_liveness *liveness, LLVMValueRef value, LLVMValueRef *live, struct lw_list *work)
{
    const struct lw_graph *graph = liveness->shapes->graph;
    struct lw_pool *pool = liveness->shapes->unit->pool;
    const struct lw_block *home = lw_block_of(graph, value);
    lw_each_use(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAPHINode(user))
            lw_list_add(pool, work, lw_block_of(graph, user));
        for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++)
            if (LLVMGetIncomingValue(user, i) == value)
                lw_list_add(pool, work, lw_map_get(&graph->block_of, LLVMGetIncomingBlock(user, i)));
    }
    if (liveness->at_barriers)
        add_barriers_that_keep(liveness->at_barriers, value, work);
    for (const struct lw_block *block; (block = lw_list_pop(work));) {
        if (block == home || live[block->index] == value)
            continue;
        live[block->index] = value;
        struct lw_start *start = lw_map_get(&liveness->start_of, block);
        if (start)
            need(liveness, start, value);
        lw_each(struct lw_block *, from, &block->predecessors)
            lw_list_add(pool, work, from);
    }
}

static void add_start(struct lw_liveness *liveness, const struct lw_block *block)
{
    struct lw_pool *pool = liveness->shapes->unit->pool;
    struct lw_start *start = LW_NEW(pool, struct lw_start, 1);
    *start = (struct lw_start){.block = block, .liveness = liveness};
    lw_list_add(pool, &liveness->starts, start);
    lw_map_set(pool, &liveness->start_of, block, start);
}

static struct lw_liveness *find(const struct lw_shapes *shapes, const struct lw_liveness *at_barriers)
{
    const struct lw_list *blocks = &shapes->graph->blocks;
    struct lw_liveness *liveness = LW_NEW(shapes->unit->pool, struct lw_liveness, 1);
    *liveness = (struct lw_liveness){.shapes = shapes, .at_barriers = at_barriers};
    if (!at_barriers)
        add_start(liveness, blocks->items[0]);
    lw_each(struct lw_block *, block, blocks) {
        LLVMValueRef stop = lw_stop_of(shapes->unit, block);
        if (!stop || (lw_primitive_of(shapes->unit, stop) == LW_BARRIER) != !at_barriers)
            continue;
        add_start(liveness, block->successors[0]);
        note_overtaking(liveness, block);
    }
    if (!liveness->starts.count)
        return liveness;

    LLVMValueRef *live = LW_NEW(shapes->unit->pool, LLVMValueRef, blocks->count);
    struct lw_list work = {0};
    lw_each(struct lw_block *, block, blocks)
        lw_each_instruction(value, block->ref)
            trace_value(liveness, value, live, &work);
    return liveness;
}

struct lw_liveness *lw_find_live_values(const struct lw_shapes *shapes)
{
    return find(shapes, NULL);
}

struct lw_liveness *lw_find_paused_values(const struct lw_liveness *at_barriers)
{
    return find(at_barriers->shapes, at_barriers);
}
