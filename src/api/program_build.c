/* Building, compiling and linking programs. */
#include "runtime/objects/program_build.h"
#include "api/program_checks.h"
#include "runtime/build/helper_pool.h"

#include <stdlib.h>

struct callback {
    void(CL_CALLBACK *notify)(cl_program program, void *user_data);
    void *user_data;
};

static cl_int check_common(cl_context context, cl_uint count, const cl_device_id *devices, struct callback callback)
{
    if (!callback.notify && callback.user_data)
        return lw_fail(CL_INVALID_VALUE, "user_data without a callback");
    return lw_check_context_devices(context, count, devices);
}

static cl_int check_build(cl_program program, cl_uint count, const cl_device_id *devices, struct callback callback)
{
    LW_TRY(lw_check(program, LW_PROGRAM));
    LW_TRY(check_common(program->object.context, count, devices, callback));
    for (cl_uint i = 0; i < count; i++)
        LW_TRY(lw_check_program_device(program, devices[i]));
    return CL_SUCCESS;
}

/* The callback hears of every build that began, whatever came of it. */
static cl_int report(cl_program program, cl_int status, struct callback callback)
{
    if (callback.notify && status != CL_INVALID_OPERATION)
        callback.notify(program, callback.user_data);
    return status;
}

cl_int lw_api_build_program(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                            void(CL_CALLBACK *notify)(cl_program, void *), void *user_data)
{
    struct callback callback = {notify, user_data};
    LW_TRY(check_build(program, count, devices, callback));
    if (program->origin == LW_FROM_LINK)
        return lw_fail(CL_INVALID_OPERATION, "a linked program cannot be built again");
    return report(program, lw_program_build(program, options), callback);
}

static cl_int check_headers(cl_context context, cl_uint count, const cl_program *headers, const char **names)
{
    if (!count != !headers || !count != !names)
        return lw_fail(CL_INVALID_VALUE, "num_input_headers is %u, which does not suit the lists", count);
    for (cl_uint i = 0; i < count; i++) {
        LW_TRY(lw_check(headers[i], LW_PROGRAM));
        if (headers[i]->object.context != context)
            return lw_fail(CL_INVALID_CONTEXT, "header %u belongs to another context", i);
        if (!names[i])
            return lw_fail(CL_INVALID_VALUE, "header %u has no name", i);
        if (headers[i]->origin != LW_FROM_SOURCE)
            return lw_fail(CL_INVALID_OPERATION, "header %s was not made from source", names[i]);
    }
    return CL_SUCCESS;
}

cl_int lw_api_compile_program(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                              cl_uint header_count, const cl_program *headers, const char **header_names,
                              void(CL_CALLBACK *notify)(cl_program, void *), void *user_data)
{
    struct callback callback = {notify, user_data};
    LW_TRY(check_build(program, count, devices, callback));
    if (program->origin == LW_FROM_SOURCE)
        LW_TRY(check_headers(program->object.context, header_count, headers, header_names));
    else if (program->origin != LW_FROM_IL)
        return lw_fail(CL_INVALID_OPERATION, "the program has no source or IL to compile");
    return report(program, lw_program_compile(program, options, headers, header_names, header_count), callback);
}

/* The caller releases the modules, even after a failure. */
static cl_int gather_modules(cl_context context, cl_uint count, const cl_program *inputs, struct lw_module **modules)
{
    for (cl_uint i = 0; i < count; i++) {
        LW_TRY(lw_check(inputs[i], LW_PROGRAM));
        if (inputs[i]->object.context != context)
            return lw_fail(CL_INVALID_CONTEXT, "input program %u belongs to another context", i);
        modules[i] = lw_program_module(inputs[i]);
        if (!modules[i] || lw_module_is_executable(modules[i]))
            return lw_fail(CL_INVALID_OPERATION, "input program %u is neither a compiled object nor a library", i);
    }
    return CL_SUCCESS;
}

static cl_int link_into(cl_program program, const char *options, cl_uint count, const cl_program *inputs)
{
    if (!count || !inputs)
        return lw_fail(CL_INVALID_VALUE, "no programs to link");
    struct lw_module **modules = calloc(count, sizeof *modules);
    if (!program || !modules) {
        free(modules);
        return lw_out_of_memory();
    }
    cl_int status = gather_modules(program->object.context, count, inputs, modules);
    if (status == CL_SUCCESS)
        status = lw_program_link(program, options, modules, count);
    for (cl_uint i = 0; i < count; i++)
        lw_module_release(modules[i]);
    free(modules);
    return status;
}

cl_program lw_api_link_program(cl_context context, cl_uint count, const cl_device_id *devices, const char *options,
                               cl_uint input_count, const cl_program *inputs,
                               void(CL_CALLBACK *notify)(cl_program, void *), void *user_data, cl_int *status_out)
{
    struct callback callback = {notify, user_data};
    cl_int status = lw_check(context, LW_CONTEXT);
    if (status == CL_SUCCESS)
        status = check_common(context, count, devices, callback);
    if (status != CL_SUCCESS)
        return lw_created(NULL, status, status_out);

    cl_program program = lw_program_new(context, LW_FROM_LINK, devices, count);
    status = link_into(program, options, input_count, inputs);
    /* After a failed link the application gets the program too, for its log. */
    if (status != CL_SUCCESS && status != CL_LINK_PROGRAM_FAILURE) {
        lw_release(program);
        return lw_created(NULL, status, status_out);
    }
    if (status_out)
        *status_out = status;
    report(program, status, callback);
    return program;
}

cl_int lw_api_unload_compiler(void)
{
    lw_helpers_stop_idle();
    return CL_SUCCESS;
}

cl_int lw_api_unload_platform_compiler(cl_platform_id platform)
{
    LW_TRY(lw_check(platform, LW_PLATFORM));
    return lw_api_unload_compiler();
}
