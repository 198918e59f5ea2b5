/* The functions that trade accuracy for speed keep the accuracy that docs/math.md states. */
#include "math/evaluate.h"
#include "support/test.h"

#include <math.h>
#include <stdbool.h>

enum { SAMPLES = 10007 };

static double reciprocal(double x)
{
    return 1 / x;
}

static double inverse_root(double x)
{
    return 1 / sqrt(x);
}

static double cube(double x)
{
    return x * x * x;
}

static double unit(double x)
{
    return x == 0 ? 0 : x > 0 ? 0.6 : -0.6;
}

/* The error is relative to the exact value or to `least`, whichever is larger. */
static const struct approximation {
    const char *expression;
    double (*exact)(double x);
    double least;
    bool has_edges; /* infinite arguments give what the full function gives */
} approximations[] = {
    {"native_cos(x)", cos, 1, false},
    {"native_sin(x)", sin, 1, false},
    {"native_tan(x)", tan, 0, false},
    {"native_exp(x)", exp, 0, true},
    {"native_exp2(x)", exp2, 0, true},
    {"native_exp10(x)", exp10, 0, true},
    {"native_log(x)", log, 0, true},
    {"native_log2(x)", log2, 0, true},
    {"native_log10(x)", log10, 0, true},
    {"native_powr(fabs(x), 3.0f) * sign(x)", cube, 0, true},
    {"native_divide(1.0f, x)", reciprocal, 0, true},
    {"native_recip(x)", reciprocal, 0, true},
    {"native_rsqrt(x)", inverse_root, 0, true},
    {"native_sqrt(x)", sqrt, 0, true},
    {"half_cos(x)", cos, 0, true},
    {"half_sin(x)", sin, 0, true},
    {"half_tan(x)", tan, 0, true},
    {"half_exp(x)", exp, 0, true},
    {"half_exp2(x)", exp2, 0, true},
    {"half_exp10(x)", exp10, 0, true},
    {"half_log(x)", log, 0, true},
    {"half_log2(x)", log2, 0, true},
    {"half_log10(x)", log10, 0, true},
    {"half_powr(fabs(x), 3.0f) * sign(x)", cube, 0, true},
    {"half_divide(1.0f, x)", reciprocal, 0, true},
    {"half_recip(x)", reciprocal, 0, true},
    {"half_rsqrt(x)", inverse_root, 0, true},
    {"half_sqrt(x)", sqrt, 0, true},
    {"fast_length(x * (float2)(0.6f, 0.8f))", fabs, 0, true},
    {"fast_distance((float4)x, (float4)x / 2)", fabs, 0, false},
    {"fast_normalize(x * (float3)(3, 0, 4)).x", unit, 0, false},
};

static void check(const struct approximation *approximation, double x, double got)
{
    double exact = approximation->exact(x);
    bool same = got == exact || (isnan(got) && isnan(exact));
    bool close = isfinite(exact) && fabs(got - exact) <= 2e-6 * fmax(fabs(exact), approximation->least);
    if (!same && !close && (approximation->has_edges || !isinf(x)))
        fail_msg("%s gave %.9g, not %.9g, for %a", approximation->expression, got, exact, x);
}

static void ordinary_arguments_give_six_digits(void **state)
{
    (void)state;
    const char *expressions[LW_COUNT(approximations)];
    for (size_t row = 0; row < LW_COUNT(approximations); row++)
        expressions[row] = approximations[row].expression;
    const long double edges[] = {0, 1, INFINITY, -INFINITY};
    struct arguments *inputs = lw_test_allocate(SAMPLES * sizeof *inputs);
    struct lw_random random = {1};
    for (size_t i = 0; i < SAMPLES; i++)
        inputs[i].x = i < LW_COUNT(edges) ? edges[i] : (float)lw_random_between(&random, -7, 7);
    const float *results = evaluate(&float_format, expressions, LW_COUNT(expressions), inputs, SAMPLES);
    for (size_t row = 0; row < LW_COUNT(approximations); row++)
        for (size_t i = 0; i < SAMPLES; i++)
            check(&approximations[row], (double)inputs[i].x, results[row * SAMPLES + i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(ordinary_arguments_give_six_digits)};
    return lw_test_run_on_variants(tests);
}
