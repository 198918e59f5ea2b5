#include "tool/base/json_fields.h"
#include "tool/base/offer_memory.h"
#include "tool/base/output.h"
#include "tool/commands.h"
#include "tool/diagnostics/profile/kernels.h"
#include "tool/diagnostics/profile/sampler.h"
#include "tool/diagnostics/watcher.h"

#include <errno.h>

/* The text shows the lines that matter, and the JSON all. */
enum { SHOWN_LINES = 5, FEWEST_SAMPLES = 10 };
static const double LEAST_SHOWN_SHARE = 0.03;

static const struct {
    const char *name, *words, *amount;
} activities[LW_FIRST_CODE] = {
    [LW_BUILDING] = {"building", "building programs", "cached"},
    [LW_COMPILING] = {"compiling", "compiling kernels", "cached"},
    [LW_TUNING] = {"tuning", "compiling in the background", "cached"},
    [LW_COPYING] = {"copying", "copying and filling", "bytes"},
    [LW_OTHER_KERNELS] = {"other_kernels", "kernels past the limit of versions", NULL},
};

struct profiling {
    struct lw_sampler sampler; /* its state is a struct lw_codes */
    uint64_t start;
};

static bool receive(void *state, json_object *report)
{
    struct lw_sampler *sampler = &((struct profiling *)state)->sampler;
    lw_add_report(sampler->state, report);
    lw_expect_new_code(sampler);
    return false;
}

static long tick(void *state, pid_t command)
{
    return lw_sample(&((struct profiling *)state)->sampler, command);
}

static bool summarize(void *state, json_object *summary)
{
    const struct profiling *profiling = state;
    const struct lw_profile *profile = profiling->sampler.profile;
    lw_json_set_number(summary, "nanoseconds", (int64_t)(lw_now() - profiling->start));
    for (size_t i = 0; i < LW_COUNT(activities); i++) {
        json_object *activity = lw_json_set(summary, activities[i].name, lw_json_object());
        lw_json_set_number(activity, "count", (int64_t)profile->accounts[i].count);
        lw_json_set_number(activity, "nanoseconds", (int64_t)profile->accounts[i].nanoseconds);
        if (activities[i].amount)
            lw_json_set_number(activity, activities[i].amount, (int64_t)profile->accounts[i].amount);
    }
    json_object *kernels = lw_json_set(summary, "kernels", lw_sum_up_kernels(profiling->sampler.state, profile));
    long long launches = (long long)profile->accounts[LW_OTHER_KERNELS].count, samples = 0;
    for (size_t i = 0; i < lw_item_count(kernels); i++) {
        launches += lw_number_field(lw_item(kernels, i), "launches");
        samples += lw_number_field(lw_item(kernels, i), "samples");
    }
    lw_json_set_number(summary, "launches", launches);
    if (!samples && profiling->sampler.error)
        lw_json_set_text(summary, "sampling_error", strerror(profiling->sampler.error));
    return false;
}

static void print_time(FILE *out, json_object *part, const char *count, json_object *summary)
{
    double nanoseconds = (double)lw_number_field(part, "nanoseconds");
    fprintf(out, "%12.3f %5.1f%% %9lld  ", nanoseconds / 1e6,
            100 * nanoseconds / (double)lw_number_field(summary, "nanoseconds"), lw_number_field(part, count));
}

static void print_activities(FILE *out, json_object *summary)
{
    for (size_t i = 0; i < LW_COUNT(activities); i++) {
        json_object *activity = lw_field(summary, activities[i].name);
        if ((!activities[i].amount || i == LW_TUNING) && !lw_number_field(activity, "count"))
            continue;
        print_time(out, activity, "count", summary);
        fputs(activities[i].words, out);
        if (lw_number_field(activity, "cached"))
            fprintf(out, ", %lld from the cache", lw_number_field(activity, "cached"));
        if (lw_number_field(activity, "bytes"))
            fprintf(out, ", %.1f MiB", (double)lw_number_field(activity, "bytes") / (1 << 20));
        fputc('\n', out);
    }
}

static void print_line(FILE *out, json_object *line)
{
    json_object *causes = lw_field(line, "causes");
    fprintf(out, "  %5.1f%%  ", 100 * json_object_get_double(lw_field(line, "share")));
    if (lw_number_field(line, "line"))
        fprintf(out, "%s:%lld", lw_text_field(line, "file"), lw_number_field(line, "line"));
    else
        fputs("no line: the program is SPIR-V or a binary without them", out);
    for (size_t i = 0; i < lw_item_count(causes); i++)
        fprintf(out, "%s%s%s%s", i ? ", " : ": ", lw_style(out, LW_WARNING), json_object_get_string(lw_item(causes, i)),
                lw_style(out, LW_PLAIN));
    fprintf(out, *lw_text_field(line, "text") ? "\n          | %s\n" : "\n", lw_text_field(line, "text"));
}

static void print_lines(FILE *out, json_object *kernel)
{
    json_object *lines = lw_field(kernel, "lines");
    long long samples = lw_number_field(kernel, "samples");
    if (!samples)
        return;
    fprintf(out, "\nkernel %s%s%s, %s%lld sample%s\n", lw_style(out, LW_BOLD), lw_text_field(kernel, "short_name"),
            lw_style(out, LW_PLAIN), samples < FEWEST_SAMPLES ? "only " : "", samples, samples == 1 ? "" : "s");
    for (size_t i = 0; i < LW_MIN(lw_item_count(lines), SHOWN_LINES); i++)
        if (!i || json_object_get_double(lw_field(lw_item(lines, i), "share")) >= LEAST_SHOWN_SHARE)
            print_line(out, lw_item(lines, i));
}

static void print_plan(FILE *out, json_object *kernel)
{
    long long threads = lw_number_field(kernel, "threads");
    const char *reason = lw_text_field(kernel, "reason");
    fprintf(out, "kernel %s, width %lld%s%s", lw_text_field(kernel, "short_name"), lw_number_field(kernel, "width"),
            *reason ? " as " : "", reason);
    if (lw_number_field(kernel, "reason_line"))
        fprintf(out, " (%s:%lld)", lw_text_field(kernel, "reason_file"), lw_number_field(kernel, "reason_line"));
    fprintf(out, "; %s code, plan %s; %lld thread%s\n", lw_text_field(kernel, "tier"), lw_text_field(kernel, "plan"),
            threads, threads == 1 ? "" : "s");
}

static void print_summary(FILE *out, json_object *summary)
{
    json_object *kernels = lw_field(summary, "kernels");
    fprintf(out, "%12s %6s %9s\n%12.3f %5.1f%% %9s  the whole command\n", "ms", "share", "count",
            (double)lw_number_field(summary, "nanoseconds") / 1e6, 100.0, "");
    print_activities(out, summary);
    for (size_t i = 0; i < lw_item_count(kernels); i++) {
        json_object *kernel = lw_item(kernels, i);
        print_time(out, kernel, "launches", summary);
        print_plan(out, kernel);
    }
    size_t too_short = 0;
    for (size_t i = 0; i < lw_item_count(kernels); i++) {
        print_lines(out, lw_item(kernels, i));
        too_short += lw_number_field(lw_item(kernels, i), "samples") < FEWEST_SAMPLES;
    }
    if (!lw_item_count(kernels))
        fputs("The command ran no kernel on Lanewise.\n", out);
    else if (lw_field(summary, "sampling_error"))
        fprintf(out,
                "There are no lines, as ptrace is refused: %s. A debugger, kernel.yama.ptrace_scope above 1, or a\n"
                "container's rules may be why.\n",
                lw_text_field(summary, "sampling_error"));
    else if (too_short)
        fprintf(out,
                "\n%zu of %zu kernels had too few samples to trust: try 'lanewise replay --repeat' on a capture.\n",
                too_short, lw_item_count(kernels));
}

static int run(const struct lw_arguments *arguments)
{
    static const struct lw_watcher watcher = {
        .mode = LW_WATCH_OFF, .receive = receive, .summarize = summarize, .print_summary = print_summary};
    struct lw_profile *profile = lw_offer_memory(LW_PROFILE_VARIABLE, sizeof *profile);
    if (!profile)
        return lw_error("cannot share memory with the command, through /proc: %s", strerror(errno));
    profile->pid_namespace = lw_pid_namespace();
    struct profiling profiling = {{.profile = profile, .take = lw_add_sample, .state = lw_codes_new()}, lw_now()};
    int code = lw_watch_closely(&watcher, tick, &profiling, arguments);
    lw_codes_free(profiling.sampler.state);
    return code;
}

const struct lw_subcommand lw_profile_command = {
    .name = "profile",
    .summary = "show where a program's OpenCL time goes, down to source lines",
    LW_WATCHER_OPERANDS,
    .description = "Runs COMMAND on Lanewise alone, and gives the time of building, compiling, copying and each\n"
                   "kernel, and each kernel's hottest source lines with what slows them. Kernels get the same\n"
                   "machine code as ever. Their threads are sampled with ptrace, 1,000 times a second or more,\n"
                   "which needs no root and sends COMMAND no signal.\n",
    .exit_codes = "  1    the report cannot be written\n" LW_WATCHER_EXIT_CODES,
    .options = (const struct lw_option[]){LW_WATCHER_OPTIONS, {0}},
    .run = run,
};
