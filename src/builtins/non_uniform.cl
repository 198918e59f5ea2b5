/* Reductions and scans over those work-items of a sub-group, or of a cluster in it, that are here. */
#include "builtins/group.h"

LW_HELPER ulong cluster(uint size)
{
    return lw_ballot(1) & bits_below(size) << (lw_lane() & -size);
}

/* Wyllie's pointer jumping: `before` is the nearest of the lanes whose values x does not have yet. */
#define OPERATION(name, operator, type, identity) \
    LW_HELPER type scan_##name(type x, ulong lanes, uint most) \
    { \
        int before = highest(lanes & bits_below(lw_lane())); \
        JUMP(operator, 1) \
        JUMP(operator, 2) JUMP(operator, 4) JUMP(operator, 8) JUMP(operator, 16) JUMP(operator, 32) return x; \
    } \
    LW_BUILTIN type sub_group_non_uniform_scan_inclusive_##name(type x) \
    { \
        return scan_##name(x, lw_ballot(1), lw_lanes()); \
    } \
    LW_BUILTIN type sub_group_non_uniform_scan_exclusive_##name(type x) \
    { \
        int before = highest(lw_ballot(1) & bits_below(lw_lane())); \
        x = from_lane(sub_group_non_uniform_scan_inclusive_##name(x), before); \
        return before < 0 ? identity : x; \
    } \
    LW_BUILTIN type sub_group_non_uniform_reduce_##name(type x) \
    { \
        return from_lane(sub_group_non_uniform_scan_inclusive_##name(x), highest(lw_ballot(1))); \
    } \
    LW_BUILTIN type sub_group_clustered_reduce_##name(type x, uint size) \
    { \
        return from_lane(scan_##name(x, cluster(size), min(size, lw_lanes())), highest(cluster(size))); \
    }
#define JUMP(operator, distance) \
    if (most > distance) { \
        __auto_type joined = operator(from_lane(x, before), x); \
        int further = from_lane(before, before); \
        x = before < 0 ? x : joined; \
        before = before < 0 ? before : further; \
    }

LW_EACH_GROUP_OPERATION(OPERATION)
LW_EACH_NARROW_OPERATION(OPERATION)
LW_LOGICAL_OPERATIONS(sub_group_non_uniform_)
LW_EACH_LOGICAL(sub_group_clustered_reduce_, (int x, uint size), size)
