/* intel_reqd_sub_group_size, which is also what SPIR-V's SubgroupSize becomes. */
#pragma once

#include "abi/kernel_info.h"
#include "support/buffer.h"

#define LW_SUB_GROUP_SIZE_ATTRIBUTE "intel_reqd_sub_group_size"
/* What SPIR-V's SubgroupsPerWorkgroup becomes. OpenCL C has no such attribute. */
#define LW_SUB_GROUP_COUNT_ATTRIBUTE "required_num_sub_groups"

/* Every variant has the powers of two between these. */
enum { LW_SMALLEST_SUB_GROUP = 4, LW_LARGEST_SUB_GROUP = 64 };

/* What programs take a GPU's preferred multiple for: so many work-items share local memory with no barrier. */
enum { LW_WARP_SIZE = 32 };

/* The size of the kernel's sub-groups on a device of `lanes`. With 0 lanes, the size that it requires, or 0. */
unsigned lw_sub_group_size(const struct lw_kernel_info *kernel, unsigned lanes);
/* The number of sub-groups that the kernel requires in a work-group, or 0. */
unsigned lw_sub_group_count(const struct lw_kernel_info *kernel);
/* Returns false, with the reason in `log`, if a kernel requires a size that is neither one of those nor the device's
 * `lanes`, and could tell the difference. */
bool lw_check_sub_group_sizes(const struct lw_program_info *info, unsigned lanes, struct lw_buffer *log);
