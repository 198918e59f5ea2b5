#include "runtime/launch/as_gpu.h"

#include "abi/sub_group_size.h"
#include "runtime/launch/tiling.h"
#include "support/settings.h"

/* No GPU has more. Programs round their ranges up to whole groups of the largest size, as darktable does. */
enum { LARGEST_GPU_GROUP = 1024 };

static bool has_warps(cl_device_id device)
{
    return lw_settings()->device_type_is_gpu && device->lanes > 1;
}

/* A kernel with sub-groups has those in lockstep already. */
bool lw_needs_warps(const struct lw_kernel_info *kernel, cl_device_id device)
{
    if (!has_warps(device) || kernel->uses & LW_USES_SUB_GROUPS)
        return false;
    bool has_local_memory = kernel->local_bytes;
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        has_local_memory |= kernel->arguments[i].kind == LW_ARGUMENT_LOCAL;
    return has_local_memory;
}

uint64_t lw_preferred_multiple(const struct lw_kernel_info *kernel, cl_device_id device)
{
    uint64_t multiple = has_warps(device) ? LW_WARP_SIZE : device->lanes;
    if (kernel && kernel->uses & LW_USES_SUB_GROUPS)
        multiple = lw_sub_group_size(kernel, device->lanes);
    return LW_MIN(multiple, lw_reported_group_size(kernel));
}

uint64_t lw_reported_group_size(const struct lw_kernel_info *kernel)
{
    uint64_t size = kernel ? lw_largest_group(kernel) : LW_MAX_GROUP_SIZE;
    return lw_settings()->device_type_is_gpu ? LW_MIN(size, LARGEST_GPU_GROUP) : size;
}
