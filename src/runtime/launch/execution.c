#include "runtime/launch/execution.h"

#include "abi/diagnostics/profile.h"
#include "runtime/launch/contest.h"
#include "runtime/launch/layout.h"
#include "runtime/launch/scratch.h"
#include "runtime/launch/switches.h"
#include "runtime/launch/tiling.h"
#include "runtime/tiers/heat.h"
#include "runtime/tiers/premises.h"
#include "support/settings.h"

#include <string.h>

struct lw_loaded_code *lw_leading_code(const struct lw_kernel_run *run)
{
    struct lw_loaded_code *champion = lw_contest_for(run->version, run->launch.arguments)->champion;
    if (lw_suits_range(&run->launch, champion->code))
        return champion;
    struct lw_loaded_code *tuned = run->version->tuned;
    return tuned && lw_suits_range(&run->launch, tuned->code) ? tuned : run->version->first;
}

/* The tool looks for a sample's address from that code on, through the younger ones. */
static struct lw_seat *take_seat(struct lw_kernel_run *run)
{
    static _Thread_local uint64_t last_start;
    if (!lw_profile)
        return NULL;
    run->profiled_threads += last_start != run->profiled_start;
    last_start = run->profiled_start;
    uint32_t oldest = run->loaded->account;
    for (const struct lw_loaded_code *loaded = run->routine->codes; loaded; loaded = loaded->next)
        oldest = loaded->account < LW_FIRST_CODE ? oldest : LW_MIN(oldest, loaded->account);
    return lw_take_seat(oldest);
}

/* From the pool's steps to tiles. */
static uint64_t tile_at(const struct lw_kernel_run *run, uint64_t step)
{
    return LW_MIN(step * run->batch, lw_volume(run->launch.tile_count));
}

static void end_tiles(struct lw_kernel_run *run, struct lw_seat *seat, bool has_run)
{
    if (!has_run)
        run->starved = true;
    if (seat)
        lw_leave_seat(seat);
}

static void run_plainly(void *data, uint64_t first, uint64_t end)
{
    struct lw_kernel_run *run = data;
    struct lw_seat *seat = take_seat(run);
    end_tiles(run, seat, lw_run_with_scratch(run->loaded->code, &run->launch, tile_at(run, first), tile_at(run, end)));
}

static bool are_tiles_groups(const struct lw_launch *launch)
{
    return memcmp(launch->tile_size, launch->local_size, sizeof launch->tile_size) == 0;
}

static bool may_take_over(const struct lw_execution *execution, const struct lw_loaded_code *tuned)
{
    const struct lw_launch *launch = &execution->run->launch;
    return tuned && (tuned->code->groupless || are_tiles_groups(launch)) && lw_shares_extent(launch, tuned->code);
}

static bool is_quick_done(const struct lw_execution *execution)
{
    return execution->quick.taken >= execution->quick.most && may_take_over(execution, execution->run->version->tuned);
}

/* It runs as many tiles as it is given, but not the same ones. */
static void run_quickly(void *data, uint64_t first, uint64_t end)
{
    struct lw_execution *execution = data;
    struct lw_kernel_run *run = execution->run;
    struct lw_seat *seat = take_seat(run);
    first = tile_at(run, first), end = tile_at(run, end);
    bool has_run = true;
    for (uint64_t count; has_run && first < end && !is_quick_done(execution); first += count) {
        count = lw_next_slice(execution, end - first);
        uint64_t tile = atomic_fetch_add(&execution->quick.taken, count), start = lw_now();
        has_run = lw_run_with_scratch(execution->quick.loaded->code, &run->launch, tile, tile + count);
        if (!execution->switches.count)
            lw_book_slice(execution, &run->version->general, count, lw_now() - start);
    }
    end_tiles(run, seat, has_run);
}

static void run_tiles(void *data, uint64_t first, uint64_t end)
{
    struct lw_execution *execution = data;
    struct lw_kernel_run *run = execution->run;
    struct lw_seat *seat = take_seat(run);
    const struct lw_launch *fine = &execution->quick.launch;
    uint64_t taken = execution->quick.taken;
    first = tile_at(run, first), end = tile_at(run, end);
    bool has_run = true;
    for (; has_run && taken && first < end && lw_corner_of(&run->launch, first, fine) < taken; first++)
        has_run = lw_run_rest_of(execution->quick.loaded->code, &run->launch, first, fine, taken);
    if (has_run && first < end)
        has_run = (execution->switches.count ? lw_run_switching : lw_run_contested)(execution, first, end);
    end_tiles(run, seat, has_run);
}

/* Lays the launch out in tiles that are made of the quick code's. They grow along rows, since those of which quick code
 * has done a part are left to it. */
static void take_over(struct lw_execution *execution, struct lw_loaded_code *loaded)
{
    struct lw_kernel_run *run = execution->run;
    struct lw_code *layout = &execution->layout;
    const struct lw_launch before = run->launch;
    /* That asks for tiles of whole groups. Other tiles of quick code are powers of two, as steps are. */
    layout->waits |= are_tiles_groups(&before);
    for (int d = 0; d < 3 && !are_tiles_groups(&before); d++)
        layout->step[d] = LW_MAX(layout->step[d], before.tile_size[d]);
    layout->local_bytes = LW_MAX(layout->local_bytes, execution->quick.loaded->code->local_bytes);
    layout->long_dimension = 0;
    lw_plan_launch(run, loaded);
    lw_lay_out(run, &execution->layout);
    execution->quick.launch = lw_refine(&run->launch, before.tile_size);
    execution->slice = 1;
}

/* Returns whether it has left some tiles. */
static bool run_quick_part(struct lw_execution *execution, lw_sharer *share, uint64_t *nanoseconds)
{
    struct lw_kernel_run *run = execution->run;
    *nanoseconds = share(run, run_quickly, execution);
    return !run->starved && execution->quick.taken < lw_volume(run->launch.tile_count);
}

static uint64_t execute_switching(struct lw_kernel_run *run, lw_sharer *share)
{
    struct lw_execution execution = {.run = run, .slice = 1};
    uint64_t nanoseconds;
    lw_gather_switches(&execution);
    if (execution.quick.loaded) {
        lw_lay_out(run, execution.quick.loaded->code);
        execution.quick.most = execution.switches.seed % (lw_volume(run->launch.tile_count) + 1);
        if (!run_quick_part(&execution, share, &nanoseconds))
            return 0;
        take_over(&execution, run->loaded);
    } else {
        lw_lay_out(run, &execution.layout);
    }
    share(run, run_tiles, &execution);
    return 0;
}

static uint64_t execute_quick(struct lw_kernel_run *run, lw_sharer *share)
{
    struct lw_execution execution = {.run = run, .slice = 1, .quick.loaded = run->loaded};
    uint64_t nanoseconds;
    if (!run_quick_part(&execution, share, &nanoseconds))
        return nanoseconds;
    execution.layout = *run->version->tuned->code;
    take_over(&execution, run->version->tuned);
    share(run, run_tiles, &execution);
    return 0;
}

static uint64_t execute_watched(struct lw_kernel_run *run, struct lw_contest *contest, lw_sharer *share)
{
    struct lw_execution execution = {.run = run, .layout = *run->loaded->code, .slice = 1};
    lw_enter_contest(&execution, contest);
    uint64_t nanoseconds = share(run, run_tiles, &execution);
    lw_leave_contest(&execution, contest, nanoseconds);
    return nanoseconds;
}

uint64_t lw_execute_launch(struct lw_kernel_run *run, lw_sharer *share)
{
    struct lw_version *version = run->version;
    if (version->is_final)
        return lw_settings()->switches && !(version->specialization.flags & LW_CODE_CHECKED)
                   ? execute_switching(run, share)
                   : share(run, run_plainly, run);
    if (!lw_tunes_in_background())
        return share(run, run_plainly, run);
    lw_note_arguments(version, run->launch.arguments);
    struct lw_loaded_code *leading = lw_leading_code(run);
    if (leading != run->loaded)
        lw_plan_launch(run, leading);
    if (leading->code->tier.is_quick)
        return execute_quick(run, share);
    struct lw_contest *contest = lw_contest_for(version, run->launch.arguments);
    uint64_t share_of_items =
        LW_DIVIDE_UP(lw_volume(run->launch.extent), run->command.event.queue->device->compute_units);
    atomic_store_explicit(&contest->share, share_of_items, memory_order_relaxed);
    if (lw_needs_watching(run, contest))
        return execute_watched(run, contest, share);
    uint64_t nanoseconds = share(run, run_plainly, run);
    lw_note_pace(contest, nanoseconds, lw_volume(run->launch.global_size));
    lw_add_heat(contest, run->launch.arguments, nanoseconds);
    return nanoseconds;
}
