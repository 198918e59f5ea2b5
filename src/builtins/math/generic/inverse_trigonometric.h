/* Inverse trigonometric functions. Their helpers take the measure of half a turn: pi, or 1 for the *pi functions. */
#pragma once

#include "builtins/math/generic/real.h"

LW_HELPER real from_radians(real angle, real half_turn)
{
    return half_turn == PI ? angle : angle * INVERSE_PI;
}

/* Above 1/2, asin(x) = pi / 2 - 2 asin(sqrt((1 - x) / 2)). */
LW_HELPER real asin_in(real x, real half_turn)
{
    real size = fabs(x), reflected = mad(size, (real)-0.5f, (real)0.5f);
    real square = at_most(reflected, size * size), t = at_most(sqrt(reflected), size);
    real angle = mad(t * square, POLYNOMIAL(square, asin_p), t);
    real result = size > 0.5f ? mad(angle, from_radians(-2, half_turn), half_turn / 2) : from_radians(angle, half_turn);
    return copysign(result, x);
}

LW_HELPER real acos_in(real x, real half_turn)
{
    real angle = from_radians(sqrt(1 - fabs(x)) * POLYNOMIAL(fabs(x), acos_p), half_turn);
    return x < 0 ? half_turn - angle : angle;
}

/* For t in [0, 1]. */
LW_HELPER real atan_of_ratio(real t, real half_turn)
{
    return from_radians(mad(t * (t * t), POLYNOMIAL(t * t, atan_p), t), half_turn);
}

LW_HELPER real atan_in(real x, real half_turn)
{
    real size = fabs(x), angle = atan_of_ratio(at_most(size, 1 / size), half_turn);
    /* A float rounds pi / 2 up by more than a third of a unit. */
    real excess = PER_TYPE(half_turn == PI ? 0x1.777a5cp-25f : -0.0f, -0.0);
    return copysign(size > 1 ? half_turn / 2 - (angle + excess) : angle, x);
}

LW_HELPER real atan2_in(real y, real x, real half_turn)
{
    bool steep = fabs(y) > fabs(x);
    real ratio = (steep ? fabs(x) : fabs(y)) / (steep ? fabs(y) : fabs(x));
    real angle = atan_of_ratio(ratio, half_turn);
    if (RARE(__builtin_isnan(ratio)))
        angle = fabs(x) == fabs(y) ? at_most(fabs(x), half_turn / 4) : ratio; /* two zeros, or two infinities */
    angle = steep ? half_turn / 2 - angle : angle;
    return copysign((word)to_bits(x) < 0 ? half_turn - angle : angle, y);
}

#define IN_BOTH_MEASURES(name) \
    LW_BUILTIN real name(real x) \
    { \
        return name##_in(x, PI); \
    } \
    LW_BUILTIN real name##pi(real x) \
    { \
        return name##_in(x, 1); \
    }

IN_BOTH_MEASURES(asin)
IN_BOTH_MEASURES(acos)
IN_BOTH_MEASURES(atan)

LW_BUILTIN real atan2(real y, real x)
{
    return atan2_in(y, x, PI);
}

LW_BUILTIN real atan2pi(real y, real x)
{
    return atan2_in(y, x, 1);
}
