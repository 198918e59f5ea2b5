/* The error and gamma functions. */
#pragma once

#include "builtins/math/generic/exponential.h"
#include "builtins/math/generic/sleef.h"

LW_BUILTIN real erf(real x)
{
    const real rounds_to_one = PER_TYPE(3.9f, 5.9);
    real size = fabs(x), square = size * size;
    real result = at_most(size * (POLYNOMIAL(square, erf_p) / POLYNOMIAL(square, erf_q)), 1);
    return copysign(size > rounds_to_one ? 1 : result, x);
}

/* Rounding the square would cost hundreds of ulp in exp(-x^2), so the reduction starts from the exact product. */
LW_BUILTIN real erfc(real x)
{
    real size = at_most(fabs(x), PER_TYPE(10.1f, 27.3));
    struct rounded n = round_product(size * size, -LOG2_E, 2 * BIAS);
    real r = mad(n.value, -LN2_LOW, cancelling_mad(-size, size, n.value * -LN2_HIGH));
    real ratio = POLYNOMIAL(size, erfc_p) / POLYNOMIAL(size, erfc_q);
    real tail = scale_in_two(mad(r, POLYNOMIAL(r, exp_p), (real)1) * ratio, n.bits);
    return x < 0 ? 2 - tail : tail;
}

/* 0 at the poles. */
LW_HELPER int sign_of_gamma(real x)
{
    real whole = floor(x);
    bool even = 2 * floor(0.5f * whole) == whole;
    return x > 0 ? 1 : !(x > whole) ? 0 : even ? 1 : -1;
}

/* SLEEF loses the sign of a result that underflows. Below -170 it also loses digits of the doubles next to a pole,
 * which do not underflow, so those come from the recurrence. */
LW_BUILTIN real tgamma(real x)
{
    const int steps = 16;
    bool is_low = sizeof(real) == sizeof(double) && x < -168;
    real result = (real)lw_sleef_tgamma_u10(is_low ? x + steps : x);
    if (RARE(is_low)) {
        real product = x;
        for (int i = 1; i < steps; i++)
            product *= x + i;
        result /= product;
    }
    return sign_of_gamma(x) < 0 ? -fabs(result) : result;
}

LW_BUILTIN real lgamma(real x)
{
    return (real)lw_sleef_lgamma_u10(x);
}

LW_BUILTIN real lgamma_r(real x, int *sign)
{
    *sign = sign_of_gamma(x);
    return lgamma(x);
}
