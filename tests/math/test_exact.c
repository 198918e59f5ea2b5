/* Results that must be right to the last bit, because the specification says so or because programs count on it. */
#include "math/evaluate.h"
#include "support/test.h"

#include <math.h>

/* `x` is 1 and `y` is 0, which the compiler cannot know. */
static const struct {
    const char *expression;
    long double value;
} expectations[] = {
    {"cos(y)", 1},
    {"cospi(y)", 1},
    {"cospi(x)", -1},
    {"cosh(y)", 1},
    {"sincos(y, &second), second", 1},
    {"sin(x * (T)M_PI_2)", 1},
    {"cos(x * (T)M_PI)", -1},
    {"sinpi(x / 2)", 1},
    {"acos(-x)", M_PIl},
    {"acos(y)", M_PI_2l},
    {"acospi(y)", 0.5},
    {"asin(x)", M_PI_2l},
    {"asinpi(x)", 0.5},
    {"atan(x)", M_PI_4l},
    {"atan(x / y)", M_PI_2l},
    {"atanpi(-x / y)", -0.5},
    {"atan2(y, -x)", M_PIl},
    {"atan2(x / y, x / y)", M_PI_4l},
    {"atan2(x / y, -x / y)", 3 * M_PI_4l},
    {"atan2pi(x / y, -x / y)", 0.75},
    {"exp(y)", 1},
    {"exp10(y)", 1},
    {"exp2(10 * x)", 1024},
    {"expm1(-x / y)", -1},
    {"log2(1024 * x)", 10},
    {"tanh(x / y)", 1},
    {"erf(-x / y)", -1},
    {"erfc(y)", 1},
    {"erfc(-x / y)", 2},
    {"pow(10 * x, 2 * x)", 100},
    {"pow(10 * x, 3 * x)", 1000},
    {"pow(-2 * x, 5 * x)", -32},
    {"pow(3 * x, y)", 1},
    {"pow(-x, x / y)", 1},
    {"pow(x, y / y)", 1},
    {"pown(y / y, n)", 1},
    {"cbrt(-27 * x)", -3},
    {"rsqrt(4 * x)", 0.5},
    {"hypot(3 * x, 4 * x)", 5},
    {"tgamma(6 * x)", 120},
    {"mad(3 * x, (T)5, x)", 16},
    {"max(x, y)", 1},
    {"min(x, y)", 0},
    {"max(y / y, (T)2)", 2},
    {"min((T)2, y / y)", 2},
    {"fmax(x, y)", 1},
    {"(T)fmin((float)x, (float)y)", 0},
    {"x < 2 ? x : (T)2", 1},
    {"mix(x, 5 * x, x / 4)", 2},
    {"smoothstep(x, 5 * x, 2 * x)", 0.15625},
    {"smoothstep(x, 5 * x, 9 * x)", 1},
    {"smoothstep(x, 5 * x, y)", 0},
    {"dot(3 * x, 5 * x)", 15},
    {"dot(x * (T2)(2, 3), (T2)(5, 7))", 31},
    {"dot(x * (T3)(2, 3, 5), (T3)(7, 11, 13))", 112},
    {"dot(x * (T4)(2, 3, 5, 7), (T4)(11, 13, 17, 19))", 279},
    {"cross(x * (T3)(2, 3, 5), (T3)(7, 11, 13)).x", -16},
    {"cross(x * (T3)(2, 3, 5), (T3)(7, 11, 13)).y", 9},
    {"cross(x * (T4)(2, 3, 5, 4), (T4)(7, 11, 13, 6)).z", 1},
    {"cross(x * (T4)(2, 3, 5, 4), (T4)(7, 11, 13, 6)).w", 0},
    {"distance(x, 4 * x)", 3},
    {"length(-x)", 1},
};

static void well_known_values_are_the_nearest_numbers(void **state)
{
    (void)state;
    const struct format *formats[] = {&half_format, &float_format, &double_format};
    const char *expressions[LW_COUNT(expectations)];
    int misses = 0;
    for (size_t row = 0; row < LW_COUNT(expectations); row++)
        expressions[row] = expectations[row].expression;
    for (size_t i = 0; i < LW_COUNT(formats); i++) {
        const void *results = evaluate(formats[i], expressions, LW_COUNT(expressions), &(struct arguments){.x = 1}, 1);
        for (size_t row = 0; row < LW_COUNT(expectations); row++) {
            long double got = load(formats[i], results, row);
            if (got != round_to(formats[i], expectations[row].value)) {
                print_message("%s %s gave %a\n", formats[i]->name, expressions[row], (double)got);
                misses++;
            }
        }
    }
    assert_int_equal(misses, 0);
}

static void powers_just_below_the_largest_double_are_finite(void **state)
{
    (void)state;
    const char *const expressions[] = {"pow(x, y)", "powr(x, y)", "pown(-x, n)"};
    struct arguments input = {.x = 0x1.0000000000001p-1, .y = -1024, .n = -1024};
    const void *results = evaluate(&double_format, expressions, LW_COUNT(expressions), &input, 1);
    for (size_t i = 0; i < LW_COUNT(expressions); i++)
        assert_true(fabsl(error_in_ulps(&double_format, load(&double_format, results, i), powl(input.x, -1024))) <= 16);
}

static void gamma_keeps_its_digits_next_to_the_last_poles(void **state)
{
    (void)state;
    enum { POLES = 32, DISTANCES = 44, COUNT = 2 * POLES * DISTANCES };
    struct arguments *inputs = lw_test_allocate(COUNT * sizeof *inputs);
    for (int i = 0; i < COUNT; i++)
        inputs[i].x = -160 - i % POLES + ldexpl(i < COUNT / 2 ? 1 : -1, -1 - i / POLES % DISTANCES);
    const void *results = evaluate(&double_format, (const char *const[]){"tgamma(x)"}, 1, inputs, COUNT);
    for (int i = 0; i < COUNT; i++)
        if (!(fabsl(error_in_ulps(&double_format, load(&double_format, results, i), tgammal(inputs[i].x))) <= 16))
            fail_msg("tgamma(%La) gave %La", inputs[i].x, load(&double_format, results, i));
}

/* Programs compare with the power of the exact pi, which the rounding of the argument has already moved by 2.6 ulp. */
static void ten_to_the_pi_is_within_one_ulp(void **state)
{
    (void)state;
    struct arguments input = {.x = (float)M_PI};
    const void *result = evaluate(&float_format, (const char *const[]){"exp10(x)"}, 1, &input, 1);
    assert_true(fabsl(error_in_ulps(&float_format, load(&float_format, result, 0), exp10l(input.x))) <= 1);
}

enum { SAMPLES = 50021 };

static void sine_and_cosine_never_pass_one(const struct format *format)
{
    const char *const expressions[] = {"sin(x)", "cos(x - y)", "sinpi(x - y + (T)0.5f)"};
    struct arguments *inputs = lw_test_allocate(SAMPLES * sizeof *inputs);
    long double peak = round_to(format, M_PI_2l), step = ldexpl(1, -format->digits / 2) / SAMPLES;
    for (int i = 0; i < SAMPLES; i++)
        inputs[i] = (struct arguments){.x = round_to(format, peak + (2 * i - SAMPLES) * step), .y = peak};
    const void *results = evaluate(format, expressions, LW_COUNT(expressions), inputs, SAMPLES);
    for (size_t i = 0; i < LW_COUNT(expressions) * SAMPLES; i++)
        assert_true(load(format, results, i) <= 1);
}

static void peaks_are_not_above_one(void **state)
{
    (void)state;
    sine_and_cosine_never_pass_one(&float_format);
    sine_and_cosine_never_pass_one(&double_format);
}

/* Few bits are set, or few are clear, so that sums often fall at or next to a tie. */
static long double sparse(const struct format *format, struct lw_random *random, int exponent)
{
    long double value = 1;
    for (int bit = 0; bit < 2; bit++)
        value += ldexpl(lw_random_below(random, 2) ? 1 : -1, -1 - (int)lw_random_below(random, format->digits));
    return round_to(format, ldexpl(lw_random_below(random, 2) ? value : -value, exponent));
}

static int around(struct lw_random *random, int reach)
{
    return (int)lw_random_below(random, 2 * reach + 1) - reach;
}

static void check_fma(const struct format *format)
{
    struct arguments *inputs = lw_test_allocate(SAMPLES * sizeof *inputs);
    struct lw_random random = {1};
    for (int i = 0; i < SAMPLES; i++) {
        int product = (i % 3 - 1) * format->bias + around(&random, format->digits);
        int first = product / 2 + around(&random, format->bias / 2);
        inputs[i].x = sparse(format, &random, first);
        inputs[i].y = sparse(format, &random, product - first);
        inputs[i].z = sparse(format, &random, product + around(&random, (1 + i % 4) * format->digits));
    }
    const void *results = evaluate(format, (const char *const[]){"fma(x, y, z)"}, 1, inputs, SAMPLES);
    for (int i = 0; i < SAMPLES; i++) {
        double x = (double)inputs[i].x, y = (double)inputs[i].y, z = (double)inputs[i].z;
        double exact = format == &float_format ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
        if (error_in_ulps(format, load(format, results, i), exact) != 0)
            fail_msg("fma(%a, %a, %a) gave %a, not %a", x, y, z, (double)load(format, results, i), exact);
    }
}

static void relaxed_division_is_within_its_limit(void **state)
{
    (void)state;
    float *x = lw_test_allocate(SAMPLES * sizeof *x), *y = lw_test_allocate(SAMPLES * sizeof *y);
    float *quotients = lw_test_allocate(SAMPLES * sizeof *quotients);
    struct lw_random random = {2};
    for (int i = 0; i < SAMPLES; i++) {
        x[i] = i ? (float)(1 + lw_random_below(&random, 1 << 24)) : 0x1.081e54p+3f;
        y[i] = i ? (float)(1 + lw_random_below(&random, 1 << 24)) : 0x1.0c2e92p-4f;
    }
    cl_mem a = lw_test_buffer(x, SAMPLES * sizeof *x), b = lw_test_buffer(y, SAMPLES * sizeof *y);
    cl_kernel kernel = lw_test_kernel("kernel void divide(global float *a, global const float *b)"
                                      "{ a[get_global_id(0)] /= b[get_global_id(0)]; }",
                                      "-cl-fast-relaxed-math");
    lw_test_launch(kernel, LW_RANGE(SAMPLES), LW_ARG(a), LW_ARG(b));
    lw_test_read(a, quotients, SAMPLES * sizeof *quotients);
    for (int i = 0; i < SAMPLES; i++)
        assert_true(fabsl(error_in_ulps(&float_format, quotients[i], (long double)x[i] / y[i])) <= 2.5);
}

static void fma_rounds_once(void **state)
{
    (void)state;
    check_fma(&float_format);
    check_fma(&double_format);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(well_known_values_are_the_nearest_numbers),
        cmocka_unit_test(powers_just_below_the_largest_double_are_finite),
        cmocka_unit_test(ten_to_the_pi_is_within_one_ulp),
        cmocka_unit_test(gamma_keeps_its_digits_next_to_the_last_poles),
        cmocka_unit_test(peaks_are_not_above_one),
        cmocka_unit_test(relaxed_division_is_within_its_limit),
        cmocka_unit_test(fma_rounds_once),
    };
    return lw_test_run_on_variants(tests);
}
