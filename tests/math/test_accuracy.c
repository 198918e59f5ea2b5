/* Every function against the specification's error limit. With a number of samples as its argument, it tests the
 * current variant alone and prints the largest errors. */
#include "math/inputs.h"
#include "math/references.h"
#include "support/test.h"

#include <math.h>
#include <stdlib.h>

static size_t samples = 6007;
static bool verbose;

static bool meets_limit(const struct format *format, const struct reference *reference, const struct arguments *inputs,
                        const void *results)
{
    long double limit = format == &half_format ? reference->half_ulps : reference->ulps, largest = 0;
    size_t worst = 0;
    for (size_t i = 0; i < samples; i++) {
        long double got = load(format, results, i), exact = reference->exact(format, &inputs[i]);
        long double error = reference->either_zero && got == exact ? 0 : error_in_ulps(format, got, exact);
        if (error > largest) {
            largest = error;
            worst = i;
        }
    }
    const struct arguments *at = &inputs[worst];
    if (verbose || largest > limit)
        print_message("%s %s: %.2Lf ulp of %.2Lf, giving %a for %a, %a, %a, %d\n", format->name, reference->expression,
                      largest, limit, (double)load(format, results, worst), (double)at->x, (double)at->y, (double)at->z,
                      at->n);
    return largest <= limit;
}

static void check_format(const struct format *format)
{
    const char **expressions = (const char **)lw_test_allocate(reference_count * sizeof *expressions);
    for (size_t row = 0; row < reference_count; row++)
        expressions[row] = references[row].expression;
    const struct arguments *inputs = make_inputs(format, samples);
    const char *results = evaluate(format, expressions, reference_count, inputs, samples);
    int misses = 0;
    for (size_t row = 0; row < reference_count; row++)
        misses += !meets_limit(format, &references[row], inputs, results + row * samples * format->size);
    assert_int_equal(misses, 0);
}

static void float_functions_meet_their_limits(void **state)
{
    (void)state;
    check_format(&float_format);
}

static void double_functions_meet_their_limits(void **state)
{
    (void)state;
    check_format(&double_format);
}

static void half_functions_meet_their_limits(void **state)
{
    (void)state;
    check_format(&half_format);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(float_functions_meet_their_limits, lw_test_release),
        cmocka_unit_test_teardown(double_functions_meet_their_limits, lw_test_release),
        cmocka_unit_test_teardown(half_functions_meet_their_limits, lw_test_release),
    };
    if (count == 1)
        return lw_test_run_on_variants(tests);
    samples = strtoul(arguments[1], NULL, 10);
    verbose = true;
    return lw_test_run(tests);
}
