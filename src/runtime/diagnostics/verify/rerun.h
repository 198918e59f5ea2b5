/* Runs a launch with other code, on a copy of its memory. It prints nothing. */
#pragma once

#include "runtime/diagnostics/replica.h"

/* In the last two, one thread takes the smallest tiles that the code allows. */
enum lw_rerun_order { LW_ANY_ORDER, LW_FORWARDS, LW_BACKWARDS };

struct lw_rerun {
    const struct lw_code *code;
    const struct lw_checks *checks; /* for checked code */
    enum lw_rerun_order order;
};

struct lw_replicas {
    struct lw_replica before, expected; /* the launch's memory as it was, and after the reference */
    struct lw_replica trial;            /* empty until it is first reset */
};

/* These are false if memory runs out. */
bool lw_rerun(const struct lw_kernel_run *run, struct lw_replica *replica, struct lw_rerun how);
/* Makes the trial replica hold what the memory did before the launch. */
bool lw_reset_trial(const struct lw_kernel_run *run, struct lw_replicas *replicas);
/* Both, on the trial replica. */
bool lw_try(const struct lw_kernel_run *run, struct lw_replicas *replicas, struct lw_rerun how);

/* Width 1, or the plainest vectors that keep the sub-groups, with every optimization off. */
struct lw_specialization lw_reference_specialization(const struct lw_kernel_run *run);
