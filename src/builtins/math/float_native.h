/* The native_, half_ and fast_ functions, which trade accuracy for speed and exist only for float. */
#pragma once

#include "builtins/math/generic/all.h"

/* One division is as quick as an estimate and its refinement, and is right for zero and infinity. */
LW_BUILTIN float native_divide(float x, float y)
{
    return x / y;
}

LW_BUILTIN float native_recip(float x)
{
    return 1 / x;
}

LW_BUILTIN float native_sqrt(float x)
{
    return sqrt(x);
}

/* A Newton step. Its factor is about -2, or NaN or infinite where the estimate is infinite or zero and must stay. */
LW_BUILTIN float native_rsqrt(float x)
{
    float estimate = lw_rsqrt_estimate(x), factor = mad(x * estimate, estimate, -3.0f);
    return -0.5f * estimate * (factor < -1 ? factor : -1);
}

/* At the limits the exponent field is all zeros or all ones. */
LW_BUILTIN float native_exp2(float x)
{
    float limited = limit(x, -BIAS, BIAS + 1);
    struct rounded n = round_product(limited, 1, BIAS);
    float r = limited - n.value;
    return mad(r, POLYNOMIAL(r, exp2_p), 1.0f) * as_exponent(n.bits);
}

LW_BUILTIN float native_exp(float x)
{
    return native_exp2(x * M_LOG2E_F);
}

LW_BUILTIN float native_exp10(float x)
{
    return native_exp2(x * LOG2_10);
}

LW_BUILTIN float native_log2(float x)
{
    struct near_one split = split_for_log(x);
    return mad(split.offset, POLYNOMIAL(split.offset, native_log2_p), split.exponent);
}

LW_BUILTIN float native_log(float x)
{
    return native_log2(x) * M_LN2_F;
}

LW_BUILTIN float native_log10(float x)
{
    return native_log2(x) * LOG10_2;
}

LW_BUILTIN float native_powr(float x, float y)
{
    return native_exp2(y * native_log2(x));
}

/* x = (n + rest) pi. Sine and cosine share this, so that asking for both costs little more than one. */
LW_HELPER struct reduced reduce_roughly(float x)
{
    struct rounded n = round_product(x, M_1_PI_F, 0);
    return (struct reduced){mad(x, M_1_PI_F, -n.value), n.bits};
}

LW_BUILTIN float native_sin(float x)
{
    struct reduced angle = reduce_roughly(x);
    return negate_if_odd(angle.rest, angle.count) * POLYNOMIAL(angle.rest * angle.rest, native_sinpi_p);
}

LW_BUILTIN float native_cos(float x)
{
    struct reduced angle = reduce_roughly(x);
    float square = angle.rest * angle.rest;
    return negate_if_odd(mad(square, POLYNOMIAL(square, native_cospi_p), 1.0f), angle.count);
}

LW_BUILTIN float native_tan(float x)
{
    return tan_of_reduced(reduce_to_quadrant(x));
}

#define SAME_AS(name, other) \
    LW_BUILTIN float name(float x) \
    { \
        return other(x); \
    }

/* These must keep the edge cases of the full functions, and the trigonometric ones their relative error. */
SAME_AS(half_cos, cos)
SAME_AS(half_exp, exp)
SAME_AS(half_exp2, exp2)
SAME_AS(half_exp10, exp10)
SAME_AS(half_log, native_log)
SAME_AS(half_log2, native_log2)
SAME_AS(half_log10, native_log10)
SAME_AS(half_recip, native_recip)
SAME_AS(half_rsqrt, native_rsqrt)
SAME_AS(half_sin, sin)
SAME_AS(half_sqrt, sqrt)
SAME_AS(half_tan, tan)

LW_BUILTIN float half_divide(float x, float y)
{
    return x / y;
}

LW_BUILTIN float half_powr(float x, float y)
{
    return exp2(y * native_log2(x));
}

#define FAST_GEOMETRY(vector) \
    LW_BUILTIN float fast_length(vector v) \
    { \
        return sqrt(dot(v, v)); \
    } \
    LW_BUILTIN float fast_distance(vector a, vector b) \
    { \
        return fast_length(a - b); \
    } \
    LW_BUILTIN vector fast_normalize(vector v) \
    { \
        float square = dot(v, v); \
        return v * (square < FLT_MIN ? 1 : native_rsqrt(square)); \
    }

FAST_GEOMETRY(float)
FAST_GEOMETRY(float2)
FAST_GEOMETRY(float3)
FAST_GEOMETRY(float4)
