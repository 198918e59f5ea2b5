#include "runtime/objects/error.h"

#include "runtime/objects/context.h"
#include "support/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_REASON_BYTES = 1024 };

#define NAME(code) {code, #code}
static const struct {
    cl_int code;
    const char *name;
} names[] = {
    NAME(CL_SUCCESS),
    NAME(CL_DEVICE_NOT_FOUND),
    NAME(CL_DEVICE_NOT_AVAILABLE),
    NAME(CL_COMPILER_NOT_AVAILABLE),
    NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAME(CL_OUT_OF_RESOURCES),
    NAME(CL_OUT_OF_HOST_MEMORY),
    NAME(CL_PROFILING_INFO_NOT_AVAILABLE),
    NAME(CL_MEM_COPY_OVERLAP),
    NAME(CL_IMAGE_FORMAT_MISMATCH),
    NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED),
    NAME(CL_BUILD_PROGRAM_FAILURE),
    NAME(CL_MAP_FAILURE),
    NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET),
    NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAME(CL_COMPILE_PROGRAM_FAILURE),
    NAME(CL_LINKER_NOT_AVAILABLE),
    NAME(CL_LINK_PROGRAM_FAILURE),
    NAME(CL_DEVICE_PARTITION_FAILED),
    NAME(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
    NAME(CL_INVALID_VALUE),
    NAME(CL_INVALID_DEVICE_TYPE),
    NAME(CL_INVALID_PLATFORM),
    NAME(CL_INVALID_DEVICE),
    NAME(CL_INVALID_CONTEXT),
    NAME(CL_INVALID_QUEUE_PROPERTIES),
    NAME(CL_INVALID_COMMAND_QUEUE),
    NAME(CL_INVALID_HOST_PTR),
    NAME(CL_INVALID_MEM_OBJECT),
    NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
    NAME(CL_INVALID_IMAGE_SIZE),
    NAME(CL_INVALID_SAMPLER),
    NAME(CL_INVALID_BINARY),
    NAME(CL_INVALID_BUILD_OPTIONS),
    NAME(CL_INVALID_PROGRAM),
    NAME(CL_INVALID_PROGRAM_EXECUTABLE),
    NAME(CL_INVALID_KERNEL_NAME),
    NAME(CL_INVALID_KERNEL_DEFINITION),
    NAME(CL_INVALID_KERNEL),
    NAME(CL_INVALID_ARG_INDEX),
    NAME(CL_INVALID_ARG_VALUE),
    NAME(CL_INVALID_ARG_SIZE),
    NAME(CL_INVALID_KERNEL_ARGS),
    NAME(CL_INVALID_WORK_DIMENSION),
    NAME(CL_INVALID_WORK_GROUP_SIZE),
    NAME(CL_INVALID_WORK_ITEM_SIZE),
    NAME(CL_INVALID_GLOBAL_OFFSET),
    NAME(CL_INVALID_EVENT_WAIT_LIST),
    NAME(CL_INVALID_EVENT),
    NAME(CL_INVALID_OPERATION),
    NAME(CL_INVALID_GL_OBJECT),
    NAME(CL_INVALID_BUFFER_SIZE),
    NAME(CL_INVALID_MIP_LEVEL),
    NAME(CL_INVALID_GLOBAL_WORK_SIZE),
    NAME(CL_INVALID_PROPERTY),
    NAME(CL_INVALID_IMAGE_DESCRIPTOR),
    NAME(CL_INVALID_COMPILER_OPTIONS),
    NAME(CL_INVALID_LINKER_OPTIONS),
    NAME(CL_INVALID_DEVICE_PARTITION_COUNT),
    NAME(CL_INVALID_PIPE_SIZE),
    NAME(CL_INVALID_DEVICE_QUEUE),
    NAME(CL_INVALID_SPEC_ID),
    NAME(CL_MAX_SIZE_RESTRICTION_EXCEEDED),
    NAME(CL_INVALID_COMMAND_BUFFER_KHR),
    NAME(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR),
    NAME(CL_INVALID_MUTABLE_COMMAND_KHR),
};

void (*lw_error_observer)(cl_int code, const char *reason);

static _Thread_local cl_context audience;

const char *lw_error_name(cl_int code)
{
    for (size_t i = 0; i < LW_COUNT(names); i++)
        if (names[i].code == code)
            return names[i].name;
    return "an unknown error";
}

void lw_report_to(cl_context context)
{
    audience = context;
}

cl_int(lw_fail)(cl_int code, const char *format, ...)
{
    char message[MAX_REASON_BYTES];
    int start = snprintf(message, sizeof message, "%s: ", lw_error_name(code));
    va_list values;
    va_start(values, format);
    vsnprintf(message + start, sizeof message - (size_t)start, format, values);
    va_end(values);

    lw_log("%s", message);
    if (lw_error_observer)
        lw_error_observer(code, message + start);
    lw_context_notify(audience, message);
    return code;
}

/* Clang quotes the source after a line's number and a bar, and a warning's own text may speak of an error. */
static bool is_error(const char *line, size_t length)
{
    const char *error = memmem(line, length, "error: ", strlen("error: "));
    size_t before = error ? (size_t)(error - line) : 0;
    return error && line[strspn(line, " 0123456789")] != '|' &&
           !memmem(line, before, "warning: ", strlen("warning: ")) && !memmem(line, before, "note: ", strlen("note: "));
}

const char *lw_from_first_error(const char *log)
{
    for (const char *line = log, *end; *line; line = *end ? end + 1 : end) {
        end = strchrnul(line, '\n');
        if (is_error(line, (size_t)(end - line)))
            return line;
    }
    return log;
}

cl_int lw_out_of_memory(void)
{
    return lw_fail(CL_OUT_OF_HOST_MEMORY, "the driver could not allocate memory");
}
