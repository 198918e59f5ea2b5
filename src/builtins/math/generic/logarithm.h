/* log(x) = n log(2) + log(m), where n is whole and m is within a factor of sqrt(2) of 1. */
#pragma once

#include "builtins/math/generic/real.h"

/* (1 + offset) * 2^exponent. The offset is always finite. */
struct near_one {
    real offset, exponent;
};

/* x86 converts 64-bit integers only from AVX-512 on, so a double's exponent goes into the fraction of a number. */
LW_HELPER struct near_one split_normal(real x)
{
    const uword lowest = to_bits((real)M_SQRT1_2);
    uword distance = to_bits(x) - lowest;
    real exponent =
        PER_TYPE((word)distance >> FRACTION_BITS,
                 from_bits((distance + to_bits(1)) >> FRACTION_BITS | to_bits(ALL_WHOLE)) - (ALL_WHOLE + BIAS));
    return (struct near_one){from_bits((distance & FRACTION_MASK) + lowest) - 1, exponent};
}

/* Where the logarithm is infinite or NaN, so is the exponent. */
LW_HELPER struct near_one split_for_log(real x)
{
    struct near_one split = split_normal(x);
    if (RARE(!is_positive_normal(x))) {
        split = split_normal(x * ALL_WHOLE);
        real special = x == 0 ? -INFINITY : x < 0 ? NAN : x;
        split.exponent += within(x, TRUE_MIN, REAL_MAX) ? -FRACTION_BITS : special;
    }
    return split;
}

/* log(1 + f) - f + addend. Doubles would need 20 terms in f, so they divide: log(1 + f) = 2 atanh(f / (2 + f)). */
LW_HELPER real add_log_curvature(real f, real addend)
{
    if (sizeof(real) == sizeof(float))
        return mad(f * f, POLYNOMIAL(f, log_p), addend);
    real s = f / (2 + f);
    return mad(s, mad(s * s, POLYNOMIAL(s * s, log_p), -f), addend);
}

LW_HELPER real log_of_offset(struct near_one split)
{
    return add_log_curvature(split.offset, split.offset);
}

LW_BUILTIN real log(real x)
{
    struct near_one split = split_for_log(x);
    return mad(split.exponent, LN2, log_of_offset(split));
}

LW_BUILTIN real log2(real x)
{
    struct near_one split = split_for_log(x);
    return mad(log_of_offset(split), LOG2_E, split.exponent);
}

LW_BUILTIN real log10(real x)
{
    struct near_one split = split_for_log(x);
    return mad(split.exponent, LOG10_2, log_of_offset(split) * (real)M_LOG10E);
}

/* log((1 + x) * 2^extra). What the sum loses to rounding comes back as a first-order term. */
LW_HELPER real scaled_log1p(real x, real extra)
{
    real sum = 1 + x, lost = (x - (sum - 1)) / sum;
    struct near_one split = split_normal(sum);
    real n = split.exponent + extra;
    real result = mad(n, LN2_HIGH, split.offset + add_log_curvature(split.offset, mad(n, LN2_LOW, lost)));
    if (RARE(!is_positive_normal(sum)))
        result = sum == 0 ? -INFINITY : sum < 0 ? NAN : sum;
    return result;
}

LW_BUILTIN real log1p(real x)
{
    return copysign(scaled_log1p(x, -0.0f), x);
}
