/* The runtime's half of the checks that `lanewise check` makes only when asked: races, unset values and notes. */
#pragma once

#include "runtime/diagnostics/check/races.h"

#include <pthread.h>

struct lw_inspection {
    struct lw_checks checks; /* first, so that lw_launch.checks leads here */
    const struct lw_kernel_run *run;
    uint64_t serial; /* no two launches have the same */
    struct lw_shadow_budget budget;
    bool seeks_races, is_too_large;
    pthread_mutex_t lock;            /* guards the rest; `races` only if the launch has more than one thread */
    struct lw_inspector *inspectors; /* owned; one for each thread */
    struct lw_races races;
};

/* Fills in all but the checks of bounds and barriers. May limit the launch to one thread. */
void lw_inspection_open(struct lw_inspection *inspection, struct lw_kernel_run *run);
/* The whole group of this work-item has come to a barrier. */
void lw_inspection_pass_barrier(const struct lw_launch *launch, const uint64_t id[3]);
/* Sends the findings. */
void lw_inspection_close(struct lw_inspection *inspection);
