#include "cpu/topology.h"

#include "support/macros.h"

#include <dlfcn.h>
#include <hwloc.h>
#include <stdlib.h>
#include <string.h>

/* The favoured cores of one design differ by less than this in their highest clock. */
enum { EFFICIENT_BELOW_PERCENT = 85 };

#define HWLOC_CALLS(X) \
    X(topology_init) \
    X(topology_set_components) \
    X(topology_load) \
    X(topology_destroy) \
    X(topology_is_thissystem) \
    X(get_obj_by_depth) \
    X(get_type_depth) \
    X(cpukinds_get_nr) X(cpukinds_get_by_cpuset) X(cpukinds_get_info)

struct hwloc {
#define DECLARE(name) __typeof__(hwloc_##name) *(name);
    HWLOC_CALLS(DECLARE)
    hwloc_topology_t machine;
};

static bool find_calls(struct hwloc *hwloc, void *library)
{
    bool has_all = true;
#define FIND(name) has_all &= (hwloc->name = dlsym(library, "hwloc_" #name)) != NULL;
    HWLOC_CALLS(FIND)
    return has_all;
}

bool lw_topology_is_given(void)
{
    return getenv("HWLOC_SYNTHETIC") || getenv("HWLOC_XMLFILE");
}

static struct lw_topology *topology_new(size_t cpus)
{
    return calloc(1, sizeof(struct lw_topology) + cpus * sizeof(struct lw_logical_cpu));
}

struct lw_topology *lw_flat_topology(const struct lw_core_set *allowed)
{
    unsigned count = CPU_COUNT_S(sizeof allowed->mask, allowed->mask);
    struct lw_topology *topology = topology_new(count);
    for (unsigned number = 0; topology && topology->count < count; number++)
        if (CPU_ISSET_S(number, sizeof allowed->mask, allowed->mask))
            topology->cpus[topology->count++] = (struct lw_logical_cpu){number, {[LW_CORE] = number + 1}, false};
    return topology;
}

/* In MHz. Without a clock, hwloc's ranking tells only the slowest kind from the others. */
static long speed_of_kind(const struct hwloc *hwloc, int kind)
{
    unsigned count = 0;
    int rank = -1;
    struct hwloc_info_s *facts;
    hwloc->cpukinds_get_info(hwloc->machine, kind, NULL, &rank, &count, &facts, 0);
    for (unsigned i = 0; i < count; i++)
        if (strcmp(facts[i].name, "FrequencyMaxMHz") == 0)
            return strtol(facts[i].value, NULL, 10);
    return rank != 0;
}

static bool is_efficient(const struct hwloc *hwloc, hwloc_obj_t cpu)
{
    int own = hwloc->cpukinds_get_by_cpuset(hwloc->machine, cpu->cpuset, 0);
    for (int kind = 0; own >= 0 && kind < hwloc->cpukinds_get_nr(hwloc->machine, 0); kind++)
        if (100 * speed_of_kind(hwloc, own) < EFFICIENT_BELOW_PERCENT * speed_of_kind(hwloc, kind))
            return true;
    return false;
}

static struct lw_logical_cpu describe(const struct hwloc *hwloc, hwloc_obj_t cpu)
{
    static const hwloc_obj_type_t types[] = {[LW_SOCKET] = HWLOC_OBJ_PACKAGE,
                                             [LW_NODE] = HWLOC_OBJ_NUMANODE,
                                             [LW_LEVEL_3] = HWLOC_OBJ_L3CACHE,
                                             [LW_LEVEL_2] = HWLOC_OBJ_L2CACHE,
                                             [LW_CORE] = HWLOC_OBJ_CORE};
    struct lw_logical_cpu found = {cpu->os_index, {[LW_CORE] = cpu->gp_index}, is_efficient(hwloc, cpu)};
    for (hwloc_obj_t above = cpu->parent; above; above = above->parent) {
        /* A node is no ancestor, but hangs beside the CPUs that it is near. */
        if (above->memory_arity && !found.domains[LW_NODE])
            found.domains[LW_NODE] = above->gp_index;
        for (size_t domain = 0; domain < LW_COUNT(types); domain++)
            if (above->type == types[domain])
                found.domains[domain] = above->gp_index;
    }
    return found;
}

/* NULL if none of them is allowed. */
static struct lw_topology *list_cpus(const struct hwloc *hwloc, const struct lw_core_set *allowed)
{
    hwloc_obj_t first = hwloc->get_obj_by_depth(hwloc->machine, hwloc->get_type_depth(hwloc->machine, HWLOC_OBJ_PU), 0);
    size_t count = 0;
    for (hwloc_obj_t cpu = first; cpu; cpu = cpu->next_cousin)
        count++;
    struct lw_topology *topology = topology_new(count);
    if (!topology)
        return NULL;
    topology->is_made_up = !hwloc->topology_is_thissystem(hwloc->machine);
    for (hwloc_obj_t cpu = first; cpu; cpu = cpu->next_cousin)
        if (topology->is_made_up || CPU_ISSET_S(cpu->os_index, sizeof allowed->mask, allowed->mask))
            topology->cpus[topology->count++] = describe(hwloc, cpu);
    if (topology->count)
        return topology;
    free(topology);
    return NULL;
}

static struct lw_topology *ask(void *library, const struct lw_core_set *allowed)
{
    struct hwloc hwloc;
    if (!find_calls(&hwloc, library) || hwloc.topology_init(&hwloc.machine) != 0)
        return NULL;
    /* That component moves the calling thread to each CPU in turn, and Linux tells as much. */
    hwloc.topology_set_components(hwloc.machine, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    struct lw_topology *topology = hwloc.topology_load(hwloc.machine) == 0 ? list_cpus(&hwloc, allowed) : NULL;
    hwloc.topology_destroy(hwloc.machine);
    return topology;
}

struct lw_topology *lw_find_topology(const struct lw_core_set *allowed)
{
    void *library = dlopen(LW_HWLOC_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    struct lw_topology *topology = library ? ask(library, allowed) : NULL;
    if (!topology && (topology = lw_flat_topology(allowed)))
        topology->problem = library ? "hwloc is older than 2.4, or has failed" : LW_HWLOC_LIBRARY " cannot be loaded";
    if (library)
        dlclose(library);
    return topology;
}

unsigned lw_count_domains(const struct lw_logical_cpu *cpus, unsigned count, enum lw_domain domain)
{
    unsigned domains = 1;
    for (unsigned i = 1; i < count; i++)
        domains += cpus[i].domains[domain] != cpus[i - 1].domains[domain];
    return domains;
}
