/* What OpenCL leaves open in pipes and device-side enqueue, so that two right runs of a launch may differ. */
#pragma once

#include "runtime/diagnostics/replica.h"

/* Why a child's memory cannot be copied, or NULL. */
const char *lw_why_not_copied(const struct lw_kernel_run *run);
/* After both runs: where a pipe holds the same packets in another order, gives the reference's the launch's order. */
void lw_settle_pipes(const struct lw_kernel_run *run, struct lw_replica *expected);
/* Why a difference that remains says nothing about the code, or NULL. */
const char *lw_why_not_compared(const struct lw_kernel_run *run);
