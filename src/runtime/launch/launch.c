#include "runtime/launch/launch.h"

#include "abi/diagnostics/profile.h"
#include "runtime/launch/assertion.h"
#include "runtime/launch/children.h"
#include "runtime/launch/execution.h"
#include "runtime/launch/layout.h"
#include "runtime/launch/memory.h"
#include "runtime/launch/printf.h"
#include "runtime/launch/scratch.h"
#include "runtime/launch/specialize.h"
#include "runtime/launch/tiling.h"
#include "runtime/launch/variables.h"
#include "runtime/objects/error.h"
#include "runtime/objects/pipe.h"
#include "support/clock.h"
#include "support/optimizations.h"

#include <stdio.h>
#include <string.h>

/* Nanoseconds. All that a shorter launch touches stays in the caches anyway. */
enum { SHORTEST_REVERSED = 50000 };

cl_int (*lw_launch_supervisor)(struct lw_kernel_run *run, lw_runner *runner);

static uint64_t share(struct lw_kernel_run *run, void (*run_tiles)(void *data, uint64_t first, uint64_t end),
                      void *data)
{
    const struct lw_command *command = &run->command;
    const struct lw_code *code = run->loaded->code;
    struct lw_loop tiles = {.run = run_tiles,
                            .data = data,
                            .count = LW_DIVIDE_UP(lw_volume(run->launch.tile_count), run->batch),
                            .nanoseconds = command->nanoseconds,
                            .is_guess = command->is_guess,
                            .is_backwards = !lw_launch_supervisor && command->nanoseconds > SHORTEST_REVERSED &&
                                            lw_runs_backwards(code, run->routine->info),
                            /* Programs let work-item 0 clear a result, and take a barrier for one across groups. */
                            .leads_with_first = !code->groupless,
                            .ends_first_alone = code->has_leader,
                            .is_ordered = code->waits};
    uint64_t nanoseconds = lw_workers_share(&command->task, &tiles);
    return command->is_guess ? nanoseconds : command->nanoseconds;
}

static cl_int run_kernel(struct lw_command *command)
{
    struct lw_kernel_run *run = (struct lw_kernel_run *)command;
    if (lw_profile) {
        run->profiled_start = lw_profile_time();
        run->profiled_threads = 0;
    }
    uint64_t nanoseconds = lw_execute_launch(run, share);
    lw_profile_add(run->loaded->account, run->profiled_start, run->profiled_threads);
    if (run->starved)
        return lw_fail(CL_OUT_OF_RESOURCES, "kernel %s: no room for %zu bytes of local and %zu of private memory",
                       run->routine->info->name, run->launch.local_bytes,
                       lw_private_bytes(run->loaded->code, &run->launch));
    if (command->is_guess && nanoseconds)
        lw_remember_run(run->loaded, &run->launch, nanoseconds);
    return CL_SUCCESS;
}

static cl_int prepare_and_run(struct lw_command *command)
{
    struct lw_kernel_run *run = (struct lw_kernel_run *)command;
    lw_prepare_memory(run);
    /* As on any device, a kernel starts once its memory is resident. */
    if (command->event.profiled)
        command->event.times[CL_RUNNING] = lw_now();
    return lw_launch_supervisor ? lw_launch_supervisor(run, run_kernel) : run_kernel(command);
}

static cl_int run_printing(struct lw_command *command)
{
    return lw_run_with_assertions((struct lw_kernel_run *)command, prepare_and_run);
}

static void clear(struct lw_command *command)
{
    struct lw_kernel_run *run = (struct lw_kernel_run *)command;
    for (uint32_t i = 0; i < run->routine->info->argument_count; i++)
        lw_release(run->bindings[i].memory);
    lw_module_release(run->module);
}

/* A pointer may lie just past the end of what the kernel uses. */
static bool may_use(const struct lw_command *command, struct lw_svm_extent memory)
{
    const struct lw_kernel_run *run = (const struct lw_kernel_run *)command;
    memory.size++;
    for (uint32_t i = 0; i < run->binding_count; i++)
        if (lw_extent_holds(memory, run->bindings[i].address))
            return true;
    return run->follows_svm_pointers;
}

static struct lw_version *version_for(cl_kernel kernel, cl_command_queue queue, const struct lw_launch *range,
                                      const struct lw_specialization *specialization, struct lw_buffer *log)
{
    struct lw_version *version = lw_find_version(kernel->routine, specialization);
    if (version)
        return version;
    struct lw_first_launch launch = {.is_timed = queue->flags & CL_QUEUE_PROFILING_ENABLE,
                                     .kernel = &kernel->expected,
                                     .flags = lw_first_tier_flags(kernel, queue, range)};
    return lw_add_version(kernel->routine, specialization, launch, log);
}

/* Returns NULL after putting the reason in the build log. */
static struct lw_version *find_version(cl_kernel kernel, cl_command_queue queue, struct lw_launch *range,
                                       cl_int *status)
{
    struct lw_specialization specialization;
    lw_specialize(&specialization, kernel, queue->device, range);
    struct lw_buffer log = {0};
    struct lw_version *version = NULL;
    if (lw_prepare_variables(kernel->module, queue->device, &log))
        version = version_for(kernel, queue, range, &specialization, &log);
    while (version && lw_revise(&specialization, kernel, queue->device, range,
                                (version->tuned ? version->tuned : version->first)->code))
        version = version_for(kernel, queue, range, &specialization, &log);
    if (!version)
        *status = lw_fail(CL_OUT_OF_RESOURCES, "%s", lw_from_first_error(lw_buffer_text(&log)));
    if (log.data) {
        if (kernel->program) /* a block has none */
            lw_program_add_to_log(kernel->program, log.data);
        lw_buffer_free(&log);
    }
    return version;
}

static void copy_arguments(struct lw_kernel_run *run, cl_kernel kernel)
{
    const struct lw_kernel_info *info = run->routine->info;
    char *block = (char *)&run->bindings[info->argument_count];
    block += -(uintptr_t)block % LW_ALIGNMENT;
    run->launch.arguments = memcpy(block, kernel->arguments, info->argument_bytes);
    for (uint32_t i = 0; i < info->argument_count; i++) {
        run->bindings[i] = kernel->bindings[i];
        lw_retain(run->bindings[i].memory);
    }
}

/* A recorded launch learns how long it takes. */
static void refresh(struct lw_command *command)
{
    struct lw_kernel_run *run = (struct lw_kernel_run *)command;
    lw_plan_launch(run, lw_leading_code(run));
}

static cl_int enqueue_code(const struct lw_order *order, cl_command_type type, cl_kernel kernel,
                           const struct lw_launch *range, struct lw_version *version)
{
    const struct lw_code *code = version->general.champion->code;
    const struct lw_kernel_info *info = kernel->routine->info;
    size_t tail = info->argument_count * sizeof(struct lw_binding) + LW_ALIGNMENT + info->argument_bytes;
    struct lw_kernel_run *run = lw_command_new(sizeof *run + tail, order->queue, type);
    if (!run)
        return lw_out_of_memory();
    run->command.run = info->uses & LW_USES_PRINTF ? run_printing : prepare_and_run;
    run->command.clear = clear;
    run->command.may_use = may_use;
    run->command.refresh = !code->item_cost || !version->is_final ? refresh : NULL;
    run->command.task.may_wait = code->waits;
    run->module = lw_module_retain(kernel->module);
    run->routine = kernel->routine;
    run->version = version;
    run->follows_svm_pointers = kernel->reach && code->follows_pointers;
    run->binding_count = info->argument_count;
    run->launch = *range;
    run->launch.variables = kernel->module->variables;
    run->launch.print = lw_print;
    run->launch.use_pipe = lw_use_pipe;
    copy_arguments(run, kernel);
    refresh(&run->command);
    if (info->uses & LW_USES_CHILDREN)
        lw_allow_children(run, kernel);
    return lw_enqueue(order, &run->command);
}

cl_int lw_enqueue_kernel(const struct lw_order *order, cl_command_type type, cl_kernel kernel, struct lw_launch *range)
{
    if (!lw_volume(range->global_size)) {
        struct lw_command *nothing = lw_command_new(sizeof *nothing, order->queue, type);
        return nothing ? lw_enqueue(order, nothing) : lw_out_of_memory();
    }
    const struct lw_kernel_info *info = kernel->routine->info;
    cl_device_id device = order->queue->device;
    /* The search for a local size is saved where nothing depends on it. */
    bool is_free = !range->local_size[0];
    if (is_free && (info->uses & (LW_USES_GROUPS | LW_USES_SUB_GROUPS))) {
        lw_choose_local_size(range, info, device);
        is_free = false;
    }
    cl_int status = CL_SUCCESS;
    struct lw_version *version = find_version(kernel, order->queue, range, &status);
    if (!version)
        return status;
    if (is_free && version->general.champion->code->groupless)
        range->local_size[0] = range->local_size[1] = range->local_size[2] = 1;
    else if (is_free)
        lw_choose_local_size(range, info, device);
    return enqueue_code(order, type, kernel, range, version);
}
