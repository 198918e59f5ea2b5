/* Makes a region of each round of a loop in which a work-item takes one element after the other, if guesses would pay
 * there. A pack guesses only until its first store, so in the loop as it stands every clamp, mirror or remainder is
 * computed in lanes, and every access behind one is tested.
 *
 *     for (i = id; i < n; i += size) out[i] = in[min(i % width + 1, last)];
 * becomes
 *     for (i = id; i < n; i += size) { barrier(); out[i] = in[min(i % width + 1, last)]; }
 *
 * A barrier only picks one of the orders that work-items may have anyway, and split-barriers lets any of them leave
 * early. It relies on the kernel having no stops, calls or variables, which were laid out for a kernel without. */
#include "compiler/analysis/access.h"
#include "compiler/analysis/liveness.h"
#include "compiler/analysis/loops.h"
#include "compiler/ir/divide.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

enum { MOST_LOOPS = 16, MOST_STOPS = 16, LARGEST_KERNEL = 2000 /* instructions */ };
enum { MOST_SAVED = 4 };   /* values, which go through memory from round to round */
enum { FEWEST_TESTS = 3 }; /* that pay for a region outside loops */

static bool is_tested(const struct lw_shapes *shapes, LLVMValueRef value)
{
    return lw_pointer_index(value) >= 0 && lw_classify_access(shapes, &(struct lw_map){0}, value).kind == LW_LIKELY_RUN;
}

/* A store to one place in each round belongs to a sum, and not to an element. */
static bool takes_elements(const struct lw_shapes *shapes, const struct lw_block *header)
{
    unsigned tested = 0, stores = 0;
    struct lw_list all = lw_instructions_in(shapes->unit, shapes->graph, header);
    lw_each(LLVMValueRef, value, &all) {
        stores += LLVMIsAStoreInst(value) && !lw_is_invariant(shapes->graph, header, lw_pointer_of(value));
        tested += is_tested(shapes, value);
    }
    return stores && tested;
}

/* The instructions that get a barrier before them. LLVM may have unrolled the loop, so its rounds are also looked for
 * in straight code. */
static struct lw_list find_stops(const struct lw_shapes *shapes, double *most_rounds)
{
    struct lw_list stops = {0};
    LLVMValueRef store = NULL;
    double tests = 0;
    lw_weigh_blocks(shapes->unit, shapes->graph);
    lw_each(struct lw_block *, block, &shapes->graph->blocks) {
        if (block->is_rare)
            continue;
        if (block->latch && !block->outer && takes_elements(shapes, block)) {
            lw_list_add(shapes->unit->pool, &stops, lw_first_after_phis(block->ref));
            *most_rounds = LW_MAX(*most_rounds, block->rounds);
            store = NULL;
        }
        lw_each_instruction(value, block->ref) {
            const struct lw_block *home = store ? lw_block_of(shapes->graph, store) : NULL;
            if (home && lw_dominates(home, block) && is_tested(shapes, value))
                tests += block->loop ? block->frequency / home->frequency : 1;
            if (store && tests >= FEWEST_TESTS) {
                lw_list_add(shapes->unit->pool, &stops, LLVMGetNextInstruction(store));
                store = NULL;
            }
            if (LLVMIsAStoreInst(value)) {
                store = block->loop ? NULL : value;
                tests = 0;
            }
        }
    }
    return stops;
}

/* An index that is saved comes back without its stride, and its accesses would be worse off than they were. */
static bool saves_too_much(struct lw_unit *unit)
{
    struct lw_liveness *liveness =
        lw_find_live_values(lw_find_group_shapes(unit, lw_normalized_graph(unit, unit->kernel)));
    unsigned saved = 0;
    lw_each(struct lw_live_value *, carried, &liveness->all) {
        LLVMTypeRef type = LLVMTypeOf(carried->value);
        bool may_be_index = (lw_is_integer(type) || lw_is_pointer(type)) && !LLVMIsALoadInst(carried->value);
        if (carried->recovery == LW_SAVED && (may_be_index || ++saved > MOST_SAVED))
            return true;
    }
    return false;
}

void lw_split_rounds(struct lw_unit *unit)
{
    bool is_plain = !unit->has_barriers && !unit->waits && !unit->has_sub_groups && !unit->callees.count &&
                    !unit->item_bytes && !(unit->job->kernel->uses & ~LW_USES_GROUPS) && unit->merged_groups <= 1;
    bool is_small = lw_count_instructions(unit->kernel) <= LARGEST_KERNEL && lw_count_loops(unit->kernel) <= MOST_LOOPS;
    bool speculates = lw_width(unit) > 1 && !(unit->flags & LW_CODE_PLAIN) && lw_is_enabled(unit, LW_OPT_SPECULATE);
    if (!is_plain || !is_small || !speculates || unit->tier.is_quick)
        return;
    double rounds = 1;
    struct lw_list stops = find_stops(lw_find_trial_shapes(unit, lw_normalized_graph(unit, unit->kernel)), &rounds);
    if (!stops.count || stops.count > MOST_STOPS || !lw_is_enabled(unit, LW_OPT_SPLIT_ROUNDS))
        return;
    for (unsigned i = 0; i < stops.count; i++) {
        LLVMValueRef next = stops.items[i];
        lw_build_before(unit, next);
        stops.items[i] = lw_call_primitive(unit, LW_BARRIER, unit->nothing, NULL, 0);
        lw_split_block(next);
    }
    unit->has_barriers = true;
    lw_share_inductions(unit);
    unit->has_barriers = !saves_too_much(unit) && lw_apply(unit, LW_OPT_SPLIT_ROUNDS);
    for (LLVMValueRef barrier; !unit->has_barriers && (barrier = lw_list_pop(&stops));)
        LLVMInstructionEraseFromParent(barrier);
    unit->repeats *= unit->has_barriers ? rounds : 1;
    if (!unit->has_barriers)
        lw_transform(unit, unit->kernel, "simplifycfg");
}
