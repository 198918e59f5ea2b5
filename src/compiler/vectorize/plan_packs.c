/* Chooses the packs in which each region runs: those for which the cost model expects least, among those that fit the
 * tiles and compile in bearable time. Any pack gives the same bytes, so nothing here is an assumption but that the
 * range is as LW_CODE_WHOLE_ROWS says.
 *
 *     for (x ...) body(x);
 * becomes
 *     for (y; y += rows) for (x; x += lanes * spans) body(pack);    and code for the edges
 *
 * A uniform region runs once for its group. That relies on every work-item doing the same there, which an atomic, a
 * call with side effects, or a load that others may disturb never counts as. */
#include "compiler/analysis/cost.h"
#include "compiler/ir/divide.h"
#include "compiler/vectorize/plan.h"
#include "compiler/vectorize/vectorize.h"

enum {
    MOST_SPANS = 8,               /* enough independent chains for two units with a latency of four */
    MOST_GENERAL_PARTS = 4,       /* each has masks of its own to keep */
    DIVERGENT_PART_REGISTERS = 8, /* that each part of a loop with masks is taken to need */
    SMALL_KERNEL = 200,           /* instructions */
    LONGEST_ROW = 64,             /* of a pack, where the tile's is not known */
    LEFT_OVER_SHARE = 8,          /* a pack may leave one part in so many of a row to general ones */
    LARGEST_FAST_SIZE = 3000,     /* instructions: more take too long to compile, and outgrow the decoded-code cache */
    LARGEST_WAITING_SIZE = 12000, /* where one vector alone would leave the CPU idle */
    LARGEST_STRAIGHT_SIZE = 250,  /* of a region without loops, in a kernel with many barriers */
    LARGEST_PRIVATE = 32 << 10,   /* bytes of a pack's private arrays, to stay in the first-level cache */
};

/* A larger pack must cost less than this share of the time. In a loop, up to four vectors also hide what the model
 * does not see, such as cache misses; more than four press on the registers and the caches more than it sees. */
static const double WORTHWHILE = 0.96, FEW_IN_A_LOOP = 1.03, MANY = 0.88;
/* General packs that cost this many times what a vector does with guesses are worth a third copy of the region. */
static const double COSTLY_EDGE = 2.5;
/* Work-items from one edge of a range to the next, in a small launch. */
static const double TYPICAL_ROW = 200;
/* A request's pack is for the regions that take at least this share of the dearest one's time. */
static const double HOT_SHARE = 0.5;

struct option {
    const struct lw_shapes *shapes;
    struct lw_cost cost;
};

static struct option weigh(struct lw_unit *unit, const struct lw_graph *graph, struct lw_pack pack)
{
    struct option option = {.shapes = lw_find_shapes(unit, graph, pack)};
    option.cost = lw_cost_of(option.shapes);
    /* The longer a pack's rows, the more work-items share one with an edge and go to general packs. */
    if (option.shapes->speculations && !unit->has_barriers)
        option.cost.cycles *= 1 + pack.lanes * pack.spans / TYPICAL_ROW / MOST_GENERAL_PARTS;
    /* A group that cooperates has edges of its own, which a tall pack seldom misses. */
    if (option.shapes->speculations && unit->has_barriers && lw_extent(unit, pack.row_dimension))
        option.cost.cycles *= 1 + (pack.rows - 1.0) / lw_extent(unit, pack.row_dimension);
    return option;
}

static bool divides(const struct lw_unit *unit, unsigned dimension, unsigned length)
{
    unsigned extent = lw_extent(unit, dimension);
    return length <= 1 || (extent && extent % length == 0);
}

/* Whether packs of this length leave little of a tile over. */
static bool fits(const struct lw_unit *unit, unsigned dimension, unsigned length)
{
    unsigned extent = lw_usual_extent(unit, dimension);
    return extent ? extent % length <= extent / LEFT_OVER_SHARE && extent >= length
                  : length <= LONGEST_ROW && lw_is_long(unit, dimension, length);
}

static unsigned most_parts(const struct lw_unit *unit, const struct lw_cost *single)
{
    unsigned registers = unit->target->registers, parts = registers / (single->has_loops ? 2 : 4);
    if (single->has_divergent_loops)
        parts = registers / DIVERGENT_PART_REGISTERS;
    uint64_t private_bytes = unit->has_barriers ? 0 : unit->item_bytes * lw_width(unit);
    /* Rows gain little in straight code, unless they can be transposed; but spans read whole runs of cache lines. */
    bool gains_little = unit->plan->has_rows && single->transposing <= 0;
    unsigned straight = LW_MAX(LARGEST_STRAIGHT_SIZE, gains_little ? 0 : LARGEST_FAST_SIZE / unit->regions.count);
    unsigned largest = single->waits || unit->is_packed           ? LARGEST_WAITING_SIZE
                       : single->has_loops || !unit->has_barriers ? LARGEST_FAST_SIZE
                                                                  : straight;
    while (parts > 1 && (parts * single->size > largest || parts * private_bytes > LARGEST_PRIVATE))
        parts /= 2;
    bool is_scarce = unit->flags & ~unit->code.ignored_flags & LW_CODE_SCARCE_ITEMS && !unit->is_loop_body;
    /* A loop may well be short, and its rounds overlap by themselves unless they hold loops. */
    bool is_short = unit->is_loop_body && unit->keeps_vectors && !single->has_loops && !lw_usual_extent(unit, 0);
    return unit->has_sub_groups || unit->callees.count || is_scarce || is_short ? 1 : parts;
}

static bool is_legal(const struct lw_unit *unit, const struct lw_pack *pack, unsigned parts)
{
    bool has_rows =
        unit->plan->has_rows && lw_is_enabled(unit, LW_OPT_ROWS) && fits(unit, pack->row_dimension, pack->rows);
    bool has_spans = !unit->plan->transposes && lw_is_enabled(unit, LW_OPT_SPANS) &&
                     fits(unit, pack->lane_dimension, pack->spans * pack->lanes);
    bool is_small = pack->spans * pack->rows <= parts && pack->spans <= MOST_SPANS && pack->rows <= MOST_SPANS;
    return is_small && (pack->rows == 1 || has_rows) && (pack->spans == 1 || has_spans);
}

static void add_option(struct lw_unit *unit, struct lw_list *options, struct option option)
{
    struct option *kept = LW_NEW(unit->pool, struct option, 1);
    *kept = option;
    lw_list_add(unit->pool, options, kept);
}

/* The fast packs of a region, the smaller first. A pack that gains nothing over its half is not doubled again. */
static struct lw_list list_options(struct lw_unit *unit, const struct lw_region_plan *region, struct lw_pack pack)
{
    struct lw_list options = {0};
    if (pack.lanes == 1 || unit->flags & LW_CODE_PLAIN || region->is_rare ||
        !fits(unit, pack.lane_dimension, pack.lanes))
        return options;
    pack.speculative = true;
    struct option single = weigh(unit, region->graph, pack);
    if (single.cost.size > (single.cost.waits ? LARGEST_WAITING_SIZE / 2 : LARGEST_FAST_SIZE))
        return options;
    add_option(unit, &options, single);
    unsigned parts = most_parts(unit, &single.cost);
    lw_each(struct option *, half, &options)
        for (unsigned by_rows = 0; by_rows < 2; by_rows++) {
            struct lw_pack next = half->shapes->pack;
            *(by_rows ? &next.rows : &next.spans) *= 2;
            bool is_new = by_rows || next.rows == 1,
                 is_promising = half->cost.cycles <= FEW_IN_A_LOOP * single.cost.cycles;
            if (is_new && (is_promising || unit->request.spans) && is_legal(unit, &next, parts))
                add_option(unit, &options, weigh(unit, region->graph, next));
        }
    return options;
}

static unsigned parts_of(const struct option *option)
{
    return option->shapes->pack.spans * option->shapes->pack.rows;
}

static bool beats(const struct option *option, const struct option *best)
{
    bool is_large = parts_of(option) > MOST_GENERAL_PARTS || option->cost.is_crowded;
    double share = is_large ? MANY : option->cost.has_loops ? FEW_IN_A_LOOP : WORTHWHILE;
    return option->cost.cycles < (parts_of(option) > parts_of(best) ? share : 1) * best->cost.cycles;
}

static const struct option *best_of(const struct lw_list *options, struct lw_candidate request)
{
    const struct option *best = NULL;
    lw_each(struct option *, option, options) {
        const struct lw_pack *pack = &option->shapes->pack;
        bool is_within_request = pack->spans <= request.spans && pack->rows <= request.rows;
        if (!best || (request.spans ? is_within_request && parts_of(option) > parts_of(best) : beats(option, best)))
            best = option;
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

static const struct lw_shapes *scalar_shapes(struct lw_unit *unit, const struct lw_graph *graph, struct lw_pack pack)
{
    pack.lanes = 1;
    pack.masked = false;
    return lw_find_shapes(unit, graph, pack);
}

/* In a small range most work-items are near an edge, and there one vector alone would wait for its own results. */
static const struct lw_shapes *widen_general(const struct option *general, const struct lw_pack *fast)
{
    struct lw_unit *unit = general->shapes->unit;
    struct lw_pack pack = general->shapes->pack;
    pack.rows = LW_MIN(fast->rows, MOST_GENERAL_PARTS);
    pack.spans = LW_MIN(fast->spans, MOST_GENERAL_PARTS / pack.rows);
    pack.masked = true;
    unsigned parts = pack.rows * pack.spans;
    if (parts == 1 || !general->cost.waits || parts * general->cost.size > LARGEST_FAST_SIZE / 4)
        return general->shapes;
    struct option wider = weigh(unit, general->shapes->graph, pack);
    return wider.cost.cycles < general->cost.cycles && lw_apply(unit, LW_OPT_WIDE_EDGES) ? wider.shapes
                                                                                         : general->shapes;
}

/* Most vectors of a pack that has met an edge are clear of it. A plain bound in one dimension is met only once. */
static const struct lw_shapes *plan_narrow(const struct lw_region_plan *region, const struct option *single)
{
    struct lw_unit *unit = single->shapes->unit;
    const struct lw_pack *fast = &region->fast->pack, *general = &region->general->pack;
    bool has_many_edges = single->shapes->speculations > 1 || unit->plan->has_rows;
    if (fast->spans * fast->rows == 1 || general->spans * general->rows > 1 || !has_many_edges ||
        single->cost.size > LARGEST_FAST_SIZE / 4)
        return NULL;
    double slow = (general->lanes > 1 ? lw_cost_of(region->general) : lw_cost_alone(single->shapes)).cycles;
    return slow > COSTLY_EDGE * single->cost.cycles && lw_apply(unit, LW_OPT_NARROW_EDGES) ? single->shapes : NULL;
}

static const struct lw_shapes *plan_general(struct lw_unit *unit, const struct lw_region_plan *region,
                                            struct lw_pack pack)
{
    pack.masked = !divides(unit, pack.lane_dimension, pack.lanes);
    if (!region->fast || unit->has_sub_groups)
        return lw_find_shapes(unit, region->graph, pack);
    struct option general = weigh(unit, region->graph, pack);
    if (!unit->callees.count && lw_cost_alone(general.shapes).cycles < general.cost.cycles &&
        lw_apply(unit, LW_OPT_SCALAR_EDGES))
        return scalar_shapes(unit, region->graph, pack);
    if (region->fast->speculations && !general.cost.has_divergent_loops && !unit->has_barriers)
        return widen_general(&general, &region->fast->pack);
    return general.shapes;
}

/* Code for the ends of rows doubles the time to compile, or puts masks on everything. A small kernel gets it all the
 * same, so as to serve any range. */
static bool needs_no_row_ends(struct lw_unit *unit, const struct lw_region_plan *region, struct lw_pack pack)
{
    const struct lw_shapes *fast = region->fast;
    bool has_whole_rows = unit->groupless && unit->flags & LW_CODE_WHOLE_ROWS && pack.lane_dimension == 0;
    bool covers_rows = !fast || (!fast->speculations && fast->pack.rows == 1 &&
                                 LW_ROW_MULTIPLE % (pack.lanes * fast->pack.spans) == 0);
    bool is_large = unit->regions.count == 1 && lw_count_instructions(region->graph->function) > SMALL_KERNEL;
    return has_whole_rows && covers_rows && pack.lanes > 1 && is_large && lw_apply(unit, LW_OPT_WHOLE_ROWS);
}

static void finish_region(struct lw_unit *unit, struct lw_region_plan *region, struct lw_pack pack)
{
    const struct lw_pack *fast = region->fast ? &region->fast->pack : NULL;
    if (fast && fast->spans > 1)
        lw_apply(unit, LW_OPT_SPANS);
    if (fast && fast->rows > 1)
        lw_apply(unit, LW_OPT_ROWS);
    if (region->is_uniform) {
        region->general = scalar_shapes(unit, region->graph, pack);
    } else if (needs_no_row_ends(unit, region, pack)) {
        unit->plan->has_whole_rows = true;
        region->general = fast ? NULL : lw_find_shapes(unit, region->graph, pack);
    } else if (!fast || region->fast->speculations || !divides(unit, pack.lane_dimension, fast->spans * fast->lanes) ||
               !divides(unit, fast->row_dimension, fast->rows)) {
        region->general = plan_general(unit, region, pack);
    }
}

/* Also notes each pack as lanes x vectors x rows. */
static void add_up(struct lw_unit *unit, const struct lw_region_plan *region)
{
    struct lw_plan *plan = unit->plan;
    const struct lw_shapes *packs[] = {region->fast, region->general};
    const struct lw_pack *pack = &packs[!region->fast]->pack;
    struct lw_cost cost = pack->lanes > 1 ? lw_cost_of(packs[!region->fast]) : lw_cost_alone(packs[!region->fast]);
    plan->width = LW_MAX(plan->width, pack->lanes);
    plan->step[pack->lane_dimension] = LW_MAX(plan->step[pack->lane_dimension], pack->lanes * pack->spans);
    plan->step[pack->row_dimension] = LW_MAX(plan->step[pack->row_dimension], pack->rows);
    plan->most_items = LW_MAX(plan->most_items, pack->lanes * pack->spans * pack->rows);
    plan->cycles += region->is_rare || region->is_uniform ? 0 : cost.cycles;
    plan->transposing += cost.transposing * cost.cycles;
    plan->size += cost.size;
    plan->has_loops |= cost.has_loops;

    const char *names[] = {"fast", region->is_uniform ? "once" : "general"};
    lw_buffer_printf(&unit->summary, "region %d", (int)(region - plan->regions));
    for (size_t i = 0; i < LW_COUNT(packs); i++)
        if (packs[i])
            lw_buffer_printf(&unit->summary, " %s %ux%ux%u", names[i], packs[i]->pack.lanes, packs[i]->pack.spans,
                             packs[i]->pack.rows);
    lw_buffer_printf(&unit->summary, "%s%s; ", region->narrow ? " narrowed" : "", region->is_limited ? " limited" : "");
}

/* The other packs of the dearest region stand for the candidates that ask for them. */
static void add_candidates(struct lw_unit *unit, const struct lw_list *options, const struct option *chosen)
{
    lw_each(struct option *, option, options) {
        struct lw_candidate candidate = unit->plan->candidate;
        candidate.spans = (uint8_t)option->shapes->pack.spans;
        candidate.rows = (uint8_t)option->shapes->pack.rows;
        if (option != chosen)
            lw_add_candidate(unit, candidate, 1 + (option->cost.cycles - chosen->cost.cycles) / unit->plan->cycles);
    }
}

void lw_plan_packs(struct lw_unit *unit)
{
    struct lw_plan *plan = unit->plan;
    struct lw_list *options = LW_NEW(unit->pool, struct lw_list, unit->regions.count);
    struct lw_pack pack = plan->vector;
    const struct option *dearest = NULL;
    unsigned dearest_at = 0;
    for (unsigned i = 0; i < unit->regions.count; i++) {
        struct lw_region_plan *region = &plan->regions[i];
        region->is_uniform =
            region->group && is_uniform_region(region->group) && lw_apply(unit, LW_OPT_UNIFORM_REGIONS);
        options[i] = region->is_uniform ? (struct lw_list){0} : list_options(unit, region, pack);
        const struct option *best = best_of(&options[i], (struct lw_candidate){0});
        if (best && (!dearest || best->cost.cycles > dearest->cost.cycles))
            dearest = best, dearest_at = i;
    }
    for (unsigned i = 0; i < unit->regions.count; i++) {
        const struct option *best = best_of(&options[i], (struct lw_candidate){0});
        if (best && dearest && best->cost.cycles >= HOT_SHARE * dearest->cost.cycles)
            best = best_of(&options[i], unit->request);
        plan->regions[i].fast = best ? best->shapes : NULL;
        finish_region(unit, &plan->regions[i], pack);
        if (best && plan->regions[i].general)
            plan->regions[i].narrow = plan_narrow(&plan->regions[i], options[i].items[0]);
    }
    lw_plan_calls(unit);
    if (unit->callees.count)
        lw_buffer_printf(&unit->summary, "%u wide functions; ", unit->callees.count);
    plan->step[0] = plan->step[1] = plan->step[2] = 1;
    plan->has_loops = unit->has_barriers;
    for (unsigned i = 0; i < unit->regions.count; i++)
        add_up(unit, &plan->regions[i]);
    plan->candidate.spans = dearest ? (uint8_t)plan->regions[dearest_at].fast->pack.spans : 1;
    plan->candidate.rows = dearest ? (uint8_t)plan->regions[dearest_at].fast->pack.rows : 1;
    if (dearest)
        add_candidates(unit, &options[dearest_at], dearest);
}
