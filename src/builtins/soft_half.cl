/* Half's bits to and from float, for variants without F16C. The linker turns casts into calls of these. */
#include "builtins/builtin.h"

enum {
    SIGN = 0x8000,
    INFINITE = 0x7c00,
    QUIET = 0x200,
    LEAST_NORMAL = 0x400,
    EXTRA_DIGITS = 13,             /* of float over half */
    EXTRA_BIAS = (127 - 15) << 23, /* of float's exponent over half's */
};

LW_BUILTIN float lw_half_to_float(short bits)
{
    int magnitude = bits & (SIGN - 1);
    int normal = (magnitude << EXTRA_DIGITS) + (magnitude >= INFINITE ? 2 * EXTRA_BIAS : EXTRA_BIAS);
    int subnormal = as_int((float)magnitude * 0x1p-24f);
    return as_float((magnitude < LEAST_NORMAL ? subnormal : normal) | (bits & INT_MIN));
}

LW_BUILTIN short lw_nearest_half(float x)
{
    float size = __builtin_fabsf(x);
    int bits = as_int(size);
    int below_tie = (1 << (EXTRA_DIGITS - 1)) - 1, odd = bits >> EXTRA_DIGITS & 1;
    int normal = min((bits - EXTRA_BIAS + below_tie + odd) >> EXTRA_DIGITS, (int)INFINITE);
    /* The last digit of 0.5f is worth as much as that of a subnormal half. */
    int subnormal = as_int(size + 0.5f) - as_int(0.5f);
    int not_a_number = INFINITE | QUIET | (bits >> EXTRA_DIGITS & (QUIET - 1));
    int magnitude = size < 0x1p-14f ? subnormal : normal;
    return (x == x ? magnitude : not_a_number) | (as_int(x) >> 16 & SIGN);
}

LW_BUILTIN short lw_negate_half(short bits)
{
    return bits ^ SIGN;
}
