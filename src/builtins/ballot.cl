/* Votes and ballots within a sub-group. A ballot has at most 64 bits, so only its first two words are used. */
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
    return lw_lane() == (uint)__builtin_ctzl(lw_ballot(1));
}

#define ALL_EQUAL(type, bits) \
    LW_BUILTIN int sub_group_non_uniform_all_equal(type x) \
    { \
        return sub_group_all(x == as_##type(sub_group_broadcast_first(as_##bits(x)))); \
    }

LW_EACH_UNSIGNED(ALL_EQUAL)
ALL_EQUAL(float, uint)
ALL_EQUAL(double, ulong)

LW_HELPER ulong bits_of(uint4 ballot)
{
    return upsample(lw_lanes() > 32 ? ballot.y : 0, ballot.x);
}

LW_HELPER ulong all_lanes(void)
{
    return bits_below(get_max_sub_group_size());
}

#define MASK(name, bits, parameter) \
    LW_BUILTIN uint4 name(parameter) \
    { \
        ulong both = bits; \
        return (uint4)((uint)both, (uint)(both >> 32), 0, 0); \
    }

MASK(sub_group_ballot, lw_ballot(condition), int condition)
MASK(get_sub_group_eq_mask, bits_below(lw_lane() + 1) ^ bits_below(lw_lane()), void)
MASK(get_sub_group_lt_mask, bits_below(lw_lane()), void)
MASK(get_sub_group_le_mask, bits_below(lw_lane() + 1), void)
MASK(get_sub_group_ge_mask, all_lanes() & ~bits_below(lw_lane()), void)
MASK(get_sub_group_gt_mask, all_lanes() & ~bits_below(lw_lane() + 1), void)

LW_BUILTIN int sub_group_inverse_ballot(uint4 ballot)
{
    return bits_of(ballot) >> lw_lane() & 1;
}

LW_BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint index)
{
    return ballot[index / 32 % 4] >> index & 1;
}

LW_BUILTIN uint sub_group_ballot_bit_count(uint4 ballot)
{
    return popcount(bits_of(ballot) & all_lanes());
}

LW_BUILTIN uint sub_group_ballot_inclusive_scan(uint4 ballot)
{
    return popcount(bits_of(ballot) & bits_below(lw_lane() + 1));
}

LW_BUILTIN uint sub_group_ballot_exclusive_scan(uint4 ballot)
{
    return popcount(bits_of(ballot) & bits_below(lw_lane()));
}

LW_BUILTIN uint sub_group_ballot_find_lsb(uint4 ballot)
{
    return ctz(bits_of(ballot));
}

LW_BUILTIN uint sub_group_ballot_find_msb(uint4 ballot)
{
    return highest(bits_of(ballot) & all_lanes());
}
