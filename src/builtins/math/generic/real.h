/* The floating-point type at hand, and the steps that many functions share. The including file defines REAL, the
 * integer WORD of its size, and PER_TYPE, which picks one of two values.
 *
 * Work-items run this code in the lanes of a vector, so it chooses by selects and looks nothing up. Only what is under
 * RARE is a branch, which is skipped unless some lane needs it. Every step must be accurate enough whether mad rounds
 * once or twice. */
#pragma once

#include "builtins/builtin.h"

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

typedef REAL real;
typedef JOIN(REAL, 2) real2;
typedef JOIN(REAL, 3) real3;
typedef JOIN(REAL, 4) real4;
typedef WORD word;
typedef JOIN(u, WORD) uword;

#define WORD_BITS PER_TYPE(32, 64)
#define FRACTION_BITS PER_TYPE(23, 52)
#define FRACTION_MASK (((uword)1 << FRACTION_BITS) - 1)
#define SIGN_BIT ((uword)1 << (WORD_BITS - 1))
#define BIAS PER_TYPE(127, 1023)
#define TRUE_MIN PER_TYPE(0x1p-149f, 0x1p-1074)
#define REAL_MIN PER_TYPE(FLT_MIN, DBL_MIN)
#define REAL_MAX PER_TYPE(FLT_MAX, DBL_MAX)
#define ALL_WHOLE PER_TYPE(0x1p23f, 0x1p52) /* numbers from here on have no fraction */

#define PI ((real)M_PI)
#define INVERSE_PI ((real)M_1_PI)
#define LN2 ((real)M_LN2)
#define LOG2_E ((real)M_LOG2E)
#define LOG2_10 ((real)(M_LN10 / M_LN2))
#define LOG10_2 ((real)0x1.34413509f79ffp-2)

/* log(2) in two parts, of which the first has so few digits that its product with any exponent is exact. */
#define LN2_HIGH PER_TYPE(0x1.62e4p-1f, 0x1.62e42fefa3p-1)
#define LN2_LOW PER_TYPE(0x1.7f7d1cp-20f, 0x1.3de6af278ece6p-42)

#define RARE(condition) __builtin_expect(condition, 0)

/* The sum of two numbers, for about twice the precision. */
struct wide {
    real high, low;
};

/* An integer as a number, and in the low bits of a word. */
struct rounded {
    real value;
    uword bits;
};

LW_HELPER uword to_bits(real x)
{
    return __builtin_astype(x, uword);
}

LW_HELPER real from_bits(uword bits)
{
    return __builtin_astype(bits, real);
}

/* x, negated if the sign bit of `other` is set. */
LW_HELPER real times_sign(real x, real other)
{
    return from_bits(to_bits(x) ^ (to_bits(other) & SIGN_BIT));
}

LW_HELPER real negate_if_odd(real x, uword count)
{
    return from_bits(to_bits(x) ^ count << (WORD_BITS - 1));
}

/* The power of two whose exponent field is the low bits of `biased`. */
LW_HELPER real as_exponent(uword biased)
{
    return from_bits(biased << FRACTION_BITS);
}

/* Each is one instruction, and lets a NaN in x through. */
LW_HELPER real at_most(real x, real high)
{
    return x > high ? high : x;
}

LW_HELPER real at_least(real x, real low)
{
    return x < low ? low : x;
}

LW_HELPER real limit(real x, real low, real high)
{
    return at_least(at_most(x, high), low);
}

/* For positive bounds. x86 compares 64-bit integers badly or not at all. */
LW_HELPER bool within(real x, real low, real high)
{
    return PER_TYPE(to_bits(x) - to_bits(low) <= to_bits(high) - to_bits(low), (x >= low) & (x <= high));
}

LW_HELPER bool is_positive_normal(real x)
{
    return within(x, REAL_MIN, REAL_MAX);
}

LW_HELPER bool is_finite_nonzero(real x)
{
    return within(fabs(x), TRUE_MIN, REAL_MAX);
}

/* The integer nearest to x * factor, which must be below ALL_WHOLE / 2. Its bits have `bias` added. */
LW_HELPER struct rounded round_product(real x, real factor, int bias)
{
    real shifter = 1.5f * ALL_WHOLE + bias, shifted = mad(x, factor, shifter);
    return (struct rounded){shifted - shifter, to_bits(shifted)};
}

LW_HELPER real upper_half(real x)
{
    return from_bits(to_bits(x) & ~(uword)0 << (FRACTION_BITS / 2 + 1));
}

/* x * y + z where z cancels most of the product, with at least half as many digits again as a rounded product has. */
LW_HELPER real cancelling_mad(real x, real y, real z)
{
    if (lw_has_fma())
        return __builtin_elementwise_fma(x, y, z);
    real x_high = upper_half(x), y_high = upper_half(y);
    return x_high * y_high + z + x_high * (y - y_high) + (x - x_high) * y;
}

/* Horner's rule over every `stride`th coefficient from `first`. */
LW_HELPER __attribute__((always_inline)) real horner(real x, constant real *coefficients, int first, int stride,
                                                     int count)
{
    int last = first + (count - 1 - first) / stride * stride;
    real sum = coefficients[last];
#pragma unroll
    for (int i = last - stride; i >= first; i -= stride)
        sum = mad(sum, x, coefficients[i]);
    return sum;
}

/* A long polynomial runs as two chains, which halves the wait. Its largest term still comes last, for accuracy. */
LW_HELPER __attribute__((always_inline)) real polynomial(real x, constant real *coefficients, int count)
{
    if (count < 8)
        return horner(x, coefficients, 0, 1, count);
    real odd = horner(x * x, coefficients, 1, 2, count), even = horner(x * x, coefficients, 2, 2, count);
    return mad(mad(even, x, odd), x, coefficients[0]);
}

#define POLYNOMIAL(x, coefficients) polynomial(x, coefficients, sizeof(coefficients) / sizeof(real))
