/* Work-group functions. Each work-item stores its value, and the first one combines them between two barriers. */
#include "builtins/group.h"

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
            for (uint i = 1; i < count; i++) \
                sum = operator(sum, values[i]); \
            *total = sum; \
        } \
        lw_barrier(); \
        return *total; \
    } \
    LW_BUILTIN type work_group_scan_exclusive_##name(type x) \
    { \
        local type *values = (local type *)lw_group_scratch(); \
        values[lw_local_linear_id()] = x; \
        lw_barrier(); \
        if (lw_local_linear_id() == 0) { \
            type sum = identity; \
            for (uint i = 0, count = items_in_group(); i < count; i++) { \
                type value = values[i]; \
                values[i] = sum; \
                sum = operator(sum, value); \
            } \
        } \
        lw_barrier(); \
        x = values[lw_local_linear_id()]; \
        lw_barrier(); \
        return x; \
    } \
    LW_BUILTIN type work_group_scan_inclusive_##name(type x) \
    { \
        return operator(work_group_scan_exclusive_##name(x), x); \
    }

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
