/* The atomics of OpenCL 1.x, which are relaxed. The linker gives them their atom_ names too. */
#include "builtins/builtin.h"

#define UPDATE(name, operation, space, type) \
    LW_BUILTIN type name(volatile space type *object, type value) \
    { \
        return operation(object, value, __ATOMIC_RELAXED); \
    }

/* Most candidates lose, and a load can tell without taking the cache line from the other cores. */
#define EXTREME_global(name, operation, type, beats) \
    LW_BUILTIN type name(volatile global type *object, type value) \
    { \
        type old = *object; \
        return value beats old ? operation(object, value, __ATOMIC_RELAXED) : old; \
    }
#define EXTREME_local(name, operation, type, beats) UPDATE(name, operation, local, type)

#define ATOMICS(space, type, signed_type) \
    UPDATE(atomic_add, __atomic_fetch_add, space, type) \
    UPDATE(atomic_sub, __atomic_fetch_sub, space, type) \
    UPDATE(atomic_and, __atomic_fetch_and, space, type) \
    UPDATE(atomic_or, __atomic_fetch_or, space, type) \
    UPDATE(atomic_xor, __atomic_fetch_xor, space, type) \
    UPDATE(atomic_xchg, __atomic_exchange_n, space, type) \
    EXTREME_##space(atomic_min, __atomic_fetch_min, type, <) EXTREME_##space(atomic_max, __atomic_fetch_max, type, >) \
        EXTREME_##space(atomic_min, __atomic_fetch_min, signed_type, <) \
            EXTREME_##space(atomic_max, __atomic_fetch_max, signed_type, >) LW_BUILTIN type \
            atomic_inc(volatile space type *object) \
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
