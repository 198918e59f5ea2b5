/* The atomics of OpenCL 1.x, which are relaxed. The linker gives them their atom_ names too. */
#include "builtins/builtin.h"

#define UPDATE(name, operation, space, type) \
    LW_BUILTIN type name(volatile space type *object, type value) \
    { \
        return operation(object, value, __ATOMIC_RELAXED); \
    }

#define ATOMICS(space, type, signed_type) \
    UPDATE(atomic_add, __atomic_fetch_add, space, type) \
    UPDATE(atomic_sub, __atomic_fetch_sub, space, type) \
    UPDATE(atomic_and, __atomic_fetch_and, space, type) \
    UPDATE(atomic_or, __atomic_fetch_or, space, type) \
    UPDATE(atomic_xor, __atomic_fetch_xor, space, type) \
    UPDATE(atomic_xchg, __atomic_exchange_n, space, type) \
    UPDATE(atomic_min, __atomic_fetch_min, space, type) \
    UPDATE(atomic_max, __atomic_fetch_max, space, type) \
    UPDATE(atomic_min, __atomic_fetch_min, space, signed_type) \
    UPDATE(atomic_max, __atomic_fetch_max, space, signed_type) \
    LW_BUILTIN type atomic_inc(volatile space type *object) \
    { \
        return atomic_add(object, (type)1); \
    } \
    LW_BUILTIN type atomic_dec(volatile space type *object) \
    { \
        return atomic_sub(object, (type)1); \
    } \
    LW_BUILTIN type atomic_cmpxchg(volatile space type *object, type expected, type value) \
    { \
        __atomic_compare_exchange_n(object, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
        return expected; \
    }

ATOMICS(global, uint, int)
ATOMICS(global, ulong, long)
ATOMICS(local, uint, int)
ATOMICS(local, ulong, long)
