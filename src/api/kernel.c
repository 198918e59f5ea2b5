/* Making kernels. */
#include "api/program_checks.h"

static cl_int create_named(cl_program program, struct lw_module *module, const char *name, cl_kernel *kernel)
{
    if (!name)
        return lw_fail(CL_INVALID_VALUE, "the kernel's name is NULL");
    struct lw_routine *routine = lw_module_routine(module, name);
    if (!routine)
        return lw_fail(CL_INVALID_KERNEL_NAME, "the program has no kernel named '%s'", name);
    return lw_kernel_new(program, module, routine, kernel);
}

cl_kernel lw_api_create_kernel(cl_program program, const char *name, cl_int *status_out)
{
    cl_kernel kernel = NULL;
    struct lw_module *module = NULL;
    cl_int status = lw_check_executable(program, &module);
    if (status == CL_SUCCESS)
        status = create_named(program, module, name, &kernel);
    lw_module_release(module);
    return lw_created(kernel, status, status_out);
}

static cl_int create_all(cl_program program, struct lw_module *module, cl_uint room, cl_kernel *kernels)
{
    if (room < lw_named_kernel_count(&module->info))
        return lw_fail(CL_INVALID_VALUE, "room for %u kernels, but the program has %u", room,
                       lw_named_kernel_count(&module->info));
    for (cl_uint made = 0; made < lw_named_kernel_count(&module->info); made++) {
        cl_int status = lw_kernel_new(program, module, &module->routines[made], &kernels[made]);
        if (status != CL_SUCCESS) {
            while (made)
                lw_release(kernels[--made]);
            return status;
        }
    }
    return CL_SUCCESS;
}

cl_int lw_api_create_kernels_in_program(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count_out)
{
    struct lw_module *module;
    LW_TRY(lw_check_executable(program, &module));
    cl_int status = kernels ? create_all(program, module, room, kernels) : CL_SUCCESS;
    if (status == CL_SUCCESS && count_out)
        *count_out = lw_named_kernel_count(&module->info);
    lw_module_release(module);
    return status;
}

cl_kernel lw_api_clone_kernel(cl_kernel source, cl_int *status_out)
{
    cl_kernel clone = NULL;
    cl_int status = lw_check(source, LW_KERNEL);
    if (status == CL_SUCCESS)
        status = lw_kernel_clone(source, &clone);
    return lw_created(clone, status, status_out);
}

cl_int lw_api_retain_kernel(cl_kernel kernel)
{
    return lw_check_and_retain(kernel, LW_KERNEL);
}

cl_int lw_api_release_kernel(cl_kernel kernel)
{
    return lw_check_and_release(kernel, LW_KERNEL);
}
