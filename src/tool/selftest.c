#include "tool/selftest/selftest.h"

#include "cpu/host.h"
#include "tool/base/output.h"
#include "tool/commands.h"

static void print_test(const struct lw_selftest *test)
{
    printf("Variant %s (%u floats in a register)\n", test->variant->name, test->variant->lanes);
    for (const struct lw_check_result *check = test->checks; check < test->checks + LW_CHECK_COUNT; check++) {
        printf("  %-12s%s%s%s", check->name, lw_style(stdout, check->passed ? LW_GOOD : LW_BAD),
               check->passed ? "passed" : "FAILED", lw_style(stdout, LW_PLAIN));
        if (check->width)
            printf(" at width %u", check->width);
        putchar('\n');
    }
    fputs(lw_buffer_text(&test->fault), stdout);
}

static json_object *describe_test(const struct lw_selftest *test)
{
    json_object *run = lw_json_object();
    lw_json_set_text(run, "variant", test->variant->name);
    lw_json_set_number(run, "lanes", test->variant->lanes);
    lw_json_set_flag(run, "passed", test->passed);
    lw_json_set_text(run, "fault", test->fault.data);
    json_object *checks = lw_json_set(run, "checks", lw_json_array());
    for (const struct lw_check_result *check = test->checks; check < test->checks + LW_CHECK_COUNT; check++) {
        json_object *entry = lw_json_append(checks, lw_json_object());
        lw_json_set_text(entry, "name", check->name);
        lw_json_set_flag(entry, "passed", check->passed);
        lw_json_set_number(entry, "width", check->width);
    }
    return run;
}

/* Adds each outcome to `runs`, or prints it if that is NULL. */
static bool test_variants(const struct lw_variant *first, const struct lw_variant *last, json_object *runs)
{
    bool passed = true;
    for (const struct lw_variant *variant = first; variant <= last; variant++) {
        struct lw_selftest test = lw_selftest(variant);
        if (runs)
            lw_json_append(runs, describe_test(&test));
        else
            print_test(&test);
        passed &= test.passed;
        lw_buffer_free(&test.fault);
    }
    return passed;
}

static int selftest(const struct lw_arguments *arguments)
{
    lw_warn_of_settings();
    const struct lw_host *host = lw_host();
    bool all = lw_has_option(arguments, "all") && host->cpu.best, passed;
    const struct lw_variant *first = all ? lw_variants : host->variant, *last = all ? host->cpu.best : host->variant;
    if (lw_has_option(arguments, "json")) {
        json_object *report = lw_json_object();
        lw_json_set_text(report, "brand", host->cpu.brand);
        lw_json_set_text(report, "variant", host->variant->name);
        lw_json_set_number(report, "threads", host->threads);
        passed = test_variants(first, last, lw_json_set(report, "runs", lw_json_array()));
        lw_json_set_flag(report, "passed", passed);
        lw_json_print(report);
    } else {
        printf("Lanewise " LW_VERSION " on %s, %u thread%s\n", host->cpu.brand, host->threads,
               lw_plural(host->threads));
        passed = test_variants(first, last, NULL);
        puts(passed ? "The self-test passed." : "The self-test failed. 'lanewise doctor' looks for the cause.");
    }
    return passed ? LW_EXIT_OK : LW_EXIT_FAILED;
}

const struct lw_subcommand lw_selftest_command = {
    .name = "selftest",
    .summary = "run kernels and check their results",
    .description = "Compiles and runs kernels with divergence, barriers, math, doubles, atomics and images,\n"
                   "and checks every result. Prints the CPU, the variant and each kernel's vector width.\n",
    .exit_codes = "  0    every result was right\n"
                  "  1    a kernel failed\n",
    .options =
        (const struct lw_option[]){
            {"all", NULL, "try every variant that the CPU can run", 0},
            {"json", NULL, "print JSON", 0},
            {0},
        },
    .run = selftest,
};
