/* base^x = 2^n base^r, where n is whole and r is small enough for a polynomial. There is no branch, because arguments
 * that underflow are common. */
#pragma once

#include "builtins/math/generic/real.h"

/* Binary exponents beyond which every result is zero or infinite. */
#define EXPONENT_FLOOR (-BIAS - FRACTION_BITS - 3)
#define EXPONENT_CEILING (BIAS + 3)

/* x * 2^n, given n + 2 * BIAS. Two factors reach the subnormal numbers and infinity. */
LW_HELPER real scale_in_two(real x, uword biased)
{
    uword first = biased >> 1;
    return x * as_exponent(first) * as_exponent(biased - first);
}

LW_HELPER real less_multiple_of_ln2(real x, real n)
{
    return mad(n, -LN2_LOW, mad(n, -LN2_HIGH, x));
}

/* exp(x) * 2^extra, for a result that is not far out of range. */
LW_HELPER real scaled_exp(real x, int extra)
{
    struct rounded n = round_product(x, LOG2_E, 2 * BIAS + extra);
    real r = less_multiple_of_ln2(x, n.value);
    return scale_in_two(mad(r, POLYNOMIAL(r, exp_p), (real)1), n.bits);
}

LW_BUILTIN real exp(real x)
{
    return scaled_exp(limit(x, EXPONENT_FLOOR * LN2, EXPONENT_CEILING * LN2), 0);
}

LW_BUILTIN real exp2(real x)
{
    real limited = limit(x, EXPONENT_FLOOR, EXPONENT_CEILING);
    struct rounded n = round_product(limited, 1, 2 * BIAS);
    real r = limited - n.value;
    return scale_in_two(mad(r, POLYNOMIAL(r, exp2_p), (real)1), n.bits);
}

LW_BUILTIN real exp10(real x)
{
    const real log10_2_high = PER_TYPE(0x1.344p-2f, 0x1.34413509f8p-2);
    const real log10_2_low = PER_TYPE(0x1.3509f8p-18f, -0x1.80433b83b532ap-44);
    real limited = limit(x, EXPONENT_FLOOR * LOG10_2, EXPONENT_CEILING * LOG10_2);
    struct rounded n = round_product(limited, LOG2_10, 2 * BIAS);
    real r = mad(n.value, -log10_2_low, mad(n.value, -log10_2_high, limited));
    return scale_in_two(mad(r, POLYNOMIAL(r, exp10_p), (real)1), n.bits);
}

LW_HELPER real expm1_of_small(real r)
{
    return mad(r * r, POLYNOMIAL(r, expm1_p), r);
}

/* Works with half the result, since 2^n alone may overflow. */
LW_BUILTIN real expm1(real x)
{
    real limited = limit(x, -40, PER_TYPE(89, 710));
    struct rounded n = round_product(limited, LOG2_E, BIAS - 1);
    real scale = as_exponent(n.bits), small = expm1_of_small(less_multiple_of_ln2(limited, n.value));
    return fabs(x) < 0x1p-60f ? x : 2 * mad(scale, small, scale - 0.5f);
}
