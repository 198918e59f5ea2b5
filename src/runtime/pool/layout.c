#include "runtime/pool/layout.h"

#include "cpu/host.h"
#include "runtime/base/linking.h"
#include "support/log.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* Two CPUs get a half each, however they are related. */
enum { FEWEST_CPUS_FOR_TOPOLOGY = 3 };

static _Atomic(struct lw_unit_layout *) made;

static bool begins_core(const struct lw_topology *topology, unsigned cpu)
{
    return cpu == 0 || topology->cpus[cpu].domains[LW_CORE] != topology->cpus[cpu - 1].domains[LW_CORE];
}

/* Fewer units than CPUs are spread evenly, one to a core if they can be. More units take turns on the CPUs. */
static void place_units(struct lw_unit_layout *layout)
{
    const struct lw_topology *topology = layout->topology;
    unsigned cores = lw_count_domains(topology->cpus, topology->count, LW_CORE), count = layout->count, unit = 0;
    unsigned places = count <= cores ? cores : topology->count;
    for (unsigned cpu = 0, place = 0; cpu < topology->count; cpu++) {
        place += count > cores || begins_core(topology, cpu);
        for (; unit < count && (uint64_t)unit * places / count < place; unit++) {
            layout->units[unit] = topology->cpus[cpu];
            layout->units[unit].is_efficient &= count == topology->count;
            if (count > topology->count)
                layout->units[unit].domains[LW_CORE] = unit + 1;
        }
        layout->unit_at[topology->cpus[cpu].number % LW_MOST_CORES] = unit - 1;
    }
}

/* A process that has fewer threads than CPUs shares the machine, and others would choose the same CPUs. */
static enum lw_home choose_home(const struct lw_unit_layout *layout)
{
    const struct lw_topology *topology = layout->topology;
    if (topology->is_made_up)
        return LW_NO_HOME;
    if (layout->count == topology->count)
        return LW_HOME_CPU;
    return lw_count_domains(layout->units, layout->count, LW_NODE) > 1 ? LW_HOME_NODE : LW_NO_HOME;
}

static struct lw_unit_layout *layout_new(void)
{
    unsigned count = lw_host()->threads;
    struct lw_unit_layout *layout = calloc(1, sizeof *layout + count * sizeof *layout->units);
    if (!layout)
        return NULL;
    lw_begin_linking();
    layout->allowed = lw_allowed_cores();
    bool is_small =
        count == 1 || (CPU_COUNT_S(sizeof layout->allowed.mask, layout->allowed.mask) < FEWEST_CPUS_FOR_TOPOLOGY &&
                       !lw_topology_is_given());
    layout->topology = is_small ? lw_flat_topology(&layout->allowed) : lw_find_topology(&layout->allowed);
    lw_end_linking();
    if (!layout->topology) {
        free(layout);
        return NULL;
    }
    if (layout->topology->problem)
        lw_log("the threads know nothing of caches and nodes: %s", layout->topology->problem);
    layout->count = count;
    layout->online_cpus = sysconf(_SC_NPROCESSORS_ONLN);
    place_units(layout);
    layout->home = choose_home(layout);
    return layout;
}

const struct lw_unit_layout *lw_unit_layout(void)
{
    struct lw_unit_layout *layout = made, *none = NULL;
    if (layout || !(layout = layout_new()) || atomic_compare_exchange_strong(&made, &none, layout))
        return layout;
    free((void *)layout->topology);
    free(layout);
    return none;
}

unsigned lw_unit_here(const struct lw_unit_layout *layout)
{
    return layout->unit_at[(unsigned)sched_getcpu() % LW_MOST_CORES];
}
