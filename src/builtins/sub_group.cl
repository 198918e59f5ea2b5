/* Sub-groups, which are the lanes of a vector: their sizes, shuffles, reductions and scans. */
#include "builtins/group.h"

LW_HELPER uint items_in_enqueued_group(void)
{
    return lw_enqueued_local_size(0) * lw_enqueued_local_size(1) * lw_enqueued_local_size(2);
}

LW_BUILTIN uint get_sub_group_local_id(void)
{
    return lw_lane();
}

LW_BUILTIN uint get_sub_group_id(void)
{
    return (uint)lw_local_linear_id() / lw_lanes();
}

LW_BUILTIN uint get_sub_group_size(void)
{
    return min(lw_lanes(), items_in_group() - get_sub_group_id() * lw_lanes());
}

LW_BUILTIN uint get_max_sub_group_size(void)
{
    return max(lw_required_lanes(), min(lw_lanes(), items_in_enqueued_group()));
}

LW_BUILTIN uint get_num_sub_groups(void)
{
    return (items_in_group() + lw_lanes() - 1) / lw_lanes();
}

LW_BUILTIN uint get_enqueued_num_sub_groups(void)
{
    return (items_in_enqueued_group() + lw_lanes() - 1) / lw_lanes();
}

#define NARROW_SHUFFLE(type) \
    LW_BUILTIN type sub_group_shuffle(type x, uint lane) \
    { \
        return lw_shuffle(x, lane); \
    }

NARROW_SHUFFLE(uchar)
NARROW_SHUFFLE(ushort)
NARROW_SHUFFLE(uint)

LW_BUILTIN ulong sub_group_shuffle(ulong x, uint lane)
{
    return (ulong)lw_shuffle(x >> 32, lane) << 32 | lw_shuffle(x, lane);
}

/* A sub-group that is the whole of a small group wraps at that group's size. */
LW_HELPER uint rotated_lane(int delta)
{
    int size = get_max_sub_group_size();
    int lane = (int)lw_lane() + delta % size;
    return lane < 0 ? lane + size : lane >= size ? lane - size : lane;
}

#define SHUFFLE(name, type, lane, ...) \
    LW_BUILTIN type name(type x, ##__VA_ARGS__) \
    { \
        return sub_group_shuffle(x, lane); \
    }
#define SHUFFLES(type, bits) \
    SHUFFLE(sub_group_broadcast, type, lane, uint lane) \
    SHUFFLE(sub_group_non_uniform_broadcast, type, lane, uint lane) \
    SHUFFLE(sub_group_broadcast_first, type, (uint)__builtin_ctzl(lw_ballot(1))) \
    SHUFFLE(sub_group_shuffle_xor, type, lw_lane() ^ mask, uint mask) \
    SHUFFLE(sub_group_shuffle_up, type, lw_lane() - delta, uint delta) \
    SHUFFLE(sub_group_shuffle_down, type, lw_lane() + delta, uint delta) \
    SHUFFLE(sub_group_rotate, type, rotated_lane(delta), int delta) \
    SHUFFLE(sub_group_clustered_rotate, type, (lw_lane() & -size) | ((lw_lane() + delta) & (size - 1)), int delta, \
            uint size)

LW_EACH_UNSIGNED(SHUFFLES)

/* Of cl_intel_subgroups: the lanes of two vectors stand in one row. */
#define TWO_SOURCE_SHUFFLES(type, bits) \
    LW_BUILTIN type sub_group_shuffle_down(type current, type next, uint delta) \
    { \
        uint lane = lw_lane() + delta, size = get_max_sub_group_size(); \
        type near = sub_group_shuffle(current, lane), far = sub_group_shuffle(next, lane - size); \
        return lane < size ? near : far; \
    } \
    LW_BUILTIN type sub_group_shuffle_up(type previous, type current, uint delta) \
    { \
        return sub_group_shuffle_down(previous, current, get_max_sub_group_size() - delta); \
    }

LW_EACH_UNSIGNED(TWO_SOURCE_SHUFFLES)

/* Hillis and Steele's scan. No lane reads a higher one, so a short sub-group needs no care. */
#define SCAN_STEP(operator, distance) \
    if (lw_lanes() > distance) { \
        __auto_type below = operator(from_lane(x, lw_lane() - distance), x); \
        x = lw_lane() >= distance ? below : x; \
    }
#define OPERATION(name, operator, type, identity) \
    LW_BUILTIN type sub_group_scan_inclusive_##name(type x) \
    { \
        SCAN_STEP(operator, 1) \
        SCAN_STEP(operator, 2) \
        SCAN_STEP(operator, 4) \
        SCAN_STEP(operator, 8) \
        SCAN_STEP(operator, 16) \
        SCAN_STEP(operator, 32) \
        return x; \
    } \
    LW_BUILTIN type sub_group_scan_exclusive_##name(type x) \
    { \
        x = from_lane(sub_group_scan_inclusive_##name(x), lw_lane() - 1); \
        return lw_lane() == 0 ? identity : x; \
    } \
    LW_BUILTIN type sub_group_reduce_##name(type x) \
    { \
        return from_lane(sub_group_scan_inclusive_##name(x), 63 - __builtin_clzl(lw_ballot(1))); \
    }

LW_EACH_GROUP_OPERATION(OPERATION)
LW_EACH_NARROW_OPERATION(OPERATION)
LW_LOGICAL_OPERATIONS(sub_group_)
