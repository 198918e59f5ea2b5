/* Work-group functions. Each work-item stores its value, and the first one combines them between two barriers. */
#include "builtins/group.h"

/* Eight values a round. Where their order cannot matter they meet in pairs, so that a round waits for one result. */
#define FOLD(operator, type, sum, v) \
    ((type)0.5f == 0 ? operator(sum, (type) operator(FOUR(operator, type, v), FOUR(operator, type, (v + 4)))) \
                     : IN_TURN(operator, IN_TURN(operator, sum, v), (v + 4)))
#define FOUR(operator, type, v) (type) operator((type) operator(v[0], v[1]), (type) operator(v[2], v[3]))
#define IN_TURN(operator, sum, v) operator(operator(operator(operator(sum, v[0]), v[1]), v[2]), v[3])

#define STEP(operator, kept) \
    before = after; \
    after = operator(before, values[i]); \
    values[i++] = kept;
#define FOUR_STEPS(...) STEP(__VA_ARGS__) STEP(__VA_ARGS__) STEP(__VA_ARGS__) STEP(__VA_ARGS__)
#define SCAN(name, operator, type, identity, kept) \
    LW_BUILTIN type name(type x) \
    { \
        local type *values = (local type *)lw_group_scratch(); \
        values[lw_local_linear_id()] = x; \
        lw_barrier(); \
        if (lw_local_linear_id() == 0) { \
            type before = identity, after = values[0]; \
            values[0] = kept; \
            size_t i = 1, count = items_in_group(); \
            while (i + 8 <= count) { \
                FOUR_STEPS(operator, kept) FOUR_STEPS(operator, kept) \
            } \
            while (i < count) { \
                STEP(operator, kept) \
            } \
        } \
        lw_barrier(); \
        x = values[lw_local_linear_id()]; \
        lw_barrier(); \
        return x; \
    }

/* The total has a slot past the values, which the next function does not write before its first barrier. */
#define OPERATION(name, operator, type, identity) \
    LW_BUILTIN type work_group_reduce_##name(type x) \
    { \
        uint count = items_in_group(); \
        local type *values = (local type *)lw_group_scratch(), *total = (local type *)(lw_group_scratch() + count); \
        values[lw_local_linear_id()] = x; \
        lw_barrier(); \
        if (lw_local_linear_id() == 0) { \
            type sum = values[0]; \
            size_t i = 1; \
            for (; i + 8 <= count; i += 8) \
                sum = FOLD(operator, type, sum, (values + i)); \
            for (; i < count; i++) \
                sum = operator(sum, values[i]); \
            *total = sum; \
        } \
        lw_barrier(); \
        return *total; \
    } \
    SCAN(work_group_scan_exclusive_##name, operator, type, identity, before) \
    SCAN(work_group_scan_inclusive_##name, operator, type, identity, after)

LW_EACH_GROUP_OPERATION(OPERATION)
LW_EACH_NARROW_OPERATION(OPERATION)
LW_LOGICAL_OPERATIONS(work_group_)

LW_BUILTIN int work_group_all(int condition)
{
    return work_group_reduce_min((uint)(condition != 0));
}

LW_BUILTIN int work_group_any(int condition)
{
    return work_group_reduce_max((uint)(condition != 0));
}

#define BROADCAST(type) \
    LW_BUILTIN type work_group_broadcast(type value, size_t id) \
    { \
        local type *values = (local type *)lw_group_scratch(); \
        values[lw_local_linear_id()] = value; \
        lw_barrier(); \
        value = values[min((uint)id, items_in_group() - 1)]; \
        lw_barrier(); \
        return value; \
    } \
    LW_BUILTIN type work_group_broadcast(type value, size_t x, size_t y) \
    { \
        return work_group_broadcast(value, y * lw_local_size(0) + x); \
    } \
    LW_BUILTIN type work_group_broadcast(type value, size_t x, size_t y, size_t z) \
    { \
        return work_group_broadcast(value, x, z * lw_local_size(1) + y); \
    }

BROADCAST(uchar)
BROADCAST(ushort)
BROADCAST(uint)
BROADCAST(ulong)
