/* fma for double, also where the processor has none (Boldo and Melquiond, "Emulation of a FMA and correctly rounded
 * sums", 2008). */
#pragma once

#include "builtins/math/exact_sum.h"
#include "builtins/math/generic/parts.h"

/* x rounded to 26 digits, which leaves 26 and a sign (Veltkamp). */
LW_HELPER double nearest_upper_half(double x)
{
    double spread = x * (0x1p27 + 1);
    return spread - (spread - x);
}

/* Two numbers whose sum rounds as x * y + z does, if nothing overflows or underflows. */
LW_HELPER struct wide fused_terms(double x, double y, double z)
{
    double x_high = nearest_upper_half(x), x_low = x - x_high;
    double y_high = nearest_upper_half(y), y_low = y - y_high;
    double product = x * y, sum = product + z;
    double product_error = x_high * y_high - product + x_high * y_low + x_low * y_high + x_low * y_low;
    return (struct wide){sum, add_to_odd(error_of_sum(product, z, sum), product_error)};
}

/* (terms.high + terms.low) * 2^exponent with one rounding, also if that is subnormal. */
LW_HELPER double scale_sum(struct wide terms, int exponent)
{
    double sum = terms.high + terms.low, error = error_of_sum(terms.high, terms.low, sum);
    double result = scale_any(sum, exponent), lost = sum - scale_any(result, -exponent);
    bool tie = fabs(result) <= DBL_MIN && scale_any(fabs(lost), exponent + 1075) == 1;
    bool past_tie = tie & (error != 0) & ((error > 0) == (lost > 0));
    return past_tie ? copysign(result + copysign(TRUE_MIN, lost), sum) : result;
}

/* Scales the product to about 1. A z far below it counts only by its sign; one far above it is the result. */
LW_HELPER double fma_of_extremes(double x, double y, double z)
{
    struct parts a = take_apart(x), b = take_apart(y), c = take_apart(z);
    int exponent = a.exponent + b.exponent, lead = c.exponent - exponent;
    double addend = c.fraction * power_of_two(__builtin_elementwise_max(lead, -200));
    double result = scale_sum(fused_terms(a.fraction, b.fraction, addend), exponent);
    if (!(is_finite_nonzero(x) && is_finite_nonzero(y)))
        return x * y + z;
    if (z == 0)
        return x * y;
    return lead > 60 || !__builtin_isfinite(z) ? z + 0.0 : result;
}

LW_HELPER double emulate_fma(double x, double y, double z)
{
    struct wide terms = fused_terms(x, y, z);
    double result = terms.low == 0 ? terms.high : terms.high + terms.low;
    bool underflow = (fabs(x * y) < 0x1p-960) & (x != 0) & (y != 0);
    if (RARE(underflow | !(fabs(terms.low) < 0x1p1000)))
        result = fma_of_extremes(x, y, z);
    return result;
}

LW_BUILTIN double fma(double x, double y, double z)
{
    return lw_has_fma() ? __builtin_elementwise_fma(x, y, z) : emulate_fma(x, y, z);
}
