#include "compiler/analysis/plan.h"

#include "compiler/analysis/cost.h"
#include "compiler/analysis/limit.h"
#include "compiler/ir/primitive.h"

enum {
    MOST_PARTS = 8,
    MOST_GENERAL_PARTS = 4,
    SAFE_GAIN = 3,
    LONGEST_ROW = 64,           /* of a pack, where the tile's is not known */
    LARGEST_FAST_SIZE = 3000,   /* instructions: more take too long to compile, and outgrow the decoded-code cache */
    LARGEST_PRIVATE = 32 << 10, /* bytes of a pack's private arrays, to stay in the first-level cache */
};

unsigned lw_extent(const struct lw_unit *unit, unsigned dimension)
{
    const uint32_t *size = unit->local_size;
    if (unit->linear)
        return dimension ? 1 : size[0] * size[1] * size[2];
    return size[dimension];
}

static bool is_long(const struct lw_unit *unit, unsigned dimension, unsigned length)
{
    unsigned extent = lw_extent(unit, dimension);
    if (extent || !unit->groupless)
        return extent ? extent >= length : dimension == 0;
    return !(unit->flags & LW_CODE_SHORT_X << dimension);
}

static struct lw_pack single(unsigned lanes, unsigned dimension)
{
    return (struct lw_pack){
        .lanes = lanes, .spans = 1, .rows = 1, .lane_dimension = dimension, .row_dimension = dimension == 0};
}

/* Half vectors serve groups with short rows. */
static unsigned lanes_along(const struct lw_unit *unit, unsigned dimension)
{
    unsigned lanes = unit->lanes, extent = lw_extent(unit, dimension);
    while (!unit->has_sub_groups && extent && lanes > 4 && extent <= lanes / 2)
        lanes /= 2;
    return extent == 1 && !unit->has_sub_groups ? 1 : lanes;
}

static double cycles_along(struct lw_unit *unit, const struct lw_list *graphs, unsigned dimension)
{
    struct lw_pack pack = single(lanes_along(unit, dimension), dimension);
    double cycles = 0;
    pack.speculative = true;
    lw_each(struct lw_graph *, graph, graphs)
        cycles += lw_cost_of(lw_find_shapes(unit, graph, pack)).cycles;
    return is_long(unit, dimension, pack.lanes) ? cycles : 3 * cycles;
}

static bool uses_id(struct lw_unit *unit, const struct lw_list *graphs, unsigned dimension)
{
    lw_each(struct lw_graph *, graph, graphs)
        lw_each_block(block, graph->function)
            lw_each_instruction(call, block) {
                enum lw_primitive primitive = lw_primitive_of(unit, call);
                if ((primitive == LW_GLOBAL_ID || primitive == LW_LOCAL_ID) && lw_primitive_number(call) == dimension)
                    return true;
            }
    return false;
}

static unsigned choose_lane_dimension(struct lw_unit *unit, const struct lw_list *graphs)
{
    unsigned best = 0;
    double least = 0;
    if (unit->lanes == 1 || unit->has_sub_groups || unit->linear || unit->flags & LW_CODE_PLAIN)
        return 0;
    for (unsigned dimension = 1; dimension < 3; dimension++) {
        if (!is_long(unit, dimension, 4) || !uses_id(unit, graphs, dimension))
            continue;
        least = least > 0 ? least : 0.9 * cycles_along(unit, graphs, 0);
        double cycles = cycles_along(unit, graphs, dimension);
        if (cycles < least) {
            least = cycles;
            best = dimension;
        }
    }
    return best;
}

static bool divides(const struct lw_unit *unit, unsigned dimension, unsigned length)
{
    unsigned extent = lw_extent(unit, dimension);
    return length <= 1 || (extent && extent % length == 0);
}

/* Whether packs of this length leave little of a tile over. */
static bool fits(const struct lw_unit *unit, unsigned dimension, unsigned length)
{
    unsigned extent = lw_extent(unit, dimension);
    return extent ? extent % length <= extent / 8 && extent >= length
                  : length <= LONGEST_ROW && is_long(unit, dimension, length);
}

/* As many vectors as the registers hold. Where chains of results leave the CPU idle, more: a spill costs less than a
 * wait. A loop that runs until its last lane is done gains less from either. */
static unsigned choose_parts(const struct lw_unit *unit, const struct lw_cost *cost)
{
    unsigned registers = unit->variant->registers, parts = cost->has_loops ? MOST_PARTS : MOST_PARTS / 2;
    if (cost->has_divergent_loops)
        parts = registers / 8;
    uint64_t private_bytes = unit->has_barriers ? 0 : unit->item_bytes * unit->lanes;
    while (parts > 1 && (parts * cost->registers > (parts < 1.4 * cost->slack ? 4 : 1) * registers ||
                         parts * cost->size > LARGEST_FAST_SIZE || parts * private_bytes > LARGEST_PRIVATE))
        parts /= 2;
    return parts;
}

/* The longer a pack's rows, the more work-items share one with an edge and go to general packs. */
static double with_edges(const struct lw_shapes *shapes, const struct lw_cost *cost)
{
    return cost->cycles * (1 + (shapes->guesses ? shapes->pack.lanes * shapes->pack.spans / 200.0 : 0));
}

static const struct lw_shapes *plan_fast(struct lw_unit *unit, const struct lw_graph *graph, struct lw_pack pack,
                                         bool has_rows)
{
    pack.speculative = true;
    const struct lw_shapes *best = lw_find_shapes(unit, graph, pack);
    struct lw_cost cost = lw_cost_of(best);
    if (cost.size > LARGEST_FAST_SIZE)
        return NULL;
    unsigned parts = unit->has_sub_groups ? 1 : choose_parts(unit, &cost);
    for (pack.rows = 1; pack.rows <= parts; pack.rows *= 2) {
        if (pack.rows > 1 && (!has_rows || !fits(unit, pack.row_dimension, pack.rows)))
            break;
        /* More streams than the cache has ways may evict each other. */
        pack.spans = cost.has_streams ? 1 : parts / pack.rows;
        while (pack.spans > 1 && !fits(unit, pack.lane_dimension, pack.spans * pack.lanes))
            pack.spans /= 2;
        if (pack.spans * pack.rows == 1)
            continue;
        const struct lw_shapes *shapes = lw_find_shapes(unit, graph, pack);
        struct lw_cost other = lw_cost_of(shapes);
        unsigned count = pack.spans * pack.rows, best_count = best->pack.spans * best->pack.rows;
        if (count > best_count ? other.cycles < 1.3 * cost.cycles
                               : with_edges(shapes, &other) < 0.95 * with_edges(best, &cost)) {
            best = shapes;
            cost = other;
        }
    }
    return best;
}

static bool is_uniform_region(const struct lw_shapes *shapes)
{
    lw_each_block(block, shapes->graph->function)
        lw_each_instruction(value, block)
            if (lw_shape_of(shapes, value).varying)
                return false;
    return true;
}

/* In a small range most work-items are near an edge, and there one vector alone would wait for its own results. */
static const struct lw_shapes *widen_general(const struct lw_shapes *general, const struct lw_cost *cost,
                                             const struct lw_pack *fast)
{
    struct lw_pack pack = general->pack;
    pack.rows = LW_MIN(fast->rows, MOST_GENERAL_PARTS);
    pack.spans = LW_MIN(fast->spans, MOST_GENERAL_PARTS / pack.rows);
    pack.masked = true;
    unsigned parts = pack.rows * pack.spans;
    if (parts == 1 || cost->slack < 2 || parts * cost->size > LARGEST_FAST_SIZE / 4)
        return general;
    const struct lw_shapes *wider = lw_find_shapes(general->unit, general->graph, pack);
    return lw_cost_of(wider).cycles < 1.3 * cost->cycles ? wider : general;
}

static struct lw_region_plan plan_region(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_plan *plan,
                                         bool has_rows)
{
    unsigned along = plan->lane_dimension;
    const struct lw_shapes *group = unit->has_barriers ? lw_find_group_shapes(unit, graph) : NULL;
    if (group && is_uniform_region(group))
        return (struct lw_region_plan){.general = lw_find_shapes(unit, graph, single(1, along)), .is_uniform = true};
    struct lw_pack pack = single(lanes_along(unit, along), along);
    struct lw_region_plan region = {.is_limited = group && lw_limit_work_items(group, along)};
    pack.row_dimension = plan->row_dimension;
    if (pack.lanes > 1 && !(unit->flags & LW_CODE_PLAIN) && !unit->takes_turns && fits(unit, along, pack.lanes))
        region.fast = plan_fast(unit, graph, pack, has_rows);

    const struct lw_pack *fast = region.fast ? &region.fast->pack : NULL;
    if (fast && !region.fast->guesses && divides(unit, along, fast->spans * fast->lanes) &&
        divides(unit, fast->row_dimension, fast->rows))
        return region;
    pack.masked = !divides(unit, along, pack.lanes);
    region.general = lw_find_shapes(unit, graph, pack);
    if (fast && !unit->has_sub_groups) {
        const struct lw_shapes *scalar = lw_find_shapes(unit, graph, single(1, along));
        struct lw_cost cost = lw_cost_of(region.general);
        if (lw_cost_of(scalar).cycles < cost.cycles)
            region.general = scalar;
        else if (region.fast->guesses && cost.has_loops && !cost.has_divergent_loops && !unit->has_barriers)
            region.general = widen_general(region.general, &cost, fast);
    }
    return region;
}

/* Where the model sees little gain, idle lanes and the caches decide. A large kernel is not worth compiling twice. */
static bool is_doubtful(struct lw_unit *unit, const struct lw_plan *plan)
{
    if (plan->width == 1 || plan->size > 2 * LARGEST_FAST_SIZE || unit->has_sub_groups || unit->flags & LW_CODE_PLAIN)
        return false;
    double scalar_cycles = 0;
    for (unsigned i = 0; i < unit->regions.count; i++) {
        const struct lw_region_plan *region = &plan->regions[i];
        const struct lw_graph *graph = (region->fast ? region->fast : region->general)->graph;
        scalar_cycles += lw_cost_of(lw_find_shapes(unit, graph, single(1, plan->lane_dimension))).cycles;
    }
    return scalar_cycles < SAFE_GAIN * plan->item_cycles;
}

static void add_up(struct lw_plan *plan, const struct lw_shapes *shapes, bool *has_loops)
{
    const struct lw_pack *pack = &shapes->pack;
    struct lw_cost cost = lw_cost_of(shapes);
    plan->width = LW_MAX(plan->width, pack->lanes);
    plan->step[pack->lane_dimension] = LW_MAX(plan->step[pack->lane_dimension], pack->lanes * pack->spans);
    plan->step[pack->row_dimension] = LW_MAX(plan->step[pack->row_dimension], pack->rows);
    plan->most_items = LW_MAX(plan->most_items, pack->lanes * pack->spans * pack->rows);
    plan->item_cycles += cost.cycles;
    plan->size += cost.size;
    *has_loops |= cost.has_loops || cost.has_calls;
}

struct lw_plan lw_make_plan(struct lw_unit *unit)
{
    struct lw_list graphs = {0};
    lw_each(LLVMValueRef, function, &unit->regions)
        lw_list_add(unit->pool, &graphs, lw_make_graph(unit, function));
    struct lw_plan plan = {.regions = LW_NEW(unit->pool, struct lw_region_plan, graphs.count),
                           .lane_dimension = choose_lane_dimension(unit, &graphs),
                           .step = {1, 1, 1}};
    plan.row_dimension = plan.lane_dimension == 0;
    bool has_rows = uses_id(unit, &graphs, plan.row_dimension), has_loops = unit->has_barriers;
    for (unsigned i = 0; i < graphs.count; i++) {
        struct lw_region_plan *region = &plan.regions[i];
        *region = plan_region(unit, graphs.items[i], &plan, has_rows);
        add_up(&plan, region->fast ? region->fast : region->general, &has_loops);
    }
    plan.is_doubtful = has_loops && is_doubtful(unit, &plan);
    plan.item_cycles = has_loops ? 0 : plan.item_cycles;
    return plan;
}
