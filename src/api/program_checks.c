#include "api/program_checks.h"

cl_int lw_check_context_devices(cl_context context, cl_uint count, const cl_device_id *devices)
{
    if (!count != !devices)
        return lw_fail(CL_INVALID_VALUE, "num_devices is %u but device_list is %sNULL", count, devices ? "not " : "");
    for (cl_uint i = 0; i < count; i++)
        if (!lw_context_has_device(context, devices[i]))
            return lw_fail(CL_INVALID_DEVICE, "device %u of the list is not in the context", i);
    return CL_SUCCESS;
}

cl_int lw_check_program_device(cl_program program, cl_device_id device)
{
    if (!lw_program_has_device(program, device))
        return lw_fail(CL_INVALID_DEVICE, "not one of the program's devices");
    return CL_SUCCESS;
}

cl_int lw_check_kernel_device(cl_kernel kernel, cl_device_id *device)
{
    LW_TRY(lw_check(kernel, LW_KERNEL));
    if (!*device && kernel->program->device_count == 1)
        *device = kernel->program->devices[0];
    return lw_check_program_device(kernel->program, *device);
}

cl_int lw_check_argument_index(cl_kernel kernel, cl_uint index)
{
    LW_TRY(lw_check(kernel, LW_KERNEL));
    const struct lw_kernel_info *info = kernel->routine->info;
    if (index >= info->argument_count)
        return lw_fail(CL_INVALID_ARG_INDEX, "kernel %s has %u arguments, so none with index %u", info->name,
                       info->argument_count, index);
    return CL_SUCCESS;
}

cl_int lw_check_executable(cl_program program, struct lw_module **module)
{
    LW_TRY(lw_check(program, LW_PROGRAM));
    struct lw_build_state state = lw_program_build_state(program);
    bool built = state.status == CL_BUILD_SUCCESS && lw_module_is_executable(state.module);
    *module = built ? lw_module_retain(state.module) : NULL;
    lw_build_state_free(&state);
    return built ? CL_SUCCESS
                 : lw_fail(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built to an executable");
}
