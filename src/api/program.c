/* Making programs. */
#include "abi/spirv.h"
#include "api/program_checks.h"

#include <errno.h>
#include <string.h>

static cl_int check_text(cl_program program)
{
    if (program && !program->text.failed)
        return CL_SUCCESS;
    lw_release(program);
    return lw_out_of_memory();
}

static cl_int create_with_source(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                                 cl_program *program)
{
    LW_TRY(lw_check(context, LW_CONTEXT));
    if (!count || !strings)
        return lw_fail(CL_INVALID_VALUE, "no source strings");
    for (cl_uint i = 0; i < count; i++)
        if (!strings[i])
            return lw_fail(CL_INVALID_VALUE, "source string %u is NULL", i);
    *program = lw_program_new(context, LW_FROM_SOURCE, NULL, 0);
    for (cl_uint i = 0; *program && i < count; i++) {
        /* Many applications give the length of the array that holds the string. */
        size_t length = lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]);
        lw_buffer_append(&(*program)->text, strings[i], length);
    }
    return check_text(*program);
}

cl_program lw_api_create_program_with_source(cl_context context, cl_uint count, const char **strings,
                                             const size_t *lengths, cl_int *status_out)
{
    cl_program program = NULL;
    cl_int status = create_with_source(context, count, strings, lengths, &program);
    return lw_created(program, status, status_out);
}

static cl_int create_with_il(cl_context context, struct lw_bytes il, cl_program *program)
{
    LW_TRY(lw_check(context, LW_CONTEXT));
    char fault[LW_SPIRV_FAULT_SIZE] = "it is empty";
    if (!il.data || !il.size || !lw_check_spirv(il, fault))
        return lw_fail(CL_INVALID_VALUE, "not a SPIR-V module for this device: %s", fault);
    *program = lw_program_new(context, LW_FROM_IL, NULL, 0);
    if (*program)
        lw_buffer_append(&(*program)->text, il.data, il.size);
    return check_text(*program);
}

cl_program lw_api_create_program_with_il(cl_context context, const void *il, size_t length, cl_int *status_out)
{
    cl_program program = NULL;
    cl_int status = create_with_il(context, (struct lw_bytes){il, length}, &program);
    return lw_created(program, status, status_out);
}

static cl_int check_binary(const unsigned char *bytes, size_t length, struct lw_binary *binary)
{
    if (!bytes || !length)
        return lw_fail(CL_INVALID_VALUE, "a binary is NULL or has length 0");
    const char *fault = lw_binary_decode((struct lw_bytes){(const char *)bytes, length}, binary);
    return fault ? lw_fail(CL_INVALID_BINARY, "not a valid program binary: %s", fault) : CL_SUCCESS;
}

/* Binaries are the same for every device, so any one of them serves. */
static cl_int check_binaries(cl_uint count, const size_t *lengths, const unsigned char **binaries, cl_int *statuses,
                             struct lw_binary *binary)
{
    if (!count || !lengths || !binaries)
        return lw_fail(CL_INVALID_VALUE, "no devices, lengths or binaries");
    cl_int worst = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        cl_int status = check_binary(binaries[i], lengths[i], binary);
        if (statuses)
            statuses[i] = status;
        if (status != CL_SUCCESS && worst != CL_INVALID_VALUE)
            worst = status;
    }
    return worst;
}

static cl_int create_with_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                 const struct lw_binary *binary, cl_program *program)
{
    errno = 0;
    struct lw_module *module = lw_module_new(binary);
    if (!module)
        return errno == ENOMEM ? lw_out_of_memory()
                               : lw_fail(CL_INVALID_BINARY, "the binary's list of kernels is damaged");
    *program = lw_program_new(context, LW_FROM_BINARY, devices, count);
    if (!*program) {
        lw_module_release(module);
        return lw_out_of_memory();
    }
    (*program)->build.module = module;
    return CL_SUCCESS;
}

cl_program lw_api_create_program_with_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                             const size_t *lengths, const unsigned char **binaries, cl_int *statuses,
                                             cl_int *status_out)
{
    cl_program program = NULL;
    struct lw_binary binary;
    cl_int status = lw_check(context, LW_CONTEXT);
    if (status == CL_SUCCESS)
        status = lw_check_context_devices(context, count, devices);
    if (status == CL_SUCCESS)
        status = check_binaries(count, lengths, binaries, statuses, &binary);
    if (status == CL_SUCCESS)
        status = create_with_binary(context, count, devices, &binary, &program);
    return lw_created(program, status, status_out);
}

static cl_int refuse_built_in_kernels(cl_context context, cl_uint count, const cl_device_id *devices)
{
    LW_TRY(lw_check(context, LW_CONTEXT));
    LW_TRY(lw_check_context_devices(context, count, devices));
    return lw_fail(CL_INVALID_VALUE, "the device has no built-in kernels");
}

cl_program lw_api_create_program_with_built_in_kernels(cl_context context, cl_uint count, const cl_device_id *devices,
                                                       const char *names, cl_int *status_out)
{
    (void)names;
    return lw_created(NULL, refuse_built_in_kernels(context, count, devices), status_out);
}

cl_int lw_api_retain_program(cl_program program)
{
    return lw_check_and_retain(program, LW_PROGRAM);
}

cl_int lw_api_release_program(cl_program program)
{
    return lw_check_and_release(program, LW_PROGRAM);
}

cl_int lw_api_set_program_release_callback(cl_program program, void(CL_CALLBACK *notify)(cl_program, void *),
                                           void *user_data)
{
    (void)notify;
    (void)user_data;
    LW_TRY(lw_check(program, LW_PROGRAM));
    return lw_fail(CL_INVALID_OPERATION, "the device has no destructors for program-scope variables");
}

cl_int lw_api_set_program_specialization_constant(cl_program program, cl_uint id, size_t size, const void *value)
{
    LW_TRY(lw_check(program, LW_PROGRAM));
    if (program->origin != LW_FROM_IL)
        return lw_fail(CL_INVALID_PROGRAM, "the program was not made from SPIR-V");
    struct lw_constant constant = {.id = id};
    size_t expected = lw_spirv_constant_size(lw_bytes_of(&program->text), id);
    if (!expected)
        return lw_fail(CL_INVALID_SPEC_ID, "the module has no specialization constant %u", id);
    if (!value || size != expected || size > sizeof constant.value)
        return lw_fail(CL_INVALID_VALUE, "specialization constant %u needs a value of %zu bytes", id, expected);
    memcpy(&constant.value, value, size);
    return lw_program_set_constant(program, constant);
}
