#include "runtime/launch/contest.h"

#include "runtime/base/clock.h"
#include "runtime/launch/layout.h"
#include "runtime/launch/scratch.h"
#include "runtime/launch/tiling.h"
#include "runtime/tiers/heat.h"
#include "runtime/tiers/premises.h"

/* Nanoseconds of all threads. */
enum {
    SLICE = 200000,
    SHORTEST_WATCHED = 20000000, /* no compilation ends in less */
    /* A shorter launch is one bout: if its tiles are little longer than reading the clock, and if each side would
     * rather have tiles of another shape. */
    SHORTEST_DIVIDED = 100000,
    SHORTEST_RESHAPED = 10000000,
};
enum { BOUTS_PER_LAUNCH = 256 };

bool lw_needs_watching(const struct lw_kernel_run *run, const struct lw_contest *contest)
{
    int stage = contest->stage;
    return stage == LW_SAMPLING || stage == LW_DUELLING ||
           (stage != LW_SETTLED && run->command.nanoseconds >= SHORTEST_WATCHED);
}

static bool suits(const struct lw_execution *execution, const struct lw_loaded_code *loaded)
{
    return lw_tiles_suit(&execution->run->launch, &execution->layout, loaded->code);
}

static struct lw_duel *duel_of(const struct lw_contest *contest)
{
    return contest->stage == LW_DUELLING ? contest->duel : NULL;
}

static uint64_t threads_of(const struct lw_kernel_run *run)
{
    return run->command.event.queue->device->compute_units;
}

static uint64_t idle_threads(const struct lw_kernel_run *run)
{
    return threads_of(run) - LW_MIN(LW_DIVIDE_UP(lw_volume(run->launch.tile_count), run->batch), threads_of(run));
}

static bool shares_tiles(struct lw_execution *execution, const struct lw_duel *duel, uint64_t nanoseconds)
{
    const struct lw_code *first = duel->codes[0]->code, *second = duel->codes[1]->code;
    bool differ = first->width > 1 && second->width > 1 && first->long_dimension != second->long_dimension;
    if (nanoseconds < (differ ? SHORTEST_RESHAPED : SHORTEST_DIVIDED))
        return false;
    execution->layout = lw_merge_layouts(first, second);
    if (!lw_suits_range(&execution->run->launch, &execution->layout))
        return false;
    lw_lay_out(execution->run, &execution->layout);
    return !idle_threads(execution->run) && suits(execution, duel->codes[0]) && suits(execution, duel->codes[1]);
}

void lw_enter_contest(struct lw_execution *execution, struct lw_contest *contest)
{
    struct lw_kernel_run *run = execution->run;
    struct lw_duel *duel = duel_of(contest);
    if (!duel || duel->codes[0] != run->loaded || !lw_suits_range(&run->launch, duel->codes[1]->code) ||
        shares_tiles(execution, duel, run->command.nanoseconds))
        return;
    execution->bout.duel = duel;
    execution->bout.side = lw_next_side(duel);
    lw_plan_launch(run, duel->codes[execution->bout.side]);
}

void lw_leave_contest(struct lw_execution *execution, struct lw_contest *contest, uint64_t nanoseconds)
{
    const struct lw_launch *launch = &execution->run->launch;
    uint64_t items = lw_volume(launch->global_size), booked = execution->booked_nanoseconds;
    /* A code that leaves threads without a tile pays for their time too. */
    uint64_t threads = threads_of(execution->run), busy = threads - idle_threads(execution->run);
    if (execution->bout.duel)
        lw_end_bout(contest, execution->bout.duel, execution->bout.side, execution->bout.nanoseconds * threads / busy,
                    items);
    lw_add_heat(contest, launch->arguments, nanoseconds - LW_MIN(booked, nanoseconds));
}

/* Other threads change the length, so it is read once. */
uint64_t lw_next_slice(const struct lw_execution *execution, uint64_t left)
{
    uint64_t slice = execution->slice;
    return LW_MIN(left, LW_ROUND_UP(slice, execution->run->batch));
}

void lw_book_slice(struct lw_execution *execution, struct lw_contest *contest, uint64_t tiles, uint64_t nanoseconds)
{
    uint64_t slice = execution->slice;
    if (nanoseconds > 2 * SLICE || (nanoseconds < SLICE && tiles >= slice))
        execution->slice = nanoseconds < SLICE ? 2 * slice : LW_DIVIDE_UP(tiles, 2);
    execution->booked_nanoseconds += nanoseconds;
    lw_add_heat(contest, execution->run->launch.arguments, nanoseconds);
}

bool lw_run_sampled(struct lw_execution *execution, struct lw_sample *sample, uint64_t tile, uint64_t *nanoseconds)
{
    const struct lw_launch *launch = &execution->run->launch;
    const struct lw_code *code = execution->run->loaded->code;
    struct lw_launch fine = lw_refine(launch, code->groupless ? code->step : launch->tile_size);
    fine.counts = sample->counts;
    *nanoseconds = 0;
    if (!lw_tiles_suit(&fine, &execution->layout, sample->code->code))
        return lw_run_with_scratch(code, launch, tile, tile + 1);
    uint64_t corner = lw_corner_of(launch, tile, &fine), start = lw_now();
    bool has_run = lw_run_with_scratch(sample->code->code, &fine, corner, corner + 1);
    *nanoseconds = lw_now() - start + 1;
    return has_run && lw_run_rest_of(code, launch, tile, &fine, corner + 1);
}

/* By the thread's own clock, which stands while other processes have its core. */
static bool run_timed(const struct lw_code *code, const struct lw_launch *launch, uint64_t first, uint64_t end,
                      uint64_t *nanoseconds)
{
    uint64_t start = lw_thread_time();
    bool has_run = lw_run_with_scratch(code, launch, first, end);
    *nanoseconds = lw_thread_time() - start;
    return has_run;
}

static uint64_t items_in(const struct lw_launch *launch, uint64_t tiles)
{
    return tiles * LW_DIVIDE_UP(lw_volume(launch->global_size), lw_volume(launch->tile_count));
}

/* Returns how many tiles it has run, or 0 for lack of memory. */
static uint64_t run_slice(struct lw_execution *execution, uint64_t first, uint64_t end)
{
    struct lw_kernel_run *run = execution->run;
    const struct lw_launch *launch = &run->launch;
    struct lw_contest *contest = lw_contest_for(run->version, launch->arguments);
    struct lw_duel *duel = duel_of(contest);
    const struct lw_loaded_code *champion = contest->champion;
    uint64_t count = lw_next_slice(execution, end - first), nanoseconds = 0;
    struct lw_sample *sample = lw_take_sample(contest);
    bool has_run;
    if (sample) {
        has_run = lw_run_sampled(execution, sample, first, &nanoseconds);
        lw_return_sample(contest, sample, nanoseconds);
        return has_run;
    }
    if (duel && suits(execution, duel->codes[0]) && suits(execution, duel->codes[1])) {
        int side = lw_next_side(duel);
        count = LW_MIN(count, LW_DIVIDE_UP(lw_volume(launch->tile_count), BOUTS_PER_LAUNCH * run->batch) * run->batch);
        has_run = run_timed(duel->codes[side]->code, launch, first, first + count, &nanoseconds);
        lw_end_bout(contest, duel, side, nanoseconds, items_in(launch, count));
    } else {
        champion = suits(execution, champion) ? champion : run->loaded;
        uint64_t start = lw_now();
        has_run = lw_run_with_scratch(champion->code, launch, first, first + count);
        nanoseconds = lw_now() - start;
        if (contest->stage != LW_SETTLED)
            lw_note_pace(contest, nanoseconds, items_in(launch, count));
    }
    lw_book_slice(execution, contest, count, nanoseconds);
    return has_run ? count : 0;
}

bool lw_run_contested(struct lw_execution *execution, uint64_t first, uint64_t end)
{
    if (execution->bout.duel) {
        uint64_t nanoseconds;
        bool has_run = run_timed(execution->run->loaded->code, &execution->run->launch, first, end, &nanoseconds);
        execution->bout.nanoseconds += nanoseconds;
        return has_run;
    }
    for (uint64_t count; first < end; first += count)
        if (!(count = run_slice(execution, first, end)))
            return false;
    return true;
}
