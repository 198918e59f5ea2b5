/* Hyperbolic functions and their inverses. */
#pragma once

#include "builtins/math/generic/exponential.h"
#include "builtins/math/generic/logarithm.h"

/* Above it, 2^-n is not a normal number. */
#define HYPERBOLIC_LIMIT ((BIAS - 3) * LN2)
/* Above it, adding 1 changes nothing, and both inverses are log(2 x). */
#define DWARFS_ONE 0x1p56f

/* (exp(x) + sign * exp(-x)) / 2 for x >= 0, by the addition theorem for x = n log(2) + r, without a division. */
LW_HELPER real half_sum_of_exponentials(real x, real sign)
{
    struct rounded n = round_product(x, LOG2_E, BIAS - 1);
    real r = less_multiple_of_ln2(x, n.value), square = r * r;
    real sinh_r = mad(r * square, POLYNOMIAL(square, sinh_p), r), cosh_r_less_1 = square * POLYNOMIAL(square, cosh_p);
    real up = as_exponent(n.bits), down = sign * from_bits(2 * to_bits(0.5f) - to_bits(up));
    real result = mad(up - down, sinh_r, (up + down) * cosh_r_less_1) + (up + down);
    if (RARE(x > HYPERBOLIC_LIMIT))
        result = scaled_exp(at_most(x, EXPONENT_CEILING * LN2), -1);
    return result;
}

LW_BUILTIN real sinh(real x)
{
    return copysign(half_sum_of_exponentials(fabs(x), -1), x);
}

LW_BUILTIN real cosh(real x)
{
    return half_sum_of_exponentials(fabs(x), 1);
}

/* expm1(2 x) / (expm1(2 x) + 2). The quotient damps errors as n grows, so one part of log(2) is enough. */
LW_BUILTIN real tanh(real x)
{
    real twice = 2 * at_most(fabs(x), 20);
    struct rounded n = round_product(twice, LOG2_E, BIAS);
    real scale = as_exponent(n.bits), grown = mad(scale, expm1_of_small(mad(n.value, -LN2, twice)), scale - 1);
    return copysign(grown / (grown + 2), x);
}

LW_BUILTIN real asinh(real x)
{
    real size = fabs(x), excess = size + size * size / (1 + sqrt(mad(size, size, (real)1)));
    bool large = size > DWARFS_ONE;
    return copysign(scaled_log1p(large ? size : excess, large ? 1 : 0), x);
}

LW_BUILTIN real acosh(real x)
{
    real t = x < 1 ? NAN : x - 1, excess = t + sqrt(mad(t, t, t + t));
    bool large = x > DWARFS_ONE;
    return scaled_log1p(large ? t : excess, large ? 1 : 0);
}

LW_BUILTIN real atanh(real x)
{
    return copysign(0.5f * scaled_log1p(2 * fabs(x) / (1 - fabs(x)), -0.0f), x);
}
