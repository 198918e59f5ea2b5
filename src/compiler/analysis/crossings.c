/* Liveness by walking back from each use, as in Brandner and others' "Computing liveness sets for SSA-form programs".
 */
#include "compiler/analysis/crossings.h"

#include "compiler/ir/primitive.h"

enum { DEAREST = 16, TOO_DEAR = 1000 }; /* instructions */

bool lw_ends_region(struct lw_unit *unit, const struct lw_block *block)
{
    LLVMValueRef last = LLVMGetPreviousInstruction(LLVMGetBasicBlockTerminator(block->ref));
    return last && lw_primitive_of(unit, last) == LW_BARRIER;
}

static struct lw_crossing *judge(struct lw_crossings *crossings, LLVMValueRef value, unsigned depth);

/* Only index arithmetic is worth doing again: a load of anything else is as fast, and loses no shape. */
static unsigned cost_of(struct lw_crossings *crossings, LLVMValueRef value, unsigned depth)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (depth > DEAREST || !lw_is_pure(value) || (!lw_is_integer(type) && !lw_is_pointer(type)))
        return TOO_DEAR;
    unsigned cost = !LLVMIsACastInst(value) && !lw_primitive_of(crossings->shapes->unit, value);
    for (unsigned i = 0; i < lw_operand_count(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        if (!LLVMIsAInstruction(operand))
            continue;
        const struct lw_crossing *input = judge(crossings, operand, depth + 1);
        if (input->recovery == LW_SAVED)
            return TOO_DEAR;
        cost += input->recovery == LW_RECOMPUTED ? input->cost : 0;
    }
    return cost;
}

static struct lw_crossing *judge(struct lw_crossings *crossings, LLVMValueRef value, unsigned depth)
{
    struct lw_pool *pool = crossings->shapes->unit->pool;
    struct lw_crossing *crossing = lw_map_get(&crossings->crossing_of, value);
    if (crossing)
        return crossing;
    crossing = LW_NEW(pool, struct lw_crossing, 1);
    *crossing = (struct lw_crossing){.value = value, .cost = cost_of(crossings, value, depth)};
    if (crossing->cost > DEAREST)
        crossing->recovery = lw_is_uniform(crossings->shapes, value) ? LW_KEPT_ONCE : LW_SAVED;
    lw_map_set(pool, &crossings->crossing_of, value, crossing);
    return crossing;
}

static void need(struct lw_crossings *crossings, struct lw_start *start, LLVMValueRef value)
{
    struct lw_pool *pool = crossings->shapes->unit->pool;
    if (!LLVMIsAInstruction(value) || !lw_map_mark(pool, &start->has_need, value))
        return;
    struct lw_crossing *crossing = judge(crossings, value, 0);
    for (unsigned i = 0; crossing->recovery == LW_RECOMPUTED && i < lw_operand_count(value); i++)
        need(crossings, start, LLVMGetOperand(value, i));
    lw_list_add(pool, &start->needs, crossing);
    if (!crossing->is_needed)
        lw_list_add(pool, &crossings->all, crossing);
    crossing->is_needed = true;
}

/* `live` holds, by block, the last value that was found live on entry. */
static void trace_value(struct lw_crossings *crossings, LLVMValueRef value, LLVMValueRef *live, struct lw_list *work)
{
    const struct lw_graph *graph = crossings->shapes->graph;
    struct lw_pool *pool = crossings->shapes->unit->pool;
    const struct lw_block *home = lw_block_of(graph, value);
    lw_each_use(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAPHINode(user))
            lw_list_add(pool, work, lw_block_of(graph, user));
        for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++)
            if (LLVMGetIncomingValue(user, i) == value)
                lw_list_add(pool, work, lw_map_get(&graph->block_of, LLVMGetIncomingBlock(user, i)));
    }
    for (const struct lw_block *block; (block = lw_list_pop(work));) {
        if (block == home || live[block->index] == value)
            continue;
        live[block->index] = value;
        struct lw_start *start = lw_map_get(&crossings->start_of, block);
        if (start)
            need(crossings, start, value);
        lw_each(struct lw_block *, from, &block->predecessors)
            lw_list_add(pool, work, from);
    }
}

static void add_start(struct lw_crossings *crossings, const struct lw_block *block)
{
    struct lw_pool *pool = crossings->shapes->unit->pool;
    struct lw_start *start = LW_NEW(pool, struct lw_start, 1);
    *start = (struct lw_start){.block = block, .index = crossings->starts.count};
    lw_list_add(pool, &crossings->starts, start);
    lw_map_set(pool, &crossings->start_of, block, start);
}

struct lw_crossings *lw_find_crossings(const struct lw_shapes *shapes)
{
    const struct lw_list *blocks = &shapes->graph->blocks;
    struct lw_crossings *crossings = LW_NEW(shapes->unit->pool, struct lw_crossings, 1);
    crossings->shapes = shapes;
    add_start(crossings, blocks->items[0]);
    lw_each(struct lw_block *, block, blocks)
        if (lw_ends_region(shapes->unit, block))
            add_start(crossings, block->successors[0]);

    LLVMValueRef *live = LW_NEW(shapes->unit->pool, LLVMValueRef, blocks->count);
    struct lw_list work = {0};
    lw_each(struct lw_block *, block, blocks)
        lw_each_instruction(value, block->ref)
            trace_value(crossings, value, live, &work);
    return crossings;
}
