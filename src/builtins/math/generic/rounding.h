/* Rounding to whole numbers, also on processors that have no instruction for it. */
#pragma once

#include "builtins/math/generic/real.h"

LW_BUILTIN real rint(real x)
{
    if (lw_has_rounding())
        return __builtin_elementwise_roundeven(x);
    real shifter = fabs(x) < ALL_WHOLE ? ALL_WHOLE : 0;
    return copysign(fabs(x) + shifter - shifter, x);
}

LW_BUILTIN real floor(real x)
{
    if (lw_has_rounding())
        return __builtin_elementwise_floor(x);
    real nearest = rint(x);
    return nearest - (nearest > x ? (real)1 : 0);
}

LW_BUILTIN real ceil(real x)
{
    return lw_has_rounding() ? __builtin_elementwise_ceil(x) : copysign(floor(-x), x);
}

LW_BUILTIN real trunc(real x)
{
    return lw_has_rounding() ? __builtin_elementwise_trunc(x) : copysign(floor(fabs(x)), x);
}

/* Adding a whole half would carry the number just below it up to 1. */
LW_BUILTIN real round(real x)
{
    return trunc(x + copysign(from_bits(to_bits(0.5f) - 1), x));
}

LW_BUILTIN real fract(real x, real *whole)
{
    *whole = floor(x);
    real fraction = at_most(x - floor(x), from_bits(to_bits(1) - 1));
    return x + x == x ? copysign((real)0, x) : fraction;
}

LW_BUILTIN real modf(real x, real *whole)
{
    *whole = trunc(x);
    return copysign(x == trunc(x) ? 0 : x - trunc(x), x);
}
