/* Which logical CPUs share a core, a cache, a memory node or a socket, as hwloc tells. That library is loaded only
 * for the question, since it takes longer to load than the whole driver. */
#pragma once

#include "cpu/resources.h"

#include <stdbool.h>

#define LW_HWLOC_LIBRARY "libhwloc.so.15"

enum lw_domain { LW_SOCKET, LW_NODE, LW_LEVEL_3, LW_LEVEL_2, LW_CORE, LW_DOMAIN_COUNT };

struct lw_logical_cpu {
    unsigned number;                   /* as in an affinity mask */
    unsigned domains[LW_DOMAIN_COUNT]; /* equal in CPUs that share one; 0 where the machine has no such thing */
    bool is_efficient;                 /* it is a slower core of a hybrid */
};

struct lw_topology {
    const char *problem; /* why hwloc has told nothing, or NULL */
    bool is_made_up;     /* it has all CPUs of another machine: see lw_topology_is_given */
    unsigned count;
    struct lw_logical_cpu cpus[]; /* those of one domain stand together */
};

/* Whether one of hwloc's variables describes a machine to it. */
bool lw_topology_is_given(void);

/* Both describe the `allowed` CPUs, or return NULL if memory runs out. Give the result to free(). In a flat topology
 * each CPU is a core, and nothing more is known. The second gives one too if it has a problem. */
struct lw_topology *lw_flat_topology(const struct lw_core_set *allowed);
struct lw_topology *lw_find_topology(const struct lw_core_set *allowed);

/* Of the domains that these neighbouring CPUs lie in. */
unsigned lw_count_domains(const struct lw_logical_cpu *cpus, unsigned count, enum lw_domain domain);
