/* Comparisons, classes and selections. The linker turns true into -1 in vectors. */
#include "builtins/builtin.h"

#define COMPARISON(name, type, result) \
    LW_BUILTIN int name(type x, type y) \
    { \
        return result; \
    }
#define CLASS(name, type, result) \
    LW_BUILTIN int name(type x) \
    { \
        return result; \
    }

#define TESTS(type, signed_bits, least_normal) \
    COMPARISON(isequal, type, x == y) \
    COMPARISON(isnotequal, type, x != y) \
    COMPARISON(isgreater, type, x > y) \
    COMPARISON(isgreaterequal, type, x >= y) \
    COMPARISON(isless, type, x < y) \
    COMPARISON(islessequal, type, x <= y) \
    COMPARISON(islessgreater, type, __builtin_islessgreater(x, y)) \
    COMPARISON(isordered, type, !__builtin_isunordered(x, y)) \
    COMPARISON(isunordered, type, __builtin_isunordered(x, y)) \
    CLASS(isnan, type, x != x) \
    CLASS(isinf, type, __builtin_elementwise_abs(x) == INFINITY) \
    CLASS(isfinite, type, __builtin_elementwise_abs(x) < INFINITY) \
    CLASS(isnormal, type, isfinite(x) & (__builtin_elementwise_abs(x) >= least_normal)) \
    CLASS(signbit, type, as_##signed_bits(x) < 0)

TESTS(float, int, FLT_MIN)
TESTS(double, long, DBL_MIN)
CLASS(isnormal, half, (uint)(as_ushort(x) & 0x7c00) - 0x400 < 0x7800)
CLASS(signbit, half, as_short(x) < 0)

#define SELECTIONS(signed_type, type) \
    CLASS(any, signed_type, x < 0) \
    CLASS(all, signed_type, x < 0) \
    LW_BUILTIN type bitselect(type x, type y, type mask) \
    { \
        return (x & ~mask) | (y & mask); \
    }

LW_EACH_SIGNED(SELECTIONS)

#define SELECT(type, signed_type) \
    LW_BUILTIN type select(type x, type y, signed_type condition) \
    { \
        return condition ? y : x; \
    } \
    LW_BUILTIN type lw_select_by_sign(type x, type y, signed_type condition) \
    { \
        return condition < 0 ? y : x; \
    }

SELECT(uchar, char)
SELECT(ushort, short)
SELECT(uint, int)
SELECT(ulong, long)
SELECT(float, int)
SELECT(double, long)
