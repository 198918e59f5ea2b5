/* Chooses the packs in which each region runs, from a cost model that knows the target's registers. */
#include "compiler/analysis/cost.h"
#include "compiler/ir/divide.h"
#include "compiler/vectorize/plan.h"
#include "compiler/vectorize/vectorize.h"

enum {
    MOST_PARTS = 8,               /* enough independent chains for two units with a latency of four */
    MOST_GENERAL_PARTS = 4,       /* each has masks of its own to keep */
    DIVERGENT_PART_REGISTERS = 8, /* that each part of a loop with masks is taken to need */
    TOLERATED_PRESSURE = 4,       /* times the registers, where a spill costs less than a wait */
    SPARE_REGISTERS = 2,          /* for what the lanes share */
    SMALL_KERNEL = 200,           /* instructions */
    LONGEST_ROW = 64,             /* of a pack, where the tile's is not known */
    LEFT_OVER_SHARE = 8,          /* a pack may leave one part in so many of a row to general ones */
    LARGEST_FAST_SIZE = 3000,     /* instructions: more take too long to compile, and outgrow the decoded-code cache */
    LARGEST_STRAIGHT_SIZE = 250,  /* of a region without loops, of which a kernel with barriers has many */
    LARGEST_PRIVATE = 32 << 10,   /* bytes of a pack's private arrays, to stay in the first-level cache */
};

/* A larger pack may cost this much more for each work-item and still win, because it hides latency. */
static const double LARGER_PACK_ALLOWANCE = 1.3;
/* Of two packs of one size the first, which has the longer rows, stays unless the other costs less than this share. */
static const double EQUAL_PACK_MARGIN = 0.95;
/* Out-of-order execution overlaps chains imperfectly, so somewhat more vectors than the slack asks for still gain. */
static const double SLACK_ALLOWANCE = 1.4;
/* Below this slack, one vector keeps the CPU about half busy by itself. */
static const double LEAST_SLACK = 2;
/* Of the registers: what half the lanes may need, for most of the values to be 64 bits wide. */
static const double HALVED_SHARE = 0.6;
/* Work-items from one edge of a range to the next, in a small launch. */
static const double TYPICAL_ROW = 200;

static const struct lw_shapes *scalar_shapes(struct lw_unit *unit, const struct lw_graph *graph)
{
    struct lw_pack pack = lw_single_vector(unit, unit->plan->lane_dimension);
    pack.lanes = 1;
    return lw_find_shapes(unit, graph, pack);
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
    return extent ? extent % length <= extent / LEFT_OVER_SHARE && extent >= length
                  : length <= LONGEST_ROW && lw_is_long(unit, dimension, length);
}

/* As many vectors as the registers hold. Where chains of results leave the CPU idle, more: a spill costs less than a
 * wait. A loop that runs until its last lane is done gains less from either. */
static unsigned choose_parts(const struct lw_unit *unit, const struct lw_cost *cost)
{
    unsigned registers = unit->target->registers, parts = cost->has_loops ? MOST_PARTS : MOST_PARTS / 2;
    if (cost->has_divergent_loops)
        parts = registers / DIVERGENT_PART_REGISTERS;
    uint64_t private_bytes = unit->has_barriers ? 0 : unit->item_bytes * lw_width(unit);
    unsigned largest = cost->has_loops || !unit->has_barriers ? LARGEST_FAST_SIZE : LARGEST_STRAIGHT_SIZE;
    while (parts > 1 &&
           (parts * cost->registers > (parts < SLACK_ALLOWANCE * cost->slack ? TOLERATED_PRESSURE : 1) * registers ||
            parts * cost->size > largest || parts * private_bytes > LARGEST_PRIVATE))
        parts /= 2;
    return parts;
}

/* The longer a pack's rows, the more work-items share one with an edge and go to general packs. */
static double with_edges(const struct lw_shapes *shapes, const struct lw_cost *cost)
{
    return cost->cycles * (1 + (shapes->speculations ? shapes->pack.lanes * shapes->pack.spans / TYPICAL_ROW : 0));
}

static const struct lw_shapes *plan_fast(struct lw_unit *unit, const struct lw_graph *graph, struct lw_pack pack)
{
    pack.speculative = true;
    const struct lw_shapes *best = lw_find_shapes(unit, graph, pack);
    struct lw_cost cost = lw_cost_of(best);
    if (cost.size > LARGEST_FAST_SIZE)
        return NULL;
    unsigned parts = unit->has_sub_groups || cost.has_wide_calls ? 1 : choose_parts(unit, &cost);
    for (pack.rows = 1; pack.rows <= parts; pack.rows *= 2) {
        if (pack.rows > 1 &&
            (!unit->plan->has_rows || !lw_is_enabled(unit, LW_OPT_ROWS) || !fits(unit, pack.row_dimension, pack.rows)))
            break;
        /* More streams than the cache has ways may evict each other. */
        pack.spans = cost.has_streams || !lw_is_enabled(unit, LW_OPT_SPANS) ? 1 : parts / pack.rows;
        while (pack.spans > 1 && !fits(unit, pack.lane_dimension, pack.spans * pack.lanes))
            pack.spans /= 2;
        if (pack.spans * pack.rows == 1)
            continue;
        const struct lw_shapes *shapes = lw_find_shapes(unit, graph, pack);
        struct lw_cost other = lw_cost_of(shapes);
        unsigned count = pack.spans * pack.rows, best_count = best->pack.spans * best->pack.rows;
        if (count > best_count ? other.cycles < LARGER_PACK_ALLOWANCE * cost.cycles
                               : with_edges(shapes, &other) < EQUAL_PACK_MARGIN * with_edges(best, &cost)) {
            best = shapes;
            cost = other;
        }
    }
    if (best->pack.spans > 1)
        lw_apply(unit, LW_OPT_SPANS);
    if (best->pack.rows > 1)
        lw_apply(unit, LW_OPT_ROWS);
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
    if (parts == 1 || cost->slack < LEAST_SLACK || parts * cost->size > LARGEST_FAST_SIZE / 4)
        return general;
    const struct lw_shapes *wider = lw_find_shapes(general->unit, general->graph, pack);
    return lw_cost_of(wider).cycles < LARGER_PACK_ALLOWANCE * cost->cycles && lw_apply(general->unit, LW_OPT_WIDE_EDGES)
               ? wider
               : general;
}

static const struct lw_shapes *plan_general(struct lw_unit *unit, const struct lw_region_plan *region,
                                            struct lw_pack pack)
{
    pack.masked = !divides(unit, pack.lane_dimension, pack.lanes);
    const struct lw_shapes *general = lw_find_shapes(unit, region->graph, pack);
    if (!region->fast || unit->has_sub_groups)
        return general;
    const struct lw_shapes *scalar = scalar_shapes(unit, region->graph);
    struct lw_cost cost = lw_cost_of(general);
    if (!cost.has_wide_calls && lw_cost_of(scalar).cycles < cost.cycles && lw_apply(unit, LW_OPT_SCALAR_EDGES))
        return scalar;
    if (region->fast->speculations && cost.has_loops && !cost.has_divergent_loops && !unit->has_barriers)
        return widen_general(general, &cost, &region->fast->pack);
    return general;
}

/* A vector of doubles takes two registers. Half the lanes take one, which may be what keeps a block's values in them.
 */
static struct lw_pack fit_registers(struct lw_unit *unit, const struct lw_graph *graph, struct lw_pack pack)
{
    if (pack.lanes * sizeof(float) < unit->target->register_bytes || pack.lanes <= LW_FEWEST_LANES ||
        unit->has_sub_groups || unit->callees.count || unit->flags & LW_CODE_PLAIN)
        return pack;
    struct lw_pack half = pack;
    half.lanes /= 2;
    unsigned needed = lw_cost_of(lw_find_shapes(unit, graph, pack)).registers;
    if (needed + SPARE_REGISTERS <= unit->target->registers)
        return pack;
    /* Where two short vectors would be wanted to hide latency, one long one does that with fewer instructions. */
    struct lw_cost cost = lw_cost_of(lw_find_shapes(unit, graph, half));
    if (cost.registers > HALVED_SHARE * needed || choose_parts(unit, &cost) > 1)
        return pack;
    return lw_apply(unit, LW_OPT_FEWER_LANES) ? half : pack;
}

/* Code for the ends of rows doubles the time to compile, or puts masks on everything. A small kernel gets it all the
 * same, so as to serve any range. */
static bool needs_no_row_ends(struct lw_unit *unit, const struct lw_region_plan *region, struct lw_pack pack)
{
    const struct lw_shapes *fast = region->fast;
    if (!unit->groupless || !(unit->flags & LW_CODE_WHOLE_ROWS) || pack.lane_dimension || pack.lanes == 1 ||
        (fast &&
         (fast->speculations || fast->pack.rows > 1 || LW_ROW_MULTIPLE % (fast->pack.lanes * fast->pack.spans))))
        return false;
    return lw_count_instructions(region->graph->function) > SMALL_KERNEL && lw_apply(unit, LW_OPT_WHOLE_ROWS);
}

static void plan_region(struct lw_unit *unit, struct lw_region_plan *region)
{
    unsigned along = unit->plan->lane_dimension;
    region->is_uniform = region->group && is_uniform_region(region->group) && lw_apply(unit, LW_OPT_UNIFORM_REGIONS);
    if (region->is_uniform) {
        region->general = scalar_shapes(unit, region->graph);
        return;
    }
    struct lw_pack pack = fit_registers(unit, region->graph, lw_single_vector(unit, along));
    if (pack.lanes > 1 && !(unit->flags & LW_CODE_PLAIN) && !region->is_rare && fits(unit, along, pack.lanes))
        region->fast = plan_fast(unit, region->graph, pack);
    const struct lw_pack *fast = region->fast ? &region->fast->pack : NULL;
    if (needs_no_row_ends(unit, region, pack)) {
        unit->plan->has_whole_rows = true;
        region->general = fast ? NULL : lw_find_shapes(unit, region->graph, pack);
    } else if (!fast || region->fast->speculations || !divides(unit, along, fast->spans * fast->lanes) ||
               !divides(unit, fast->row_dimension, fast->rows)) {
        region->general = plan_general(unit, region, pack);
    }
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

/* Each pack as lanes x vectors x rows. */
static void summarize(struct lw_unit *unit, const struct lw_region_plan *region)
{
    const struct lw_shapes *packs[] = {region->fast, region->general};
    const char *names[] = {"fast", region->is_uniform ? "once" : "general"};
    lw_buffer_printf(&unit->summary, "region %d", (int)(region - unit->plan->regions));
    for (size_t i = 0; i < LW_COUNT(packs); i++)
        if (packs[i])
            lw_buffer_printf(&unit->summary, " %s %ux%ux%u", names[i], packs[i]->pack.lanes, packs[i]->pack.spans,
                             packs[i]->pack.rows);
    lw_buffer_printf(&unit->summary, "%s; ", region->is_limited ? " limited" : "");
}

void lw_plan_packs(struct lw_unit *unit)
{
    struct lw_plan *plan = unit->plan;
    bool has_loops = unit->has_barriers;
    plan->step[0] = plan->step[1] = plan->step[2] = 1;
    for (unsigned i = 0; i < unit->regions.count; i++) {
        struct lw_region_plan *region = &plan->regions[i];
        plan_region(unit, region);
        add_up(plan, region->fast ? region->fast : region->general, &has_loops);
        summarize(unit, region);
    }
    /* A contest needs the times of the launches. */
    plan->item_cycles = has_loops || unit->code.rival_cost ? 0 : plan->item_cycles;
}
