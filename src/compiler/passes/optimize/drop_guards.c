/* Index-set splitting for the guard with which a loop over a work-item's elements keeps inside the array. All but the
 * last work-items get a loop without it, which needs no masks and can be unrolled or vectorized.
 *
 *     for (k = 0; k < 64; k++) if (first + k < n) f(first + k);
 * becomes
 *     if (first < n && n - first > 63) for (k = 0; k < 64; k++) f(first + k); else the loop as before
 *
 * The test is exact, and made on values alone; so it assumes nothing. A loop in which work-items meet is not copied. */
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/loops.h"
#include "compiler/ir/divide.h"
#include "compiler/ir/peel.h"
#include "compiler/ir/recurrences.h"
#include "compiler/passes/passes.h"

enum { LARGEST_LOOP = 400, MOST_LOOPS = 16 }; /* instructions, and loops of the kernel */

static bool is_uniform(void *shapes, LLVMValueRef value)
{
    return lw_is_uniform(shapes, value);
}

/* The test of a block that all rounds run, or its part, which holds where the round goes on with its work. */
static LLVMValueRef guard_in(const struct lw_block *block, const struct lw_block *header, bool *answer)
{
    if (block->loop != header || block->successor_count < 2 || !lw_dominates(block, header->latch))
        return NULL;
    const struct lw_block *first = block->successors[0], *second = block->successors[1];
    *answer = lw_leaves_loop(block, header) ? lw_in_loop(first, header) : !lw_dominates(first, header->latch);
    bool is_only_arm = lw_leaves_loop(block, header) || lw_dominates(*answer ? second : first, header->latch);
    return is_only_arm ? lw_condition(block) : NULL;
}

static bool drop_guard(const struct lw_shapes *shapes, const struct lw_block *header, LLVMValueRef guard, bool answer)
{
    struct lw_unit *unit = shapes->unit;
    LLVMValueRef parts[2];
    if (lw_split_condition(guard, answer, parts))
        return drop_guard(shapes, header, parts[0], answer) || drop_guard(shapes, header, parts[1], answer);
    if (!LLVMIsAICmpInst(guard) || lw_is_uniform(shapes, guard) ||
        !lw_in_loop(lw_block_of(shapes->graph, guard), header))
        return false;
    LLVMValueRef always_holds = lw_test_guard(header->ref, guard, answer, is_uniform, (void *)shapes);
    if (!always_holds || !lw_apply(unit, LW_OPT_DROP_GUARDS))
        return false;
    struct lw_list blocks = lw_blocks_in(unit, shapes->graph, header);
    lw_version_loop(header->anchor->ref, (LLVMBasicBlockRef *)blocks.items, blocks.count, always_holds, NULL, 0);
    lw_mark_unlikely(unit, LLVMGetBasicBlockTerminator(header->anchor->ref), 1);
    lw_replace(guard, lw_int(unit->i1, answer));
    return true;
}

static bool drop_first_guard(const struct lw_shapes *shapes, const struct lw_block *header)
{
    lw_each_block_in(block, shapes->graph, header) {
        bool answer;
        LLVMValueRef guard = guard_in(block, header, &answer);
        if (guard && drop_guard(shapes, header, guard, answer))
            return true;
    }
    return false;
}

void lw_drop_guards(struct lw_unit *unit)
{
    unsigned loops = lw_count_loops(unit->kernel);
    if (unit->flags & LW_CODE_PLAIN || unit->has_sub_groups || !loops || loops > MOST_LOOPS ||
        !lw_is_enabled(unit, LW_OPT_DROP_GUARDS))
        return;
    const struct lw_graph *graph = lw_normalized_graph(unit, unit->kernel);
    const struct lw_shapes *shapes = lw_find_group_shapes(unit, graph);
    lw_each(struct lw_block *, header, &graph->blocks)
        if (header->latch && !header->outer && !header->is_rare &&
            lw_may_copy_loop(unit, graph, header, LARGEST_LOOP) && drop_first_guard(shapes, header)) {
            lw_optimize(unit, unit->kernel, "simplifycfg,early-cse," LW_COMBINE ",loop-mssa(licm),adce,simplifycfg");
            return;
        }
}
