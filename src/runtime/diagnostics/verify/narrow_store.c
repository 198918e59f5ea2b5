/* Code that is checked for races tells of every write. Here its checks refuse nothing, and only watch one byte. */
#include "abi/diagnostics/check.h"
#include "abi/diagnostics/report.h"
#include "runtime/diagnostics/verify/narrow.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct watchpoint {
    struct lw_checks checks; /* first, so that lw_launch.checks leads here */
    uintptr_t address;
    pthread_mutex_t lock; /* guards the rest */
    const struct lw_check_site *site;
    uint64_t id[3];
    bool has_faults; /* a work-item has overrun a variable and ended */
};

static int may_touch(const struct lw_launch *launch, const char *address, uint64_t bytes)
{
    (void)launch, (void)address, (void)bytes;
    return 1;
}

static void refuse(const struct lw_launch *launch, const struct lw_check_site *site,
                   const struct lw_check_object *object, int64_t offset, uint64_t bytes, uint64_t size, uint64_t x,
                   uint64_t y, uint64_t z)
{
    struct watchpoint *watchpoint = (struct watchpoint *)launch->checks;
    (void)site, (void)object, (void)offset, (void)bytes, (void)size, (void)x, (void)y, (void)z;
    pthread_mutex_lock(&watchpoint->lock);
    watchpoint->has_faults = true;
    pthread_mutex_unlock(&watchpoint->lock);
}

static int arrive(const struct lw_launch *launch, const struct lw_check_site *site, uint64_t x, uint64_t y, uint64_t z)
{
    (void)launch, (void)site, (void)x, (void)y, (void)z;
    return 1;
}

static void acquire(const struct lw_launch *launch, uint32_t memory, uint64_t x, uint64_t y, uint64_t z)
{
    (void)launch, (void)memory, (void)x, (void)y, (void)z;
}

static void meet(const struct lw_launch *launch, uint64_t x, uint64_t y, uint64_t z)
{
    (void)launch, (void)x, (void)y, (void)z;
}

static void touch(const struct lw_launch *launch, const struct lw_check_site *site,
                  const struct lw_check_object *object, int64_t offset, uintptr_t address, uint64_t bytes,
                  const unsigned char *value, uint32_t memory, uint32_t traits, uint64_t x, uint64_t y, uint64_t z)
{
    struct watchpoint *watchpoint = (struct watchpoint *)launch->checks;
    (void)object, (void)offset, (void)value, (void)memory;
    if (!(traits & LW_TOUCH_WRITES) || watchpoint->address - address >= bytes)
        return;
    pthread_mutex_lock(&watchpoint->lock);
    watchpoint->site = site;
    memcpy(watchpoint->id, (const uint64_t[]){x, y, z}, sizeof watchpoint->id);
    pthread_mutex_unlock(&watchpoint->lock);
}

static const struct lw_code *watching_code(const struct lw_kernel_run *run)
{
    struct lw_specialization specialization = lw_reference_specialization(run);
    specialization.flags |= LW_CODE_CHECKED | LW_CODE_RACES | LW_CODE_UNANNOUNCED;
    struct lw_buffer log = {0};
    const struct lw_loaded_code *loaded = lw_routine_code(run->routine, &specialization, &log);
    lw_buffer_free(&log);
    return loaded ? loaded->code : NULL;
}

static bool watch(const struct lw_kernel_run *run, struct lw_replica *replica, struct watchpoint *watchpoint)
{
    uint32_t count = run->routine->info->argument_count + 1;
    const struct lw_code *code = watching_code(run);
    struct lw_extent *extents = calloc(count, sizeof *extents);
    for (uint32_t i = 0; extents && i < count; i++)
        extents[i] = LW_BOUNDLESS;
    watchpoint->checks = (struct lw_checks){extents, may_touch, refuse, arrive, touch, acquire, .meet = meet};
    bool has_run =
        code && extents && lw_rerun(run, replica, (struct lw_rerun){.code = code, .checks = &watchpoint->checks});
    free(extents);
    return has_run;
}

void lw_report_store(struct lw_buffer *report, const struct lw_kernel_run *run, struct lw_replicas *replicas,
                     const struct lw_difference *difference)
{
    if (!lw_reset_trial(run, replicas))
        return;
    struct watchpoint watchpoint = {.address = (uintptr_t)lw_replica_address(&replicas->trial, difference->address),
                                    .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!watch(run, &replicas->trial, &watchpoint) || (watchpoint.has_faults && !watchpoint.site))
        return;
    lw_report_number(report, "stored", watchpoint.site != NULL);
    if (!watchpoint.site)
        return;
    lw_report_text(report, "file", watchpoint.site->file);
    lw_report_number(report, "line", watchpoint.site->line);
    lw_report_numbers(report, "work_item", watchpoint.id, (uint32_t)run->launch.work_dim);
}
