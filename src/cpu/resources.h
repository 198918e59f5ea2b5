/* The share of the machine that this process may use. */
#pragma once

#include <stdint.h>

struct lw_resources {
    unsigned cores;  /* logical ones; at least 1 */
    uint64_t memory; /* bytes */
};

/* The affinity mask and the physical memory, within the limits of the process's control groups. */
struct lw_resources lw_usable_resources(void);

/* Lowers `resources` to the limits of cgroup v1 or v2. `membership` is a file like /proc/self/cgroup, and `mounts` a
 * directory like /sys/fs/cgroup. */
void lw_apply_cgroup_limits(struct lw_resources *resources, const char *membership, const char *mounts);
