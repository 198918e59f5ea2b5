/* What work-group and sub-group functions share. */
#pragma once

#include "builtins/builtin.h"

LW_HELPER uint items_in_group(void)
{
    return lw_local_size(0) * lw_local_size(1) * lw_local_size(2);
}

#define GROUP_ADD(x, y) ((x) + (y))

/* Each applies `define` to the name, operator, type and identity of the reductions and scans on a type. Signed sums
 * are left to the unsigned ones, which wrap. */
#define LW_EACH_ORDERING(define, type, least, greatest) define(min, min, type, greatest) define(max, max, type, least)
#define LW_EACH_UNSIGNED_OPERATION(define, type) \
    define(add, GROUP_ADD, type, 0) LW_EACH_ORDERING(define, type, 0, (type)~0ul)
#define LW_EACH_FLOAT_OPERATION(define, type) \
    define(add, GROUP_ADD, type, 0) define(min, fmin, type, INFINITY) define(max, fmax, type, -INFINITY)

/* Those of 32 bits or more; half takes float's. */
#define LW_EACH_GROUP_OPERATION(define) \
    LW_EACH_ORDERING(define, int, INT_MIN, INT_MAX) \
    LW_EACH_ORDERING(define, long, LONG_MIN, LONG_MAX) \
    LW_EACH_UNSIGNED_OPERATION(define, uint) \
    LW_EACH_UNSIGNED_OPERATION(define, ulong) \
    LW_EACH_FLOAT_OPERATION(define, float) \
    LW_EACH_FLOAT_OPERATION(define, double)
