/* The share of the machine that this process may use. */
#pragma once

#include <sched.h>
#include <stdint.h>

enum { LW_MOST_CORES = 8192 };

struct lw_core_set {
    cpu_set_t mask[LW_MOST_CORES / CPU_SETSIZE];
};

struct lw_resources {
    unsigned cores;  /* logical ones; at least 1 */
    uint64_t memory; /* bytes */
};

/* The main thread's affinity mask, as it was before OpenMP narrowed it: the caller may be one that the application has
 * pinned. Never empty. May take the dynamic loader's lock. */
struct lw_core_set lw_allowed_cores(void);

/* The allowed cores and the physical memory, within the limits of the process's control groups. */
struct lw_resources lw_usable_resources(const struct lw_core_set *allowed);

/* Lowers `resources` to the limits of cgroup v1 or v2. `membership` is a file like /proc/self/cgroup, and `mounts` a
 * directory like /sys/fs/cgroup. */
void lw_apply_cgroup_limits(struct lw_resources *resources, const char *membership, const char *mounts);
