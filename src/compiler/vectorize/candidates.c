/* The one place that lists the ways to run a kernel, and ranks them.
 *
 * list-candidates says which are legal, and rules lanes out where no estimate is needed for that. Otherwise the kernel
 * is lowered into lanes on trial, and choose-lanes and plan-packs add a candidate for each dimension and pack that they
 * weigh. choose-plan sets width 1 beside them, and names the next best for a contest at run time: the model sees
 * neither the data nor the caches. A request that names a candidate gets the nearest legal one.
 *
 * All candidates give the same bytes, so a wrong estimate or a disturbed contest costs only time. */
#include "compiler/analysis/cost.h"
#include "compiler/ir/divide.h"
#include "compiler/ir/optimize.h"
#include "compiler/ir/primitive.h"
#include "compiler/vectorize/plan.h"
#include "compiler/vectorize/vectorize.h"

#include <stdlib.h>
#include <string.h>

/* The model is seldom wrong by more than these factors: about the width, and about packs. */
static const double WIDTH_DOUBT = 5, PACK_DOUBT = 1.5;
/* A tie goes to the lanes, which gain most where a guarded loop turns out to be rare; but to width 1 if all loops
 * run lane by lane, which LLVM may vectorize there. */
static const double TIE = 0.88;
static const double LANES_IN_SHORT_ROWS = 4; /* that are on */
static const double MERGING_GAIN = 0.8;      /* for which groups are merged */
static const double FINER_GAIN = 1.6; /* and a kernel uncoarsened: the model misses what blocks do to the caches */
static const double UNFLATTENING_GAIN = 1.1; /* it also misses the guesses that fail at the end of each row */
static const double MUCH_TRANSPOSING = 0.2;  /* of the time: then they get a trial */
static const double MOSTLY_TRANSPOSING = 0.3;
static const double BUSY_THREADS = 0.5; /* of all, where work-items are scarce and fill vectors */
static const double LOOP_GAIN = 1.5;    /* for each lane: the most that loops in lanes are likely to gain */
/* Nanoseconds to compile: at least, and for each instruction of the plan's size. */
enum { LEAST_RIVAL_COST = 15000000, WIDE_COST = 100000, SCALAR_COST = 20000 };
enum { SHAPE_HINTS = LW_CODE_SHORT_X | LW_CODE_SHORT_Y | LW_CODE_SHORT_Z };
enum { SMALL_KERNEL = 400 }; /* instructions, which compile in a tenth of a second */
enum { COUNT_HINTS = LW_CODE_FEW_ITEMS | LW_CODE_SCARCE_ITEMS };

static const struct lw_candidate width_1 = {.lanes = 1};

struct entry {
    struct lw_candidate candidate;
    double cycles; /* as a multiple of the plan's, until choose-plan */
};

void lw_add_candidate(struct lw_unit *unit, struct lw_candidate candidate, double relative_cycles)
{
    struct entry *entry = LW_NEW(unit->pool, struct entry, 1);
    *entry = (struct entry){candidate, relative_cycles};
    lw_list_add(unit->pool, &unit->candidates, entry);
}

static const char *reason_against_lanes(struct lw_unit *unit)
{
    if (unit->request.lanes == 1)
        return "that was asked for";
    if (!unit->groupless && lw_group_items(unit) == 1)
        return "a group has only one";
    if (unit->is_sprawling && !unit->request.lanes)
        return "it is large and full of branches";
    /* One vector would take all the work-items, and leave the other threads idle. That matters if they take long. */
    if (unit->flags & ~unit->code.ignored_flags & LW_CODE_FEW_ITEMS && !unit->request.lanes &&
        lw_apply(unit, LW_OPT_CHOOSE_WIDTH))
        return "there are few";
    return NULL;
}

static double cycles_alone(struct lw_unit *unit)
{
    lw_normalize(unit, unit->kernel);
    return lw_cost_at_width_1(lw_find_group_shapes(unit, lw_make_graph(unit, unit->kernel))).cycles;
}

void lw_list_candidates(struct lw_unit *unit)
{
    bool is_short = !lw_count_loops(unit->kernel) && lw_definitions(unit).count == 1;
    if (!unit->groupless || is_short || unit->lanes == 1 || unit->is_sprawling)
        unit->code.ignored_flags |= COUNT_HINTS;
    /* Programs try a kernel on few work-items, and then run it on many. */
    if (lw_count_instructions(unit->kernel) > SMALL_KERNEL || lw_definitions(unit).count > 1)
        unit->code.ignored_flags |= LW_CODE_SCARCE_ITEMS;
    if (unit->lanes > 1 && !unit->has_sub_groups)
        unit->scalar_reason = reason_against_lanes(unit);
    if (lw_width(unit) == 1)
        unit->code.ignored_flags |= SHAPE_HINTS | LW_CODE_STREAMS;
    unit->is_on_trial =
        lw_width(unit) > 1 && !unit->has_sub_groups && !(unit->flags & LW_CODE_PLAIN) && !unit->request.lanes;
    unit->packing = unit->is_on_trial && lw_has_vectors(unit->kernel) ? cycles_alone(unit) : 0;
}

void lw_weigh_packing(struct lw_unit *unit)
{
    unit->packing = unit->packing > 0 ? LW_MIN(unit->packing / cycles_alone(unit), 1) : 0;
    unit->cycles_alone = (struct lw_map){0};
}

static bool lanes_are_short(const struct lw_unit *unit)
{
    const struct lw_plan *plan = unit->plan;
    return plan->has_loops && unit->groupless && !lw_is_long(unit, plan->lane_dimension, plan->width);
}

static double relative_cycles_alone(struct lw_unit *unit)
{
    if (unit->cycles_at_width_1 > 0)
        return unit->cycles_at_width_1 / unit->plan->cycles;
    double cycles = 0;
    for (unsigned i = 0; i < unit->regions.count; i++) {
        const struct lw_region_plan *region = &unit->plan->regions[i];
        if (!region->is_rare && !region->is_uniform)
            cycles += lw_cost_at_width_1(region->fast ? region->fast : region->general).cycles;
    }
    cycles *= (unit->packing > 0 ? unit->packing : 1) * (unit->loop_share > 0 ? unit->loop_share : 1);
    cycles *= unit->flags & ~unit->code.ignored_flags & LW_CODE_SCARCE_ITEMS ? BUSY_THREADS : 1;
    cycles *= lanes_are_short(unit) ? LANES_IN_SHORT_ROWS / unit->plan->width : 1;
    return cycles > 0 ? cycles / unit->plan->cycles : unit->plan->width;
}

bool lw_doubts_lanes(struct lw_unit *unit)
{
    return relative_cycles_alone(unit) < LOOP_GAIN * unit->lanes;
}

bool lw_may_keep_vectors(const struct lw_unit *unit)
{
    return unit->plan->transposing > MUCH_TRANSPOSING * unit->plan->cycles && lw_is_enabled(unit, LW_OPT_OWN_VECTORS);
}

bool lw_weigh_trials(struct lw_unit *usual, struct lw_unit *other)
{
    if (other->refused || !other->keeps_vectors)
        return false;
    bool other_wins = other->plan->cycles < usual->plan->cycles;
    struct lw_unit *winner = other_wins ? other : usual, *loser = other_wins ? usual : other;
    lw_add_candidate(winner, loser->plan->candidate, loser->plan->cycles / winner->plan->cycles);
    usual->cycles_at_width_1 = other->cycles_at_width_1 = relative_cycles_alone(usual) * usual->plan->cycles;
    return other_wins;
}

static int by_cycles(const void *a, const void *b)
{
    const struct entry *first = *(struct entry *const *)a, *second = *(struct entry *const *)b;
    return (first->cycles > second->cycles) - (first->cycles < second->cycles);
}

static void log_candidates(struct lw_unit *unit)
{
    lw_buffer_printf(unit->job->log, "kernel %s: candidates:", unit->job->kernel->name);
    lw_each(struct entry *, entry, &unit->candidates)
        lw_buffer_printf(unit->job->log, " %s (%.3g)",
                         lw_candidate_name(entry->candidate, (char[LW_CANDIDATE_NAME_SIZE]){0}),
                         entry->cycles * unit->plan->cycles);
    lw_buffer_printf(unit->job->log, "\n");
}

/* The other side of the width comes first, since the model is least sure of that. */
static void name_rivals(struct lw_unit *unit, const struct entry *chosen, const struct entry *other_width)
{
    struct lw_code *code = &unit->code;
    unsigned count = 0;
    double certainty = other_width->cycles / chosen->cycles;
    if (certainty < WIDTH_DOUBT || unit->pauses)
        code->rivals[count++] = other_width->candidate;
    lw_each(struct entry *, entry, &unit->candidates) {
        bool is_close = unit->plan->has_loops && entry->cycles < PACK_DOUBT * chosen->cycles;
        if (is_close && entry != chosen && entry != other_width && count < LW_MOST_RIVALS)
            code->rivals[count++] = entry->candidate;
    }
    double cost = LEAST_RIVAL_COST + (double)unit->plan->size * (code->rivals[0].lanes > 1 ? WIDE_COST : SCALAR_COST);
    /* The surer the model, the longer the kernel must have run before it is doubted. */
    code->rival_cost = count ? (uint64_t)(cost * LW_MAX(LW_MIN(certainty, WIDTH_DOUBT) / 2, 1)) : 0;
    if (count)
        lw_apply(unit, LW_OPT_CONTEST);
}

void lw_choose_plan(struct lw_unit *unit)
{
    unit->code.candidate = lw_width(unit) == 1 ? width_1 : unit->plan->candidate;
    if (!unit->is_on_trial)
        return;
    lw_add_candidate(unit, unit->plan->candidate, 1);
    lw_add_candidate(unit, width_1, relative_cycles_alone(unit));
    const struct entry *in_lanes = unit->candidates.items[unit->candidates.count - 2];
    const struct entry *alone = unit->candidates.items[unit->candidates.count - 1];
    qsort(unit->candidates.items, unit->candidates.count, sizeof(void *), by_cycles);
    if (!(unit->flags & LW_CODE_UNANNOUNCED))
        log_candidates(unit);
    bool has_only_scalar_loops = unit->applied >> LW_OPT_OUTLINE_LOOPS & 1 && unit->regions.count == 1 &&
                                 !lw_count_loops(unit->regions.items[0]);
    bool transposes_much = unit->plan->transposing > MOSTLY_TRANSPOSING * unit->plan->cycles;
    bool lanes_lose = alone->cycles < (has_only_scalar_loops ? 1 / TIE
                                       : transposes_much     ? 1
                                                             : TIE) &&
                      lw_apply(unit, LW_OPT_CHOOSE_WIDTH);
    if (lanes_lose) {
        unit->scalar_reason = unit->packing > 0 && alone->cycles > unit->packing ? "its own vectors fill the registers"
                                                                                 : "lanes would gain too little";
        unit->code.candidate = width_1;
        unit->code.ignored_flags |= (unit->flags & LW_CODE_SCARCE_ITEMS ? LW_CODE_FEW_ITEMS : COUNT_HINTS) |
                                    LW_CODE_STREAMS | (lanes_are_short(unit) ? 0 : SHAPE_HINTS);
    }
    unit->cycles = unit->repeats * unit->plan->cycles * (lanes_lose ? alone->cycles : 1);
    if (lw_is_enabled(unit, LW_OPT_CONTEST) && (unit->plan->has_loops || unit->packing > 0))
        name_rivals(unit, lanes_lose ? alone : in_lanes, lanes_lose ? in_lanes : alone);
}

bool lw_weigh_reshaping(struct lw_unit *usual, struct lw_unit *other)
{
    bool is_rival = !other->refused && other->cycles > 0 && !other->scalar_reason;
    /* Where a loop gains from lanes of its own, a finer range has that plan, and more. */
    bool is_outdone = other->fine.axis_count && usual->loop_share > 0 && usual->loop_share < 1;
    double gain = other->fine.axis_count ? FINER_GAIN : other->fine.row_length ? UNFLATTENING_GAIN : MERGING_GAIN;
    bool wins = is_rival && (usual->cycles <= 0 || is_outdone || other->cycles < gain * usual->cycles);
    struct lw_unit *winner = wins ? other : usual, *loser = wins ? usual : other;
    struct lw_code *code = &winner->code;
    if (is_rival && loser->cycles < PACK_DOUBT * winner->cycles && other->plan->has_loops &&
        lw_apply(winner, LW_OPT_CONTEST)) {
        memmove(code->rivals + 1, code->rivals, sizeof code->rivals - sizeof *code->rivals);
        code->rivals[0] = loser->code.candidate;
        code->rival_cost = LEAST_RIVAL_COST + (uint64_t)other->plan->size * WIDE_COST;
    }
    return wins;
}
