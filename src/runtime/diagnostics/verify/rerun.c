#include "runtime/diagnostics/verify/rerun.h"

#include "runtime/diagnostics/watch.h"
#include "runtime/launch/children.h"
#include "runtime/launch/family.h"
#include "runtime/launch/scratch.h"
#include "runtime/launch/tiling.h"
#include "support/optimizations.h"

#include <string.h>

struct job {
    const struct lw_code *code;
    struct lw_launch launch;
    bool is_backwards;
    atomic_bool starved;
};

struct lw_specialization lw_reference_specialization(const struct lw_kernel_run *run)
{
    struct lw_specialization specialization = run->loaded->specialization;
    bool keeps_lanes = (run->routine->info->uses & LW_USES_SUB_GROUPS) && !(specialization.flags & LW_CODE_SCALAR);
    uint32_t warps = specialization.flags & LW_CODE_WARPS;
    specialization.flags = keeps_lanes || warps ? LW_CODE_PLAIN | warps : LW_CODE_SCALAR;
    specialization.disabled = lw_set_of(LW_OPT_COUNT) - 1;
    return specialization;
}

static int print_nothing(const struct lw_launch *launch, const char *format, const uint8_t *sizes, const void *values)
{
    (void)launch, (void)format, (void)sizes, (void)values;
    return 0;
}

/* Other code may need more local memory for itself, so the local arguments move up by that much. */
static uint64_t move_local_arguments(const struct lw_kernel_run *run, const struct lw_code *code, char *arguments)
{
    const struct lw_kernel_info *info = run->routine->info;
    uint64_t shift = LW_ROUND_UP(code->local_bytes, LW_ALIGNMENT);
    for (uint32_t i = 0; i < info->argument_count; i++)
        if (info->arguments[i].kind == LW_ARGUMENT_LOCAL) {
            uint64_t offset = (uintptr_t)lw_pointer_argument(run, i) + shift;
            memcpy(arguments + info->arguments[i].offset, &offset, sizeof offset);
        }
    return run->launch.local_bytes + shift;
}

static void run_tiles(void *data, uint64_t first, uint64_t end)
{
    struct job *job = data;
    if (!lw_run_with_scratch(job->code, &job->launch, first, end))
        job->starved = true;
}

static void run_in_order(void *data, uint64_t first, uint64_t end)
{
    const struct job *job = data;
    (void)first, (void)end;
    for (uint64_t i = 0, count = lw_volume(job->launch.tile_count); i < count; i++) {
        uint64_t tile = job->is_backwards ? count - 1 - i : i;
        run_tiles(data, tile, tile + 1);
    }
}

/* Groupless code has been given no local size, where the kernel cannot tell. */
static void choose_tiles(const struct lw_kernel_run *run, struct lw_launch *launch, struct lw_rerun how)
{
    cl_device_id device = run->command.event.queue->device;
    const struct lw_kernel_info *info = run->routine->info;
    if (run->loaded->code->groupless && !how.code->groupless && !(info->uses & (LW_USES_GROUPS | LW_USES_SUB_GROUPS)) &&
        lw_volume(launch->local_size) == 1)
        lw_choose_local_size(launch, info, device);
    lw_choose_tiles(launch, how.code, device, LW_UNKNOWN_COST);
    for (int d = 0; d < 3 && how.order != LW_ANY_ORDER && how.code->groupless; d++) {
        launch->tile_size[d] = 1;
        launch->tile_count[d] = launch->extent[d];
    }
}

bool lw_rerun(const struct lw_kernel_run *run, struct lw_replica *replica, struct lw_rerun how)
{
    struct job job = {.code = how.code, .launch = run->launch, .is_backwards = how.order == LW_BACKWARDS};
    struct lw_launch *launch = &job.launch;
    lw_replica_enter(replica, run);
    launch->arguments = replica->arguments;
    launch->variables = lw_replica_address(replica, (uintptr_t)run->launch.variables);
    launch->print = print_nothing;
    launch->failure = NULL;
    struct lw_member stand_in;
    lw_rehearse(launch, &stand_in);
    launch->checks = how.checks;
    launch->local_bytes = move_local_arguments(run, how.code, replica->arguments);
    if (!lw_find_extent(launch, how.code, launch->extent)) {
        lw_replica_leave(replica);
        return false;
    }
    choose_tiles(run, launch, how);
    struct lw_loop loop = {.run = how.order == LW_ANY_ORDER ? run_tiles : run_in_order,
                           .data = &job,
                           .count = how.order == LW_ANY_ORDER ? lw_volume(launch->tile_count) : 1,
                           .nanoseconds = LW_UNKNOWN_COST,
                           .leads_with_first = !how.code->groupless,
                           .is_ordered = how.code->waits};
    lw_workers_share(&run->command.task, &loop);
    lw_replica_leave(replica);
    return !job.starved;
}

bool lw_reset_trial(const struct lw_kernel_run *run, struct lw_replicas *replicas)
{
    return lw_replica_assign(&replicas->trial, &replicas->before, run);
}

bool lw_try(const struct lw_kernel_run *run, struct lw_replicas *replicas, struct lw_rerun how)
{
    return lw_reset_trial(run, replicas) && lw_rerun(run, &replicas->trial, how);
}
