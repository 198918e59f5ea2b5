/* Runs a launch's reference on one copy of its memory, and the launch itself as usual. If they differ, the reference
 * runs on a second copy in the opposite order, which tells a race from a fault of the vectorizer. */
#include "runtime/base/watcher.h"
#include "runtime/launch/scratch.h"
#include "runtime/launch/tiling.h"
#include "runtime/watch/compare.h"
#include "runtime/watch/watch.h"

#include <string.h>

struct reference {
    const struct lw_code *code;
    struct lw_launch launch;
    atomic_bool starved;
};

static int print_nothing(const struct lw_launch *launch, const char *format, const uint8_t *sizes, const void *values)
{
    (void)launch, (void)format, (void)sizes, (void)values;
    return 0;
}

/* It shares none of the assumptions about sizes and overlaps. */
static const struct lw_code *reference_code(const struct lw_kernel_run *run, struct lw_buffer *log)
{
    struct lw_specialization specialization = run->loaded->specialization;
    bool keeps_lanes = (run->routine->info->uses & LW_USES_SUB_GROUPS) && !(specialization.flags & LW_CODE_SCALAR);
    specialization.flags = keeps_lanes ? LW_CODE_PLAIN : LW_CODE_SCALAR;
    const struct lw_loaded_code *loaded = lw_routine_code(run->routine, &specialization, log);
    return loaded ? loaded->code : NULL;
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

static void run_forwards(void *data, uint64_t first, uint64_t end)
{
    struct reference *reference = data;
    if (!lw_run_with_scratch(reference->code, &reference->launch, first, end))
        reference->starved = true;
}

static void run_backwards(void *data, uint64_t first, uint64_t end)
{
    const struct reference *reference = data;
    (void)first, (void)end;
    for (uint64_t tile = lw_volume(reference->launch.tile_count); tile-- > 0;)
        run_forwards(data, tile, tile + 1);
}

/* Backwards, one thread takes the smallest tiles that the code allows. False if memory runs out. */
static bool run_reference(const struct lw_kernel_run *run, const struct lw_code *code, struct lw_replica *replica,
                          bool backwards)
{
    struct reference reference = {.code = code, .launch = run->launch};
    struct lw_launch *launch = &reference.launch;
    launch->arguments = replica->arguments;
    launch->variables = lw_replica_address(replica, (uintptr_t)run->launch.variables);
    launch->print = print_nothing;
    launch->local_bytes = move_local_arguments(run, code, replica->arguments);
    lw_choose_tiles(launch, code, run->command.event.queue->device, LW_UNKNOWN_COST);
    for (int d = 0; d < 3 && backwards && code->groupless; d++) {
        launch->tile_size[d] = 1;
        launch->tile_count[d] = launch->global_size[d];
    }
    struct lw_loop loop = {.run = backwards ? run_backwards : run_forwards,
                           .data = &reference,
                           .count = backwards ? 1 : lw_volume(launch->tile_count),
                           .nanoseconds = LW_UNKNOWN_COST,
                           .is_ordered = code->waits};
    lw_workers_share(&run->command.task, &loop);
    return !reference.starved;
}

/* A kernel with atomics is not run backwards: one group may be waiting for the one before it. */
static const char *explain(const struct lw_kernel_run *run, const struct lw_code *code, struct lw_replica replicas[2])
{
    if (run->routine->info->uses & LW_USES_ATOMICS || code->waits)
        return "atomics";
    if (!run_reference(run, code, &replicas[1], true))
        return "unknown";
    if (lw_compare(run, &replicas[1], &replicas[0]).values > 0)
        return "race";
    return code->groupless ? "none" : "group";
}

static void report_difference(const struct lw_kernel_run *run, const struct lw_difference *difference,
                              const char *explanation)
{
    const struct lw_kernel_info *info = run->routine->info;
    bool is_argument = difference->argument < info->argument_count;
    struct lw_buffer report = lw_kernel_report("difference", run);
    if (is_argument)
        lw_report_number(&report, "argument", difference->argument);
    lw_report_text(&report, "object",
                   is_argument ? info->arguments[difference->argument].name : "the program's variables");
    lw_report_number(&report, "offset", (int64_t)difference->offset);
    lw_report_number(&report, "values", (int64_t)difference->values);
    lw_report_text(&report, "vectorized", difference->actual);
    lw_report_text(&report, "reference", difference->expected);
    lw_report_text(&report, "explanation", explanation);
    lw_watch_send(&report);
}

/* Through such a pointer, the reference would change the real memory. */
static bool variables_hold_pointers(const struct lw_kernel_run *run, const struct lw_replica *replica)
{
    const uintptr_t *words = run->launch.variables;
    for (size_t i = 0; i < run->module->info.variable_bytes / sizeof *words; i++)
        if (lw_replica_address(replica, words[i]))
            return true;
    return false;
}

/* Runs the reference on the first replica and returns its code, or gives the reason why not. */
static const struct lw_code *prepare(const struct lw_kernel_run *run, struct lw_replica replicas[2],
                                     struct lw_buffer *reason)
{
    if (lw_uses_svm(run)) {
        lw_buffer_printf(reason, "it uses shared virtual memory, which cannot be copied");
        return NULL;
    }
    const struct lw_code *code = reference_code(run, reason);
    if (!code)
        return NULL;
    bool copied = lw_replicate(&replicas[0], run) && lw_replicate(&replicas[1], run);
    if (copied && variables_hold_pointers(run, &replicas[0]))
        lw_buffer_printf(reason, "the program's variables hold pointers, which cannot be copied");
    else if (!copied || !run_reference(run, code, &replicas[0], false))
        lw_buffer_printf(reason, "there is no memory for the copies");
    else
        return code;
    return NULL;
}

cl_int lw_run_verified(struct lw_kernel_run *run, lw_runner *runner)
{
    struct lw_replica replicas[2] = {0};
    struct lw_buffer reason = {0};
    const struct lw_code *code = prepare(run, replicas, &reason);
    cl_int status = runner(&run->command);
    if (!code) {
        struct lw_buffer report = lw_kernel_report("skipped", run);
        lw_report_text(&report, "reason", lw_buffer_text(&reason));
        lw_watch_send(&report);
    } else if (status == CL_SUCCESS) {
        struct lw_difference difference = lw_compare(run, NULL, &replicas[0]);
        if (difference.values > 0)
            report_difference(run, &difference, difference.is_rounding ? "rounding" : explain(run, code, replicas));
    }
    lw_buffer_free(&reason);
    lw_replica_free(&replicas[0]);
    lw_replica_free(&replicas[1]);
    return status;
}
