/* Explicit conversions. The linker passes the name's suffixes as constants, and widens a half source to float. */
#include "builtins/builtin.h"
#include "builtins/rounding.h"

#define EACH_INTEGER_RANGE(DEFINE, other) \
    DEFINE(other, char, CHAR_MIN, CHAR_MAX) \
    DEFINE(other, uchar, 0, UCHAR_MAX) \
    DEFINE(other, short, SHRT_MIN, SHRT_MAX) \
    DEFINE(other, ushort, 0, USHRT_MAX) \
    DEFINE(other, int, INT_MIN, INT_MAX) \
    DEFINE(other, uint, 0, UINT_MAX) \
    DEFINE(other, long, LONG_MIN, LONG_MAX) \
    DEFINE(other, ulong, 0, ULONG_MAX)

#define IS_SIGNED(type) ((type)~0ul < 1)
#define GREATEST(type) (~0ul >> (64 - 8 * sizeof(type) + IS_SIGNED(type)))
#define LEAST(type) (IS_SIGNED(type) ? ~(long)GREATEST(type) : 0)

#define INTEGER_TO_INTEGER(from, to, least, greatest) \
    LW_BUILTIN to convert_##to(from x, int saturate, int) \
    { \
        if (saturate && LEAST(from) < least) \
            x = __builtin_elementwise_max(x, (from)least); \
        if (saturate && GREATEST(from) > greatest) \
            x = __builtin_elementwise_min(x, (from)greatest); \
        return x; \
    }
#define FROM_INTEGER(from, bits) EACH_INTEGER_RANGE(INTEGER_TO_INTEGER, from)

LW_EACH_INTEGER(FROM_INTEGER)

/* Rounds as far as is needed before a cast, which truncates. */
#define ROUNDED(type) \
    LW_HELPER type rounded(type x, int rounding) \
    { \
        switch (rounding) { \
        case LW_TOWARD_NEAREST: \
            return rint(x); \
        case LW_TOWARD_POSITIVE: \
            return ceil(x); \
        case LW_TOWARD_NEGATIVE: \
            return floor(x); \
        default: \
            return x; \
        } \
    }

ROUNDED(float)
ROUNDED(double)

LW_HELPER int rounded_int(float x, int rounding)
{
    return rounding == LW_TOWARD_NEAREST ? lw_nearest_int(x) : (int)rounded(x, rounding);
}

LW_HELPER int rounded_int(double x, int rounding)
{
    return rounded(x, rounding);
}

/* Narrow limits are exact, so the number is clamped first. A wide `greatest` may round up, and is only compared. */
#define FLOAT_TO_INTEGER(from, to, least, greatest) \
    LW_BUILTIN to convert_##to(from x, int saturate, int rounding) \
    { \
        if (saturate && least < 0) \
            x = x == x ? x : 0; \
        if (saturate) \
            x = x > (from)least ? x : (from)least; \
        if (saturate && sizeof(to) < sizeof(int)) \
            x = x < (from)greatest ? x : (from)greatest; \
        to result = greatest <= INT_MAX ? (to)rounded_int(x, rounding) : (to)rounded(x, rounding); \
        return saturate && sizeof(to) >= sizeof(int) && x >= (from)greatest ? greatest : result; \
    }

EACH_INTEGER_RANGE(FLOAT_TO_INTEGER, float)
EACH_INTEGER_RANGE(FLOAT_TO_INTEGER, double)

/* Moves the nearest number, which is `above` or `below` the exact one or neither, to its neighbour if need be. */
#define DIRECTED(type, bits) \
    LW_HELPER type directed(type nearest, bool above, bool below, int rounding) \
    { \
        bool negative = as_##bits(nearest) < 0; \
        bits outward = negative ? -1 : 1, step = 0; \
        if (rounding == LW_TOWARD_ZERO) \
            step = -((negative & below) | (!negative & above)); \
        else if (rounding == LW_TOWARD_POSITIVE) \
            step = below ? outward : 0; \
        else if (rounding == LW_TOWARD_NEGATIVE) \
            step = above ? -outward : 0; \
        return as_##type((bits)(as_##bits(nearest) + step)); \
    }

DIRECTED(half, short)
DIRECTED(float, int)
DIRECTED(double, long)

#define INTEGER_TO_FLOAT(to, from, least, greatest) \
    LW_BUILTIN to convert_##to(from x, int, int rounding) \
    { \
        to nearest = x; \
        if (sizeof(from) < sizeof(to) || rounding <= LW_TOWARD_NEAREST) \
            return nearest; \
        bool too_great = nearest >= (to)greatest; \
        from back = too_great ? (to)0 : nearest; \
        return directed(nearest, too_great | (back > x), !too_great & (back < x), rounding); \
    }

EACH_INTEGER_RANGE(INTEGER_TO_FLOAT, float)
EACH_INTEGER_RANGE(INTEGER_TO_FLOAT, double)

#define WIDEN(from, to) \
    LW_BUILTIN to convert_##to(from x, int, int) \
    { \
        return x; \
    }
#define NARROW(from, to) \
    LW_BUILTIN to convert_##to(from x, int, int rounding) \
    { \
        to nearest = x; \
        return directed(nearest, (from)nearest > x, (from)nearest < x, rounding); \
    }

WIDEN(float, float)
WIDEN(float, double)
WIDEN(double, double)
NARROW(double, float)
NARROW(float, half)

/* Of the two floats around `x`, the odd one rounds to half as `x` does. */
LW_HELPER float round_to_odd(double x)
{
    float truncated = convert_float(x, 0, LW_TOWARD_ZERO);
    return as_float(as_int(truncated) | (truncated != x));
}

LW_BUILTIN half convert_half(double x, int, int rounding)
{
    return convert_half(round_to_odd(x), 0, rounding);
}

/* What float must round is too great for half anyway. */
#define INTEGER_TO_HALF(from, bits) \
    LW_BUILTIN half convert_half(from x, int, int rounding) \
    { \
        return convert_half((float)x, 0, rounding); \
    }

LW_EACH_INTEGER(INTEGER_TO_HALF)

LW_BUILTIN float vload_half(size_t offset, const half *pointer)
{
    return pointer[offset];
}

#define STORE_HALF(type) \
    LW_BUILTIN void vstore_half(type x, size_t offset, half *pointer, int rounding) \
    { \
        pointer[offset] = convert_half(x, 0, rounding); \
    }

STORE_HALF(float)
STORE_HALF(double)

/* The linker calls this for a cast, which has no instruction. */
LW_BUILTIN short lw_nearest_half(double x)
{
    return as_short((half)round_to_odd(x));
}
