/* Moves the loops in which lanes do not pay, such as one over a sparse row, into functions. The wide code around such a
 * loop calls it lane by lane, and clean-up inlines it again.
 *
 *     for (j = start[id]; j < start[id + 1]; j++) sum += x[column[j]];
 * becomes
 *     sum = loop(start[id], start[id + 1], column, x);
 *
 * It relies on the lanes not needing each other in the loop: it holds no primitive and no wide call, and a loop that
 * may wait has a second exit, to its pause. Each work-item's own accesses keep their order. */
#include "compiler/analysis/access.h"
#include "compiler/analysis/cost.h"
#include "compiler/analysis/loops.h"
#include "compiler/ir/divide.h"
#include "compiler/ir/extract.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

/* Scalar code must take less than this share of one vector's time, since several vectors hide each other's latency. */
static const double CLEAR_GAIN = 0.7;

/* One work-item alone would jump through memory that the lanes together read in order. */
static bool needs_lanes(const struct lw_shapes *shapes, const struct lw_block *header)
{
    struct lw_list all = lw_instructions_in(shapes->unit, shapes->graph, header);
    lw_each(LLVMValueRef, value, &all) {
        bool is_in_order = lw_pointer_index(value) >= 0 && lw_is_coalesced(shapes, value) &&
                           lw_shape_of(shapes, lw_pointer_of(value)).stride;
        if (is_in_order || lw_primitive_of(shapes->unit, value) || lw_find_callee(shapes->unit, lw_callee(value)))
            return true;
    }
    return false;
}

/* The function holds an empty preheader, the loop, and the phis of its exit. */
LLVMValueRef lw_outline_loop(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header,
                             const struct lw_block *exit)
{
    struct lw_list blocks = {0};
    lw_list_add(unit->pool, &blocks, lw_split_block(LLVMGetBasicBlockTerminator(header->anchor->ref)));
    lw_each_block_in(block, graph, header)
        lw_list_add(unit->pool, &blocks, block->ref);
    lw_split_block(lw_first_after_phis(exit->ref));
    lw_list_add(unit->pool, &blocks, exit->ref);
    return lw_callee(lw_extract_blocks(unit, &blocks, "lw.loop"));
}

/* What tells how long it is may lie outside it. */
static void note_length(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header)
{
    const struct lw_block *last = lw_final_exit(graph, header);
    if (last && header->rounds >= 2 && header->rounds < LW_LONG_LOOP)
        lw_mark_odds(unit, LLVMGetBasicBlockTerminator(last->ref), last->successors[0] == header->latch,
                     (unsigned)header->rounds - 1);
}

static void outline_in(struct lw_unit *unit, LLVMValueRef region)
{
    if (!lw_count_loops(region))
        return;
    const struct lw_graph *graph = lw_normalized_graph(unit, region);
    const struct lw_shapes *shapes = lw_find_trial_shapes(unit, graph);
    struct lw_cost wide = lw_cost_of(shapes);
    if (!wide.has_divergent_loops)
        return;
    struct lw_cost alone = lw_cost_alone(shapes);
    double *gains = LW_NEW(unit->pool, double, graph->blocks.count);
    lw_each(struct lw_block *, header, &graph->blocks)
        if (header->latch && lw_only_exit(graph, header) && !needs_lanes(shapes, header))
            gains[header->index] = CLEAR_GAIN * lw_cycles_in(&wide, header) - lw_cycles_in(&alone, header) -
                                   (header->outer ? header->anchor->frequency * unit->costs->lane_call : 0);
    struct lw_list chosen = {0};
    lw_choose_loops(unit, graph, gains, &chosen);
    lw_each(const struct lw_block *, header, &chosen)
        note_length(unit, graph, header);
    /* From the last loop back, since outlining one splits the blocks next to it. */
    for (const struct lw_block *header; (header = lw_list_pop(&chosen)) && lw_apply(unit, LW_OPT_OUTLINE_LOOPS);)
        lw_outline_loop(unit, graph, header, lw_only_exit(graph, header));
}

void lw_outline_loops(struct lw_unit *unit)
{
    if (lw_width(unit) == 1 || unit->flags & LW_CODE_PLAIN || unit->request.keeps_loops)
        return;
    lw_each(LLVMValueRef, region, &unit->regions)
        outline_in(unit, region);
}
