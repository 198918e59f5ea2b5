#include "abi/sub_group_size.h"

#include <stdlib.h>
#include <string.h>

unsigned lw_sub_group_size(const struct lw_kernel_info *kernel, unsigned lanes)
{
    static const char start[] = LW_SUB_GROUP_SIZE_ATTRIBUTE "(";
    const char *attribute = strstr(kernel->attributes, start);
    unsigned size = attribute ? (unsigned)strtoul(attribute + strlen(start), NULL, 10) : 0;
    return size ? size : lanes;
}

bool lw_check_sub_group_sizes(const struct lw_program_info *info, unsigned lanes, struct lw_buffer *log)
{
    for (uint32_t i = 0; i < info->kernel_count; i++) {
        const struct lw_kernel_info *kernel = &info->kernels[i];
        if (kernel->uses & LW_USES_SUB_GROUPS && lw_sub_group_size(kernel, lanes) != lanes) {
            lw_buffer_printf(log,
                             "error: kernel '%s' has " LW_SUB_GROUP_SIZE_ATTRIBUTE
                             " or SubgroupSize %u, and the device's sub-groups have %u work-items\n",
                             kernel->name, lw_sub_group_size(kernel, lanes), lanes);
            return false;
        }
    }
    return true;
}
