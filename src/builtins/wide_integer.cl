/* What x86 has no instructions for on integers of 128 bits, which `long long` is. library/lower_wide.c calls these. */
#include "builtins/builtin.h"

typedef long long wide;
typedef unsigned long long uwide;

/* The leading 64 bits, with a last bit that stands for all the others, round as the whole does. */
#define TO_REAL(real) \
    real lw_uwide_to_##real(uwide x) \
    { \
        uint shift = 64 - clz((ulong)(x >> 64)); \
        ulong leading = x >> shift; \
        real scale = as_double((ulong)(1023 + shift) << 52); \
        return (real)(leading | ((uwide)leading << shift != x)) * scale; \
    } \
    real lw_wide_to_##real(wide x) \
    { \
        real magnitude = lw_uwide_to_##real(x < 0 ? -(uwide)x : (uwide)x); \
        return x < 0 ? -magnitude : magnitude; \
    }

TO_REAL(float)
TO_REAL(double)

/* For both signed and unsigned results. */
uwide lw_wide_from_double(double x)
{
    double size = __builtin_fabs(x);
    ulong high = size * 0x1p-64, low = size - high * 0x1p64;
    uwide magnitude = (uwide)high << 64 | low;
    return x < 0 ? -magnitude : magnitude;
}

/* Long division in digits of 32 bits. */
LW_HELPER uwide divide_by_digit(uwide x, ulong y)
{
    ulong high = x >> 64;
    ulong middle = high % y << 32 | (ulong)x >> 32;
    ulong low = middle % y << 32 | (uint)x;
    return (uwide)(high / y) << 64 | middle / y << 32 | low / y;
}

/* Each round finds 48 bits of the quotient. The factor outweighs the four roundings, so no estimate is too large. */
LW_HELPER uwide divide_by_estimates(uwide x, uwide y)
{
    double reciprocal = (1 - 0x1p-50) / lw_uwide_to_double(y);
    uwide quotient = 0;
    while (x >= y) {
        uwide part = lw_wide_from_double(lw_uwide_to_double(x) * reciprocal);
        part += !part;
        quotient += part;
        x -= part * y;
    }
    return quotient;
}

uwide lw_uwide_divide(uwide x, uwide y)
{
    if (!((x | y) >> 64))
        return (ulong)x / (ulong)y;
    return y >> 32 ? divide_by_estimates(x, y) : divide_by_digit(x, y);
}

wide lw_wide_divide(wide x, wide y)
{
    uwide magnitude = lw_uwide_divide(x < 0 ? -(uwide)x : (uwide)x, y < 0 ? -(uwide)y : (uwide)y);
    return (x ^ y) < 0 ? -magnitude : magnitude;
}
