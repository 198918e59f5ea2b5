/* Questions about programs and their builds. */
#include "api/program_checks.h"

#include <string.h>

static cl_int answer_buffer(struct lw_query query, const struct lw_buffer *text)
{
    return text->failed ? lw_out_of_memory() : lw_answer(query, lw_buffer_text(text), text->size + 1);
}

static cl_int answer_binary_sizes(cl_program program, struct lw_query query)
{
    struct lw_module *module = lw_program_module(program);
    struct lw_buffer sizes = {0};
    for (cl_uint i = 0; i < program->device_count; i++)
        lw_put_u64(&sizes, module ? module->bytes.size : 0);
    cl_int status = sizes.failed ? lw_out_of_memory() : lw_answer(query, sizes.data, sizes.size);
    lw_buffer_free(&sizes);
    lw_module_release(module);
    return status;
}

/* The value is the application's list of where to put each device's binary. */
static cl_int answer_binaries(cl_program program, struct lw_query query)
{
    unsigned char **places = query.value;
    size_t size = program->device_count * sizeof *places;
    if (places && query.size < size)
        return lw_fail(CL_INVALID_VALUE, "the list of binaries needs %zu bytes, not %zu", size, query.size);
    if (query.size_out)
        *query.size_out = size;
    struct lw_module *module = lw_program_module(program);
    for (cl_uint i = 0; places && module && i < program->device_count; i++)
        if (places[i])
            memcpy(places[i], module->bytes.data, module->bytes.size);
    lw_module_release(module);
    return CL_SUCCESS;
}

static cl_int answer_kernel_names(const struct lw_program_info *info, struct lw_query query)
{
    struct lw_buffer names = {0};
    for (uint32_t i = 0; i < lw_named_kernel_count(info); i++)
        lw_buffer_printf(&names, "%s%s", i ? ";" : "", info->kernels[i].name);
    cl_int status = answer_buffer(query, &names);
    lw_buffer_free(&names);
    return status;
}

static cl_int answer_about_executable(cl_program program, cl_program_info name, struct lw_query query)
{
    struct lw_module *module;
    LW_TRY(lw_check_executable(program, &module));
    cl_int status;
    if (name == CL_PROGRAM_NUM_KERNELS)
        status = LW_ANSWER(query, size_t, lw_named_kernel_count(&module->info));
    else if (name == CL_PROGRAM_KERNEL_NAMES)
        status = answer_kernel_names(&module->info, query);
    else
        status = LW_ANSWER(query, cl_bool, CL_FALSE);
    lw_module_release(module);
    return status;
}

cl_int lw_api_get_program_info(cl_program program, cl_program_info name, size_t size, void *value, size_t *size_out)
{
    LW_TRY(lw_check(program, LW_PROGRAM));
    struct lw_query query = {size, value, size_out};
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return LW_ANSWER(query, cl_uint, lw_references(program));
    case CL_PROGRAM_CONTEXT:
        return lw_answer_handle(query, program->object.context);
    case CL_PROGRAM_NUM_DEVICES:
        return LW_ANSWER(query, cl_uint, program->device_count);
    case CL_PROGRAM_DEVICES:
        return lw_answer(query, program->devices, program->device_count * sizeof(cl_device_id));
    case CL_PROGRAM_SOURCE:
        return program->origin == LW_FROM_SOURCE ? answer_buffer(query, &program->text) : lw_answer_text(query, "");
    case CL_PROGRAM_IL:
        return lw_answer(query, lw_buffer_text(&program->text), program->origin == LW_FROM_IL ? program->text.size : 0);
    case CL_PROGRAM_BINARY_SIZES:
        return answer_binary_sizes(program, query);
    case CL_PROGRAM_BINARIES:
        return answer_binaries(program, query);
    case CL_PROGRAM_NUM_KERNELS:
    case CL_PROGRAM_KERNEL_NAMES:
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        return answer_about_executable(program, name, query);
    default:
        return lw_unknown_query(name);
    }
}

static cl_int answer_about_build(const struct lw_build_state *state, cl_program_build_info name, struct lw_query query)
{
    static const cl_program_binary_type binary_types[] = {
        [LW_PRODUCT_OBJECT] = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
        [LW_PRODUCT_LIBRARY] = CL_PROGRAM_BINARY_TYPE_LIBRARY,
        [LW_PRODUCT_EXECUTABLE] = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
    };
    const struct lw_module *module = state->module;
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        return LW_ANSWER(query, cl_build_status, state->status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return answer_buffer(query, &state->options);
    case CL_PROGRAM_BUILD_LOG:
        return answer_buffer(query, &state->log);
    case CL_PROGRAM_BINARY_TYPE:
        return LW_ANSWER(query, cl_program_binary_type,
                         module ? binary_types[module->binary.product] : CL_PROGRAM_BINARY_TYPE_NONE);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return LW_ANSWER(query, size_t, module ? module->info.variable_bytes : 0);
    default:
        return lw_unknown_query(name);
    }
}

cl_int lw_api_get_program_build_info(cl_program program, cl_device_id device, cl_program_build_info name, size_t size,
                                     void *value, size_t *size_out)
{
    LW_TRY(lw_check(program, LW_PROGRAM));
    LW_TRY(lw_check_program_device(program, device));
    struct lw_build_state state = lw_program_build_state(program);
    cl_int status = answer_about_build(&state, name, (struct lw_query){size, value, size_out});
    lw_build_state_free(&state);
    return status;
}
