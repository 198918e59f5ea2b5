#include "tool/diagnostics/replay/report.h"

#include "tool/base/json_fields.h"
#include "tool/base/output.h"

static const char *const results[] = {"same", "rounding", "different", "failed", "unknown"};

static double error_of(json_object *object)
{
    return json_object_get_double(lw_field(object, "error"));
}

static void add(json_object *totals, const char *key, long long number)
{
    lw_json_set_number(totals, key, lw_number_field(totals, key) + number);
}

bool lw_count_outcome(json_object *kernels, json_object *outcome)
{
    const char *name = lw_text_field(outcome, "kernel"), *result = lw_text_field(outcome, "result");
    json_object *totals = lw_field(kernels, name);
    if (!totals) {
        totals = lw_json_set(kernels, name, lw_json_object());
        lw_json_set_text(totals, "kernel", name);
    }
    add(totals, "launches", 1);
    for (size_t i = 0; i < LW_COUNT(results); i++)
        add(totals, results[i], strcmp(result, results[i]) == 0);
    add(totals, "captured_nanoseconds", lw_number_field(outcome, "captured_nanoseconds"));
    add(totals, "nanoseconds", lw_number_field(outcome, "nanoseconds"));
    if (error_of(outcome) > error_of(totals))
        lw_json_set(totals, "error", json_object_get(lw_field(outcome, "error")));
    return lw_number_field(totals, result) == 1;
}

static void print_difference(json_object *outcome)
{
    if (lw_field(outcome, "argument"))
        printf("  argument:  %lld (%s)\n", lw_number_field(outcome, "argument"), lw_text_field(outcome, "object"));
    else
        printf("  object:    %s\n", lw_text_field(outcome, "object"));
    printf("  offset:    %lld, the first of %lld values that differ by more than rounding\n",
           lw_number_field(outcome, "offset"), lw_number_field(outcome, "values"));
    printf("  replayed:  %s\n  captured:  %s\n", lw_text_field(outcome, "replayed"),
           lw_text_field(outcome, "captured"));
    if (lw_field(outcome, "error"))
        printf("  error:     %.2g of the largest value\n", error_of(outcome));
    if (lw_field(outcome, "untyped"))
        puts("  Its type is a typedef or a struct. If that holds floating-point numbers, give --tolerance.");
}

void lw_print_outcome(json_object *outcome)
{
    bool differs = lw_field_is(outcome, "result", "different"), is_error = differs || lw_field(outcome, "reason");
    if (!is_error && !lw_field_is(outcome, "result", "unknown"))
        return;
    printf("%s%s:%s launch %lld of kernel %s ", lw_style(stdout, is_error ? LW_BAD : LW_BOLD),
           is_error ? "error" : "note", lw_style(stdout, LW_PLAIN), lw_number_field(outcome, "launch"),
           lw_text_field(outcome, "kernel"));
    if (differs) {
        puts("gives another result than was captured");
        print_difference(outcome);
    } else if (is_error) {
        printf("cannot be replayed: %s\n", lw_text_field(outcome, "reason"));
    } else {
        puts("did not end in the application, so there is no result to compare with");
    }
    if (lw_field(outcome, "caveat"))
        printf("  It may not have been captured whole: %s.\n", lw_text_field(outcome, "caveat"));
    fflush(stdout);
}

static void print_time(json_object *totals, const char *key)
{
    if (lw_number_field(totals, key))
        printf("%12.3f ", (double)lw_number_field(totals, key) / 1e6);
    else
        printf("%12s ", "-");
}

void lw_print_totals(json_object *report)
{
    json_object *kernels = lw_field(report, "kernels");
    printf("%12s %12s %9s  %s\n", "captured ms", "replayed ms", "launches", "kernel: results");
    for (size_t k = 0; k < lw_item_count(kernels); k++) {
        json_object *totals = lw_item(kernels, k);
        print_time(totals, "captured_nanoseconds");
        print_time(totals, "nanoseconds");
        printf("%9lld  %s", lw_number_field(totals, "launches"), lw_text_field(totals, "kernel"));
        const char *separator = ":";
        for (size_t i = 0; i < LW_COUNT(results); i++)
            if (lw_number_field(totals, results[i])) {
                printf("%s %lld %s", separator, lw_number_field(totals, results[i]), results[i]);
                separator = ",";
            }
        printf(lw_field(totals, "error") ? " (error %.2g)\n" : "\n", error_of(totals));
    }
    printf("Replayed on %s, device %s.\n", lw_text_field(report, "platform"), lw_text_field(report, "device"));
}
