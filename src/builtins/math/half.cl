/* The functions of half that cannot be derived by rounding the result of their float overload. */
#include "builtins/builtin.h"

/* The sum is inexact only where the product is far too small to move z to its neighbour. */
LW_BUILTIN half fma(half x, half y, half z)
{
    return (half)((double)x * (double)y + (double)z);
}

LW_BUILTIN half fract(half x, half *whole)
{
    const float below_one = 0x1.ffcp-1f;
    float wide_whole, fraction = fract((float)x, &wide_whole);
    *whole = (half)wide_whole;
    return (half)(fraction > below_one ? below_one : fraction);
}

LW_BUILTIN half modf(half x, half *whole)
{
    float wide_whole, fraction = modf((float)x, &wide_whole);
    *whole = (half)wide_whole;
    return (half)fraction;
}

LW_BUILTIN half nan(ushort code)
{
    return as_half((ushort)(code | 0x7e00));
}

LW_BUILTIN half nextafter(half x, half y)
{
    float from = x, to = y;
    ushort next = as_ushort(x) + ((from < to) == (from > 0) ? 1 : -1);
    ushort from_zero = (as_ushort(y) & 0x8000) | 1;
    if (__builtin_isunordered(from, to))
        return (half)(from + to);
    return from == to ? y : from == 0 ? as_half(from_zero) : as_half(next);
}

LW_BUILTIN half sincos(half x, half *cosine)
{
    float wide_cosine, sine = sincos((float)x, &wide_cosine);
    *cosine = (half)wide_cosine;
    return (half)sine;
}
