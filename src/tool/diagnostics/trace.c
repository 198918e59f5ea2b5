#include "support/settings.h"
#include "tool/base/json_fields.h"
#include "tool/base/output.h"
#include "tool/commands.h"
#include "tool/diagnostics/capturing.h"
#include "tool/diagnostics/watcher.h"

#include <errno.h>
#include <stdlib.h>

struct trace {
    json_object *kernels; /* by name: the totals */
    json_object *running; /* by thread: the name of the kernel that has begun and not ended */
    long long calls, errors;
    bool found_no_device, read_type, made_queue;
    FILE *timeline;
    long long timeline_events;
};

static double milliseconds(json_object *object, const char *key)
{
    return (double)lw_number_field(object, key) / 1e6;
}

static void add_to_timeline(struct trace *trace, json_object *report, const char *name)
{
    json_object *event = lw_json_object();
    lw_json_set_text(event, "name", name);
    lw_json_set_text(event, "cat", lw_text_field(report, "type"));
    lw_json_set_text(event, "ph", "X");
    lw_json_set(event, "ts", lw_need(json_object_new_double(1e3 * milliseconds(report, "start"))));
    lw_json_set(event, "dur", lw_need(json_object_new_double(1e3 * milliseconds(report, "nanoseconds"))));
    lw_json_set_number(event, "pid", lw_number_field(report, "process"));
    lw_json_set_number(event, "tid", lw_number_field(report, "thread"));
    lw_json_set(event, "args", json_object_get(report));
    fprintf(trace->timeline, "%s\n%s", trace->timeline_events++ ? "," : "", json_object_to_json_string(event));
    json_object_put(event);
}

static void add_to_totals(struct trace *trace, json_object *launch)
{
    const char *name = lw_text_field(launch, "kernel");
    json_object *totals = lw_field(trace->kernels, name);
    if (!totals)
        totals = lw_json_set(trace->kernels, name, lw_json_object());
    lw_json_set_text(totals, "kernel", name);
    lw_json_set_number(totals, "width", lw_number_field(launch, "width"));
    lw_json_set_number(totals, "launches", lw_number_field(totals, "launches") + 1);
    lw_json_set_number(totals, "nanoseconds",
                       lw_number_field(totals, "nanoseconds") + lw_number_field(launch, "nanoseconds"));
}

static void follow_choice(struct trace *trace, json_object *call)
{
    trace->found_no_device |= lw_field_is(call, "error", "CL_DEVICE_NOT_FOUND");
    trace->read_type |= lw_field_is(lw_field(call, "arguments"), "param_name", "CL_DEVICE_TYPE");
    trace->made_queue |= strstr(lw_text_field(call, "function"), "clCreateCommandQueue") && !lw_field(call, "error");
}

/* Most programs that want a GPU either ask for one, or list all devices and read their types. */
static const char *advice(const struct trace *trace)
{
    if (trace->made_queue || !(trace->found_no_device || trace->read_type))
        return NULL;
    if (lw_settings()->device_type_is_gpu)
        return trace->found_no_device ? "If it wants a CPU, run it without --as-gpu and 'device_type = gpu'." : NULL;
    return "If it wants a GPU, run it with 'lanewise run --as-gpu -- COMMAND'.";
}

static bool receive(void *state, json_object *report)
{
    struct trace *trace = state;
    bool is_launch = lw_field_is(report, "type", "launch"), is_call = lw_field_is(report, "type", "call");
    if (lw_field_is(report, "type", "begin")) {
        lw_json_set_text(trace->running, lw_text_field(report, "thread"), lw_text_field(report, "kernel"));
        return false;
    }
    if (is_launch) {
        json_object_object_del(trace->running, lw_text_field(report, "thread"));
        add_to_totals(trace, report);
    }
    if (is_call)
        follow_choice(trace, report);
    trace->calls += is_call;
    trace->errors += lw_field(report, "error") != NULL;
    if (trace->timeline && (is_launch || is_call))
        add_to_timeline(trace, report, lw_text_field(report, is_call ? "function" : "kernel"));
    return true;
}

static void print_values(FILE *out, json_object *values, const char *first_separator)
{
    if (!values)
        return;
    const char *separator = first_separator;
    json_object_object_foreach(values, name, value) {
        fprintf(out, "%s%s=%s", separator, name, json_object_get_string(value));
        separator = ", ";
    }
}

static void print_call(FILE *out, json_object *call)
{
    fprintf(out, "%s(", lw_text_field(call, "function"));
    print_values(out, lw_field(call, "arguments"), "");
    fputc(')', out);
    if (lw_field(call, "result") && strcmp(lw_text_field(call, "result"), lw_text_field(call, "error")) != 0)
        fprintf(out, " = %s%s", lw_text_field(call, "result"), lw_field(call, "error") ? ", " : "");
    else if (lw_field(call, "error"))
        fputs(" = ", out);
    print_values(out, lw_field(call, "outputs"), ", ");
}

static void print_launch(FILE *out, json_object *launch)
{
    fprintf(out, "kernel %s ran in %.3f ms: global size ", lw_text_field(launch, "kernel"),
            milliseconds(launch, "nanoseconds"));
    lw_print_tuple(out, lw_field(launch, "global_size"));
    fputs(", local size ", out);
    lw_print_tuple(out, lw_field(launch, "local_size"));
    fprintf(out, ", width %lld", lw_number_field(launch, "width"));
    if (lw_field(launch, "origin"))
        fprintf(out, ", enqueued under %s", lw_text_field(launch, "origin"));
}

static void print_report(FILE *out, json_object *report)
{
    if (lw_number_field(report, "thread") != lw_number_field(report, "process"))
        fprintf(out, "[%lld] ", lw_number_field(report, "thread"));
    if (lw_field_is(report, "type", "call"))
        print_call(out, report);
    else if (lw_field_is(report, "type", "launch"))
        print_launch(out, report);
    if (lw_field(report, "error"))
        fprintf(out, "%s%s%s", lw_style(out, LW_BAD), lw_text_field(report, "error"), lw_style(out, LW_PLAIN));
    if (lw_field(report, "reason"))
        fprintf(out, ": %s", lw_text_field(report, "reason"));
    fputc('\n', out);
    for (const char *line = lw_text_field(report, "build_log"); *line;) {
        int length = (int)strcspn(line, "\n");
        fprintf(out, "  | %.*s\n", length, line);
        line += length + (line[length] != '\0');
    }
}

static int slowest_first(const void *a, const void *b)
{
    long long first = lw_number_field(*(json_object *const *)a, "nanoseconds");
    long long second = lw_number_field(*(json_object *const *)b, "nanoseconds");
    return (first < second) - (first > second);
}

static bool summarize(void *state, json_object *summary)
{
    struct trace *trace = state;
    lw_json_set_number(summary, "calls", trace->calls);
    lw_json_set_number(summary, "errors", trace->errors);
    if (advice(trace))
        lw_json_set_text(summary, "rejected_device", advice(trace));
    json_object_array_sort(lw_json_set(summary, "kernels", lw_json_values(trace->kernels)), slowest_first);
    lw_json_set(summary, "unfinished", lw_json_values(trace->running));
    return false;
}

static void print_summary(FILE *out, json_object *summary)
{
    json_object *kernels = lw_field(summary, "kernels"), *unfinished = lw_field(summary, "unfinished");
    long long calls = lw_number_field(summary, "calls"), errors = lw_number_field(summary, "errors");
    fprintf(out, "\n%lld call%s, %lld error%s.\n", calls, lw_plural(calls), errors, lw_plural(errors));
    if (lw_field(summary, "rejected_device"))
        fprintf(out, "The command looked for a device, and did not use Lanewise's.\n%s\n",
                lw_text_field(summary, "rejected_device"));
    if (lw_item_count(kernels) > 0)
        fprintf(out, "%12s %9s %12s %6s  %s\n", "total ms", "launches", "mean ms", "width", "kernel");
    for (size_t i = 0; i < lw_item_count(kernels); i++) {
        json_object *kernel = lw_item(kernels, i);
        double total = milliseconds(kernel, "nanoseconds");
        long long launches = lw_number_field(kernel, "launches");
        fprintf(out, "%12.3f %9lld %12.3f %6lld  %s\n", total, launches, total / (double)launches,
                lw_number_field(kernel, "width"), lw_text_field(kernel, "kernel"));
    }
    for (size_t i = 0; i < lw_item_count(unfinished); i++)
        fprintf(out, "Kernel %s was running when the command ended. If it crashed, try 'lanewise check'.\n",
                json_object_get_string(lw_item(unfinished, i)));
}

static int run(const struct lw_arguments *arguments)
{
    static const struct lw_watcher watcher = {LW_WATCH_TRACE, "events",  receive,
                                              print_report,   summarize, print_summary};
    const char *path = lw_option_value(arguments, "timeline");
    FILE *timeline = path ? fopen(path, "we") : NULL;
    if (path && !timeline)
        return lw_error("cannot write %s: %s", path, strerror(errno));
    if (timeline)
        fputs("{\"traceEvents\": [", timeline);

    struct trace trace = {.kernels = lw_json_object(), .running = lw_json_object(), .timeline = timeline};
    int code = lw_watch(&watcher, &trace, arguments);
    json_object_put(trace.kernels);
    json_object_put(trace.running);
    if (!timeline)
        return code;
    fputs("\n]}\n", timeline);
    return ferror(timeline) | fclose(timeline) ? lw_error("cannot write %s: %s", path, strerror(errno)) : code;
}

const struct lw_subcommand lw_trace_command = {
    .name = "trace",
    .summary = "log a program's OpenCL calls, and time its kernels",
    LW_WATCHER_OPERANDS,
    .description = "Runs COMMAND on Lanewise alone, and logs every OpenCL call with its arguments, its\n"
                   "result, the reason for an error, and build logs. Ends with the time by kernel.\n"
                   "Lines from other threads than a process's first begin with the thread's id.\n",
    .exit_codes = "  1    the report, the timeline or the capture cannot be written\n" LW_WATCHER_EXIT_CODES,
    .options =
        (const struct lw_option[]){
            {"timeline", "FILE", "also write calls and launches as Chrome trace JSON, for Perfetto", 0},
            LW_CAPTURE_OPTIONS("every launch"),
            LW_WATCHER_OPTIONS,
            {0},
        },
    .run = run,
};
