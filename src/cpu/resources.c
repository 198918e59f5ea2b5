#include "cpu/resources.h"

#include "cpu/openmp.h"
#include "support/files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The file's number at `position`, or 0 for no file and for "max" or -1, which mean no limit. */
static uint64_t read_limit(const char *group, const char *name, int position)
{
    char path[PATH_MAX];
    struct lw_buffer text = {0};
    long long number = 0;
    if (!lw_path(path, "%s/%s", group, name) && !lw_read_file(path, 256, &text) && text.size)
        for (char *next = text.data; position >= 0; position--)
            number = strtoll(next, &next, 10);
    lw_buffer_free(&text);
    return number > 0 ? (uint64_t)number : 0;
}

static void limit_cores(struct lw_resources *resources, uint64_t quota, uint64_t period)
{
    if (quota && period)
        resources->cores = (unsigned)LW_MIN(resources->cores, LW_DIVIDE_UP(quota, period));
}

static void limit_memory(struct lw_resources *resources, uint64_t bytes)
{
    if (bytes)
        resources->memory = LW_MIN(resources->memory, bytes);
}

static void apply_unified(struct lw_resources *resources, const char *group)
{
    limit_cores(resources, read_limit(group, "cpu.max", 0), read_limit(group, "cpu.max", 1));
    limit_memory(resources, read_limit(group, "memory.max", 0));
    /* Above this one, the kernel stalls the process until it has given memory back. */
    limit_memory(resources, read_limit(group, "memory.high", 0));
}

static void apply_cpu(struct lw_resources *resources, const char *group)
{
    limit_cores(resources, read_limit(group, "cpu.cfs_quota_us", 0), read_limit(group, "cpu.cfs_period_us", 0));
}

static void apply_memory(struct lw_resources *resources, const char *group)
{
    limit_memory(resources, read_limit(group, "memory.limit_in_bytes", 0));
}

static const struct controller {
    const char *name; /* in the membership file, and of the mount; version 2 has none */
    void (*apply)(struct lw_resources *resources, const char *group);
} controllers[] = {{"", apply_unified}, {"cpu", apply_cpu}, {"memory", apply_memory}};

/* Every ancestor's limit holds too. In a container the mount's top may be the only one of them that exists. */
static void apply_ancestors(struct lw_resources *resources, const struct controller *controller, const char *mounts,
                            const char *group)
{
    char path[PATH_MAX];
    size_t top = strlen(mounts) + 1 + strlen(controller->name);
    if (lw_path(path, "%s/%s%s", mounts, controller->name, strcmp(group, "/") == 0 ? "" : group))
        return;
    for (char *end = path + strlen(path); end; end = strrchr(path + top, '/')) {
        *end = '\0';
        controller->apply(resources, path);
    }
}

/* A line is "ID:CONTROLLER,...:GROUP". */
static void apply_membership(struct lw_resources *resources, char *line, const char *mounts)
{
    strsep(&line, ":");
    char *names = strsep(&line, ":");
    while (line && names) {
        const char *name = strsep(&names, ",");
        for (size_t i = 0; i < LW_COUNT(controllers); i++)
            if (strcmp(name, controllers[i].name) == 0)
                apply_ancestors(resources, &controllers[i], mounts, line);
    }
}

void lw_apply_cgroup_limits(struct lw_resources *resources, const char *membership, const char *mounts)
{
    struct lw_buffer text = {0};
    if (!lw_read_file(membership, 1 << 16, &text))
        for (char *rest = text.data; rest;)
            apply_membership(resources, strsep(&rest, "\n"), mounts);
    lw_buffer_free(&text);
}

struct lw_core_set lw_allowed_cores(void)
{
    struct lw_core_set cores = {0};
    if (sched_getaffinity(getpid(), sizeof cores.mask, cores.mask) != 0)
        CPU_SET_S(0, sizeof cores.mask, cores.mask);
    lw_add_openmp_places(&cores);
    return cores;
}

struct lw_resources lw_usable_resources(const struct lw_core_set *allowed)
{
    struct lw_resources resources = {
        .cores = (unsigned)CPU_COUNT_S(sizeof allowed->mask, allowed->mask),
        .memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE),
    };
    lw_apply_cgroup_limits(&resources, "/proc/self/cgroup", "/sys/fs/cgroup");
    return resources;
}
