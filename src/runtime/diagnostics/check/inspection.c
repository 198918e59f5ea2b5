#include "runtime/diagnostics/check/inspection.h"

#include "abi/diagnostics/watcher.h"
#include "runtime/diagnostics/check/unset.h"
#include "runtime/diagnostics/watch.h"

#include <stdlib.h>

struct lw_inspector {
    struct lw_inspector *next;
    struct lw_shadow unset;
    struct lw_findings findings;
    struct lw_group_timeline group;
};

static _Thread_local struct {
    uint64_t serial;
    struct lw_inspector *inspector; /* the launch of that serial owns it */
} current;

static struct lw_inspection *inspection_of(const struct lw_launch *launch)
{
    return (struct lw_inspection *)launch->checks;
}

static struct lw_inspector *add_inspector(struct lw_inspection *inspection)
{
    struct lw_inspector *inspector = calloc(1, sizeof *inspector);
    if (!inspector) {
        inspection->budget.has_run_out = true;
        return NULL;
    }
    inspector->unset.budget = &inspection->budget;
    pthread_mutex_lock(&inspection->lock);
    inspector->next = inspection->inspectors;
    inspection->inspectors = inspector;
    pthread_mutex_unlock(&inspection->lock);
    return inspector;
}

/* This thread's, or NULL if there was no memory for it. */
static struct lw_inspector *inspector_of(const struct lw_launch *launch)
{
    struct lw_inspection *inspection = inspection_of(launch);
    if (current.serial != inspection->serial) {
        current.serial = inspection->serial;
        current.inspector = add_inspector(inspection);
    }
    return current.inspector;
}

/* A work-item's visit to the state of the search for races. */
struct visit {
    struct lw_inspection *inspection;
    struct lw_inspector *inspector;
    struct lw_timeline *timeline;
    uint32_t item;
};

static void end_visit(const struct visit *visit)
{
    if (!visit->inspection->run->command.task.is_solitary)
        pthread_mutex_unlock(&visit->inspection->lock);
}

/* False if there is nothing to do, and no visit to end. */
static bool begin_visit(struct visit *visit, const struct lw_launch *launch, const uint64_t id[3])
{
    struct lw_inspection *inspection = inspection_of(launch);
    *visit = (struct visit){inspection, inspection->seeks_races ? inspector_of(launch) : NULL,
                            &inspection->races.timeline, 0};
    if (!visit->inspector)
        return false;
    if (!inspection->run->command.task.is_solitary)
        pthread_mutex_lock(&inspection->lock);
    visit->item = lw_timeline_enter(visit->timeline, &visit->inspector->group, id);
    return true;
}

static bool is_shared(uint32_t memory)
{
    return memory == LW_MEMORY_GLOBAL || memory == LW_MEMORY_LOCAL;
}

static enum lw_scope scope_of(uint32_t memory)
{
    return memory == LW_MEMORY_LOCAL ? LW_SCOPE_GROUP : LW_SCOPE_LAUNCH;
}

static void touch(const struct lw_launch *launch, const struct lw_check_site *site,
                  const struct lw_check_object *object, int64_t offset, uintptr_t address, uint64_t bytes,
                  const unsigned char *value, uint32_t memory, uint32_t traits, uint64_t x, uint64_t y, uint64_t z)
{
    struct visit visit;
    if (memory == LW_MEMORY_PRIVATE || !begin_visit(&visit, launch, (const uint64_t[]){x, y, z}))
        return;
    struct lw_touch facts = {site, object, offset, address, bytes, value, memory, traits, visit.item};
    if (is_shared(memory) && !lw_timeline_has_ended(visit.timeline))
        lw_races_touch(&visit.inspection->races, &visit.inspector->group, &facts, &visit.inspector->findings);
    if (traits & LW_TOUCH_RELEASES)
        lw_timeline_release(visit.timeline, &visit.inspector->group, visit.item, scope_of(memory));
    end_visit(&visit);
}

static void acquire(const struct lw_launch *launch, uint32_t memory, uint64_t x, uint64_t y, uint64_t z)
{
    struct visit visit;
    if (!begin_visit(&visit, launch, (const uint64_t[]){x, y, z}))
        return;
    lw_timeline_acquire(visit.timeline, &visit.inspector->group, visit.item, scope_of(memory));
    end_visit(&visit);
}

static void meet(const struct lw_launch *launch, uint64_t x, uint64_t y, uint64_t z)
{
    struct visit visit;
    if (!begin_visit(&visit, launch, (const uint64_t[]){x, y, z}))
        return;
    lw_timeline_meet(visit.timeline, &visit.inspector->group, visit.item);
    end_visit(&visit);
}

void lw_inspection_pass_barrier(const struct lw_launch *launch, const uint64_t id[3])
{
    struct visit visit;
    if (!begin_visit(&visit, launch, id))
        return;
    lw_timeline_pass_barrier(visit.timeline, &visit.inspector->group);
    end_visit(&visit);
}

static uint64_t load_shadow(const struct lw_launch *launch, uintptr_t address, uint64_t bytes, unsigned char *masks)
{
    static const struct lw_shadow empty;
    const struct lw_inspector *inspector = inspector_of(launch);
    return lw_unset_load(inspector ? &inspector->unset : &empty, address, bytes, masks);
}

static void store_shadow(const struct lw_launch *launch, uintptr_t address, uint64_t bytes, const unsigned char *masks,
                         uint64_t origin)
{
    struct lw_inspector *inspector = inspector_of(launch);
    if (inspector)
        lw_unset_store(&inspector->unset, address, bytes, masks, origin);
}

static void fill_shadow(const struct lw_launch *launch, uintptr_t address, uint64_t bytes, uint32_t mask,
                        uint64_t origin)
{
    struct lw_inspector *inspector = inspector_of(launch);
    if (inspector)
        lw_unset_fill(&inspector->unset, address, bytes, (unsigned char)mask, origin);
}

static void copy_shadow(const struct lw_launch *launch, uintptr_t to, uint64_t bytes, uintptr_t from)
{
    struct lw_inspector *inspector = inspector_of(launch);
    if (inspector && from)
        lw_unset_copy(&inspector->unset, to, bytes, from);
    else
        fill_shadow(launch, to, bytes, 0, 0);
}

static void add(const struct lw_launch *launch, struct lw_check_finding finding)
{
    struct lw_inspector *inspector = inspector_of(launch);
    if (inspector)
        lw_findings_add(&inspector->findings, &finding);
}

/* A shuffle from a lane that is not there gives any origin. */
static const void *record_at(const struct lw_origins *origins, uint64_t index)
{
    return index < origins->count ? origins->records[index] : NULL;
}

static void use_unset(const struct lw_launch *launch, const struct lw_check_site *site,
                      const struct lw_origins *origins, uint64_t origin, uint64_t x, uint64_t y, uint64_t z)
{
    const struct lw_check_site *read = record_at(origins, origin >> LW_ORIGIN_SITE_SHIFT);
    add(launch, (struct lw_check_finding){.kind = LW_FOUND_UNSET,
                                          .site = read ? read : site,
                                          .other_site = site,
                                          .id = {x, y, z},
                                          .object = record_at(origins, (uint32_t)origin)});
}

static void misalign(const struct lw_launch *launch, const struct lw_check_site *site,
                     const struct lw_check_object *object, int64_t offset, uintptr_t address, uint64_t bytes,
                     uint64_t alignment, uint64_t x, uint64_t y, uint64_t z)
{
    add(launch, (struct lw_check_finding){.kind = LW_FOUND_MISALIGNED,
                                          .site = site,
                                          .id = {x, y, z},
                                          .object = object,
                                          .offset = offset,
                                          .address = address,
                                          .bytes = bytes,
                                          .alignment = alignment});
}

static void overflow(const struct lw_launch *launch, const struct lw_check_site *site, int64_t left, int64_t right,
                     uint64_t bytes, uint64_t x, uint64_t y, uint64_t z)
{
    add(launch,
        (struct lw_check_finding){
            .kind = LW_FOUND_OVERFLOW, .site = site, .id = {x, y, z}, .bytes = bytes, .operands = {left, right}});
}

/* One thread needs no lock and finds the same races each time, but groups that wait for each other need theirs. */
void lw_inspection_open(struct lw_inspection *inspection, struct lw_kernel_run *run)
{
    static atomic_ullong last_serial;
    const struct lw_code *code = run->loaded->code;
    *inspection = (struct lw_inspection){
        .checks = {.touch = touch,
                   .acquire = acquire,
                   .meet = meet,
                   .load_shadow = load_shadow,
                   .store_shadow = store_shadow,
                   .fill_shadow = fill_shadow,
                   .copy_shadow = copy_shadow,
                   .use_unset = use_unset,
                   .misalign = misalign,
                   .overflow = overflow},
        .run = run,
        .serial = ++last_serial,
        .budget = {.bytes = (int64_t)lw_watch_checks.megabytes << 20},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .races = {.shadow = {.budget = &inspection->budget}, .anchor = (intptr_t)code},
    };
    if (!(run->loaded->specialization.flags & LW_CODE_RACES))
        return;
    inspection->seeks_races =
        lw_timeline_open(&inspection->races.timeline, &run->launch, code, &inspection->races.shadow);
    inspection->is_too_large = !inspection->seeks_races;
    if (inspection->seeks_races && !code->waits)
        run->command.task.is_solitary = true;
}

static void send_gap(const struct lw_inspection *inspection, const char *reason)
{
    struct lw_buffer report = lw_kernel_report("fault", inspection->run);
    lw_report_text(&report, "kind", "incomplete");
    lw_report_text(&report, "severity", "warning");
    lw_report_text(&report, "summary", "incomplete check");
    lw_report_text(&report, "reason", reason);
    lw_watch_send(&report);
}

void lw_inspection_close(struct lw_inspection *inspection)
{
    struct lw_inspector *first = inspection->inspectors;
    for (const struct lw_inspector *other = first ? first->next : NULL; other; other = other->next)
        lw_findings_merge(&first->findings, &other->findings);
    if (first)
        lw_findings_send(&first->findings, inspection->run);
    if (inspection->budget.has_run_out)
        send_gap(inspection, "its memory ran out, so only part of the launch was watched; see --memory-limit");
    else if (inspection->is_too_large || lw_timeline_has_ended(&inspection->races.timeline))
        send_gap(inspection, "races are sought only up to 2^32 work-items, and as many barriers and atomics");

    for (struct lw_inspector *inspector = first, *next; inspector; inspector = next) {
        next = inspector->next;
        lw_shadow_free(&inspector->unset);
        free(inspector);
    }
    lw_shadow_free(&inspection->races.shadow);
}
