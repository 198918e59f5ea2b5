/* Exact remainders. */
#pragma once

#include "builtins/math/generic/real.h"

/* dividend = quotient * divisor + rest. Only the low bits of the quotient are kept. */
struct division {
    real rest;
    uint quotient;
};

/* Long division, a bit a step. Every operation in it is exact. */
LW_HELPER struct division divide_slowly(real dividend, real divisor)
{
    if (!((dividend <= REAL_MAX) & (divisor > 0)))
        return (struct division){NAN, 0};
    struct division division = {dividend, 0};
    real multiple = divisor;
    int steps = 1;
    for (; multiple + multiple <= dividend; steps++)
        multiple += multiple;
    for (; steps > 0; steps--, multiple *= 0.5f) {
        bool fits = division.rest >= multiple;
        division.rest -= fits ? multiple : 0;
        division.quotient = 2 * division.quotient + fits;
    }
    return division;
}

/* Of magnitudes, with the quotient rounded down. Without fma, its product with half the divisor's digits must be
 * exact. Operands that are not finite, and a product that overflows, make the rest NaN or infinite. */
LW_HELPER struct division divide_down(real dividend, real divisor)
{
    real largest = lw_has_fma() ? ALL_WHOLE / 2 : PER_TYPE(0x1p10f, 0x1p24), ratio = dividend / divisor;
    struct rounded n = round_product(ratio, 1, 0);
    real high = lw_has_fma() ? divisor : upper_half(divisor), rest = mad(-n.value, high, dividend);
    if (!lw_has_fma())
        rest -= n.value * (divisor - high);
    struct division division = {rest + (rest < 0 ? divisor : 0), (uint)n.bits - (rest < 0)};
    if (RARE(!((ratio < largest) & (rest >= -REAL_MAX))))
        division = divide_slowly(dividend, divisor);
    return division;
}

LW_BUILTIN real fmod(real x, real y)
{
    return copysign(divide_down(fabs(x), fabs(y)).rest, x);
}

LW_BUILTIN real remquo(real x, real y, int *quotient)
{
    struct division division = divide_down(fabs(x), fabs(y));
    real twice = division.rest + division.rest;
    bool up = (twice > fabs(y)) | ((twice == fabs(y)) & division.quotient);
    int low_bits = (division.quotient + up) & 0x7f;
    *quotient = (x < 0) != (y < 0) ? -low_bits : low_bits;
    return times_sign(division.rest - (up ? fabs(y) : 0), x);
}

LW_BUILTIN real remainder(real x, real y)
{
    int quotient;
    return remquo(x, y, &quotient);
}
