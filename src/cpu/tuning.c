#include "cpu/tuning.h"

#include "cpu/identity.h"

#include <string.h>
#include <strings.h>

enum { NETBURST_FAMILY = 0x0f, FIRST_ZEN_FAMILY = 0x17, ZEN5_FAMILY = 0x1a };

const char *const lw_tuning_names[LW_TUNING_COUNT] = {
    [LW_TUNING_GENERIC] = "generic", [LW_TUNING_ATOM] = "atom", [LW_TUNING_CORE] = "core",
    [LW_TUNING_XEON] = "xeon",       [LW_TUNING_ZEN] = "zen",   [LW_TUNING_ZEN5] = "zen5",
};

const char *const lw_gathers_names[LW_GATHERS_COUNT] = {
    [LW_GATHERS_UNKNOWN] = "unknown",
    [LW_GATHERS_FAST] = "fast",
    [LW_GATHERS_SLOW] = "slow",
};

/* The cores count, not the name on the box: some Xeons have Atom cores. A hybrid's large cores do most of its work. */
static enum lw_tuning_id tuning_of_intel(const struct lw_cpu *cpu)
{
    if (cpu->hybrid)
        return LW_TUNING_CORE;
    if (lw_has_only_atom_cores(cpu))
        return LW_TUNING_ATOM;
    if (cpu->cpu_class == LW_CPU_XEON && cpu->family != NETBURST_FAMILY)
        return LW_TUNING_XEON;
    return cpu->cpu_class == LW_CPU_CORE ? LW_TUNING_CORE : LW_TUNING_GENERIC;
}

enum lw_tuning_id lw_tuning_of(const struct lw_cpu *cpu)
{
    if (strcmp(cpu->vendor, "GenuineIntel") == 0)
        return tuning_of_intel(cpu);
    bool is_amd_design = cpu->cpu_class == LW_CPU_AMD || strcmp(cpu->vendor, "HygonGenuine") == 0;
    if (!is_amd_design || cpu->family < FIRST_ZEN_FAMILY)
        return LW_TUNING_GENERIC;
    return cpu->family >= ZEN5_FAMILY ? LW_TUNING_ZEN5 : LW_TUNING_ZEN;
}

static int position_or_zero(const char *name, const char *const *names, int count)
{
    for (int position = 0; position < count; position++)
        if (strcasecmp(name, names[position]) == 0)
            return position;
    return 0;
}

enum lw_tuning_id lw_tuning_named(const char *name)
{
    return position_or_zero(name, lw_tuning_names, LW_TUNING_COUNT);
}

enum lw_gathers lw_gathers_named(const char *name)
{
    return position_or_zero(name, lw_gathers_names, LW_GATHERS_COUNT);
}
