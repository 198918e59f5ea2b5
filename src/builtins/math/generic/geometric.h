/* The geometric functions and hypot. A sum of squares that is out of range is made again from scaled components. */
#pragma once

#include "builtins/math/generic/root.h"

LW_BUILTIN real dot(real a, real b)
{
    return a * b;
}

LW_BUILTIN real dot(real2 a, real2 b)
{
    return mad(a.y, b.y, a.x * b.x);
}

LW_BUILTIN real dot(real3 a, real3 b)
{
    return mad(a.z, b.z, dot(a.xy, b.xy));
}

LW_BUILTIN real dot(real4 a, real4 b)
{
    return mad(a.w, b.w, dot(a.xyz, b.xyz));
}

/* Not contracted, so that the product of a vector with itself is exactly zero. */
LW_BUILTIN real3 cross(real3 a, real3 b)
{
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

LW_BUILTIN real4 cross(real4 a, real4 b)
{
    return (real4)(cross(a.xyz, b.xyz), 0);
}

LW_BUILTIN real length(real x)
{
    return fabs(x);
}

LW_BUILTIN real distance(real a, real b)
{
    return fabs(a - b);
}

LW_BUILTIN real normalize(real x)
{
    return fabs(x) > 0 ? copysign((real)1, x) : x;
}

/* A factor for the components that brings the sum of their squares into range. It shrinks them no more than it
 * must, since the smallest may lose digits. */
LW_HELPER real rescuing_scale(real square)
{
    return square < REAL_MIN ? PER_TYPE(0x1p100f, 0x1p600) : square > REAL_MAX ? PER_TYPE(0x1p-66f, 0x1p-514) : 1;
}

#define GEOMETRY(vector) \
    LW_BUILTIN real length(vector v) \
    { \
        real square = dot(v, v), result = sqrt(square); \
        if (RARE(!is_positive_normal(square))) { \
            real scale = rescuing_scale(square); \
            result = sqrt(dot(v * scale, v * scale)) / scale; \
        } \
        return result; \
    } \
    LW_BUILTIN real distance(vector a, vector b) \
    { \
        return length(a - b); \
    } \
    LW_HELPER vector normalize_extreme(vector v) \
    { \
        vector scaled = v * rescuing_scale(dot(v, v)); \
        vector infinities = __builtin_elementwise_abs(v) == INFINITY ? (vector)1 : (vector)0; \
        vector finite = dot(scaled, scaled) == INFINITY ? __builtin_elementwise_copysign(infinities, v) : scaled; \
        return finite * (1 / at_least(sqrt(dot(finite, finite)), REAL_MIN)); \
    } \
    LW_BUILTIN vector normalize(vector v) \
    { \
        real square = dot(v, v); \
        vector result = v * refined_rsqrt(square); \
        if (RARE(!can_estimate_rsqrt(square))) \
            result = normalize_extreme(v); \
        return result; \
    }

GEOMETRY(real2)
GEOMETRY(real3)
GEOMETRY(real4)

/* Unlike length, it lets infinity win over NaN. */
LW_BUILTIN real hypot(real x, real y)
{
    real2 v = (real2)(x, y);
    real square = dot(v, v), result = sqrt(square);
    if (RARE(!is_positive_normal(square))) {
        real scale = rescuing_scale(square);
        result = fmax(fabs(x), fabs(y)) == INFINITY ? INFINITY : sqrt(dot(v * scale, v * scale)) / scale;
    }
    return result;
}
