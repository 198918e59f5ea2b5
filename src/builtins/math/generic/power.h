/* |x|^y = 2^(y log2 |x|). The product's absolute error becomes the result's relative one, so the logarithm has some
 * extra digits. Signs and edge cases share one branch with results near the ends of the range. */
#pragma once

#include "builtins/math/generic/exponential.h"
#include "builtins/math/generic/logarithm.h"
#include "builtins/math/generic/sleef.h"

/* The extra digits suffice for a double while either the result's binary exponent or y / 2 is below this. */
#define ORDINARY_EXPONENT PER_TYPE(125, 250)

/* fraction * 2^n, which is about 2^exponent. `biased` is n + BIAS. Only the exponent is valid if it is out of range. */
struct power {
    real fraction, exponent;
    uword biased;
};

/* log2(1 + f) = slope * atanh(s), where s = f / (2 + f). Only the first term of that series needs extra digits. */
LW_HELPER struct wide wide_log2(real x)
{
    const real slope = 2 * LOG2_E, slope_low = PER_TYPE(0x1.4ae0cp-25f, 0x1.777d0ffda0d24p-55);
    struct near_one split = split_for_log(x);
    real f = split.offset, inverse = 1 / (2 + f), s = f * inverse, square = s * s;
    real s_low = cancelling_mad(-s, f, mad(s, (real)-2, f)) * inverse;
    real tail = mad(s, mad(square, POLYNOMIAL(square, pow_log2_p), slope_low), s_low * mad(square, slope, slope));
    real high = mad(s, slope, tail) + split.exponent;
    return (struct wide){high, cancelling_mad(s, slope, split.exponent - high) + tail};
}

LW_HELPER struct power raise(real x, struct wide y)
{
    struct wide logarithm = wide_log2(x);
    real exponent = y.high * logarithm.high;
    struct rounded n = round_product(exponent, 1, BIAS);
    real r = mad(y.high, logarithm.low, cancelling_mad(y.high, logarithm.high, -n.value));
    if (y.low != 0)
        r = mad(y.low, logarithm.high, r);
    return (struct power){mad(r, POLYNOMIAL(r, pow_exp2_p), (real)1), exponent, n.bits};
}

LW_HELPER bool is_ordinary(struct power power)
{
    return fabs(power.exponent) < ORDINARY_EXPONENT;
}

LW_HELPER real ordinary_value(struct power power)
{
    return power.fraction * as_exponent(power.biased);
}

/* `power` is x^y. */
LW_HELPER real any_value(struct power power, real x, real y)
{
    if (!(fabs(power.exponent) < -EXPONENT_FLOOR))
        return at_least(power.exponent * INFINITY, 0);
    real result = scale_in_two(power.fraction, power.biased + BIAS);
    if (sizeof(real) == sizeof(double) && RARE(!is_ordinary(power) & (fabs(y) > 2 * ORDINARY_EXPONENT))) {
        /* SLEEF overflows a little too early, so the largest results are the squares of their roots. */
        bool is_largest = power.exponent > BIAS + 0.5f;
        result = (real)lw_sleef_pow_u10(x, is_largest ? 0.5f * y : y);
        result *= is_largest ? result : 1;
    }
    return result;
}

LW_HELPER real apply_pow_rules(real magnitude, real x, real y)
{
    bool whole = rint(y) == y, odd = whole & (rint(0.5f * y) != 0.5f * y);
    bool one = (y == 0) | (x == 1) | ((x == -1) & (fabs(y) == INFINITY));
    bool complex_result = !whole & (x < 0) & (x > -INFINITY);
    return one ? 1 : complex_result ? NAN : odd ? copysign(magnitude, x) : magnitude;
}

/* Up to here, the errors of single multiplications add up to less than the limit. */
LW_HELPER bool is_small_whole(real y)
{
    return fabs(y) <= 8 && y == (int)y;
}

LW_HELPER real multiply_out(real x, int n)
{
    real result = 1, factor = n < 0 ? 1 / x : x;
#pragma unroll
    for (int bit = 1; bit <= 8; bit *= 2, factor *= factor)
        result *= (n < 0 ? -n : n) & bit ? factor : 1;
    return result;
}

LW_BUILTIN real pow(real x, real y)
{
    if (lw_is_constant(y) && is_small_whole(y))
        return multiply_out(x, (int)y);
    if (lw_is_constant(y) && is_small_whole(2 * y) && fabs(y) < 3)
        return multiply_out(sqrt(x == -INFINITY ? INFINITY : x + 0), (int)(2 * y));
    struct power power = raise(fabs(x), (struct wide){y, 0});
    real result = ordinary_value(power);
    if (RARE(!is_ordinary(power) | (x < 0)))
        result = apply_pow_rules(any_value(power, fabs(x), y), x, y);
    return result;
}

LW_BUILTIN real powr(real x, real y)
{
    struct power power = raise(x, (struct wide){y, 0});
    real result = ordinary_value(power);
    if (RARE(!is_ordinary(power)))
        result = any_value(power, fabs(x), y);
    return result;
}

/* What rounding a large n to float loses cannot matter by itself, but it does next to an x close to 1. */
LW_BUILTIN real pown(real x, int n)
{
    if (lw_is_constant(n) && is_small_whole(n))
        return multiply_out(x, n);
    int low = PER_TYPE(n % 256 * ((n > 1 << 24) | (n < -(1 << 24))), 0);
    struct power power = raise(fabs(x), (struct wide){n - low, low});
    real result = ordinary_value(power);
    if (RARE(!is_ordinary(power)))
        result = n == 0 ? 1 : any_value(power, fabs(x), n);
    return n & 1 ? copysign(result, x) : result;
}

LW_BUILTIN real rootn(real x, int n)
{
    real inverse = 1 / (real)n;
    struct power power = raise(fabs(x), (struct wide){inverse, cancelling_mad(-inverse, n, 1) * inverse});
    real result = ordinary_value(power);
    if (RARE(!is_ordinary(power)))
        result = n == 0 ? NAN : any_value(power, fabs(x), 1);
    return n & 1 ? copysign(result, x) : x < 0 ? NAN : result;
}
