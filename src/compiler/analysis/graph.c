/* Dominators by Cooper, Harvey and Kennedy's iteration; natural loops; a dominance-compact order (Moll and Hack). */
#include "compiler/analysis/graph.h"

static const double RAREST_COMMON = 0.01; /* chance of a branch's successor */

static struct lw_block *discover(struct lw_unit *unit, struct lw_graph *graph, LLVMBasicBlockRef ref)
{
    struct lw_block *block = LW_NEW(unit->pool, struct lw_block, 1);
    block->ref = ref;
    lw_map_set(unit->pool, &graph->block_of, ref, block);
    return block;
}

static unsigned distinct_successors(LLVMValueRef branch)
{
    unsigned count = LLVMGetNumSuccessors(branch);
    return count == 2 && LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1) ? 1 : count;
}

/* Fills graph->blocks in reverse postorder. */
static void walk(struct lw_unit *unit, struct lw_graph *graph)
{
    struct lw_list path = {0}, finished = {0};
    lw_list_add(unit->pool, &path, discover(unit, graph, LLVMGetEntryBasicBlock(graph->function)));
    while (path.count) {
        struct lw_block *block = path.items[path.count - 1];
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->ref);
        if (block->successor_count == distinct_successors(branch)) {
            lw_list_add(unit->pool, &finished, lw_list_pop(&path));
            continue;
        }
        LLVMBasicBlockRef ref = LLVMGetSuccessor(branch, block->successor_count);
        struct lw_block *next = lw_map_get(&graph->block_of, ref);
        if (!next) {
            next = discover(unit, graph, ref);
            lw_list_add(unit->pool, &path, next);
        }
        block->successors[block->successor_count++] = next;
        lw_list_add(unit->pool, &next->predecessors, block);
    }
    for (struct lw_block *block; (block = lw_list_pop(&finished));) {
        block->index = graph->blocks.count;
        lw_list_add(unit->pool, &graph->blocks, block);
    }
}

static struct lw_block *common_dominator(struct lw_block *a, struct lw_block *b)
{
    while (a != b)
        if (a->index > b->index)
            a = a->dominator;
        else
            b = b->dominator;
    return a;
}

/* In a reducible graph back edges change no dominator, so one pass is enough. */
static void find_dominators(const struct lw_graph *graph)
{
    lw_each(struct lw_block *, block, &graph->blocks)
        lw_each(struct lw_block *, from, &block->predecessors) {
            if (from->index >= block->index)
                block->latch = from;
            else
                block->dominator = block->dominator ? common_dominator(block->dominator, from) : from;
        }
}

/* Inner loops must have been found. */
static void find_loop(struct lw_unit *unit, struct lw_block *header)
{
    struct lw_list work = {0};
    header->loop = header;
    lw_list_add(unit->pool, &work, header->latch);
    for (struct lw_block *block; (block = lw_list_pop(&work));) {
        if (block->loop) {
            for (block = block->loop; block->outer;)
                block = block->outer;
            if (block == header)
                continue;
            block->outer = header;
        } else {
            block->loop = header;
        }
        lw_each(struct lw_block *, from, &block->predecessors)
            lw_list_add(unit->pool, &work, from);
    }
}

/* The loop in which the block, or the whole loop that it heads, is one node. */
static struct lw_block *level_of(const struct lw_block *block)
{
    return block->latch ? block->outer : block->loop;
}

/* A preorder walk of the dominator tree, in which a loop counts as one node that dominates its exits. */
static void order_compactly(struct lw_unit *unit, struct lw_graph *graph)
{
    struct lw_list *inside = LW_NEW(unit->pool, struct lw_list, graph->blocks.count);
    struct lw_list *after = LW_NEW(unit->pool, struct lw_list, graph->blocks.count);
    for (unsigned i = graph->blocks.count - 1; i > 0; i--) {
        struct lw_block *block = graph->blocks.items[i], *parent = block->dominator, *level = level_of(block);
        while (parent != level && level_of(parent) != level)
            parent = level_of(parent);
        block->anchor = parent->latch && parent != level ? parent->dominator : parent;
        lw_list_add(unit->pool, parent == level ? &inside[parent->index] : &after[parent->index], block);
    }
    struct lw_list work = {0};
    lw_list_add(unit->pool, &work, graph->blocks.items[0]);
    graph->blocks.count = 0;
    for (struct lw_block *block; (block = lw_list_pop(&work));) {
        lw_each(struct lw_block *, child, &after[block->index])
            lw_list_add(unit->pool, &work, child);
        lw_each(struct lw_block *, child, &inside[block->index])
            lw_list_add(unit->pool, &work, child);
        block->index = graph->blocks.count;
        block->depth = (level_of(block) ? level_of(block)->depth : 0) + (block->latch != NULL);
        lw_list_add(unit->pool, &graph->blocks, block);
    }
}

static bool follows_anchor(const struct lw_graph *graph, const struct lw_block *block)
{
    if (!block->anchor || block->latch)
        return false;
    for (unsigned i = block->index; i-- > block->anchor->index;) {
        const struct lw_block *between = graph->blocks.items[i];
        if (!between->successor_count)
            return false;
        for (unsigned s = 0; s < between->successor_count; s++)
            if (between->successors[s]->index > block->index)
                return false;
    }
    return true;
}

static bool is_rare_edge(const struct lw_block *from, const struct lw_block *to)
{
    if (from->is_rare || from->successor_count != 2 || from->loop != to->loop)
        return from->is_rare;
    double first = lw_branch_chance(LLVMGetBasicBlockTerminator(from->ref));
    return first >= 0 && (from->successors[0] == to ? first : 1 - first) < RAREST_COMMON;
}

static bool is_rare(const struct lw_block *block)
{
    lw_each(const struct lw_block *, from, &block->predecessors)
        if (from->index < block->index && !is_rare_edge(from, block))
            return false;
    return block->dominator;
}

struct lw_graph *lw_make_graph(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_graph *graph = LW_NEW(unit->pool, struct lw_graph, 1);
    graph->function = function;
    walk(unit, graph);
    find_dominators(graph);
    for (unsigned i = graph->blocks.count; i-- > 0;)
        if (((struct lw_block *)graph->blocks.items[i])->latch)
            find_loop(unit, graph->blocks.items[i]);
    order_compactly(unit, graph);
    lw_each(struct lw_block *, block, &graph->blocks) {
        block->follows_anchor = follows_anchor(graph, block);
        block->is_rare = is_rare(block);
        lw_assert(unit, !block->latch || (block->predecessors.count == 2 && block->latch->successor_count == 1),
                  "a graph is made of a normalized function");
    }
    return graph;
}

struct lw_block *lw_block_of(const struct lw_graph *graph, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) ? lw_map_get(&graph->block_of, LLVMGetInstructionParent(value)) : NULL;
}

bool lw_dominates(const struct lw_block *dominator, const struct lw_block *block)
{
    while (block->index > dominator->index)
        block = block->dominator;
    return block == dominator;
}

bool lw_in_loop(const struct lw_block *block, const struct lw_block *header)
{
    return block && block->index >= header->index && block->index <= header->latch->index;
}

bool lw_leaves_loop(const struct lw_block *block, const struct lw_block *header)
{
    return block->successor_count == 2 &&
           !(lw_in_loop(block->successors[0], header) && lw_in_loop(block->successors[1], header));
}

static bool is_invariant(const struct lw_graph *graph, const struct lw_block *header, LLVMValueRef value,
                         unsigned *visits)
{
    enum { MOST_VISITS = 32 };
    if (!lw_in_loop(lw_block_of(graph, value), header))
        return true;
    bool holds = ++*visits <= MOST_VISITS && lw_is_pure(value);
    for (unsigned i = 0; holds && i < lw_operand_count(value); i++)
        holds = is_invariant(graph, header, LLVMGetOperand(value, i), visits);
    return holds;
}

bool lw_is_invariant(const struct lw_graph *graph, const struct lw_block *header, LLVMValueRef value)
{
    return is_invariant(graph, header, value, &(unsigned){0});
}

LLVMValueRef lw_condition(const struct lw_block *block)
{
    return LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ref));
}
