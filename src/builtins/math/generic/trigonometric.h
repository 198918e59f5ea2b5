/* Sine, cosine and tangent. A multiple of pi is taken off in exact steps (Cody and Waite); SLEEF takes the arguments
 * that are too large for that. */
#pragma once

#include "builtins/math/generic/real.h"
#include "builtins/math/generic/sleef.h"

/* What is left of an angle, and the low bits of the number of periods that were taken off. */
struct reduced {
    real rest;
    uword count;
};

LW_HELPER bool is_huge_angle(real x)
{
    return fabs(x) > (lw_has_fma() ? PER_TYPE(0x1p19f, 0x1p40) : PER_TYPE(0x1p13f, 0x1p24));
}

/* x - n pi, where 2 n is whole. Every part of pi is positive, which keeps the sign of a zero. Without fma all but the
 * last are short enough for exact products. */
LW_HELPER real less_multiple_of_pi(real x, real n)
{
    if (lw_has_fma()) {
        x = mad(n, -PER_TYPE(0x1.921fb4p+1f, 0x1.921fb54442d18p+1), x);
        x = mad(n, -PER_TYPE(0x1.4442dp-23f, 0x1.1a62633145c06p-53), x);
        return mad(n, -PER_TYPE(0x1.84698ap-47f, 0x1.c1cd129024e09p-106), x);
    }
    x -= n * PER_TYPE(0x1.92p+1f, 0x1.921fb54p+1);
    x -= n * PER_TYPE(0x1.fb4p-11f, 0x1.10b4611p-29);
    x -= n * PER_TYPE(0x1.444p-23f, 0x1.4c4c662p-58);
    return x - n * PER_TYPE(0x1.68c234p-38f, 0x1.1701b839a252p-87);
}

/* For |r| up to pi / 2. Rounding must not carry it past 1: programs pass it to asin, or take the root of 1 - sin^2. */
LW_HELPER real sin_of_reduced(real r)
{
    return limit(r * mad(r * r, POLYNOMIAL(r * r, sin_p), (real)1), -1, 1);
}

/* Counts in quarter turns. The shifter's last digit is a half. */
LW_HELPER struct reduced reduce_to_quadrant(real x)
{
    real shifter = 0.75f * ALL_WHOLE, shifted = mad(x, INVERSE_PI, shifter);
    return (struct reduced){less_multiple_of_pi(x, shifted - shifter), to_bits(shifted)};
}

LW_HELPER bool is_odd(uword count)
{
    return (word)(count << (WORD_BITS - 1)) < 0;
}

/* The sine and the cosine differ only in their last steps, so a program that asks for both of one angle does the rest
 * once, and gets the same bits as apart. For doubles the two polynomials are half as long again as the one of
 * sin_of_reduced, so there sin and cos each go their own way. */
struct sides {
    real sine, cosine;
};

LW_HELPER struct sides sides_of(real x)
{
    struct reduced angle = reduce_to_quadrant(x);
    real square = angle.rest * angle.rest;
    real s = angle.rest * mad(square, POLYNOMIAL(square, quadrant_sin_p), (real)1);
    real c = mad(square, POLYNOMIAL(square, quadrant_cos_p), (real)1);
    return (struct sides){negate_if_odd(is_odd(angle.count) ? c : s, angle.count >> 1),
                          negate_if_odd(is_odd(angle.count) ? -s : c, angle.count >> 1)};
}

LW_HELPER real sine_alone(real x)
{
    struct rounded n = round_product(x, INVERSE_PI, 0);
    return negate_if_odd(sin_of_reduced(less_multiple_of_pi(x, n.value)), n.bits);
}

LW_HELPER real cosine_alone(real x)
{
    struct rounded n = round_product(mad(fabs(x), INVERSE_PI, (real)0.5f), 1, 0);
    return negate_if_odd(sin_of_reduced(less_multiple_of_pi(fabs(x), n.value - 0.5f)), n.bits);
}

LW_BUILTIN real sin(real x)
{
    real result = PER_TYPE(sides_of(x).sine, sine_alone(x));
    if (RARE(is_huge_angle(x)))
        result = (real)lw_sleef_sin_u35(x);
    return result;
}

LW_BUILTIN real cos(real x)
{
    real result = PER_TYPE(sides_of(x).cosine, cosine_alone(x));
    if (RARE(is_huge_angle(x)))
        result = (real)lw_sleef_cos_u35(x);
    return result;
}

LW_BUILTIN real sincos(real x, real *cosine)
{
    struct sides sides = sides_of(x);
    if (RARE(is_huge_angle(x)))
        sides = (struct sides){(real)lw_sleef_sin_u35(x), (real)lw_sleef_cos_u35(x)};
    *cosine = sides.cosine;
    return sides.sine;
}

LW_HELPER real tan_of_reduced(struct reduced angle)
{
    real square = angle.rest * angle.rest;
    real p = angle.rest * POLYNOMIAL(square, tan_p), q = POLYNOMIAL(square, tan_q);
    return (is_odd(angle.count) ? -q : p) / (is_odd(angle.count) ? p : q);
}

LW_BUILTIN real tan(real x)
{
    real result = tan_of_reduced(reduce_to_quadrant(x));
    if (RARE(is_huge_angle(x)))
        result = (real)lw_sleef_tan_u35(x);
    return result;
}

/* |x| less the nearest even number: exact, and in [-1, 1]. */
LW_HELPER real less_whole_turns(real x)
{
    return mad(rint(0.5f * fabs(x)), (real)-2, fabs(x));
}

/* Adding 0 makes every zero positive before it gets the sign of x. */
LW_BUILTIN real sinpi(real x)
{
    real turns = less_whole_turns(x), nearer = copysign(at_most(fabs(turns), 1 - fabs(turns)), turns);
    return times_sign(sin_of_reduced(mad(nearer, PI, (real)0)), x);
}

LW_BUILTIN real cospi(real x)
{
    return sin_of_reduced((0.5f - fabs(less_whole_turns(x))) * PI);
}

/* The sign is that of sinpi / cospi, also at zeros and poles. */
LW_BUILTIN real tanpi(real x)
{
    real turns = less_whole_turns(x);
    struct rounded quarters = round_product(turns, 2, 0);
    real size = tan_of_reduced((struct reduced){mad(quarters.value, (real)-0.5f, turns) * PI, quarters.bits});
    bool negative = ((turns < 0) & (turns > -1)) != (fabs(turns) > 0.5f);
    return times_sign(negative ? -fabs(size) : fabs(size), x);
}
