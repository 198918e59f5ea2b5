#include "runtime/diagnostics/watch.h"

#include "abi/diagnostics/ledger.h"
#include "abi/diagnostics/watcher.h"
#include "runtime/base/clock.h"
#include "runtime/diagnostics/announce.h"
#include "runtime/diagnostics/capture.h"
#include "runtime/diagnostics/capture/recipe.h"
#include "runtime/objects/program_build.h"

#include <string.h>

struct lw_buffer lw_kernel_report(const char *type, const struct lw_kernel_run *run)
{
    struct lw_buffer report = lw_watch_report(type);
    lw_report_text(&report, "kernel", run->routine->info->name);
    if (run->origin)
        lw_report_text(&report, "origin", run->origin->routine->info->name);
    lw_report_number(&report, "width", (int64_t)run->loaded->code->width);
    return report;
}

void *lw_pointer_argument(const struct lw_kernel_run *run, uint32_t index)
{
    void *pointer;
    memcpy(&pointer, (const char *)run->launch.arguments + run->routine->info->arguments[index].offset, sizeof pointer);
    return pointer;
}

bool lw_uses_svm(const struct lw_kernel_run *run)
{
    bool found = run->follows_svm_pointers;
    for (uint32_t i = 0; i < run->routine->info->argument_count; i++)
        found |= run->bindings[i].is_svm;
    return found || (run->origin && lw_uses_svm(run->origin));
}

static cl_int run_watched(struct lw_kernel_run *run, lw_runner *runner)
{
    struct lw_buffer report = lw_kernel_report("begin", run);
    lw_watch_send(&report);

    struct lw_capture *capture = lw_watch_mode == LW_WATCH_TRACE ? lw_begin_capture(run, NULL) : NULL;
    int64_t start = (int64_t)lw_now();
    cl_int status = lw_watch_mode == LW_WATCH_CHECK    ? lw_run_checked(run, runner)
                    : lw_watch_mode == LW_WATCH_VERIFY ? lw_run_verified(run, runner)
                                                       : runner(&run->command);
    int64_t end = (int64_t)lw_now();
    lw_end_capture(capture, status == CL_SUCCESS, (uint64_t)(end - start));

    report = lw_kernel_report("launch", run);
    lw_report_number(&report, "start", start);
    lw_report_number(&report, "nanoseconds", end - start);
    lw_report_numbers(&report, "global_size", run->launch.global_size, (uint32_t)run->launch.work_dim);
    lw_report_numbers(&report, "local_size", run->launch.local_size, (uint32_t)run->launch.work_dim);
    lw_watch_send(&report);
    return status;
}

void lw_diagnostics_begin(void)
{
    lw_watch_begin();
    lw_profile_begin();
    if (lw_watch_mode)
        lw_launch_supervisor = run_watched;
    if (lw_profile)
        lw_code_observer = lw_announce_code;
    if (lw_ledger() || lw_watch_needs_lines())
        lw_module_observer = lw_record_recipe;
}
