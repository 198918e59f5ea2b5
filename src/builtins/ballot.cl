/* Votes and ballots within a sub-group. A ballot has at most 32 bits, so only its first word is used. */
#include "builtins/group.h"

LW_BUILTIN int sub_group_all(int condition)
{
    return lw_ballot(!condition) == 0;
}

LW_BUILTIN int sub_group_any(int condition)
{
    return lw_ballot(condition) != 0;
}

LW_BUILTIN int sub_group_non_uniform_all(int condition)
{
    return sub_group_all(condition);
}

LW_BUILTIN int sub_group_non_uniform_any(int condition)
{
    return sub_group_any(condition);
}

LW_BUILTIN int sub_group_elect(void)
{
    return lw_lane() == (uint)__builtin_ctz(lw_ballot(1));
}

#define ALL_EQUAL(type, bits) \
    LW_BUILTIN int sub_group_non_uniform_all_equal(type x) \
    { \
        return sub_group_all(x == as_##type(sub_group_broadcast_first(as_##bits(x)))); \
    }

LW_EACH_UNSIGNED(ALL_EQUAL)
ALL_EQUAL(float, uint)
ALL_EQUAL(double, ulong)

LW_HELPER uint all_lanes(void)
{
    return bits_below(get_max_sub_group_size());
}

#define MASK(name, bits, parameter) \
    LW_BUILTIN uint4 name(parameter) \
    { \
        return (uint4)(bits, 0, 0, 0); \
    }

MASK(sub_group_ballot, lw_ballot(condition), int condition)
MASK(get_sub_group_eq_mask, 1u << lw_lane(), void)
MASK(get_sub_group_lt_mask, bits_below(lw_lane()), void)
MASK(get_sub_group_le_mask, bits_below(lw_lane() + 1), void)
MASK(get_sub_group_ge_mask, all_lanes() & ~bits_below(lw_lane()), void)
MASK(get_sub_group_gt_mask, all_lanes() & ~bits_below(lw_lane() + 1), void)

LW_BUILTIN int sub_group_inverse_ballot(uint4 ballot)
{
    return ballot.x >> lw_lane() & 1;
}

LW_BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint index)
{
    return ballot[index / 32 % 4] >> index & 1;
}

LW_BUILTIN uint sub_group_ballot_bit_count(uint4 ballot)
{
    return popcount(ballot.x & all_lanes());
}

LW_BUILTIN uint sub_group_ballot_inclusive_scan(uint4 ballot)
{
    return popcount(ballot.x & bits_below(lw_lane() + 1));
}

LW_BUILTIN uint sub_group_ballot_exclusive_scan(uint4 ballot)
{
    return popcount(ballot.x & bits_below(lw_lane()));
}

LW_BUILTIN uint sub_group_ballot_find_lsb(uint4 ballot)
{
    return ctz(ballot.x);
}

LW_BUILTIN uint sub_group_ballot_find_msb(uint4 ballot)
{
    return 31 - clz(ballot.x & all_lanes());
}
