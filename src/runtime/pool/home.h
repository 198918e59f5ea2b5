/* Keeps a worker near its unit's caches and memory without pinning it. Linux wakes a thread on the CPU where it last
 * ran, if that is idle. So a worker that finds itself elsewhere moves home once, and then frees itself again: beside
 * another process, Linux can still move it away. Only the work of a sub-device holds it to that device's CPUs.
 *
 * A thread sets only its own mask, since seccomp filters such as snapd's let none set another's. */
#pragma once

#include "runtime/pool/layout.h"
#include "runtime/pool/team.h"

/* A worker's own. */
struct lw_homing {
    const struct lw_unit_layout *layout;
    unsigned unit;
    struct lw_core_set allowed, mask; /* the second is what the thread has last set */
    struct lw_units bound_to;
    uint64_t last_move, patience;
};

/* Frees a new thread of the mask of the one that started it, which may be pinned. */
void lw_homing_begin(struct lw_homing *homing, const struct lw_unit_layout *layout, unsigned unit);
/* Before work for a device with these units. */
void lw_go_home(struct lw_homing *homing, struct lw_units units);
