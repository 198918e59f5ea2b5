/* The atomics of OpenCL C 2.0 and 3.0, with and without _explicit. All scopes are the widest one. */
#include "builtins/builtin.h"

#define UPDATE(name, operation, type) \
    LW_BUILTIN type name(volatile type *object, type value, int order) \
    { \
        if (order == __ATOMIC_RELAXED) \
            return operation(object, value, __ATOMIC_RELAXED); \
        return operation(object, value, __ATOMIC_SEQ_CST); \
    }

#define COMPARE_EXCHANGE(name, type) \
    LW_BUILTIN bool name(volatile type *object, type *expected, type value) \
    { \
        return __atomic_compare_exchange_n(object, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
    }

#define MOVES(type) \
    UPDATE(atomic_exchange, __atomic_exchange_n, type) \
    LW_BUILTIN void atomic_init(volatile type *object, type value) \
    { \
        *object = value; \
    } \
    LW_BUILTIN type atomic_load(volatile type *object, int order) \
    { \
        return __atomic_load_n(object, order); \
    } \
    LW_BUILTIN void atomic_store(volatile type *object, type value, int order) \
    { \
        __atomic_store_n(object, value, order); \
    }

#define ATOMICS(type, signed_type) \
    MOVES(type) \
    UPDATE(atomic_fetch_add, __atomic_fetch_add, type) \
    UPDATE(atomic_fetch_sub, __atomic_fetch_sub, type) \
    UPDATE(atomic_fetch_and, __atomic_fetch_and, type) \
    UPDATE(atomic_fetch_or, __atomic_fetch_or, type) \
    UPDATE(atomic_fetch_xor, __atomic_fetch_xor, type) \
    UPDATE(atomic_fetch_min, __atomic_fetch_min, type) \
    UPDATE(atomic_fetch_max, __atomic_fetch_max, type) \
    UPDATE(atomic_fetch_min, __atomic_fetch_min, signed_type) \
    UPDATE(atomic_fetch_max, __atomic_fetch_max, signed_type) \
    COMPARE_EXCHANGE(atomic_compare_exchange_strong, type) \
    COMPARE_EXCHANGE(atomic_compare_exchange_weak, type)

ATOMICS(uint, int)
ATOMICS(ulong, long)
MOVES(ushort)

#define FLOAT_ATOMICS(type) \
    UPDATE(atomic_fetch_add, __atomic_fetch_add, type) \
    UPDATE(atomic_fetch_sub, __atomic_fetch_sub, type) \
    UPDATE(atomic_fetch_min, __atomic_fetch_min, type) \
    UPDATE(atomic_fetch_max, __atomic_fetch_max, type)

FLOAT_ATOMICS(float)
FLOAT_ATOMICS(double)

/* The pipeline has no arithmetic on half. In float, one sum rounds twice to the same result. */
#define HALF_UPDATE(name, result) \
    LW_BUILTIN half name(volatile half *object, half value, int) \
    { \
        volatile ushort *bits = (volatile ushort *)object; \
        ushort old = __atomic_load_n(bits, __ATOMIC_RELAXED); \
        float x, y = value; \
        do \
            x = as_half(old); \
        while (!__atomic_compare_exchange_n(bits, &old, as_ushort((half)(result)), false, __ATOMIC_SEQ_CST, \
                                            __ATOMIC_SEQ_CST)); \
        return as_half(old); \
    }

HALF_UPDATE(atomic_fetch_add, x + y)
HALF_UPDATE(atomic_fetch_sub, x - y)
HALF_UPDATE(atomic_fetch_min, fmin(x, y))
HALF_UPDATE(atomic_fetch_max, fmax(x, y))

LW_BUILTIN bool atomic_flag_test_and_set(volatile uint *flag, int order)
{
    return atomic_exchange(flag, 1u, order);
}

LW_BUILTIN void atomic_flag_clear(volatile uint *flag, int order)
{
    atomic_store(flag, 0u, order);
}
