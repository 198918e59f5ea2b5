#include "tool/selftest/checks.h"

#include <math.h>

static const char divergence[] = "uint n = in[i] + 1, steps = 0, seen[4] = {0};\n"
                                 "while (n != 1) {\n"
                                 "    if (++steps == 100) break;\n"
                                 "    seen[n % 4]++;\n"
                                 "    if (n & 1) n = 3 * n + 1; else n /= 2;\n"
                                 "}\n"
                                 "if (in[i] % 7 == 0) return;\n"
                                 "out[i] = 1000 * seen[in[i] % 4] + steps + 1000 / (in[i] % 7);\n";

static double expect_divergence(const uint32_t *in, size_t i)
{
    uint32_t steps = 0, seen[4] = {0};
    for (uint32_t n = in[i] + 1; n != 1 && ++steps < 100; n = n & 1 ? 3 * n + 1 : n / 2)
        seen[n % 4]++;
    uint32_t result = in[i] % 7 ? 1000 * seen[in[i] % 4] + steps + 1000 / (in[i] % 7) : 0;
    return result;
}

static const char barriers[] = "local uint sums[GROUP];\n"
                               "uint me = get_local_id(0);\n"
                               "sums[me] = in[i];\n"
                               "for (uint step = 1; step < GROUP; step *= 2) {\n"
                               "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                               "    uint earlier = me >= step ? sums[me - step] : 0;\n"
                               "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                               "    sums[me] += earlier;\n"
                               "}\n"
                               "out[i] = sums[me];\n";

static double expect_barriers(const uint32_t *in, size_t i)
{
    double sum = 0;
    for (size_t j = i - i % LW_CHECK_GROUP; j <= i; j++)
        sum += in[j];
    return sum;
}

static const char math[] = "float x = in[i] / 256.0f + 1;\n"
                           "out[i] = 2 + sin(x) + exp(-x) + log(x) + pow(x, 1.5f) + atan(x) + floor(x);\n";

static double expect_math(const uint32_t *in, size_t i)
{
    double x = in[i] / 256.0 + 1;
    return 2 + sin(x) + exp(-x) + log(x) + pow(x, 1.5) + atan(x) + floor(x);
}

/* tgamma comes from SLEEF, so this also shows that the library loads. */
static const char doubles[] = "double2 v = (double2)(in[i], in[(i * 5) % ITEMS]) + 1e9;\n"
                              "out[i] = fabs(sqrt(v.x) - sqrt(v.y)) * 1e5 + fma(v.x, 0.5, -5e8);\n"
                              "out[i] += tgamma(in[i] / 256.0 + 1);\n";

static double expect_doubles(const uint32_t *in, size_t i)
{
    size_t other = i * 5 % LW_CHECK_ITEMS;
    return fabs(sqrt(in[i] + 1e9) - sqrt(in[other] + 1e9)) * 1e5 + in[i] * 0.5 + tgamma(in[i] / 256.0 + 1);
}

static const char atomics[] = "local uint counts[8];\n"
                              "uint me = get_local_id(0);\n"
                              "if (me < 8) counts[me] = 0;\n"
                              "barrier(CLK_LOCAL_MEM_FENCE);\n"
                              "atomic_inc(&counts[in[i] % 8]);\n"
                              "barrier(CLK_LOCAL_MEM_FENCE);\n"
                              "if (me >= 8) return;\n"
                              "volatile global uint *total = (global uint *)&out[me];\n"
                              "uint seen = 0, guess;\n"
                              "do {\n"
                              "    guess = seen;\n"
                              "    seen = atomic_cmpxchg(total, guess, as_uint(as_float(guess) + counts[me]));\n"
                              "} while (seen != guess);\n";

static double expect_atomics(const uint32_t *in, size_t i)
{
    double count = 0;
    for (size_t j = 0; j < LW_CHECK_ITEMS; j++)
        count += in[j] % 8 == i;
    return count;
}

static const char images[] = "const sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE |\n"
                             "                         CLK_FILTER_LINEAR;\n"
                             "out[i] = read_imagef(picture, smooth, (float2)(i % 20 + 0.75f, i / 20 + 0.5f)).x;\n";

static double pixel(const uint32_t *in, size_t x, size_t y)
{
    size_t last = LW_CHECK_IMAGE_SIDE - 1;
    return in[(y < last ? y : last) * LW_CHECK_IMAGE_SIDE + (x < last ? x : last)];
}

static double expect_images(const uint32_t *in, size_t i)
{
    return 0.75 * pixel(in, i % 20, i / 20) + 0.25 * pixel(in, i % 20 + 1, i / 20);
}

const struct lw_check lw_checks[LW_CHECK_COUNT] = {
    {"divergence", divergence, expect_divergence, 0},
    {"barriers", barriers, expect_barriers, 0},
    {"math", math, expect_math, 3e-6},
    {"doubles", doubles, expect_doubles, 1e-6},
    {"atomics", atomics, expect_atomics, 0},
    {"images", images, expect_images, 1e-6},
};
