/* Chooses what the compiler is told about a launch. More makes faster code, but more versions to compile. */
#pragma once

#include "runtime/objects/kernel.h"

/* `range` has its global and local sizes and its offset. */
void lw_specialize(struct lw_specialization *specialization, cl_kernel kernel, cl_device_id device,
                   const struct lw_launch *range);
/* What a version's first launch adds to the flags, so as to allow quick code. */
uint32_t lw_first_tier_flags(cl_kernel kernel, cl_command_queue queue, const struct lw_launch *range);
/* The part that does not depend on the arguments. A local size of zeros stands for any. */
void lw_specialize_range(struct lw_specialization *specialization, const struct lw_routine *routine,
                         cl_device_id device, const struct lw_launch *range);
/* Disables what keeps this code from being right and fast for the launch, and adds the hints that follow from its
 * extent. Returns whether that has changed anything, which is rare. */
bool lw_revise(struct lw_specialization *specialization, cl_kernel kernel, cl_device_id device, struct lw_launch *range,
               const struct lw_code *code);
