/* The runtime's half of abi/diagnostics/check.h. Of all the faults in a launch it keeps the one that a single thread
 * would have met first, so that the report is the same from run to run. */
#include "abi/diagnostics/check.h"

#include "abi/diagnostics/watcher.h"
#include "runtime/diagnostics/check/inspection.h"
#include "runtime/diagnostics/watch.h"
#include "runtime/objects/error.h"
#include "runtime/objects/svm.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* An address below this is taken for NULL plus an offset. */
enum { NULL_REACH = 1 << 20 };

struct fault {
    const struct lw_check_site *site; /* NULL while there is no fault */
    uint64_t id[3], rank;
    bool is_barrier;
    const struct lw_check_site *other_site; /* where a work-item that missed the barrier was instead */
    const struct lw_check_object *object;
    int64_t offset;
    uint64_t bytes, size;
};

struct checked_run {
    struct lw_inspection inspection; /* first, so that lw_launch.checks leads here */
    const struct lw_kernel_run *run;
    bool uses_svm;
    pthread_mutex_t lock; /* guards the next two */
    struct fault first;
    int64_t refusals;
    struct lw_extent extents[];
};

/* The group that this thread is running, and the stop at which its work-items are gathering. */
static _Thread_local struct gathering {
    uint64_t serial, group, items, arrived;
    const struct lw_check_site *site;
    uint64_t first_id[3];
    bool failed;
} gathering;

static struct checked_run *checked_run_of(const struct lw_launch *launch)
{
    return (struct checked_run *)launch->checks;
}

/* The linear index of the block of `size` work-items that holds this one. */
static uint64_t linear_index(const struct lw_launch *launch, const uint64_t id[3], const uint64_t size[3])
{
    uint64_t index = 0;
    for (int d = 2; d >= 0; d--)
        index = index * LW_DIVIDE_UP(launch->global_size[d], size[d]) + (id[d] - launch->global_offset[d]) / size[d];
    return index;
}

static void note(const struct lw_launch *launch, struct fault fault)
{
    struct checked_run *checked = checked_run_of(launch);
    const uint64_t *block = checked->run->loaded->code->groupless ? (uint64_t[]){1, 1, 1} : launch->local_size;
    fault.rank = linear_index(launch, fault.id, block);
    pthread_mutex_lock(&checked->lock);
    if (!checked->first.site || fault.rank < checked->first.rank)
        checked->first = fault;
    checked->refusals += !fault.is_barrier;
    pthread_mutex_unlock(&checked->lock);
}

static void refuse(const struct lw_launch *launch, const struct lw_check_site *site,
                   const struct lw_check_object *object, int64_t offset, uint64_t bytes, uint64_t size, uint64_t x,
                   uint64_t y, uint64_t z)
{
    note(launch, (struct fault){
                     .site = site, .id = {x, y, z}, .object = object, .offset = offset, .bytes = bytes, .size = size});
}

static void begin_gathering(const struct lw_launch *launch, const struct lw_check_site *site, const uint64_t id[3])
{
    uint64_t items = 1;
    for (int d = 0; d < 3; d++) {
        uint64_t start = (id[d] - launch->global_offset[d]) / launch->local_size[d] * launch->local_size[d];
        items *= LW_MIN(launch->local_size[d], launch->global_size[d] - start);
    }
    gathering = (struct gathering){.serial = checked_run_of(launch)->inspection.serial,
                                   .group = linear_index(launch, id, launch->local_size),
                                   .items = items,
                                   .site = site,
                                   .first_id = {id[0], id[1], id[2]}};
}

/* The barrier is that of the first to arrive, unless that one has ended: then it is the one who missed it. */
static void note_disagreement(const struct lw_launch *launch, const struct lw_check_site *site, const uint64_t id[3])
{
    struct fault fault = {.is_barrier = true, .site = gathering.site ? gathering.site : site};
    fault.other_site = gathering.site ? site : NULL;
    memcpy(fault.id, gathering.site ? id : gathering.first_id, sizeof fault.id);
    gathering.failed = true;
    note(launch, fault);
}

static int arrive(const struct lw_launch *launch, const struct lw_check_site *site, uint64_t x, uint64_t y, uint64_t z)
{
    const uint64_t id[3] = {x, y, z};
    bool is_current = gathering.serial == checked_run_of(launch)->inspection.serial;
    if (is_current && gathering.failed && gathering.group == linear_index(launch, id, launch->local_size))
        return 0;
    if (!is_current || gathering.failed || gathering.arrived == gathering.items)
        begin_gathering(launch, site, id);
    if (site != gathering.site)
        note_disagreement(launch, site, id);
    if (++gathering.arrived == gathering.items && site && !gathering.failed)
        lw_inspection_pass_barrier(launch, id);
    return !gathering.failed;
}

static bool holds(const void *start, uint64_t size, const char *address, uint64_t bytes)
{
    uint64_t offset = (uintptr_t)address - (uintptr_t)start;
    return offset <= size && bytes <= size - offset;
}

/* Any other address may be the application's own memory. A thread keeps the allocations that it met last. */
static bool overruns_allocation(uint64_t serial, const char *address, uint64_t bytes)
{
    static _Thread_local struct recent {
        uint64_t serial, count;
        struct lw_svm_extent extents[8];
    } recent;
    if (recent.serial != serial)
        recent = (struct recent){.serial = serial};
    for (size_t i = 0; i < LW_MIN(recent.count, LW_COUNT(recent.extents)); i++)
        if (holds(recent.extents[i].start, recent.extents[i].size, address, bytes))
            return false;
    struct lw_svm_extent near = lw_svm_find_near(address, bytes);
    if (near.start)
        recent.extents[recent.count++ % LW_COUNT(recent.extents)] = near;
    return near.start && !holds(near.start, near.size, address, bytes);
}

/* A child reaches the arguments of the launch from the host through what it has captured. */
static bool is_in_argument(const struct lw_kernel_run *run, const char *address, uint64_t bytes)
{
    for (uint32_t i = 0; i < run->routine->info->argument_count; i++) {
        cl_mem memory = run->bindings[i].memory;
        if (memory && (holds(memory->data, memory->size, address, bytes) ||
                       holds(&memory->image, sizeof memory->image, address, bytes)))
            return true;
    }
    return run->origin && is_in_argument(run->origin, address, bytes);
}

static int may_touch(const struct lw_launch *launch, const char *address, uint64_t bytes)
{
    const struct checked_run *checked = checked_run_of(launch);
    const struct lw_kernel_run *run = checked->run;
    if (is_in_argument(run, address, bytes))
        return true;
    if (holds(launch->variables, run->module->info.variable_bytes, address, bytes))
        return true;
    if (checked->uses_svm)
        return (uintptr_t)address >= NULL_REACH && !overruns_allocation(checked->inspection.serial, address, bytes);
    /* What is left are the program's constants, in the kernel's shared object or, if captured, in an ancestor's. */
    Dl_info place, code;
    return dladdr(address, &place) &&
           (run->origin || (dladdr(run->loaded->code, &code) && place.dli_fbase == code.dli_fbase));
}

static struct lw_extent extent_of(const struct lw_kernel_run *run, uint32_t index)
{
    const struct lw_binding *binding = &run->bindings[index];
    if (!binding->is_svm)
        return (struct lw_extent){0, binding->memory ? binding->memory->size : binding->local_bytes};
    const char *pointer = lw_pointer_argument(run, index);
    struct lw_svm_extent allocation = lw_svm_find(pointer);
    if (pointer && !allocation.start)
        return LW_BOUNDLESS;
    return (struct lw_extent){(uintptr_t)pointer - (uintptr_t)allocation.start, allocation.size};
}

static const char *report_access(const struct lw_kernel_run *run, const struct fault *fault, struct lw_buffer *report)
{
    const struct lw_check_object *object = fault->object;
    lw_report_access(report, "access", fault->site);
    lw_report_number(report, "bytes", (int64_t)fault->bytes);
    if (!object) {
        lw_report_text(report, "kind", "stray");
        lw_report_nearest_buffer(report, run, (uint64_t)fault->offset, NULL_REACH);
        return "access outside every buffer";
    }
    bool is_null = fault->size == 0 && (object->argument != LW_NO_ARGUMENT || object->memory == LW_MEMORY_NONE);
    lw_report_text(report, "kind", is_null ? "null" : "out-of-bounds");
    lw_report_object(report, object);
    lw_report_number(report, "offset", fault->offset);
    lw_report_number(report, "size", (int64_t)fault->size);
    return is_null ? "access through NULL" : "out-of-bounds access";
}

static const char *report_barrier(const struct fault *fault, struct lw_buffer *report)
{
    lw_report_text(report, "kind", "barrier");
    if (fault->other_site)
        lw_report_number(report, "other_line", fault->other_site->line);
    return "barrier that part of a work-group misses";
}

static cl_int fail(const struct checked_run *checked)
{
    const struct fault *fault = &checked->first;
    const struct lw_kernel_run *run = checked->run;
    struct lw_buffer report = lw_kernel_report("fault", run);
    const char *summary = fault->is_barrier ? report_barrier(fault, &report) : report_access(run, fault, &report);
    lw_report_text(&report, "summary", summary);
    lw_report_text(&report, "severity", "error");
    lw_report_site(&report, fault->site);
    lw_report_numbers(&report, "work_item", fault->id, (uint32_t)run->launch.work_dim);
    lw_report_number(&report, "work_items", checked->refusals);
    lw_watch_send(&report);
    return lw_fail(CL_OUT_OF_RESOURCES, "%s:%u: %s in kernel %s", fault->site->file, fault->site->line, summary,
                   run->routine->info->name);
}

cl_int lw_run_checked(struct lw_kernel_run *run, lw_runner *runner)
{
    uint32_t count = run->routine->info->argument_count;
    struct checked_run *checked = malloc(sizeof *checked + (count + 1) * sizeof(struct lw_extent));
    if (!checked)
        return lw_out_of_memory();
    *checked = (struct checked_run){.run = run, .uses_svm = lw_uses_svm(run), .lock = PTHREAD_MUTEX_INITIALIZER};
    lw_inspection_open(&checked->inspection, run);
    struct lw_checks *checks = &checked->inspection.checks;
    checks->extents = checked->extents;
    checks->may_touch = may_touch;
    checks->refuse = refuse;
    checks->arrive = arrive;
    for (uint32_t i = 0; i < count; i++)
        checked->extents[i] = extent_of(run, i);
    checked->extents[count] = (struct lw_extent){0, run->module->info.variable_bytes};

    run->launch.checks = checks;
    cl_int status = runner(&run->command);
    lw_inspection_close(&checked->inspection);
    if (status == CL_SUCCESS && checked->first.site)
        status = fail(checked);
    free(checked);
    return status;
}
