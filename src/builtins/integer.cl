/* Integer functions. */
#include "builtins/builtin.h"

#define BITS(type) (8 * (int)sizeof(type))

#define ORDERED(type, bits) \
    LW_BUILTIN type min(type x, type y) \
    { \
        return __builtin_elementwise_min(x, y); \
    } \
    LW_BUILTIN type max(type x, type y) \
    { \
        return __builtin_elementwise_max(x, y); \
    } \
    LW_BUILTIN type clamp(type x, type low, type high) \
    { \
        return min(max(x, low), high); \
    } \
    LW_BUILTIN bits abs_diff(type x, type y) \
    { \
        return (bits)max(x, y) - (bits)min(x, y); \
    } \
    LW_BUILTIN bits abs(type x) \
    { \
        return x > 0 || (type)~0ul > 0 ? (bits)x : -(bits)x; \
    }

/* Clang widens narrow scalars before it saturates, but not vectors. */
#define SUMS(type, bits) \
    LW_BUILTIN type add_sat(type x, type y) \
    { \
        return __builtin_elementwise_add_sat((type##2)x, (type##2)y).x; \
    } \
    LW_BUILTIN type sub_sat(type x, type y) \
    { \
        return __builtin_elementwise_sub_sat((type##2)x, (type##2)y).x; \
    } \
    LW_BUILTIN type hadd(type x, type y) \
    { \
        return (x & y) + ((x ^ y) >> 1); \
    } \
    LW_BUILTIN type rhadd(type x, type y) \
    { \
        return (x | y) - ((x ^ y) >> 1); \
    } \
    LW_BUILTIN type mad_hi(type x, type y, type z) \
    { \
        return (bits)mul_hi(x, y) + (bits)z; \
    }

LW_EACH_INTEGER(ORDERED)
LW_EACH_INTEGER(SUMS)

#define BIT_COUNTS(type, width) \
    LW_BUILTIN type clz(type x) \
    { \
        return __builtin_clzg(x, width); \
    } \
    LW_BUILTIN type ctz(type x) \
    { \
        return __builtin_ctzg(x, width); \
    } \
    LW_BUILTIN type popcount(type x) \
    { \
        return __builtin_popcountg(x); \
    } \
    LW_BUILTIN type rotate(type x, type count) \
    { \
        return __builtin_rotateleft##width(x, count); \
    } \
    LW_BUILTIN type bit_reverse(type x) \
    { \
        return __builtin_bitreverse##width(x); \
    }

BIT_COUNTS(uchar, 8)
BIT_COUNTS(ushort, 16)
BIT_COUNTS(uint, 32)
BIT_COUNTS(ulong, 64)

#define BIT_FIELDS(signed_type, type) \
    LW_BUILTIN type bitfield_extract_unsigned(type x, uint offset, uint count) \
    { \
        return count ? (type)(x << (BITS(type) - offset - count)) >> (BITS(type) - count) : 0; \
    } \
    LW_BUILTIN signed_type bitfield_extract_signed(type x, uint offset, uint count) \
    { \
        return count ? (signed_type)(x << (BITS(type) - offset - count)) >> (BITS(type) - count) : 0; \
    } \
    LW_BUILTIN type bitfield_insert(type x, type field, uint offset, uint count) \
    { \
        type mask = bitfield_extract_unsigned((type)~0ul, 0u, count) << offset; \
        return (x & ~mask) | (field << offset & mask); \
    }

LW_EACH_SIGNED(BIT_FIELDS)

#define PRODUCTS(type, wide, least, greatest) \
    LW_BUILTIN type mul_hi(type x, type y) \
    { \
        return (wide)x * y >> BITS(type); \
    } \
    LW_BUILTIN type mad_sat(type x, type y, type z) \
    { \
        return clamp((wide)x * y + z, (wide)least, (wide)greatest); \
    }

PRODUCTS(char, int, CHAR_MIN, CHAR_MAX)
PRODUCTS(uchar, uint, 0, UCHAR_MAX)
PRODUCTS(short, int, SHRT_MIN, SHRT_MAX)
PRODUCTS(ushort, uint, 0, USHRT_MAX)
PRODUCTS(int, long, INT_MIN, INT_MAX)
PRODUCTS(uint, ulong, 0, UINT_MAX)

/* From 32-bit halves, whose products have vector instructions. */
LW_BUILTIN ulong mul_hi(ulong x, ulong y)
{
    ulong x_low = (uint)x, x_high = x >> 32, y_low = (uint)y, y_high = y >> 32;
    ulong first = x_high * y_low + (x_low * y_low >> 32);
    ulong second = x_low * y_high + (uint)first;
    return x_high * y_high + (first >> 32) + (second >> 32);
}

LW_BUILTIN long mul_hi(long x, long y)
{
    return mul_hi((ulong)x, (ulong)y) - (x >> 63 & y) - (y >> 63 & x);
}

LW_BUILTIN ulong mad_sat(ulong x, ulong y, ulong z)
{
    ulong sum = add_sat(x * y, z);
    return mul_hi(x, y) ? ULONG_MAX : sum;
}

LW_BUILTIN long mad_sat(long x, long y, long z)
{
    ulong low = (ulong)x * y + z;
    long high = mul_hi(x, y) + (z >> 63) + (low < (ulong)z);
    return high == (long)low >> 63 ? (long)low : LONG_MAX ^ high >> 63;
}

#define UPSAMPLE(type, wide) \
    LW_BUILTIN wide upsample(type high, type low) \
    { \
        return (wide)high << BITS(type) | low; \
    }

UPSAMPLE(uchar, ushort)
UPSAMPLE(ushort, uint)
UPSAMPLE(uint, ulong)

LW_BUILTIN uint mul24(uint x, uint y)
{
    return x * y;
}

LW_BUILTIN uint mad24(uint x, uint y, uint z)
{
    return x * y + z;
}
