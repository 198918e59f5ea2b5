/* Taking numbers apart into fraction and exponent, and putting them together. */
#pragma once

#include "builtins/math/generic/real.h"

/* fraction * 2^exponent, with a magnitude of the fraction in [1/2, 1). Zero, infinity and NaN have exponent 0. */
struct parts {
    real fraction;
    int exponent;
};

LW_HELPER struct parts take_apart(real x)
{
    bool subnormal = fabs(x) < REAL_MIN;
    uword bits = to_bits(x * (subnormal ? ALL_WHOLE : 1));
    int exponent = (int)(bits << 1 >> (FRACTION_BITS + 1)) - (BIAS - 1) - (subnormal ? FRACTION_BITS : 0);
    real fraction = from_bits((bits & (SIGN_BIT | FRACTION_MASK)) | to_bits(0.5f));
    return is_finite_nonzero(x) ? (struct parts){fraction, exponent} : (struct parts){from_bits(bits), 0};
}

LW_HELPER int nearest_normal_exponent(int exponent)
{
    return __builtin_elementwise_min(__builtin_elementwise_max(exponent, 1 - BIAS), BIAS);
}

/* For the exponent of a normal number. */
LW_HELPER real power_of_two(int exponent)
{
    return as_exponent((uint)exponent + BIAS);
}

/* The large steps come last, so that a product before the last is subnormal only if the result is zero. */
LW_HELPER real scale_any(real x, int exponent)
{
    int last = nearest_normal_exponent(exponent), middle = nearest_normal_exponent(exponent - last);
    int first = nearest_normal_exponent(exponent - last - middle);
    return x * power_of_two(first) * power_of_two(middle) * power_of_two(last);
}

LW_BUILTIN real ldexp(real x, int exponent)
{
    real result = x * power_of_two(exponent);
    if (RARE((exponent <= -BIAS) | (exponent > BIAS)))
        result = scale_any(x, exponent);
    return result;
}

LW_BUILTIN real frexp(real x, int *exponent)
{
    struct parts parts = take_apart(x);
    *exponent = parts.exponent;
    return parts.fraction;
}

LW_BUILTIN int ilogb(real x)
{
    _Static_assert(FP_ILOGBNAN == INT_MAX, "NaN and infinity give the same");
    return is_finite_nonzero(x) ? take_apart(x).exponent - 1 : x == 0 ? FP_ILOGB0 : INT_MAX;
}

LW_BUILTIN real logb(real x)
{
    return is_finite_nonzero(x) ? (real)(take_apart(x).exponent - 1) : x == 0 ? -INFINITY : x * x;
}
