/* Functions of an instruction or two. */
#pragma once

#include "builtins/math/generic/real.h"

LW_BUILTIN real fabs(real x)
{
    return __builtin_elementwise_abs(x);
}

LW_BUILTIN real copysign(real x, real y)
{
    return __builtin_elementwise_copysign(x, y);
}

LW_BUILTIN real mad(real x, real y, real z)
{
#pragma OPENCL FP_CONTRACT ON
    return x * y + z;
}

LW_BUILTIN real fmax(real x, real y)
{
    return __builtin_elementwise_max(x, y);
}

LW_BUILTIN real fmin(real x, real y)
{
    return __builtin_elementwise_min(x, y);
}

LW_BUILTIN real maxmag(real x, real y)
{
    return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y);
}

LW_BUILTIN real minmag(real x, real y)
{
    return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y);
}

LW_BUILTIN real fdim(real x, real y)
{
    return x <= y ? 0 : x - y;
}

LW_BUILTIN real nan(uword code)
{
    return from_bits(code | to_bits((real)INFINITY) | (FRACTION_MASK + 1) / 2);
}

LW_BUILTIN real nextafter(real x, real y)
{
    real next = from_bits(to_bits(x) + ((x < y) == (x > 0) ? 1 : -1));
    if (__builtin_isunordered(x, y))
        return x + y;
    return x == y ? y : x == 0 ? copysign(TRUE_MIN, y) : next;
}
