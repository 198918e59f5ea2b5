#include "runtime/pool/home.h"

#include "cpu/openmp.h"
#include "runtime/base/clock.h"
#include "support/files.h"

#include <stdlib.h>
#include <string.h>

/* Nanoseconds between two moves. They double while Linux keeps undoing them, since it then has a reason. */
enum { LEAST_PATIENCE = 1000000, MOST_PATIENCE = 1000000000 };

static void set_mask(struct lw_homing *homing, const struct lw_core_set *mask)
{
    sched_setaffinity(0, sizeof mask->mask, mask->mask);
    sched_getaffinity(0, sizeof homing->mask.mask, homing->mask.mask);
}

void lw_homing_begin(struct lw_homing *homing, const struct lw_unit_layout *layout, unsigned unit)
{
    *homing = (struct lw_homing){.layout = layout, .unit = unit, .bound_to = {0, layout->count}};
    /* OpenMP would take a thread that asks it for one of its own. */
    homing->allowed = lw_openmp_binds() ? layout->allowed : lw_allowed_cores();
    set_mask(homing, &homing->allowed);
}

/* A mask that somebody else has given this thread, as with `taskset -a -p`, holds from then on. */
static void notice_new_mask(struct lw_homing *homing)
{
    struct lw_core_set mask = {0};
    if (sched_getaffinity(0, sizeof mask.mask, mask.mask) == 0 && memcmp(&mask, &homing->mask, sizeof mask) != 0)
        homing->allowed = homing->mask = mask;
}

static bool is_home_of(const struct lw_unit_layout *layout, struct lw_units units, unsigned cpu)
{
    unsigned there = layout->unit_at[cpu % LW_MOST_CORES], node = layout->units[there].domains[LW_NODE];
    return lw_units_hold(units, there) ||
           (layout->home == LW_HOME_NODE && (node == layout->units[units.first].domains[LW_NODE] ||
                                             node == layout->units[units.first + units.count - 1].domains[LW_NODE]));
}

static void keep_to(struct lw_homing *homing, struct lw_units units)
{
    const struct lw_topology *topology = homing->layout->topology;
    struct lw_core_set mask = {0};
    for (const struct lw_logical_cpu *cpu = topology->cpus; cpu < topology->cpus + topology->count; cpu++)
        if (is_home_of(homing->layout, units, cpu->number))
            CPU_SET_S(cpu->number, sizeof mask.mask, mask.mask);
    CPU_AND_S(sizeof mask.mask, mask.mask, mask.mask, homing->allowed.mask);
    bool is_free = units.count == homing->layout->count || CPU_COUNT_S(sizeof mask.mask, mask.mask) == 0;
    set_mask(homing, is_free ? &homing->allowed : &mask);
}

/* Far more threads want to run than there are CPUs, so home is hardly free. The count may hold some that have just
 * gone to sleep. Linux writes "0.20 0.18 0.12 1/80 11206". */
static bool is_crowded(const struct lw_unit_layout *layout)
{
    struct lw_buffer text = {0};
    char *field = lw_read_file("/proc/loadavg", 256, &text) ? NULL : text.data;
    for (int i = 0; field && i < 3; i++)
        field = strchr(field + 1, ' ');
    bool is_full = field && strtol(field, NULL, 10) > 2 * layout->online_cpus;
    lw_buffer_free(&text);
    return is_full;
}

static bool may_move(struct lw_homing *homing)
{
    uint64_t now = lw_now(), stayed = now - homing->last_move;
    if (stayed < homing->patience)
        return false;
    homing->patience = stayed > 4 * homing->patience ? LEAST_PATIENCE : LW_MIN(2 * homing->patience, MOST_PATIENCE);
    homing->last_move = now;
    return !is_crowded(homing->layout);
}

void lw_go_home(struct lw_homing *homing, struct lw_units units)
{
    if (homing->layout->home == LW_NO_HOME)
        return;
    struct lw_units own = {homing->unit, 1};
    bool moves = !is_home_of(homing->layout, own, sched_getcpu()) && may_move(homing);
    if (!moves && units.first == homing->bound_to.first && units.count == homing->bound_to.count)
        return;
    notice_new_mask(homing);
    if (moves)
        keep_to(homing, own);
    keep_to(homing, units);
    homing->bound_to = units;
}
