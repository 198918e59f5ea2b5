#include "tool/base/json_fields.h"
#include "tool/base/output.h"
#include "tool/commands.h"
#include "tool/diagnostics/capturing.h"
#include "tool/diagnostics/watcher.h"

#include <stdlib.h>

struct verification {
    json_object *seen; /* a set of the kernels that have been reported */
    long long differing, rounded, skipped;
    bool is_exact;
};

static const struct {
    const char *name, *words;
} explanations[] = {
    {"rounding", "Only the last bits of floating-point numbers differ. OpenCL allows that where operations are fused\n"
                 "  or, under fast-math options, reordered."},
    {"atomics", "The kernel uses atomics, whose order is not fixed. That could explain it."},
    {"race", "At width 1, the result changes with the order of the work-items: the kernel has a race, which could\n"
             "  explain it."},
    {"group", "The kernel uses no atomics, and the order of its work-groups does not matter. A race within a group,\n"
              "  such as a missing barrier, could explain it. If 'lanewise check --all' finds nothing,\n"
              "  this is a fault of Lanewise."},
    {"none", "The kernel uses no atomics, and the order of its work-items does not matter. If 'lanewise check --all'\n"
             "  finds nothing, this is a fault of Lanewise."},
};

static bool receive(void *state, json_object *report)
{
    struct verification *verification = state;
    bool differs = lw_field_is(report, "type", "difference"), is_skipped = lw_field_is(report, "type", "skipped");
    bool is_allowed = !verification->is_exact && lw_field_is(report, "explanation", "rounding");
    lw_json_set_text(report, "severity", is_allowed ? "note" : differs ? "error" : "warning");
    verification->differing += differs && !is_allowed;
    verification->rounded += is_allowed;
    verification->skipped += is_skipped;
    return (differs || is_skipped) &&
           lw_is_first(verification->seen, report, (const char *[]){"severity", "kernel", NULL});
}

static void print_store(FILE *out, json_object *report)
{
    if (!lw_field(report, "stored"))
        return;
    if (!lw_number_field(report, "stored")) {
        fputs("  store:      the reference does not write there\n", out);
        return;
    }
    fputs("  store:      ", out);
    if (lw_number_field(report, "line"))
        fprintf(out, "%s:%lld, ", lw_text_field(report, "file"), lw_number_field(report, "line"));
    fputs("by work-item ", out);
    lw_print_tuple(out, lw_field(report, "work_item"));
    fputc('\n', out);
}

static void print_cures(FILE *out, json_object *report)
{
    const char *best = lw_text_field(report, "optimization"), *others = lw_text_field(report, "other_optimizations");
    if (*best)
        fprintf(out, "  cure:       LANEWISE_DISABLE=%s%s%s\n", best, *others ? ", or any one of " : "", others);
    else if (lw_field(report, "optimization"))
        fputs("  cure:       no single optimization; try LANEWISE_VECTORIZE=0\n", out);
}

static void print_report(FILE *out, json_object *report)
{
    const char *kernel = lw_text_field(report, "kernel");
    if (lw_field_is(report, "type", "skipped")) {
        fprintf(out, "%swarning:%s kernel %s was not verified: %s\n", lw_style(out, LW_WARNING),
                lw_style(out, LW_PLAIN), kernel, lw_text_field(report, "reason"));
        return;
    }
    fprintf(out, "%s%s:%s kernel %s gives another result at width %lld than its reference\n",
            lw_style(out, lw_field_is(report, "severity", "note") ? LW_BOLD : LW_BAD),
            lw_text_field(report, "severity"), lw_style(out, LW_PLAIN), kernel, lw_number_field(report, "width"));
    if (lw_field(report, "argument"))
        fprintf(out, "  argument:   %lld (%s)\n", lw_number_field(report, "argument"), lw_text_field(report, "object"));
    else
        fprintf(out, "  object:     %s\n", lw_text_field(report, "object"));
    fprintf(out, "  offset:     %lld, the first of %lld values that differ\n", lw_number_field(report, "offset"),
            lw_number_field(report, "values"));
    fprintf(out, "  vectorized: %s\n  reference:  %s\n", lw_text_field(report, "vectorized"),
            lw_text_field(report, "reference"));
    print_store(out, report);
    print_cures(out, report);
    for (size_t i = 0; i < LW_COUNT(explanations); i++)
        if (lw_field_is(report, "explanation", explanations[i].name))
            fprintf(out, "  %s\n", explanations[i].words);
}

static bool summarize(void *state, json_object *summary)
{
    const struct verification *verification = state;
    lw_json_set_number(summary, "differing_launches", verification->differing);
    lw_json_set_number(summary, "rounded_launches", verification->rounded);
    lw_json_set_number(summary, "skipped_launches", verification->skipped);
    return verification->differing > 0;
}

static void print_summary(FILE *out, json_object *summary)
{
    long long skipped = lw_number_field(summary, "skipped_launches");
    long long verified = lw_number_field(summary, "launches") - skipped;
    if (verified + skipped == 0) {
        fputs("Nothing was verified: the command ran no kernel on Lanewise.\n", out);
        return;
    }
    fprintf(out, "Verified %lld launch%s: %lld differed", verified, verified == 1 ? "" : "es",
            lw_number_field(summary, "differing_launches"));
    if (lw_number_field(summary, "rounded_launches"))
        fprintf(out, ", and %lld only in rounding", lw_number_field(summary, "rounded_launches"));
    fprintf(out, skipped ? ". Skipped %lld.\n" : ".\n", skipped);
}

static int run(const struct lw_arguments *arguments)
{
    static const struct lw_watcher watcher = {LW_WATCH_VERIFY, "findings", receive,
                                              print_report,    summarize,  print_summary};
    struct verification verification = {.seen = lw_json_object(), .is_exact = lw_has_option(arguments, "exact")};
    if (lw_has_option(arguments, "switch"))
        setenv("LANEWISE_SWITCHES", "1", 1);
    int code = lw_watch(&watcher, &verification, arguments);
    json_object_put(verification.seen);
    return code;
}

const struct lw_subcommand lw_verify_command = {
    .name = "verify",
    .summary = "compare a program's vectorized kernels with width 1",
    LW_WATCHER_OPERANDS,
    .description = "Runs COMMAND on Lanewise alone. Each launch runs at width 1 on copies of its memory,\n"
                   "and then vectorized as usual, and each kernel's first difference is reported: the\n"
                   "line and work-item of the store, whether atomics or a race could explain it, and the\n"
                   "optimization whose absence cures it. The reference for a kernel that uses sub-groups\n"
                   "is the plainest code that keeps their size. COMMAND gets the vectorized results.\n"
                   "A launch that cannot be repeated on a copy is skipped, with a warning.\n",
    .exit_codes = "  1    results differ, or the report or the capture cannot be written\n" LW_WATCHER_EXIT_CODES,
    .options =
        (const struct lw_option[]){
            {"exact", NULL, "fail also where floating-point numbers differ only in their last bits", 0},
            {"switch", NULL, "change between each kernel's tiers and plans at random tiles", 0},
            LW_CAPTURE_OPTIONS("each launch that differs"),
            LW_WATCHER_OPTIONS,
            {0},
        },
    .run = run,
};
