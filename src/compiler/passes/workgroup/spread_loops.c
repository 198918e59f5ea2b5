/* Gives each element of a grid-stride loop a work-item of its own, and likewise where groups or work-items have a block
 * of elements each. The runtime then cuts the elements into tiles, in place of the launch's range; so memory is walked
 * in order, and the kernel is planned as if it had been written for one element.
 *
 *     for (i = id; i < n; i += size) f(i);        for (i = group * m + lid; i < min(group * m + m, n); i += 64) f(i);
 * become
 *     f(id), over n elements                      f(id), over min(groups * m, n) elements
 *
 * It assumes what uncoarsen.c does, and that nothing but the element tells the work-items of that dimension apart.
 * Where the arguments would make rounds depend on each other, or a counter wrap, the code gives no elements, and the
 * runtime asks for another. It precedes choose-tier, so that quick and tuned code can share a launch. */
#include "compiler/analysis/address.h"
#include "compiler/ir/divide.h"
#include "compiler/ir/formula.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/rounds.h"
#include "compiler/ir/stride_loops.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/workgroup/fine_range.h"

/* Of lw_code.spread.kinds, two bits for each dimension. */
enum kind { BY_GRID = 1, BY_GROUP, BY_ITEM };
/* Fewer work-items with long loops are better left to their threads. */
enum { FEWEST_LONG_ELEMENTS = 1024 };

static bool is_fixed(void *unit, LLVMValueRef value)
{
    return lw_launch_formula_of(unit, value);
}

bool lw_may_spread(struct lw_unit *unit)
{
    uint32_t needed = LW_CODE_SMALL_BUFFERS | LW_CODE_NO_OFFSET;
    return (unit->flags & needed) == needed && lw_count_loops(unit->kernel) &&
           lw_may_change_range(unit, LW_OPT_SPREAD_LOOPS);
}

/* The one call that takes the place of all that there are; or NULL. */
static LLVMValueRef gather(struct lw_unit *unit, enum lw_primitive primitive, unsigned dimension)
{
    struct lw_list calls = lw_calls_for(unit, primitive, dimension);
    if (!calls.count)
        return NULL;
    lw_build_at_entry(unit, unit->kernel);
    LLVMValueRef one = LLVMGetOperand(lw_query(unit, primitive, dimension), 0);
    lw_each(LLVMValueRef, call, &calls)
        lw_replace(call, one);
    return one;
}

/* So that both spellings of the size are one. */
static LLVMValueRef size_by_groups(struct lw_unit *unit, unsigned dimension, LLVMValueRef groups)
{
    LLVMPositionBuilderBefore(unit->builder, LLVMGetNextInstruction(groups));
    LLVMValueRef size = LLVMBuildNUWMul(unit->builder, groups, lw_int(unit->i32, unit->local_size[dimension]), "");
    struct lw_list calls = lw_calls_for(unit, LW_GLOBAL_SIZE, dimension);
    lw_each(LLVMValueRef, call, &calls)
        lw_replace(call, size);
    return size;
}

/* Returns how many ways there are to try. */
static unsigned list_sharings(struct lw_unit *unit, unsigned dimension, struct lw_sharing *sharings, enum kind *kinds)
{
    LLVMValueRef id = gather(unit, LW_GLOBAL_ID, dimension), group = gather(unit, LW_GROUP_ID, dimension);
    LLVMValueRef local = gather(unit, LW_LOCAL_ID, dimension), one = lw_int(unit->i32, 1);
    LLVMValueRef size = gather(unit, LW_GLOBAL_SIZE, dimension), groups = gather(unit, LW_GROUP_COUNT, dimension);
    LLVMValueRef members = lw_int(unit->i32, unit->local_size[dimension]);
    size = groups && unit->local_size[dimension] ? size_by_groups(unit, dimension, groups) : size;
    lw_build_at_entry(unit, unit->kernel);
    if (id && !group && !local) {
        size = size ? size : LLVMGetOperand(lw_query(unit, LW_GLOBAL_SIZE, dimension), 0);
        kinds[0] = BY_GRID, sharings[0] = (struct lw_sharing){NULL, one, id, size};
        kinds[1] = BY_ITEM, sharings[1] = (struct lw_sharing){id, size, NULL, one};
        return 2;
    }
    if (id || !group || !local || !unit->local_size[dimension])
        return 0;
    groups = groups ? groups : LLVMGetOperand(lw_query(unit, LW_GROUP_COUNT, dimension), 0);
    kinds[0] = BY_GROUP, sharings[0] = (struct lw_sharing){group, groups, local, members};
    return 1;
}

static bool measure(struct lw_unit *unit, LLVMBasicBlockRef header, struct lw_sharing sharing,
                    struct lw_spread_axis *axis)
{
    struct lw_elements elements;
    if (!lw_count_elements(header, is_fixed, unit, sharing, &elements))
        return false;
    LLVMValueRef are_apart = lw_test_rounds(header, lw_may_share_in, is_fixed, unit, elements.rounds);
    const struct lw_formula *count = lw_launch_formula_of(unit, elements.count);
    const struct lw_formula *test = are_apart ? lw_launch_formula_of(unit, are_apart) : NULL;
    lw_list_add(unit->pool, &axis->counts, (void *)count);
    lw_list_add(unit->pool, &axis->tests, (void *)test);
    return count && test;
}

static bool spread_along(struct lw_unit *unit, const struct lw_list *headers, unsigned dimension,
                         struct lw_sharing sharing)
{
    struct lw_spread_axis axis = {0};
    lw_each(struct lw_block *, header, headers)
        if (!measure(unit, header->ref, sharing, &axis))
            return false;
    lw_build_at_entry(unit, unit->kernel);
    LLVMValueRef element = lw_query(unit, LW_GLOBAL_ID, dimension), zero = lw_int(unit->i32, 0);
    lw_each(struct lw_block *, header, headers)
        if (!lw_keep_one_element(header->ref, is_fixed, unit, sharing, element))
            lw_refuse(unit, "a loop that was measured cannot be spread");
    /* What still uses the ids does so in vain. */
    if (sharing.outer)
        lw_replace(sharing.outer, zero);
    if (sharing.inner)
        lw_replace(sharing.inner, zero);
    unit->spread.axes[dimension] = axis;
    return true;
}

static bool spread_outer_loops(struct lw_unit *unit)
{
    lw_optimize(unit, unit->kernel, "early-cse,simplifycfg,loop-mssa(licm)," LW_COMBINE ",adce");
    struct lw_list headers = lw_whole_loops(unit, lw_normalized_graph(unit, unit->kernel));
    for (unsigned dimension = 0; headers.count && dimension < 3; dimension++) {
        struct lw_sharing sharings[2];
        enum kind kinds[2];
        unsigned count =
            unit->spread.axes[dimension].counts.count ? 0 : list_sharings(unit, dimension, sharings, kinds);
        for (unsigned i = 0; i < count; i++)
            if (spread_along(unit, &headers, dimension, sharings[i])) {
                unit->code.spread.kinds |= (uint64_t)kinds[i] << 2 * dimension;
                unit->flags &= ~(LW_CODE_SHORT_X << dimension | (dimension ? 0 : LW_CODE_WHOLE_ROWS));
                lw_optimize(unit, unit->kernel, "simplifycfg," LW_COMBINE ",early-cse,adce,simplifycfg");
                return true;
            }
    }
    return false;
}

void lw_spread_loops(struct lw_unit *unit)
{
    if (!unit->spread.is_wanted || !lw_may_spread(unit) ||
        !lw_whole_loops(unit, lw_normalized_graph(unit, unit->kernel)).count)
        return;
    lw_join_ids(unit);
    lw_rejoin_divisions(unit);
    while (lw_count_loops(unit->kernel) && spread_outer_loops(unit))
        continue;
    if (!unit->code.spread.kinds || !lw_sees_only_global_ids(unit))
        return;
    lw_apply(unit, LW_OPT_SPREAD_LOOPS);
    bool has_loops = lw_count_loops(unit->kernel);
    unit->code.spread.fewest = has_loops && unit->flags & LW_CODE_SCARCE_ITEMS ? FEWEST_LONG_ELEMENTS : 1;
    unit->flags &= ~(LW_CODE_FEW_ITEMS | LW_CODE_SCARCE_ITEMS | LW_CODE_GROUP_HINTS);
    unit->flags |= has_loops ? 0 : LW_CODE_LARGE_RANGE;
    unit->code.spread.longest = unit->flags & LW_CODE_LARGE_RANGE ? LW_SMALL_LIMIT : LW_LARGE_RANGE;
}
