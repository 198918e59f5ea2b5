#include "abi/sub_group_size.h"

#include <stdlib.h>
#include <string.h>

/* No GPU has smaller sub-groups, so programs count on at least these, as OpenCV's optical flow does. On seeing
 * cl_intel_subgroups, its gemm and CLBlast's count on exactly these. */
enum { USUAL_SUB_GROUP = 8 };

static unsigned number_after(const struct lw_kernel_info *kernel, const char *start)
{
    const char *attribute = strstr(kernel->attributes, start);
    return attribute ? (unsigned)strtoul(attribute + strlen(start), NULL, 10) : 0;
}

unsigned lw_sub_group_count(const struct lw_kernel_info *kernel)
{
    return number_after(kernel, LW_SUB_GROUP_COUNT_ATTRIBUTE "(");
}

unsigned lw_sub_group_size(const struct lw_kernel_info *kernel, unsigned lanes)
{
    unsigned size = number_after(kernel, LW_SUB_GROUP_SIZE_ATTRIBUTE "(");
    if (size || !lanes)
        return size;
    if (kernel->uses & LW_USES_WARPS)
        return LW_WARP_SIZE;
    if (kernel->uses & LW_USES_INTEL_SUB_GROUPS)
        return USUAL_SUB_GROUP;
    return kernel->uses & LW_USES_SUB_GROUPS && lanes > 1 ? LW_MAX(lanes, USUAL_SUB_GROUP) : lanes;
}

bool lw_check_sub_group_sizes(const struct lw_program_info *info, unsigned lanes, struct lw_buffer *log)
{
    for (uint32_t i = 0; i < info->kernel_count; i++) {
        const struct lw_kernel_info *kernel = &info->kernels[i];
        unsigned size = lw_sub_group_size(kernel, lanes);
        bool is_offered = size >= LW_SMALLEST_SUB_GROUP && size <= LW_LARGEST_SUB_GROUP && !(size & (size - 1));
        if (kernel->uses & LW_USES_SUB_GROUPS && size != lanes && !is_offered) {
            lw_buffer_printf(log,
                             "error: kernel '%s' has " LW_SUB_GROUP_SIZE_ATTRIBUTE
                             " or SubgroupSize %u, and the device's sub-groups have 4, 8, 16, 32 or 64 work-items\n",
                             kernel->name, size);
            return false;
        }
    }
    return true;
}
