/* Gives a loop whose lanes leave it at about the same time, such as a grid-stride loop, a body without masks.
 *
 *     do body(i); while ((i += size) < n);
 * becomes
 *     do body(i); while (!any_lane((i += size) >= n));
 *     if (i < n) do body(i); while ((i += size) < n);    masked, as before
 *
 * Each work-item does the same rounds in the same order, so it assumes nothing. A loop that may wait has a second exit,
 * to its pause, and is left alone. */
#include "compiler/analysis/agreement.h"
#include "compiler/analysis/loops.h"
#include "compiler/ir/divide.h"
#include "compiler/ir/peel.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

enum { LARGEST_BODY = 200, MOST_LOOPS = 8 }; /* instructions, and loops of a region: each is compiled twice */

/* Masks cost little but in accesses. */
static bool may_gain(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header)
{
    struct lw_list all = lw_instructions_in(unit, graph, header);
    bool has_accesses = false;
    lw_each(LLVMValueRef, value, &all) {
        if ((lw_primitive_of(unit, value) && lw_may_write_memory(value)) || lw_defined_callee(value))
            return false;
        has_accesses |= lw_pointer_index(value) >= 0;
    }
    return has_accesses && all.count <= LARGEST_BODY && lw_empty_block(header->latch);
}

/* Whether any lane does not go to an empty block from the fork before it. */
static LLVMValueRef any_turns_off(struct lw_unit *unit, const struct lw_block *block)
{
    const struct lw_block *fork = block->predecessors.items[0];
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(fork->ref), turns_off = lw_condition(fork);
    lw_build_before(unit, branch);
    turns_off = fork->successors[0] == block ? LLVMBuildNot(unit->builder, turns_off, "") : turns_off;
    return lw_call_primitive(unit, LW_ANY_LANE, unit->i1, &turns_off, 1);
}

/* Whether the preheader is the first arm of a test that lanes disagree on. No other loop has that test, then. */
static bool is_entered_by_some(const struct lw_shapes *shapes, const struct lw_block *before)
{
    const struct lw_block *fork = before->dominator;
    return before->predecessors.count == 1 && before->index == fork->index + 1 && fork->loop == before->loop &&
           lw_diverges(shapes, fork);
}

static void unmask(const struct lw_shapes *shapes, const struct lw_block *header)
{
    struct lw_unit *unit = shapes->unit;
    const struct lw_block *before = header->anchor;
    LLVMValueRef stays_out =
        is_entered_by_some(shapes, before) && lw_empty_block(before) ? any_turns_off(unit, before) : NULL;
    struct lw_list blocks = lw_blocks_in(unit, shapes->graph, header);
    lw_continue_in_copy(before->ref, (LLVMBasicBlockRef *)blocks.items, blocks.count,
                        any_turns_off(unit, header->latch), stays_out);
}

static void unmask_in(struct lw_unit *unit, LLVMValueRef region)
{
    unsigned loops = lw_count_loops(region);
    if (!loops || loops > MOST_LOOPS)
        return;
    const struct lw_graph *graph = lw_normalized_graph(unit, region);
    const struct lw_shapes *shapes = lw_find_trial_shapes(unit, graph);
    /* A pack that is as long as its group guesses nothing about local ids. */
    if (!unit->groupless) {
        struct lw_pack pack = shapes->pack;
        pack.speculative = false;
        shapes = lw_find_shapes(unit, graph, pack);
    }
    struct lw_list chosen = {0};
    double *gains = LW_NEW(unit->pool, double, graph->blocks.count);
    lw_each(struct lw_block *, header, &graph->blocks) {
        const struct lw_block *last = header->latch && !header->is_rare ? lw_final_exit(graph, header) : NULL;
        gains[header->index] =
            last && lw_diverges(shapes, last) && lw_ends_evenly(shapes, header) && may_gain(unit, graph, header);
    }
    lw_choose_loops(unit, graph, gains, &chosen);
    for (const struct lw_block *header; (header = lw_list_pop(&chosen)) && lw_apply(unit, LW_OPT_UNMASK_LOOPS);)
        unmask(shapes, header);
}

void lw_unmask_loops(struct lw_unit *unit)
{
    if (lw_width(unit) == 1 || unit->flags & LW_CODE_PLAIN || unit->tier.is_quick)
        return;
    lw_each(LLVMValueRef, region, &unit->regions)
        unmask_in(unit, region);
}
