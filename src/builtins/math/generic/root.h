/* Square and cube roots. */
#pragma once

#include "builtins/math/generic/real.h"
#include "builtins/math/generic/sleef.h"

LW_BUILTIN real sqrt(real x)
{
    return __builtin_elementwise_sqrt(x);
}

LW_HELPER bool can_estimate_rsqrt(real x)
{
    return within(x, FLT_MIN, FLT_MAX);
}

/* A plain Newton step would leave a float 3 ulp out. */
LW_HELPER real refined_rsqrt(real x)
{
    real estimate = lw_rsqrt_estimate((float)x), miss = mad(-(x * estimate), estimate, (real)1);
    return mad(estimate * miss, POLYNOMIAL(miss, rsqrt_p), estimate);
}

LW_BUILTIN real rsqrt(real x)
{
    real result = refined_rsqrt(x);
    if (RARE(!can_estimate_rsqrt(x)))
        result = 1 / sqrt(x);
    return result;
}

/* x^(-1/3) within 3.5%: the bits of a number are nearly linear in its logarithm. */
LW_HELPER real estimate_inverse_cbrt(real x)
{
    const int low_bits = WORD_BITS - 32;
    const float intercept = (4.0f / 3 * BIAS - 0.0662f) * (1 << (FRACTION_BITS - low_bits));
    int upper = (int)(to_bits(x) >> low_bits);
    return from_bits((uword)(uint)lw_nearest_int(intercept - (float)upper * (1.0f / 3)) << low_bits);
}

LW_BUILTIN real cbrt(real x)
{
    real size = fabs(x), inverse = estimate_inverse_cbrt(size);
    inverse *= POLYNOMIAL(mad(-(size * inverse), inverse * inverse, (real)1), cbrt_p);
    real inverse_square = inverse * inverse, root = x * inverse_square;
    real result = mad(mad(-(root * root), root, x), inverse_square * (real)(1.0 / 3), root);
    if (RARE(!within(size, REAL_MIN * ALL_WHOLE, REAL_MAX / 2)))
        result = (real)lw_sleef_cbrt_u10(x);
    return result;
}
