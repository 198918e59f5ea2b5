/* Begins the plan: chooses the dimension along which work-items become lanes, which is the one in which they cost
 * least.
 */
#include "compiler/analysis/cost.h"
#include "compiler/ir/optimize.h"
#include "compiler/ir/primitive.h"
#include "compiler/vectorize/plan.h"
#include "compiler/vectorize/vectorize.h"

/* Dimension 0 is the one that tiles are long in, and that programs mean to be contiguous. Another must be better. */
static const double FIRST_DIMENSION_BONUS = 0.9;
/* Along a short dimension about two lanes in three are idle. */
static const double SHORT_ROW_PENALTY = 3;

unsigned lw_extent(const struct lw_unit *unit, unsigned dimension)
{
    const uint32_t *size = unit->local_size;
    if (unit->linear)
        return dimension ? 1 : size[0] * size[1] * size[2];
    return size[dimension];
}

bool lw_is_long(const struct lw_unit *unit, unsigned dimension, unsigned length)
{
    unsigned extent = lw_extent(unit, dimension);
    if (extent || !unit->groupless)
        return extent ? extent >= length : dimension == 0;
    return !(unit->flags & LW_CODE_SHORT_X << dimension);
}

struct lw_pack lw_single_vector(const struct lw_unit *unit, unsigned dimension)
{
    unsigned lanes = lw_width(unit), extent = unit->has_sub_groups ? 0 : lw_extent(unit, dimension);
    while (extent && lanes > LW_FEWEST_LANES && extent <= lanes / 2)
        lanes /= 2;
    return (struct lw_pack){.lanes = extent == 1 ? 1 : lanes,
                            .spans = 1,
                            .rows = 1,
                            .lane_dimension = dimension,
                            .row_dimension = dimension == 0};
}

static double cycles_along(struct lw_unit *unit, unsigned dimension)
{
    struct lw_pack pack = lw_single_vector(unit, dimension);
    double cycles = 0;
    pack.speculative = true;
    for (unsigned i = 0; i < unit->regions.count; i++)
        if (!unit->plan->regions[i].is_rare)
            cycles += lw_cost_of(lw_find_shapes(unit, unit->plan->regions[i].graph, pack)).cycles;
    return lw_is_long(unit, dimension, pack.lanes) ? cycles : SHORT_ROW_PENALTY * cycles;
}

static bool uses_id(struct lw_unit *unit, unsigned dimension)
{
    lw_each(LLVMValueRef, region, &unit->regions)
        lw_each_block(block, region)
            lw_each_instruction(call, block) {
                enum lw_primitive primitive = lw_primitive_of(unit, call);
                if ((primitive == LW_GLOBAL_ID || primitive == LW_LOCAL_ID) && lw_primitive_number(call) == dimension)
                    return true;
            }
    return false;
}

static unsigned choose_dimension(struct lw_unit *unit)
{
    unsigned best = 0;
    double least = 0;
    if (lw_width(unit) == 1 || unit->has_sub_groups || unit->linear || unit->flags & LW_CODE_PLAIN)
        return 0;
    for (unsigned dimension = 1; dimension < 3; dimension++) {
        if (!lw_is_long(unit, dimension, LW_FEWEST_LANES) || !uses_id(unit, dimension))
            continue;
        least = least > 0 ? least : FIRST_DIMENSION_BONUS * cycles_along(unit, 0);
        double cycles = cycles_along(unit, dimension);
        if (cycles < least) {
            least = cycles;
            best = dimension;
        }
    }
    return best && lw_apply(unit, LW_OPT_LANE_DIMENSION) ? best : 0;
}

void lw_choose_lanes(struct lw_unit *unit)
{
    struct lw_plan *plan = unit->plan = LW_NEW(unit->pool, struct lw_plan, 1);
    plan->regions = LW_NEW(unit->pool, struct lw_region_plan, unit->regions.count);
    for (unsigned i = 0; i < unit->regions.count; i++) {
        lw_normalize(unit, unit->regions.items[i]);
        plan->regions[i].graph = lw_make_graph(unit, unit->regions.items[i]);
        plan->regions[i].is_rare = i > 0 && i <= unit->pauses;
        plan->regions[i].group = unit->has_barriers ? lw_find_group_shapes(unit, plan->regions[i].graph) : NULL;
    }
    plan->lane_dimension = choose_dimension(unit);
    plan->row_dimension = plan->lane_dimension == 0;
    plan->has_rows = uses_id(unit, plan->row_dimension);
    lw_buffer_printf(&unit->summary, "lanes along dimension %u; ", plan->lane_dimension);
}
