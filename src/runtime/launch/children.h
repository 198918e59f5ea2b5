/* Device-side enqueue. The command of a launch from the host also runs all its descendants, in rounds: those that are
 * ready when one round has ended make up the next. So a child starts after its parent, which suits every flag. */
#pragma once

#include "runtime/launch/launch.h"

/* For a planned launch whose kernel has LW_USES_CHILDREN. */
void lw_allow_children(struct lw_kernel_run *run, cl_kernel kernel);

/* For a second run of a launch: from now on its enqueues succeed and its events are valid, but nothing comes of them.
 * `stand_in` must outlive that run. */
void lw_rehearse(struct lw_launch *launch, struct lw_member *stand_in);
