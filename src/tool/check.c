#include "tool/base/json_fields.h"
#include "tool/base/output.h"
#include "tool/commands.h"
#include "tool/watcher.h"

struct check {
    json_object *places; /* a set: a loop of launches would repeat its fault without end */
    long long failed_launches;
};

static bool receive(void *state, json_object *report)
{
    struct check *check = state;
    if (!lw_field_is(report, "type", "fault"))
        return false;
    check->failed_launches++;
    return lw_is_first(check->places, report, (const char *[]){"kernel", "file", "line", "kind", "object", NULL});
}

static void print_access(FILE *out, json_object *fault)
{
    long long offset = lw_number_field(fault, "offset"), bytes = lw_number_field(fault, "bytes");
    long long size = lw_number_field(fault, "size");
    fprintf(out, "  access:     %s of %lld byte%s at ", lw_text_field(fault, "access"), bytes, lw_plural(bytes));
    if (!lw_field(fault, "object")) {
        fprintf(out, "address %#llx\n", lw_number_field(fault, "address"));
        return;
    }
    fprintf(out, "offset %lld\n", offset);
    if (lw_field(fault, "argument"))
        fprintf(out, "  argument:   %lld (%s)%s, ", lw_number_field(fault, "argument"), lw_text_field(fault, "object"),
                lw_field_is(fault, "kind", "stray") ? " is the nearest" : "");
    else
        fprintf(out, "  object:     %s, ", lw_text_field(fault, "object"));
    if (lw_field_is(fault, "kind", "null"))
        fputs("which is NULL\n", out);
    else
        fprintf(out, "%lld byte%s of %s memory\n", size, lw_plural(size), lw_text_field(fault, "memory"));
}

static void print_report(FILE *out, json_object *fault)
{
    bool is_barrier = lw_field_is(fault, "kind", "barrier");
    if (lw_number_field(fault, "line"))
        fprintf(out, "%s:%lld: ", lw_text_field(fault, "file"), lw_number_field(fault, "line"));
    fprintf(out, "%serror:%s %s in kernel %s\n  work-item:  ", lw_style(out, LW_BAD), lw_style(out, LW_PLAIN),
            lw_text_field(fault, "summary"), lw_text_field(fault, "kernel"));
    lw_print_tuple(out, lw_field(fault, "work_item"));
    long long others = lw_number_field(fault, "work_items") - 1;
    if (others > 0 && !is_barrier)
        fprintf(out, ", the first of %lld that failed", others + 1);
    if (!is_barrier) {
        fputc('\n', out);
        print_access(out, fault);
    } else if (lw_field(fault, "other_line")) {
        fprintf(out, " waits at the barrier of line %lld instead\n", lw_number_field(fault, "other_line"));
    } else {
        fputs(" ended without reaching it\n", out);
    }
}

static bool summarize(void *state, json_object *summary)
{
    const struct check *check = state;
    lw_json_set_number(summary, "failed_launches", check->failed_launches);
    return check->failed_launches > 0;
}

static void print_summary(FILE *out, json_object *summary)
{
    long long launches = lw_number_field(summary, "launches"), failed = lw_number_field(summary, "failed_launches");
    if (failed)
        fprintf(out, "Checked %lld launch%s: %lld failed.\n", launches, launches == 1 ? "" : "es", failed);
    else if (launches)
        fprintf(out, "Checked %lld launch%s: no faults.\n", launches, launches == 1 ? "" : "es");
    else
        fputs("Nothing was checked: the command ran no kernel on Lanewise.\n", out);
}

static int run(const struct lw_arguments *arguments)
{
    static const struct lw_watcher watcher = {LW_WATCH_CHECK, "faults",  receive,
                                              print_report,   summarize, print_summary};
    struct check check = {.places = lw_json_object()};
    int code = lw_watch(&watcher, &check, arguments);
    json_object_put(check.places);
    return code;
}

const struct lw_subcommand lw_check_command = {
    .name = "check",
    .summary = "find bad indices and missed barriers in a program's kernels",
    LW_WATCHER_OPERANDS,
    .description = "Runs COMMAND on Lanewise alone, with bounds checks on global, constant, local and\n"
                   "private memory, and watches for barriers that part of a work-group misses.\n"
                   "A bad access is not made: its work-item ends there, and the launch fails with\n"
                   "CL_OUT_OF_RESOURCES. Each faulty source line is reported once.\n",
    .exit_codes = "  1    a kernel has a fault, or the report cannot be written\n" LW_WATCHER_EXIT_CODES,
    .options = (const struct lw_option[]){LW_WATCHER_OPTIONS, {0}},
    .run = run,
};
