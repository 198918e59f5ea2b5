/* A poll is a read that is meant to see change. This taints all that depends on a loop's polls, through data, control
 * or memory. If no exit is tainted, the loop ends by itself. So does one that only goes round after a lost race:
 *
 *     do old = *p; while (atomic_cmpxchg(p, old, f(old)) != old);
 *
 * Any other loop may wait. To err that way costs a little time; to err the other way would hang. */
#include "compiler/analysis/waits.h"

#include "compiler/analysis/address.h"
#include "compiler/analysis/exchanges.h"
#include "compiler/analysis/ordering.h"
#include "compiler/ir/optimize.h"
#include "compiler/ir/primitive.h"

enum { LONGEST_SPIN = 40 }; /* instructions */

struct search {
    struct lw_unit *unit;
    const struct lw_graph *graph;
    const struct lw_block *header;
    struct lw_map tainted; /* a set: values, and the blocks' running at all */
    struct lw_map written; /* the objects whose contents are tainted */
    bool has_wild_write;   /* through a pointer that may lead anywhere */
};

static const struct lw_block *block_at(const struct search *search, unsigned index)
{
    return search->graph->blocks.items[index];
}

static bool is_tainted(const struct search *search, const void *thing)
{
    return lw_map_get(&search->tainted, thing);
}

static bool taint(struct search *search, const void *thing)
{
    return lw_map_mark(search->unit->pool, &search->tainted, (void *)thing);
}

/* NULL if it is not known. Nobody passes one buffer twice to carry a loop's own state from one name to the other. */
static LLVMValueRef object_of(const struct search *search, LLVMValueRef pointer)
{
    LLVMValueRef root = lw_address_at(search->unit, pointer).root;
    return LLVMIsAInstruction(root) && !LLVMIsAAllocaInst(root) ? NULL : root;
}

static bool reads_taint(const struct search *search, LLVMValueRef value)
{
    for (unsigned i = 0; i < lw_operand_count(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        if (is_tainted(search, operand))
            return true;
        if (!lw_is_pointer(LLVMTypeOf(operand)) || !lw_may_read_memory(value))
            continue;
        LLVMValueRef object = object_of(search, operand);
        if (search->has_wild_write || (object ? lw_map_get(&search->written, object) != NULL : search->written.count))
            return true;
    }
    return false;
}

static bool taint_writes(struct search *search, LLVMValueRef value)
{
    bool changed = false;
    for (unsigned i = 0; i < lw_operand_count(value); i++) {
        if (!lw_is_pointer(LLVMTypeOf(LLVMGetOperand(value, i))))
            continue;
        LLVMValueRef object = object_of(search, LLVMGetOperand(value, i));
        changed |= object ? lw_map_mark(search->unit->pool, &search->written, object) : !search->has_wild_write;
        search->has_wild_write |= !object;
    }
    return changed;
}

/* Whether a poll decides a branch between the block's anchor and the block. */
static bool follows_tainted_branch(const struct search *search, const struct lw_block *block)
{
    for (unsigned i = block->anchor->index; i < block->index; i++)
        if (block_at(search, i)->successor_count == 2 && is_tainted(search, lw_condition(block_at(search, i))))
            return true;
    return false;
}

static bool spread_in(struct search *search, const struct lw_block *block)
{
    bool is_chosen = block != search->header && follows_tainted_branch(search, block), changed = false;
    if (block != search->header && ((is_chosen && !block->follows_anchor) || is_tainted(search, block->anchor)))
        changed |= taint(search, block);
    lw_each_instruction(value, block->ref) {
        if ((is_chosen && LLVMIsAPHINode(value) && !block->latch) || reads_taint(search, value))
            changed |= taint(search, value);
        if (lw_may_write_memory(value) && (is_tainted(search, value) || is_tainted(search, block)))
            changed |= taint_writes(search, value);
    }
    return changed;
}

struct contents {
    unsigned size, ordering;
    struct lw_list polls, loads; /* the latter are plain */
    bool has_other_accesses, has_moving_polls, has_updates;
};

static bool moves(const struct search *search, LLVMValueRef poll)
{
    return lw_pointer_index(poll) >= 0 && !lw_is_invariant(search->graph, search->header, lw_pointer_of(poll));
}

static struct contents contents_of(const struct search *search, struct lw_map *callees)
{
    struct contents found = {0};
    lw_each_block_in(block, search->graph, search->header)
        lw_each_instruction(value, block->ref) {
            unsigned ordering = lw_ordering_of(search->unit, callees, value);
            found.size += !LLVMIsAFenceInst(value);
            found.ordering |= ordering;
            found.has_other_accesses |= !ordering && lw_pointer_index(value) >= 0;
            if (ordering & LW_POLLS) {
                lw_list_add(search->unit->pool, &found.polls, value);
                found.has_moving_polls |= moves(search, value);
                found.has_updates |= !LLVMIsALoadInst(value);
            } else if (lw_may_read_memory(value) && !LLVMIsAFenceInst(value) && !lw_primitive_of(search->unit, value)) {
                lw_list_add(search->unit->pool, &found.loads, value);
            }
        }
    return found;
}

enum lw_wait lw_wait_of(struct lw_unit *unit, struct lw_map *callees, const struct lw_graph *graph,
                        const struct lw_block *header)
{
    struct search search = {.unit = unit, .graph = graph, .header = header};
    struct contents contents = contents_of(&search, callees);
    if (!contents.ordering || lw_retried_exchange(graph, header))
        return LW_NO_WAIT;
    /* Plain loads are polls too beside a fence, and in a loop that has no state to change. */
    bool is_stateless = !LLVMIsAPHINode(LLVMGetFirstInstruction(header->ref));
    lw_each(LLVMValueRef, load, &contents.loads)
        if (contents.ordering & LW_FENCES || is_stateless)
            taint(&search, load);
    lw_each(LLVMValueRef, poll, &contents.polls)
        taint(&search, poll);
    for (bool changed = search.tainted.count; changed;) {
        changed = false;
        lw_each_block_in(block, graph, header)
            changed |= spread_in(&search, block);
    }

    bool has_exit = false, has_tainted_exit = false;
    lw_each_block_in(block, graph, header) {
        if (!lw_leaves_loop(block, header))
            continue;
        has_exit = true;
        has_tainted_exit |= is_tainted(&search, lw_condition(block)) || is_tainted(&search, block);
    }
    if (has_exit && !has_tainted_exit)
        return LW_NO_WAIT;
    if (contents.size <= LONGEST_SPIN && !contents.has_other_accesses && !contents.has_moving_polls)
        return LW_SPIN;
    return contents.has_other_accesses && !contents.has_updates && !is_stateless ? LW_EARLY_EXIT : LW_SEARCH;
}

bool lw_has_waits(struct lw_unit *unit, struct lw_map *callees, LLVMValueRef function)
{
    if (!lw_ordering_in(unit, callees, function) || LLVMCountBasicBlocks(function) == 1)
        return false;
    lw_normalize(unit, function);
    const struct lw_graph *graph = lw_make_graph(unit, function);
    lw_each(struct lw_block *, header, &graph->blocks)
        if (header->latch && lw_wait_of(unit, callees, graph, header))
            return true;
    return false;
}
