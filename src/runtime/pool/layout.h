/* Where the compute units lie in the machine. Units of one core, cache or node have neighbouring numbers. */
#pragma once

#include "cpu/topology.h"

/* What a worker returns to when it finds itself elsewhere. */
enum lw_home { LW_NO_HOME, LW_HOME_NODE, LW_HOME_CPU };

struct lw_unit_layout {
    const struct lw_topology *topology;
    enum lw_home home;
    long online_cpus;                /* of the whole machine */
    struct lw_core_set allowed;      /* when the layout was made */
    uint16_t unit_at[LW_MOST_CORES]; /* for each CPU's number, the unit on it or else one near it */
    unsigned count;                  /* lw_host()->threads */
    struct lw_logical_cpu units[];
};

/* Made at the first call that has the memory, and constant from then on. NULL until then. May load hwloc, so the
 * first call belongs on a thread of the application: that may be holding the dynamic loader's lock. */
const struct lw_unit_layout *lw_unit_layout(void);

/* The unit that this thread runs on or near. */
unsigned lw_unit_here(const struct lw_unit_layout *layout);
