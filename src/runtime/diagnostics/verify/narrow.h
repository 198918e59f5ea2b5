/* Narrows a difference down, by running the launch again with other code. What cannot be found is left out. */
#pragma once

#include "runtime/diagnostics/verify/compare.h"
#include "runtime/diagnostics/verify/rerun.h"

/* Adds the line and the work-item that last write the place in the reference. */
void lw_report_store(struct lw_buffer *report, const struct lw_kernel_run *run, struct lw_replicas *replicas,
                     const struct lw_difference *difference);
/* Adds the optimizations without any one of which the launch agrees with the reference. */
void lw_report_cures(struct lw_buffer *report, const struct lw_kernel_run *run, struct lw_replicas *replicas,
                     const struct lw_difference *difference);
