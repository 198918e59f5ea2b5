/* The common functions. */
#pragma once

#include "builtins/math/generic/real.h"

/* NaN is undefined here, but programs from GPUs expect max(x, 0) to drop it. With a constant, that costs nothing. */
LW_BUILTIN real max(real x, real y)
{
    return lw_is_constant(y) ? fmax(x, y) : at_least(x, y);
}

LW_BUILTIN real min(real x, real y)
{
    return lw_is_constant(y) ? fmin(x, y) : at_most(x, y);
}

LW_BUILTIN real clamp(real x, real low, real high)
{
    return fmin(high, fmax(low, x));
}

LW_BUILTIN real degrees(real angle)
{
    return angle * (real)(180 / M_PI);
}

LW_BUILTIN real radians(real angle)
{
    return angle * (real)(M_PI / 180);
}

LW_BUILTIN real mix(real x, real y, real share)
{
    return mad(y - x, share, x);
}

LW_BUILTIN real step(real edge, real x)
{
    return x < edge ? 0 : 1;
}

LW_BUILTIN real smoothstep(real low, real high, real x)
{
    real t = clamp((x - low) / (high - low), (real)0, (real)1);
    return t * t * mad(t, (real)-2, (real)3);
}

LW_BUILTIN real sign(real x)
{
    return fabs(x) > 0 ? copysign((real)1, x) : x == 0 ? x : 0;
}
