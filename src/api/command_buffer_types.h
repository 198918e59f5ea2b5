/* cl_khr_command_buffer 1.0 and cl_khr_command_buffer_mutable_dispatch 0.9.5. Their types have changed from revision
 * to revision, so they are not taken from the headers. */
#pragma once

#include "api/newer_names.h"

enum {
    LW_MUTABLE_FIELDS = CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR | CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR |
                        CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR | CL_MUTABLE_DISPATCH_ARGUMENTS_KHR |
                        CL_MUTABLE_DISPATCH_EXEC_INFO_KHR,
    LW_DISPATCH_CONFIG = 0, /* CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR */
};

/* cl_mutable_dispatch_config_khr. */
struct lw_dispatch_config {
    cl_mutable_command_khr command;
    cl_uint argument_count, pointer_count, exec_info_count, dimensions;
    const cl_mutable_dispatch_arg_khr *arguments, *pointers;
    const cl_mutable_dispatch_exec_info_khr *exec_infos;
    const size_t *offset, *global, *local;
};
