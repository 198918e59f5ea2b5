#include "api/diagnostics/trace.h"

#include "abi/diagnostics/watcher.h"
#include "api/diagnostics/trace_values.h"
#include "api/entry_points.h"
#include "api/icd.h"
#include "runtime/base/clock.h"
#include "runtime/objects/error.h"
#include "runtime/objects/object.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MOST_PARAMETERS = 16 };

typedef union lw_word word;

struct call {
    const struct lw_traced *entry;
    struct call *outer; /* the call from which the application was called back */
    word words[MOST_PARAMETERS];
    word stand_ins[MOST_PARAMETERS]; /* for outputs that the trace needs and the application did not ask for */
    unsigned count;
    struct lw_buffer reason;
};

static _Thread_local struct call *current_call;

void lw_trace_error(cl_int code, const char *reason)
{
    if (current_call) {
        lw_buffer_printf(&current_call->reason, "%s%s", current_call->reason.size ? "; " : "", reason);
        return;
    }
    struct lw_buffer report = lw_watch_report("error");
    lw_report_text(&report, "error", lw_error_name(code));
    lw_report_text(&report, "reason", reason);
    lw_watch_send(&report);
}

/* The error code is always needed, and so is the size of an output that the application has asked for. */
static void add_stand_ins(struct call *call)
{
    for (unsigned i = 0; i < call->count; i++) {
        char kind = *call->entry->parameters[i].kind;
        bool needed = kind == 'E' || ((kind == 'S' || kind == 'C') && call->words[i - 1].pointer);
        if (needed && !call->words[i].pointer)
            call->words[i].pointer = &call->stand_ins[i];
    }
}

static void report_values(const struct call *call, struct lw_buffer *report, bool outputs)
{
    uint32_t count = 0;
    lw_report_group(report, outputs ? "outputs" : "arguments");
    for (unsigned i = 0; i < call->count; i++) {
        char kind = *call->entry->parameters[i].kind;
        const word *value = &call->words[i];
        if (kind == 'u')
            count = value->narrow;
        if (outputs != (isupper(kind) != 0))
            continue;
        if (outputs && (kind == 'E' || !value->pointer || value->pointer == &call->stand_ins[i]))
            continue;
        struct lw_buffer text = {0};
        lw_show_value(&text, kind, value, count);
        lw_report_text(report, call->entry->parameters[i].name, lw_buffer_text(&text));
        lw_buffer_free(&text);
    }
    lw_report_group(report, "");
}

static void report_build_log(cl_program program, struct lw_buffer *report)
{
    cl_device_id device = NULL;
    size_t size = 0;
    if (!lw_is(program, LW_PROGRAM) || lw_api_get_program_info(program, CL_PROGRAM_DEVICES, 0, NULL, &size))
        return;
    struct lw_buffer devices = {0}, log = {0};
    if (lw_buffer_extend(&devices, size) &&
        lw_api_get_program_info(program, CL_PROGRAM_DEVICES, size, devices.data, NULL) == CL_SUCCESS)
        memcpy(&device, devices.data, sizeof(cl_device_id));
    if (device && lw_api_get_program_build_info(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) == CL_SUCCESS &&
        size > 1 && lw_buffer_extend(&log, size) &&
        lw_api_get_program_build_info(program, device, CL_PROGRAM_BUILD_LOG, size, log.data, NULL) == CL_SUCCESS)
        lw_report_text(report, "build_log", log.data);
    lw_buffer_free(&devices);
    lw_buffer_free(&log);
}

static void report_result(const struct call *call, word result, struct lw_buffer *report)
{
    char pointer[sizeof "0x" + 2 * sizeof result];
    bool has_code = call->count > 0 && *call->entry->parameters[call->count - 1].kind == 'E';
    bool gives_code = strcmp(call->entry->result_type, "cl_int") == 0;
    cl_int code = has_code ? *(cl_int *)call->words[call->count - 1].pointer : gives_code ? result.code : CL_SUCCESS;

    snprintf(pointer, sizeof pointer, "%p", result.pointer);
    if (strcmp(call->entry->result_type, "void") != 0)
        lw_report_text(report, "result", gives_code ? lw_error_name(code) : result.pointer ? pointer : "NULL");
    if (code != CL_SUCCESS)
        lw_report_text(report, "error", lw_error_name(code));
    if (call->reason.size)
        lw_report_text(report, "reason", lw_buffer_text(&call->reason));
    if (code == CL_SUCCESS)
        report_values(call, report, true);
}

static word invoke(struct call *call, struct lw_buffer *report)
{
    call->outer = current_call;
    current_call = call;
    int64_t start = (int64_t)lw_now();
    word result = call->entry->call(call->words + call->count);
    lw_report_number(report, "nanoseconds", (int64_t)lw_now() - start);
    lw_report_number(report, "start", start);
    current_call = call->outer;
    return result;
}

static bool calls(const struct call *call, const char *name)
{
    return strcmp(call->entry->name, name) == 0;
}

word lw_trace(const struct lw_traced *entry, const word *arguments)
{
    struct call call = {.entry = entry, .count = entry->count};
    for (unsigned i = 0; i < call.count; i++)
        call.words[i] = arguments[i];
    add_stand_ins(&call);

    /* A build's callback may release the program. */
    bool builds = calls(&call, "clBuildProgram") || calls(&call, "clCompileProgram");
    cl_program built = builds && lw_is(call.words[0].pointer, LW_PROGRAM) ? lw_retain(call.words[0].pointer) : NULL;

    struct lw_buffer report = lw_watch_report("call");
    lw_report_text(&report, "function", entry->name);
    report_values(&call, &report, false);
    word result = invoke(&call, &report);
    if (calls(&call, "clGetExtensionFunctionAddress") || calls(&call, "clGetExtensionFunctionAddressForPlatform"))
        result.pointer = lw_traced_twin(result.pointer);
    report_result(&call, result, &report);
    report_build_log(calls(&call, "clLinkProgram") ? result.pointer : built, &report);
    lw_watch_send(&report);

    lw_release(built);
    lw_buffer_free(&call.reason);
    return result;
}
