/* intel_reqd_sub_group_size, which is also what SPIR-V's SubgroupSize becomes. A program binary is the same for every
 * CPU, so only the runtime can tell whether the size is the device's. */
#pragma once

#include "abi/kernel_info.h"
#include "support/buffer.h"

#define LW_SUB_GROUP_SIZE_ATTRIBUTE "intel_reqd_sub_group_size"

/* The size that the kernel requires, or else `lanes`. */
unsigned lw_sub_group_size(const struct lw_kernel_info *kernel, unsigned lanes);
/* Returns false, with the reason in `log`, if a kernel requires another size and could tell the difference. */
bool lw_check_sub_group_sizes(const struct lw_program_info *info, unsigned lanes, struct lw_buffer *log);
