/* Undoes thread coarsening. Where all that a work-item does is a loop with independent rounds, each round becomes a
 * work-item, and so gets whatever lanes, rows and guesses it would have had in a finer launch. A short block is fused
 * with the dimension whose id it multiplies; any other loop becomes a new dimension 0.
 *
 *     for (k = 0; k < 4; k++) f(4 * id + k);        for (x = 0; x < n; x++) g(id, x);
 * become
 *     f(id), in a range 4 times as long              g(id1, id0), in a range of n columns
 *
 * It assumes that the kernel cannot tell its groups, that nothing is written outside the loop, and that what is read
 * before it is not written in it. ir/rounds.h gives a test on the arguments for the rounds being independent; where
 * that fails, vectorize/fine_tiles.c runs them one after the other. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/id_bounds.h"
#include "compiler/analysis/loops.h"
#include "compiler/analysis/stride.h"
#include "compiler/ir/coarse_loops.h"
#include "compiler/ir/divide.h"
#include "compiler/ir/formula.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/rounds.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/workgroup/fine_range.h"

#include <stdlib.h>

enum { CACHE_LINE = 64 };
enum { LONGEST_FUSED = LW_SMALL_LIMIT / LW_LARGE_RANGE };

struct nest {
    struct lw_unit *unit;
    const struct lw_graph *graph;
    const struct lw_block *header;
    LLVMValueRef ids[3]; /* that a block may be fused with: the only call of each, extended to 64 bits; or NULL */
    LLVMValueRef count;
};

static bool is_fixed(void *unit, LLVMValueRef value)
{
    return lw_formula_of(unit, value);
}

static const struct lw_block *whole_loop(struct lw_unit *unit, const struct lw_graph *graph)
{
    struct lw_list headers = lw_whole_loops(unit, graph);
    return headers.count == 1 ? headers.items[0] : NULL;
}

bool lw_may_uncoarsen(struct lw_unit *unit)
{
    return !(unit->flags & LW_CODE_LARGE_RANGE) && unit->flags & LW_CODE_SMALL_BUFFERS &&
           lw_count_loops(unit->kernel) && lw_may_refine(unit, LW_OPT_UNCOARSEN);
}

/* Outer loops must have the higher dimensions, so that a tile can be run in the program's order. LLVM is told how small
 * these ids are, and so sees that no block's end wraps. */
static void gather_ids(struct nest *nest)
{
    struct lw_unit *unit = nest->unit;
    const struct lw_fine_range *fine = &unit->fine;
    for (int dimension = fine->axis_count ? fine->axes[fine->axis_count - 1].dimension : 3; dimension-- > 0;) {
        struct lw_list calls = lw_calls_for(unit, LW_GLOBAL_ID, (unsigned)dimension);
        if (!calls.count)
            continue;
        lw_build_at_entry(unit, unit->kernel);
        nest->ids[dimension] = lw_query(unit, LW_GLOBAL_ID, (unsigned)dimension);
        LLVMValueRef id = LLVMGetOperand(nest->ids[dimension], 0);
        lw_mark(unit, id, "range", (LLVMValueRef[]){lw_int(unit->i32, 0), lw_int(unit->i32, LW_LARGE_RANGE)}, 2);
        lw_each(LLVMValueRef, call, &calls)
            lw_replace(call, id);
    }
}

static bool fuse(struct nest *nest, unsigned dimension)
{
    struct lw_unit *unit = nest->unit;
    LLVMValueRef id = nest->ids[dimension];
    lw_build_at_entry(unit, unit->kernel);
    LLVMValueRef fine = lw_query(unit, LW_GLOBAL_ID, dimension), narrow = LLVMGetOperand(fine, 0);
    LLVMValueRef each = LLVMBuildTrunc(unit->builder, nest->count, unit->i32, "");
    LLVMValueRef round = LLVMBuildZExt(unit->builder, LLVMBuildURem(unit->builder, narrow, each, ""), unit->i64, "");
    LLVMValueRef coarse = LLVMBuildUDiv(unit->builder, narrow, each, "");
    if (!lw_keep_one_round(nest->header->ref, is_fixed, unit, (struct lw_fine_ids){round, id, fine}))
        return false;
    lw_replace(LLVMGetOperand(id, 0), coarse);
    return true;
}

/* A work-item that passes the loop by would now do so for each round, unless the tiles are cut to an id bound.
 * Only the last few pass by the guard of an outer loop. */
static bool is_entered_by_all(const struct nest *nest)
{
    struct lw_unit *unit = nest->unit;
    bool has_loaded = false;
    for (unsigned i = 0; i < nest->header->index; i++) {
        const struct lw_block *block = nest->graph->blocks.items[i];
        lw_each_instruction(value, block->ref)
            has_loaded |= lw_may_read_memory(value);
        if (block->successor_count < 2 || lw_formula_of(unit, lw_condition(block)))
            continue;
        bool answer = lw_dominates(block->successors[0], nest->header);
        if (has_loaded || !(unit->fine.axis_count || lw_find_id_bounds(unit, lw_condition(block), answer).count))
            return false;
    }
    return true;
}

/* Whether some access leaps from round to round while another walks on. */
static bool transposes(const struct nest *nest)
{
    struct lw_list all = lw_instructions_in(nest->unit, nest->graph, nest->header);
    bool leaps = false, walks = false;
    lw_each(LLVMValueRef, access, &all) {
        int64_t step = lw_pointer_index(access) < 0
                           ? 0
                           : lw_stride_in_loop(nest->unit, nest->graph, nest->header, lw_pointer_of(access));
        leaps |= step == LW_NO_STRIDE || llabs(step) > CACHE_LINE;
        walks |= step && step == (int64_t)lw_size_of(nest->unit, lw_access_type(access));
    }
    return leaps && walks;
}

/* Rows gain only where they share what an inner loop loads, or are transposed. Lanes alone are had at width 1: see
 * loop_lanes.c. */
static bool add_dimension(struct nest *nest, const struct lw_fine_axis *axis)
{
    struct lw_unit *unit = nest->unit;
    bool is_short = LLVMIsAConstant(nest->count) && axis->rounds < LW_LONG_LOOP && !unit->request.is_uncoarsened;
    bool may_gain =
        lw_count_loops(unit->kernel) > 1 || transposes(nest) || unit->fine.axis_count || unit->request.is_uncoarsened;
    if (is_short || !may_gain || lw_calls_for(unit, LW_GLOBAL_ID, 2).count || !is_entered_by_all(nest))
        return false;
    struct lw_list older[] = {lw_calls_for(unit, LW_GLOBAL_ID, 0), lw_calls_for(unit, LW_GLOBAL_ID, 1)};
    lw_build_at_entry(unit, unit->kernel);
    /* In 64 bits, since a loop may be longer than any small range. */
    LLVMValueRef round = lw_call_primitive(unit, LW_GLOBAL_ID, unit->i64, (LLVMValueRef[]){lw_int(unit->i32, 0)}, 1);
    if (!lw_keep_one_round(nest->header->ref, is_fixed, unit, (struct lw_fine_ids){.round = round}))
        return false;
    for (unsigned dimension = 0; dimension < LW_COUNT(older); dimension++)
        lw_each(LLVMValueRef, call, &older[dimension])
            LLVMSetOperand(call, 0, lw_int(unit->i32, dimension + 1));
    unit->usual_extent = LLVMIsAConstant(nest->count) ? (unsigned)LW_MIN(axis->rounds, LW_SMALL_LIMIT) : 0;
    return true;
}

static int fuse_anywhere(struct nest *nest)
{
    int64_t count;
    int dimension = lw_constant(nest->count, &count) && count > 1 && count <= LONGEST_FUSED ? 2 : -1;
    while (dimension >= 0 && !(nest->ids[dimension] && fuse(nest, (unsigned)dimension)))
        dimension--;
    return dimension;
}

static bool take_loop(struct nest *nest)
{
    struct lw_unit *unit = nest->unit;
    nest->count = lw_even_out_rounds(nest->header->ref, is_fixed, unit);
    struct lw_fine_axis axis = {.count = nest->count ? lw_formula_of(unit, nest->count) : NULL};
    if (!axis.count)
        return false;
    LLVMValueRef are_apart = lw_test_rounds(nest->header->ref, lw_may_share_in, NULL, unit, nest->count);
    if (!are_apart || !(axis.are_apart = lw_formula_of(unit, are_apart)))
        return false;
    axis.rounds = LLVMIsAConstant(nest->count) ? (double)LLVMConstIntGetZExtValue(nest->count) : nest->header->rounds;
    axis.dimension = fuse_anywhere(nest);
    if (axis.dimension < 0 && !add_dimension(nest, &axis))
        return false;
    unit->fine.axes[unit->fine.axis_count++] = axis;
    unit->repeats *= axis.rounds;
    /* A tile of one work-item begins anywhere. */
    if (are_apart != lw_int(unit->i1, 1))
        unit->flags &= ~LW_CODE_NO_OFFSET;
    return true;
}

/* Says of the fine range what the launch has said of the coarse one. */
static void translate_hints(struct lw_unit *unit, const struct lw_fine_axis *axis)
{
    uint32_t shape = LW_CODE_SHORT_X | LW_CODE_SHORT_Y | LW_CODE_SHORT_Z, *flags = &unit->flags;
    bool is_long = axis->rounds >= LW_SHORT_LIMIT;
    if (axis->dimension < 0) {
        uint32_t old = (*flags & shape) | (*flags & LW_CODE_FEW_ITEMS ? LW_CODE_SHORT_X : 0);
        *flags = (*flags & ~shape) | (old << 1 & shape) | (is_long ? 0 : LW_CODE_SHORT_X);
    } else if (is_long) {
        *flags &= ~(LW_CODE_SHORT_X << axis->dimension);
    }
    if (is_long && (!(*flags & LW_CODE_FEW_ITEMS) || axis->dimension < 0 || axis->rounds >= LW_ROW_MULTIPLE))
        *flags &= ~LW_CODE_SCARCE_ITEMS;
    *flags &= ~(LW_CODE_WHOLE_ROWS | (is_long ? LW_CODE_FEW_ITEMS : 0));
}

void lw_uncoarsen(struct lw_unit *unit)
{
    if (!unit->fine.is_wanted || !lw_may_uncoarsen(unit) || !whole_loop(unit, lw_normalized_graph(unit, unit->kernel)))
        return;
    lw_join_ids(unit);
    while (unit->fine.axis_count < LW_COUNT(unit->fine.axes) && lw_sees_only_global_ids(unit)) {
        struct nest nest = {.unit = unit};
        unsigned taken = unit->fine.axis_count;
        lw_optimize(unit, unit->kernel, "early-cse,simplifycfg,loop-mssa(licm)," LW_COMBINE);
        nest.graph = lw_normalized_graph(unit, unit->kernel);
        if (!(nest.header = whole_loop(unit, nest.graph)))
            break;
        gather_ids(&nest);
        lw_weigh_blocks(unit, nest.graph);
        if (!take_loop(&nest))
            break;
        lw_apply(unit, LW_OPT_UNCOARSEN);
        translate_hints(unit, &unit->fine.axes[taken]);
        lw_optimize(unit, unit->kernel, "simplifycfg," LW_COMBINE ",early-cse,adce,simplifycfg");
    }
}
