#include "runtime/diagnostics/check/findings.h"

#include "abi/diagnostics/watcher.h"
#include "runtime/diagnostics/watch.h"

#include <string.h>

/* Inlining makes many sites of one line. */
static bool is_same_line(const struct lw_check_site *a, const struct lw_check_site *b)
{
    return a == b || (a && b && a->line == b->line && strcmp(a->file, b->file) == 0);
}

static bool is_same_object(const struct lw_check_object *a, const struct lw_check_object *b)
{
    return a == b || (a && b && strcmp(a->name, b->name) == 0);
}

/* An unset value has one read and may have many uses. */
static bool is_repeat(const struct lw_check_finding *a, const struct lw_check_finding *b)
{
    return is_same_line(a->site, b->site) &&
           (a->kind == LW_FOUND_UNSET || is_same_line(a->other_site, b->other_site)) &&
           is_same_object(a->object, b->object);
}

static bool is_lower(const uint64_t a[3], const uint64_t b[3])
{
    int d = a[2] != b[2] ? 2 : a[1] != b[1] ? 1 : 0;
    return a[d] < b[d];
}

static unsigned index_of(const struct lw_findings *findings, enum lw_finding_kind kind,
                         const struct lw_check_finding *finding)
{
    unsigned index = 0;
    while (index < findings->counts[kind] && !is_repeat(&findings->items[kind][index], finding))
        index++;
    return index;
}

void lw_findings_add(struct lw_findings *findings, const struct lw_check_finding *finding)
{
    unsigned *count = &findings->counts[finding->kind], index = index_of(findings, finding->kind, finding);
    struct lw_check_finding *items = findings->items[finding->kind];
    if (index < *count ? is_lower(finding->id, items[index].id) : index < LW_MOST_FINDINGS) {
        items[index] = *finding;
        *count += index == *count;
    }
}

void lw_findings_merge(struct lw_findings *findings, const struct lw_findings *more)
{
    for (enum lw_finding_kind kind = 0; kind < LW_FINDING_KINDS; kind++)
        for (unsigned i = 0; i < more->counts[kind]; i++)
            lw_findings_add(findings, &more->items[kind][i]);
}

void lw_report_site(struct lw_buffer *report, const struct lw_check_site *site)
{
    lw_report_text(report, "file", site->file);
    lw_report_number(report, "line", site->line);
}

void lw_report_access(struct lw_buffer *report, const char *name, const struct lw_check_site *site)
{
    static const char *const accesses[] = {"read", "write", "atomic operation"};
    lw_report_text(report, name, accesses[site->access]);
}

void lw_report_object(struct lw_buffer *report, const struct lw_check_object *object)
{
    static const char *const memories[] = {"private", "global", "constant", "local", "no"};
    if (object->argument != LW_NO_ARGUMENT)
        lw_report_number(report, "argument", object->argument);
    lw_report_text(report, "object", object->name);
    lw_report_text(report, "memory", memories[LW_MIN(object->memory, LW_MEMORY_NONE)]);
}

void lw_report_nearest_buffer(struct lw_buffer *report, const struct lw_kernel_run *run, uint64_t address,
                              uint64_t reach)
{
    const struct lw_kernel_info *info = run->routine->info;
    uint64_t least = UINT64_MAX;
    uint32_t nearest = 0;
    for (uint32_t i = 0; i < info->argument_count; i++) {
        cl_mem memory = run->bindings[i].memory;
        uint64_t start = memory ? (uintptr_t)memory->data : 0, end = memory ? start + memory->size : 0;
        uint64_t distance = address < start ? start - address : address - LW_MIN(address, end);
        if (memory && distance < least) {
            least = distance;
            nearest = i;
        }
    }
    lw_report_number(report, "address", (int64_t)address);
    if (least > reach)
        return;
    lw_report_number(report, "argument", nearest);
    lw_report_text(report, "object", info->arguments[nearest].name);
    lw_report_text(report, "memory", "global");
    lw_report_number(report, "offset", (int64_t)(address - (uintptr_t)run->bindings[nearest].memory->data));
    lw_report_number(report, "size", (int64_t)run->bindings[nearest].memory->size);
}

static void report_place(struct lw_buffer *report, const struct lw_kernel_run *run,
                         const struct lw_check_finding *finding)
{
    lw_report_access(report, "access", finding->site);
    if (!finding->object || finding->object->memory == LW_MEMORY_NONE) {
        lw_report_nearest_buffer(report, run, finding->address, 0);
        return;
    }
    lw_report_object(report, finding->object);
    /* System memory has no start, so the offset is from where the argument points. */
    bool is_boundless = (uint64_t)finding->offset >= LW_BOUNDLESS.offset / 2;
    lw_report_number(report, "offset", finding->offset - (is_boundless ? (int64_t)LW_BOUNDLESS.offset : 0));
}

static void report_other_site(struct lw_buffer *report, const struct lw_check_finding *finding)
{
    lw_report_text(report, "other_file", finding->other_site->file);
    lw_report_number(report, "other_line", finding->other_site->line);
}

static void report_race(struct lw_buffer *report, const struct lw_kernel_run *run,
                        const struct lw_check_finding *finding)
{
    report_place(report, run, finding);
    report_other_site(report, finding);
    lw_report_access(report, "other_access", finding->other_site);
    lw_report_numbers(report, "other_work_item", finding->other_id, (uint32_t)run->launch.work_dim);
}

static void report_unset(struct lw_buffer *report, const struct lw_kernel_run *run,
                         const struct lw_check_finding *finding)
{
    static const char *const uses[] = {"branch", "address", "store", "printf", "vote"};
    (void)run;
    if (finding->object)
        lw_report_object(report, finding->object);
    report_other_site(report, finding);
    lw_report_text(report, "use", uses[finding->other_site->access]);
}

static void report_misaligned(struct lw_buffer *report, const struct lw_kernel_run *run,
                              const struct lw_check_finding *finding)
{
    report_place(report, run, finding);
    lw_report_number(report, "bytes", (int64_t)finding->bytes);
    lw_report_number(report, "alignment", (int64_t)finding->alignment);
}

static void report_overflow(struct lw_buffer *report, const struct lw_kernel_run *run,
                            const struct lw_check_finding *finding)
{
    (void)run;
    lw_report_text(report, "operator", (const char[]){(char)finding->site->access, 0});
    lw_report_numbers(report, "operands", (const uint64_t *)finding->operands, LW_COUNT(finding->operands));
    lw_report_number(report, "bytes", (int64_t)finding->bytes);
}

static const struct {
    const char *name, *severity, *summary;
    void (*report)(struct lw_buffer *report, const struct lw_kernel_run *run, const struct lw_check_finding *finding);
} kinds[LW_FINDING_KINDS] = {
    [LW_FOUND_RACE] = {"race", "error", "race", report_race},
    [LW_FOUND_SAME_VALUE] = {"same-value", "note", "race between writes of the same value", report_race},
    [LW_FOUND_UNSET] = {"uninitialized", "error", "read of an uninitialized value", report_unset},
    [LW_FOUND_MISALIGNED] = {"misaligned", "note", "misaligned access", report_misaligned},
    [LW_FOUND_OVERFLOW] = {"overflow", "note", "signed overflow", report_overflow},
};

static void send_finding(const struct lw_check_finding *finding, const struct lw_kernel_run *run)
{
    struct lw_buffer report = lw_kernel_report("fault", run);
    lw_report_text(&report, "kind", kinds[finding->kind].name);
    lw_report_text(&report, "severity", kinds[finding->kind].severity);
    lw_report_text(&report, "summary", kinds[finding->kind].summary);
    lw_report_site(&report, finding->site);
    lw_report_numbers(&report, "work_item", finding->id, (uint32_t)run->launch.work_dim);
    kinds[finding->kind].report(&report, run, finding);
    lw_watch_send(&report);
}

/* Lines that race are not also said to write the same value. */
void lw_findings_send(const struct lw_findings *findings, const struct lw_kernel_run *run)
{
    for (enum lw_finding_kind kind = 0; kind < LW_FINDING_KINDS; kind++)
        for (const struct lw_check_finding *at = findings->items[kind];
             at < findings->items[kind] + findings->counts[kind]; at++)
            if (kind != LW_FOUND_SAME_VALUE || index_of(findings, LW_FOUND_RACE, at) == findings->counts[LW_FOUND_RACE])
                send_finding(at, run);
}
