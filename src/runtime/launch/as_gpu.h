/* What changes when the setting device_type makes the device a GPU, beside its type. */
#pragma once

#include "abi/kernel_info.h"
#include "runtime/objects/device.h"

/* Whether the kernel needs LW_CODE_WARPS. */
bool lw_needs_warps(const struct lw_kernel_info *kernel, cl_device_id device);
/* What the queries say of work-groups. With no kernel, of the device. */
uint64_t lw_preferred_multiple(const struct lw_kernel_info *kernel, cl_device_id device);
uint64_t lw_reported_group_size(const struct lw_kernel_info *kernel);
