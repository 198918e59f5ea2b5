/* What work-group and sub-group functions share. */
#pragma once

#include "builtins/builtin.h"

LW_HELPER uint items_in_group(void)
{
    return lw_local_size(0) * lw_local_size(1) * lw_local_size(2);
}

#define FROM_LANE(type, bits) \
    LW_HELPER type from_lane(type x, uint lane) \
    { \
        return as_##type(sub_group_shuffle(as_##bits(x), lane)); \
    }

LW_EACH_INTEGER(FROM_LANE)
FROM_LANE(float, uint)
FROM_LANE(double, ulong)

/* These two keep to 32 bits where they can, which takes half the registers. `lane` may be one past the last. */
LW_HELPER ulong bits_below(uint lane)
{
    if (lw_lanes() <= 32)
        return lane < 32 ? (1u << lane) - 1 : ~0u;
    return lane < 64 ? (1ul << lane) - 1 : ~0ul;
}

/* With no bit set it gives -1. */
LW_HELPER int highest(ulong lanes)
{
    return lw_lanes() <= 32 ? 31 - (int)clz((uint)lanes) : 63 - (int)clz(lanes);
}

#define GROUP_ADD(x, y) ((x) + (y))
#define GROUP_MUL(x, y) (1u * (x) * (y))
#define GROUP_AND(x, y) ((x) & (y))
#define GROUP_OR(x, y) ((x) | (y))
#define GROUP_XOR(x, y) ((x) ^ (y))

/* Each applies `define` to the name, operator, type and identity of the reductions and scans on a type. Signed sums
 * and products are left to the unsigned ones, which wrap. */
#define LW_EACH_ORDERING(define, type, least, greatest) define(min, min, type, greatest) define(max, max, type, least)
#define LW_EACH_ARITHMETIC(define, type) define(add, GROUP_ADD, type, 0) define(mul, GROUP_MUL, type, 1)
#define LW_EACH_BITWISE(define, type) \
    define(and, GROUP_AND, type, (type)~0ul) define(or, GROUP_OR, type, 0) define(xor, GROUP_XOR, type, 0)
#define LW_EACH_UNSIGNED_OPERATION(define, type) \
    LW_EACH_ARITHMETIC(define, type) LW_EACH_BITWISE(define, type) LW_EACH_ORDERING(define, type, 0, (type)~0ul)
#define LW_EACH_FLOAT_OPERATION(define, type) \
    LW_EACH_ARITHMETIC(define, type) define(min, fmin, type, INFINITY) define(max, fmax, type, -INFINITY)

/* Those of 32 bits or more; half takes float's. */
#define LW_EACH_GROUP_OPERATION(define) \
    LW_EACH_ORDERING(define, int, INT_MIN, INT_MAX) \
    LW_EACH_ORDERING(define, long, LONG_MIN, LONG_MAX) \
    LW_EACH_UNSIGNED_OPERATION(define, uint) \
    LW_EACH_UNSIGNED_OPERATION(define, ulong) \
    LW_EACH_FLOAT_OPERATION(define, float) \
    LW_EACH_FLOAT_OPERATION(define, double)
#define LW_EACH_NARROW_OPERATION(define) \
    LW_EACH_ORDERING(define, char, CHAR_MIN, CHAR_MAX) \
    LW_EACH_ORDERING(define, short, SHRT_MIN, SHRT_MAX) \
    LW_EACH_UNSIGNED_OPERATION(define, uchar) \
    LW_EACH_UNSIGNED_OPERATION(define, ushort)

/* Defines the logical forms of the functions that begin with `start`, from their bitwise ones. */
#define LW_LOGICAL(start, name, parameters, ...) \
    LW_BUILTIN int start##logical_##name parameters \
    { \
        return start##name((uint)(x != 0), ##__VA_ARGS__) & 1; \
    }
#define LW_EACH_LOGICAL(start, ...) \
    LW_LOGICAL(start, and, __VA_ARGS__) LW_LOGICAL(start, or, __VA_ARGS__) LW_LOGICAL(start, xor, __VA_ARGS__)
#define LW_LOGICAL_OPERATIONS(scope) \
    LW_EACH_LOGICAL(scope##reduce_, (int x)) \
    LW_EACH_LOGICAL(scope##scan_inclusive_, (int x)) LW_EACH_LOGICAL(scope##scan_exclusive_, (int x))
