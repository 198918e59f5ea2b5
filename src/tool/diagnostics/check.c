#include "abi/specialization.h"
#include "support/settings.h"
#include "tool/base/json_fields.h"
#include "tool/base/output.h"
#include "tool/commands.h"
#include "tool/diagnostics/check_report.h"
#include "tool/diagnostics/watcher.h"

#include <stdlib.h>

static const uint64_t DEFAULT_LIMIT = UINT64_C(2) << 30, LEAST_LIMIT = 1 << 20;

struct check {
    json_object *places; /* a set: a loop of launches would repeat its fault without end */
    long long failed_launches, errors, warnings, notes;
};

static bool receive(void *state, json_object *report)
{
    struct check *check = state;
    if (!lw_field_is(report, "type", "fault"))
        return false;
    check->failed_launches += lw_field(report, "work_items") != NULL;
    const char *pair = lw_field(report, "other_work_item") ? "other_line" : NULL;
    if (!lw_is_first(check->places, report, (const char *[]){"kernel", "file", "line", "kind", "object", pair, NULL}))
        return false;
    check->errors += lw_field_is(report, "severity", "error");
    check->warnings += lw_field_is(report, "severity", "warning");
    check->notes += lw_field_is(report, "severity", "note");
    return true;
}

static bool summarize(void *state, json_object *summary)
{
    const struct check *check = state;
    lw_json_set_number(summary, "failed_launches", check->failed_launches);
    lw_json_set_number(summary, "errors", check->errors);
    lw_json_set_number(summary, "warnings", check->warnings);
    lw_json_set_number(summary, "notes", check->notes);
    return check->errors > 0;
}

static void print_summary(FILE *out, json_object *summary)
{
    long long launches = lw_number_field(summary, "launches"), failed = lw_number_field(summary, "failed_launches");
    long long errors = lw_number_field(summary, "errors"), warnings = lw_number_field(summary, "warnings");
    long long notes = lw_number_field(summary, "notes");
    if (!launches && !errors) {
        fputs("Nothing was checked: the command ran no kernel on Lanewise.\n", out);
        return;
    }
    fprintf(out, "Checked %lld launch%s: ", launches, launches == 1 ? "" : "es");
    if (failed)
        fprintf(out, "%lld failed", failed);
    else if (errors)
        fprintf(out, "%lld error%s", errors, lw_plural(errors));
    else
        fputs("no faults", out);
    if (warnings)
        fprintf(out, ", %lld warning%s", warnings, lw_plural(warnings));
    if (notes)
        fprintf(out, ", %lld note%s", notes, lw_plural(notes));
    fputs(".\n", out);
}

static int ask_for_checks(const struct lw_arguments *arguments)
{
    const char *size = lw_option_value(arguments, "memory-limit");
    uint64_t bytes = DEFAULT_LIMIT;
    const char *fault = size ? lw_parse_size(size, &bytes) : NULL;
    if (fault || bytes < LEAST_LIMIT)
        return lw_usage_error(arguments->command, "--memory-limit %s: %s", size, fault ? fault : "the least is 1M");
    char value[32];
    unsigned flags = (lw_has_option(arguments, "races") ? LW_CODE_RACES : 0) |
                     (lw_has_option(arguments, "uninitialized") ? LW_CODE_UNSET : 0) |
                     (lw_has_option(arguments, "all") ? LW_CODE_RACES | LW_CODE_UNSET | LW_CODE_NOTES : 0);
    snprintf(value, sizeof value, "%u:%u", flags, (unsigned)LW_MIN(bytes >> 20, UINT32_MAX));
    return setenv(LW_CHECKS_VARIABLE, value, 1) ? lw_error("out of memory") : LW_EXIT_OK;
}

static int run(const struct lw_arguments *arguments)
{
    static const struct lw_watcher watcher = {LW_WATCH_CHECK, "faults",  receive,
                                              lw_print_fault, summarize, print_summary};
    int code = ask_for_checks(arguments);
    if (code != LW_EXIT_OK)
        return code;
    struct check check = {.places = lw_json_object()};
    code = lw_watch(&watcher, &check, arguments);
    json_object_put(check.places);
    return code;
}

const struct lw_subcommand lw_check_command = {
    .name = "check",
    .summary = "find bad indices, races and unset values in a program's kernels",
    LW_WATCHER_OPERANDS,
    .description = "Runs COMMAND on Lanewise alone, with bounds checks on global, constant, local and\n"
                   "private memory, and watches for barriers that part of a work-group misses.\n"
                   "A bad access is not made: its work-item ends there, and the launch fails with\n"
                   "CL_OUT_OF_RESOURCES. What the options find is an error or a note, and the launch goes\n"
                   "on. Each faulty source line is reported once.\n",
    .exit_codes = "  1    a kernel has an error, or the report cannot be written\n" LW_WATCHER_EXIT_CODES,
    .options =
        (const struct lw_option[]){
            {"races", NULL, "also find work-items that touch one place with no barrier or atomic between", 0},
            {"uninitialized", NULL, "also find uses of private and local memory that nothing has set", 0},
            {"all", NULL, "both, and note misaligned accesses and signed overflow", 0},
            {"memory-limit", "SIZE", "what these may take for one launch (default: 2G)", 0},
            LW_WATCHER_OPTIONS,
            {0},
        },
    .run = run,
};
