/* Where lanes part ways, the pack runs a block if any of them does, and a loop until the last has left. How much more
 * that is than one work-item runs depends on what divides them: ids keep neighbours together, and data do not. These
 * are guesses for the cost model, so a wrong one costs only time. */
#include "compiler/analysis/agreement.h"

#include "compiler/analysis/loops.h"

#include <math.h>

/* A loop that lanes leave at different times runs for as long as the slowest: so much longer for each doubling
 * of them, and for each exit that it and its inner loops have, as in a walk through a tree. */
static const double UNEVENNESS = 0.1;
static const double CHOICES_AT_BOUND = 1.25; /* some packs lie across it */
enum {
    MOST_CHANCES = 4, /* of such exits that count */
    MOST_VISITS = 24, /* of the operations between the ids and a test */
};

double lw_items_of(const struct lw_shapes *shapes)
{
    return shapes->pack.lanes * shapes->pack.spans * shapes->pack.rows;
}

bool lw_is_divergent_loop(const struct lw_shapes *shapes, const struct lw_block *header)
{
    return shapes->flows[header->index].waiting.count > shapes->flows[header->anchor->index].waiting.count;
}

bool lw_comes_from_data(const struct lw_shapes *shapes, LLVMValueRef root)
{
    struct lw_pool *pool = shapes->unit->pool;
    struct lw_list work = {0};
    struct lw_map seen = {0};
    for (LLVMValueRef value = root; value; value = lw_list_pop(&work)) {
        if (!LLVMIsAInstruction(value) || !lw_shape_of(shapes, value).varying || !lw_map_mark(pool, &seen, value))
            continue;
        struct lw_induction induction = lw_induction_of(shapes->unit, shapes->graph, value);
        if (seen.count > MOST_VISITS ||
            (!induction.is_constant && (LLVMIsAPHINode(value) || lw_may_read_memory(value))))
            return true;
        if (induction.is_constant)
            lw_list_add(pool, &work, induction.first);
        for (unsigned i = 0; !induction.is_constant && i < lw_operand_count(value); i++)
            lw_list_add(pool, &work, LLVMGetOperand(value, i));
    }
    return false;
}

bool lw_ends_evenly(const struct lw_shapes *shapes, const struct lw_block *header)
{
    lw_each_block_in(block, shapes->graph, header) {
        LLVMValueRef test = lw_leaves_loop(block, header) && lw_diverges(shapes, block) ? lw_condition(block) : NULL;
        if (test && lw_comes_from_data(shapes, test))
            return false;
    }
    return true;
}

double lw_idle_share(const struct lw_shapes *shapes, const struct lw_block *header)
{
    if (!lw_is_divergent_loop(shapes, header) || lw_ends_evenly(shapes, header))
        return 0;
    unsigned chances = 0;
    lw_each_block_in(block, shapes->graph, header) {
        chances += lw_diverges(shapes, block) && lw_leaves_loop(block, block->loop);
    }
    return 1 - 1 / (1 + UNEVENNESS * LW_MIN(chances, MOST_CHANCES) * log2(lw_items_of(shapes)));
}

/* How many of the pack's work-items choose for themselves whether to come here. A bound on ids keeps neighbours
 * together. */
static double choices_of(const struct lw_shapes *shapes, const struct lw_block *block)
{
    const struct lw_block *fork = block->dominator;
    LLVMValueRef test = fork->successor_count == 2 ? LLVMIsAICmpInst(lw_condition(fork)) : NULL;
    bool is_bound = test && LLVMGetICmpPredicate(test) > LLVMIntNE && !lw_comes_from_data(shapes, test);
    return is_bound ? CHOICES_AT_BOUND : lw_items_of(shapes);
}

double lw_runs_of(const struct lw_shapes *shapes, const struct lw_block *block)
{
    if (!block->anchor || shapes->runs[block->index] > 0)
        return block->anchor ? shapes->runs[block->index] : 1;
    double ratio = block->frequency / block->anchor->frequency;
    if (block->latch)
        ratio /= 1 - lw_idle_share(shapes, block);
    else if (shapes->flows[block->index].may_be_empty)
        ratio = 1 - pow(1 - LW_MIN(ratio, 1), choices_of(shapes, block));
    return shapes->runs[block->index] = ratio * lw_runs_of(shapes, block->anchor);
}
