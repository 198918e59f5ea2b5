/* Lanes across work-items are the wrong axis where each work-item walks its own rows, as code written for CPUs does.
 * This weighs the plan against width 1, and leaves a close race to a contest at run time. */
#include "compiler/analysis/expectation.h"
#include "compiler/vectorize/plan.h"
#include "compiler/vectorize/vectorize.h"

/* The model is seldom wrong by more than this factor. It sees neither idle lanes nor which loops are long. */
static const double DOUBT = 5;
static const double LANES_IN_SHORT_ROWS = 4; /* that are on */
/* Nanoseconds to compile: at least, and for each instruction of the plan's size. */
enum { LEAST_RIVAL_COST = 15000000, WIDE_COST = 100000, SCALAR_COST = 20000 };
enum { SHAPE_HINTS = LW_CODE_SHORT_X | LW_CODE_SHORT_Y | LW_CODE_SHORT_Z };

bool lw_may_choose_width(const struct lw_unit *unit)
{
    return lw_width(unit) > 1 && !unit->has_sub_groups && !(unit->flags & (LW_CODE_PLAIN | LW_CODE_FOR_LANES));
}

static struct lw_expectation expect_all(struct lw_unit *unit)
{
    struct lw_expectation all = {.has_loops = unit->has_barriers};
    for (unsigned i = 0; i < unit->regions.count; i++) {
        const struct lw_region_plan *region = &unit->plan->regions[i];
        if (region->is_uniform || region->is_rare)
            continue;
        struct lw_expectation own = lw_expect(region->fast ? region->fast : region->general);
        all.alone += own.alone;
        all.in_lanes += own.in_lanes;
        all.has_loops |= own.has_loops;
    }
    return all;
}

void lw_choose_width(struct lw_unit *unit)
{
    if (!lw_may_choose_width(unit)) {
        if (lw_width(unit) == 1 && !(unit->applied >> LW_OPT_CHOOSE_WIDTH & 1))
            unit->code.ignored_flags |= SHAPE_HINTS | LW_CODE_STREAMS;
        return;
    }
    const struct lw_plan *plan = unit->plan;
    struct lw_expectation expected = expect_all(unit);
    double gain = expected.in_lanes > 0 ? expected.alone / expected.in_lanes : plan->width;
    bool is_short = expected.has_loops && unit->groupless && !lw_is_long(unit, plan->lane_dimension, plan->width);
    gain *= is_short ? LANES_IN_SHORT_ROWS / plan->width : 1;
    bool is_scalar = gain < 1 && lw_apply(unit, LW_OPT_CHOOSE_WIDTH);
    if (is_scalar) {
        unit->prefers_scalar = "lanes would gain too little";
        unit->code.ignored_flags = LW_CODE_FEW_ITEMS | LW_CODE_STREAMS | (is_short ? 0 : SHAPE_HINTS);
    }
    /* The surer the model, the longer the kernel must have run before it is doubted. */
    double certainty = is_scalar ? 1 / gain : gain;
    double cost = LEAST_RIVAL_COST + (double)plan->size * (is_scalar ? WIDE_COST : SCALAR_COST);
    if (((expected.has_loops && certainty < DOUBT) || unit->pauses) && lw_apply(unit, LW_OPT_CONTEST))
        unit->code.rival_cost = (uint64_t)(cost * LW_MAX(LW_MIN(certainty, DOUBT) / 2, 1));
}
