/* Decides how the sum of a loop is rounded, where the program leaves that open. It runs before anything is known of the
 * launch, and whatever is switched off, so all code for a kernel gives the same bytes on one variant.
 *
 * Under relaxed math, a sum along a work-item's own row gets partial sums. Loops whose work-items read side by side, or
 * the same, are left: there the work-items are the better lanes.
 *
 * With any options, a short loop with bounds of its own waits for its sum, and `sum += a * b` is not fused there: an
 * addition takes half as long as a multiply-add on most CPUs. */
#include "compiler/analysis/loops.h"
#include "compiler/ir/divide.h"
#include "compiler/passes/check/marks.h"
#include "compiler/passes/lower/split_sums.h"
#include "compiler/passes/passes.h"

enum {
    LARGEST_SPLIT = 1000, /* instructions */
    LONGEST_WAITING = 32, /* the same, of a loop that has little to do but wait */
    FEWEST_ROUNDS = 64,   /* of a constant bound; a shorter loop is better unrolled */
};

static void unfuse(struct lw_unit *unit, LLVMValueRef call)
{
    lw_build_before(unit, call);
    LLVMValueRef product = LLVMBuildFMul(unit->builder, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), "");
    lw_replace(call, LLVMBuildFAdd(unit->builder, product, LLVMGetOperand(call, 2), ""));
}

/* A variable that another one follows from round to round would be left behind. */
static bool may_split(const struct lw_graph *graph, const struct lw_sum_loop *loop, unsigned size)
{
    int64_t end;
    lw_each_phi(phi, loop->header->ref) {
        LLVMValueRef next = lw_incoming(phi, loop->header->latch->ref);
        if (LLVMIsAPHINode(next) && lw_block_of(graph, next) == loop->header)
            return false;
    }
    bool is_small = loop->sums.count <= LW_MOST_SUMS && size <= LARGEST_SPLIT;
    return loop->may_reorder && loop->walks_own_rows && is_small &&
           (!lw_constant(loop->end, &end) || end >= FEWEST_ROUNDS);
}

static void round_in(struct lw_sum_search *search, LLVMValueRef function)
{
    struct lw_unit *unit = search->unit;
    const struct lw_graph *graph = lw_normalized_graph(unit, function);
    struct lw_list loops = {0};
    lw_each(struct lw_block *, header, &graph->blocks) {
        struct lw_sum_loop *loop = header->latch ? LW_NEW(unit->pool, struct lw_sum_loop, 1) : NULL;
        if (loop && lw_find_sum_loop(search, graph, header, loop))
            lw_list_add(unit->pool, &loops, loop);
    }
    lw_each(const struct lw_sum_loop *, loop, &loops) {
        unsigned size = lw_instructions_in(unit, graph, loop->header).count;
        if (may_split(graph, loop, size))
            lw_split_sums(unit, graph, loop);
        lw_each(LLVMValueRef, link, &loop->links)
            if (loop->is_uneven && loop->walks_own_rows && size <= LONGEST_WAITING &&
                lw_is_marked(unit, link, LW_MAY_UNFUSE))
                unfuse(unit, link);
    }
    /* Its keys may have been erased, and their addresses given to other values. */
    search->origins = (struct lw_map){0};
}

/* Whether it has a loop and the mark. Switches are not taken apart only to unfuse. */
static bool is_open(const struct lw_unit *unit, LLVMValueRef function, const char *mark, bool allows_switches)
{
    bool found = false;
    lw_each_block(block, function)
        lw_each_instruction(value, block) {
            if (LLVMIsASwitchInst(value) && !allows_switches)
                return false;
            found = found || lw_is_marked(unit, value, mark);
        }
    return found && !lw_has_many_blocks(function) && lw_count_loops(function);
}

static void promote_variables(struct lw_unit *unit, LLVMValueRef function)
{
    if (unit->flags & LW_CODE_CHECKED) {
        lw_transform(unit, function, "mem2reg");
        lw_hide_constant_faults(unit, function);
    }
    lw_transform(unit, function, "sroa");
}

void lw_round_sums(struct lw_unit *unit)
{
    struct lw_list functions = lw_definitions(unit), open = {0};
    lw_each(LLVMValueRef, function, &functions)
        if (is_open(unit, function, LW_MAY_REORDER, true) || is_open(unit, function, LW_MAY_UNFUSE, false))
            lw_list_add(unit->pool, &open, function);
    lw_each(LLVMValueRef, function, &functions)
        if (open.count && lw_variables_of(unit, function).count && !lw_has_many_blocks(function))
            promote_variables(unit, function);
    struct lw_sum_search search = {.unit = unit};
    lw_each(LLVMValueRef, function, &open) {
        if (is_open(unit, function, LW_MAY_REORDER, true))
            lw_transform(unit, function, "lower-expect,instsimplify,simplifycfg");
        round_in(&search, function);
    }
}
