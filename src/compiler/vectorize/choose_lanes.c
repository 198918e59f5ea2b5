/* Begins the plan: chooses one vector of work-items, that is, the dimension along which they become lanes and how many.
 * Half the lanes keep 64-bit values in one register each. Twice as many are two registers side by side, which hide
 * latency where a pack cannot have several vectors: in kernels with wide functions.
 *
 *     out[x * height + y]  with lanes along x, a scatter
 * becomes
 *     the same with lanes along y, a contiguous store
 *
 * Work-items have no order between barriers, and each computes the same in any vector, so it assumes nothing. */
#include "compiler/analysis/access.h"
#include "compiler/analysis/cost.h"
#include "compiler/analysis/loops.h"
#include "compiler/ir/optimize.h"
#include "compiler/ir/primitive.h"
#include "compiler/vectorize/plan.h"
#include "compiler/vectorize/vectorize.h"

#include <math.h>

/* Another vector must cost less than this share of the usual one: full lanes along dimension 0, which tiles are long
 * in and programs mean to be contiguous. Half the lanes need only be cheaper, since they also suit shorter rows. */
static const double CLEAR_GAIN = 0.9;
/* Where groups cooperate, their author has chosen dimension 0 with the caches in mind. */
static const double GAIN_IN_GROUPS = 0.75;
static const double FOR_EACH_HALVING = 0.9; /* of the lanes of own vectors */
/* Along a short dimension about two lanes in three are idle. */
static const double SHORT_ROW_PENALTY = 3;
enum { TRIAL_ROWS = 4 };
enum { CROSSWISE_WEIGHT = 3 }; /* accesses along the lanes that are worth one across them */

unsigned lw_extent(const struct lw_unit *unit, unsigned dimension)
{
    const uint32_t *size = unit->local_size;
    if (unit->linear)
        return dimension ? 1 : size[0] * size[1] * size[2];
    return size[dimension];
}

unsigned lw_usual_extent(const struct lw_unit *unit, unsigned dimension)
{
    return unit->usual_extent && !dimension ? unit->usual_extent : lw_extent(unit, dimension);
}

bool lw_is_long(const struct lw_unit *unit, unsigned dimension, unsigned length)
{
    unsigned extent = lw_extent(unit, dimension);
    if (extent || !unit->groupless)
        return extent ? extent >= length : dimension == 0;
    return !(unit->flags & LW_CODE_SHORT_X << dimension);
}

unsigned lw_long_dimension(const struct lw_unit *unit)
{
    return unit->is_blocked || unit->plan->transposes ? unit->plan->row_dimension : unit->plan->lane_dimension;
}

/* With as many of these lanes as the tiles' rows can fill. */
static struct lw_pack vector_of(const struct lw_unit *unit, unsigned dimension, unsigned lanes)
{
    unsigned extent = unit->has_sub_groups ? 0 : lw_usual_extent(unit, dimension);
    while (extent && lanes > (extent == 2 ? 2 : LW_FEWEST_LANES) && extent <= lanes / 2)
        lanes /= 2;
    return (struct lw_pack){.lanes = extent == 1 ? 1 : lanes,
                            .spans = 1,
                            .rows = 1,
                            .lane_dimension = dimension,
                            .row_dimension = dimension == 0};
}

static struct lw_candidate name_of(const struct lw_unit *unit, struct lw_pack vector)
{
    return (struct lw_candidate){.lanes = (uint8_t)LW_MAX(vector.lanes, 2),
                                 .dimension = (uint8_t)(vector.lane_dimension + 1),
                                 .groups = (uint8_t)LW_MAX(unit->merged_groups, 1),
                                 .keeps_loops = unit->request.keeps_loops,
                                 .is_linear = unit->request.is_linear,
                                 .keeps_vectors = unit->keeps_vectors,
                                 .is_blocked = unit->is_blocked,
                                 .is_uncoarsened = lw_is_refined(unit)};
}

static double cycles_with(struct lw_unit *unit, struct lw_pack vector)
{
    struct lw_plan *plan = unit->plan;
    double cycles = 0;
    plan->vector = vector;
    vector.speculative = true;
    for (unsigned i = 0; i < unit->regions.count; i++)
        plan->regions[i].fast = plan->regions[i].is_rare ? NULL : lw_find_shapes(unit, plan->regions[i].graph, vector);
    lw_plan_calls(unit);
    for (unsigned i = 0; i < unit->regions.count; i++)
        cycles += plan->regions[i].fast ? lw_cost_of(plan->regions[i].fast).cycles : 0;
    return lw_is_long(unit, vector.lane_dimension, vector.lanes) ? cycles : SHORT_ROW_PENALTY * cycles;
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

static bool has_wide_values(struct lw_unit *unit)
{
    lw_each(LLVMValueRef, region, &unit->regions)
        lw_each_block(block, region)
            lw_each_instruction(value, block)
                if (LLVMTypeOf(value) == unit->f64 || (LLVMTypeOf(value) == unit->i64 && lw_opcode(value) == LLVMXor))
                    return true;
    return false;
}

/* The usual vector comes first. Returns their count. */
static unsigned list_vectors(struct lw_unit *unit, struct lw_pack *vectors)
{
    unsigned count = 0, lanes = lw_width(unit);
    vectors[count++] = vector_of(unit, 0, lanes);
    if (lanes == 1 || unit->has_sub_groups || unit->flags & LW_CODE_PLAIN)
        return count;
    for (unsigned dimension = 1; dimension < 3 && !unit->is_packed && lw_is_enabled(unit, LW_OPT_LANE_DIMENSION);
         dimension++)
        if (lw_is_long(unit, dimension, LW_FEWEST_LANES) && uses_id(unit, dimension))
            vectors[count++] = vector_of(unit, dimension, lanes);
    unsigned along = unit->is_packed ? 0 : unit->trial_dimension;
    for (unsigned fewer = vector_of(unit, along, lanes).lanes / 2; unit->keeps_vectors && fewer >= LW_FEWEST_LANES;
         fewer /= 2)
        vectors[count++] = vector_of(unit, along, fewer);
    if (unit->keeps_vectors || vectors[0].lanes < lanes || !lw_is_enabled(unit, LW_OPT_FEWER_LANES))
        return count;
    if (lanes > LW_FEWEST_LANES && has_wide_values(unit))
        vectors[count++] = vector_of(unit, 0, lanes / 2);
    if (unit->callees.count && vector_of(unit, 0, 2 * lanes).lanes > lanes)
        vectors[count++] = vector_of(unit, 0, 2 * lanes);
    return count;
}

/* Rows share the accesses that only the lanes' id moves, so a dimension with slow ones may yet be the better. */
static double cycles_in_rows(struct lw_unit *unit, struct lw_pack vector, double alone)
{
    vector.rows = TRIAL_ROWS;
    bool has_rows = !unit->callees.count && uses_id(unit, vector.row_dimension) &&
                    lw_is_long(unit, vector.row_dimension, vector.rows) && lw_is_enabled(unit, LW_OPT_ROWS);
    return has_rows ? fmin(cycles_with(unit, vector), alone) : alone;
}

/* Few lanes of long vectors, several times, are the same code as many, and leave less over. */
static double cycles_in_spans(struct lw_unit *unit, struct lw_pack vector, double alone)
{
    vector.spans = vector_of(unit, vector.lane_dimension, lw_width(unit)).lanes / vector.lanes;
    return vector.spans > 1 ? fmin(cycles_with(unit, vector), alone) * pow(FOR_EACH_HALVING, log2(vector.spans))
                            : alone;
}

/* Transposed rows seem as cheap as single contiguous vectors, whose fixed costs spans would share too. */
static double cycles_in_packs(struct lw_unit *unit, struct lw_pack vector, double alone)
{
    double cycles = cycles_in_rows(unit, vector, alone);
    vector.spans = TRIAL_ROWS;
    bool has_spans = unit->groupless && !unit->callees.count && lw_is_long(unit, vector.lane_dimension, vector.lanes) &&
                     lw_is_enabled(unit, LW_OPT_SPANS);
    return has_spans ? fmin(cycles_with(unit, vector), cycles) : cycles;
}

static struct lw_pack choose_vector(struct lw_unit *unit)
{
    struct lw_pack vectors[5];
    double cycles[LW_COUNT(vectors)] = {0};
    unsigned count = list_vectors(unit, vectors), best = 0;
    for (unsigned i = 0; unit->request.lanes && i < count; i++)
        if (name_of(unit, vectors[i]).lanes == unit->request.lanes &&
            vectors[i].lane_dimension + 1 == LW_MAX(unit->request.dimension, 1))
            return vectors[i];
    for (unsigned i = 0; count > 1 && i < count; i++) {
        cycles[i] = cycles_with(unit, vectors[i]);
        if (unit->keeps_vectors)
            cycles[i] = cycles_in_spans(unit, vectors[i], cycles_in_rows(unit, vectors[i], cycles[i]));
        bool is_half = !vectors[i].lane_dimension && vectors[i].lanes < vectors[0].lanes;
        best = cycles[i] < (best || is_half ? 1 : CLEAR_GAIN) * cycles[best] ? i : best;
    }
    if (vectors[best].lane_dimension && !unit->keeps_vectors) {
        cycles[0] = cycles_in_packs(unit, vectors[0], cycles[0]);
        cycles[best] = cycles_in_packs(unit, vectors[best], cycles[best]);
        best = cycles[best] < (unit->groupless ? CLEAR_GAIN : GAIN_IN_GROUPS) * cycles[0] ? best : 0;
    }
    for (unsigned i = 0; i < count; i++)
        if (i != best)
            lw_add_candidate(unit, name_of(unit, vectors[i]), cycles[i] / cycles[best]);
    if (best)
        lw_apply(unit, vectors[best].lane_dimension ? LW_OPT_LANE_DIMENSION : LW_OPT_FEWER_LANES);
    return vectors[best];
}

/* Tiles that are long in the rows' dimension then use each cache line whole before it is evicted. */
static bool transposes(struct lw_unit *unit)
{
    const struct lw_plan *plan = unit->plan;
    if (!unit->groupless || !plan->has_rows || plan->vector.lanes == 1 || unit->flags & LW_CODE_PLAIN)
        return false;
    const struct lw_graph *graph = plan->regions[unit->regions.count - 1].graph;
    const struct lw_shapes *along = lw_find_shapes(unit, graph, plan->vector);
    const struct lw_shapes *across = lw_find_shapes(unit, graph, vector_of(unit, plan->row_dimension, unit->lanes));
    double balance = 0;
    lw_weigh_blocks(unit, graph);
    lw_each(struct lw_block *, block, &graph->blocks)
        lw_each_instruction(access, block->ref) {
            if (lw_pointer_index(access) < 0 || lw_is_coalesced(along, access) == lw_is_coalesced(across, access))
                continue;
            bool is_crosswise = !lw_is_coalesced(along, access) && lw_shape_of(across, lw_pointer_of(access)).stride;
            balance += block->frequency * (is_crosswise ? CROSSWISE_WEIGHT : -1);
        }
    return balance > 0 && lw_apply(unit, LW_OPT_TALL_TILES);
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
    plan->vector = choose_vector(unit);
    plan->candidate = name_of(unit, plan->vector);
    plan->lane_dimension = plan->vector.lane_dimension;
    plan->row_dimension = plan->vector.row_dimension;
    plan->has_rows = uses_id(unit, plan->row_dimension);
    plan->transposes = transposes(unit);
    if (unit->applied >> LW_OPT_OUTLINE_LOOPS & 1) {
        struct lw_candidate in_lanes = plan->candidate;
        in_lanes.keeps_loops = 1;
        /* It has lost narrowly or by a guess, and is then the only rival that differs where the time goes. */
        lw_add_candidate(unit, in_lanes, 1);
    }
    /* Rows that fill half a vector may share one. That needs other ids, and so cannot be weighed here. */
    bool has_short_rows =
        unit->local_size[0] && unit->local_size[0] < lw_width(unit) && lw_group_items(unit) >= lw_width(unit);
    if (has_short_rows && !unit->linear && !unit->keeps_vectors)
        lw_add_candidate(
            unit, (struct lw_candidate){.lanes = (uint8_t)unit->lanes, .dimension = 1, .groups = 1, .is_linear = 1}, 1);
    lw_buffer_printf(&unit->summary, "lanes along dimension %u; ", plan->lane_dimension);
}
