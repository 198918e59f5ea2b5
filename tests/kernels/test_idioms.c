/* Spellings that the compiler replaces with something quicker, and near misses that it must leave alone. */
#include "kernels/twin.h"

/* Each step adds new^2 - old^2 to a witness, which only comes out the same if every lane saw a value that was there. */
TWIN(exchange_loops_lose_no_update, ANY_RANGES, 8, {
    uint old, seen, more = in[item];
    do
        old = out[0];
    while (atomic_cmpxchg(out, old, old + more) != old);
    atomic_add(out + 1, (old + more) * (old + more) - old * old);
    for (old = 5; (seen = atomic_cmpxchg(out + 2, old, old * (more | 1))) != old;)
        old = seen;
    atomic_add(out + 3, old * (more | 1) * old * (more | 1) - old * old);
    for (old = out[4]; old < more && (seen = atomic_cmpxchg(out + 4, old, more)) != old;)
        old = seen;
    do
        old = out[5 + more % 3];
    while (atomic_cmpxchg(out + 5 + more % 3, old, old * (more | 1)) != old);
})

TWIN(exchange_loops_add_floats_in_local_memory, GROUP_RANGES, 1, {
    local uint sums[2];
    union {
        uint bits;
        float real;
    } old, new;
    if (lid == 0)
        sums[0] = sums[1] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 2; k++)
        do {
            old.bits = sums[k];
            new.real = k ? old.real + (float)(in[item] & 15) * seven : old.real - (float)(in[item] & 15);
        } while (atomic_cmpxchg(sums + k, old.bits, new.bits) != old.bits);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = sums[item & 1];
})

TWIN(tables_keep_what_was_written_before_each_read, ANY_RANGES, 1, {
    const uchar bytes[67] = {3, 1, 4, 1, 5, 9, 2, 6, [40] = 77, [66] = 200};
    const ulong longs[11] = {1, 0x200000003, 4, 5, 0x600000007, 8, 9, 10, 11, 12, 0xd0000000e};
    const short pairs[9][2] = {{1, -2}, {3, -4}, {5, -6}, {7, -8}, {9, -10}, {11, -12}, {13, -14}, {15, -16}, {17, 18}};
    uint late[20] = {1, 2, 3}, some[20] = {4, 5, 6}, at = in[item], early = late[at % 20];
    late[1] = 9;
    if (at & 64)
        some[2] = 8;
    out[item] = bytes[at % 67] + 3 * (uint)(longs[at % 11] >> 16) + 5 * pairs[at % 9][0] + 7 * pairs[at % 9][1] +
                11 * early + 13 * late[at % 3] + 17 * some[at % 3];
})

TWIN(small_arrays_take_any_index, ANY_RANGES, 1, {
    uint counts[5] = {0}, value = in[item];
    uchar4 bytes = {(uchar)value, (uchar)(value >> 7), 3, (uchar)x};
    for (int k = 0; k < seven; k++) {
        (counts + 2)[(int)((value >> k) % 5) - 2] += bytes[value >> 2 * k & 3];
        value += counts[value % 3];
    }
    out[item] = value + counts[0] + 3 * counts[4];
})

TWIN(long_division_is_exact_at_every_size, ANY_RANGES, 2, {
    ulong value = x == 3 ? ~0UL : (ulong)in[item] << 32 | in[count + item], sum = 0;
    for (int bits = 0; bits < 64; bits += seven - 4) {
        ulong shared = ((ulong)in[0] << 32 | in[1]) >> bits | 2, own = value * 77 >> bits | 2, small = value >> 15;
        sum = 3 * sum + value / shared + 5 * (value % own) + 7 * (small / own) + small % shared + small / shared;
        sum += (own * (small >> 20) - (x & 1)) / own + (ulong)((long)value / ((long)own & -2) + (long)value % -1000);
    }
    out[item] = (uint)(sum ^ sum >> 32);
})

TWIN(small_dividends_take_any_long_divisor, ANY_RANGES, 1, {
    uint value = x % 4 == 1 ? 0x80000000 : x % 4 == 2 ? 0xffffffff : in[item];
    ulong sum = 0;
    for (int bits = 0; bits < 40; bits++)
        for (long divisor = (1L << bits) - (bits > 0); divisor <= 1L << bits; divisor += seven - 6)
            sum = 3 * sum + value / (ulong)divisor + 5 * (value % (ulong)divisor) +
                  (ulong)(7 * ((int)value / divisor) + 11 * ((int)value % divisor) + 13 * ((int)value / -divisor) +
                          (int)value % -divisor);
    out[item] = (uint)(sum ^ sum >> 32);
})

TWIN(round_trip_through_long_gives_a_positive_zero, ANY_RANGES, 1, {
    union {
        double real;
        ulong bits;
    } whole = {(double)(long)(((int)in[item] >> (x & 31)) * 0.375)};
    out[item] = (uint)(whole.bits >> 32) + (uint)whole.bits;
})

TWIN(unchanging_tests_guard_every_round, ANY_RANGES, 7, {
    uint sum = 0, is_on = in[item] & 1;
    for (int k = 0; k < seven; k++)
        if (is_on && k != 2)
            out[7 * item + k] += k;
    for (int k = 0; k < seven; k++)
        sum = 3 * sum + (seven > 9 ? in[item + 1000000] : in[7 * item + k]);
    out[7 * item] ^= sum;
})

TWIN(merges_touch_only_the_side_that_is_taken, ANY_RANGES, 14, {
    int a = 14 * item, b = a + seven, a_end = b, b_end = b + seven;
    for (int to = a; to < b_end; to++)
        out[to] = a >= a_end || (b < b_end && in[b] < in[a]) ? in[b++] : in[a++];
    for (a = 14 * item, b = a_end; a < a_end && b < b_end;)
        if (in[b] < in[a])
            out[b++] += 3;
        else
            out[a++] ^= 5;
})

TWIN(mirrors_reflect_at_both_ends, ANY_RANGES, 1, {
    uint sum = 0;
    for (int k = -2; k <= 2 && count > 2; k++) {
        int i = item + k, j = i < 0 ? -i - 1 : i;
        sum = 3 * sum + in[min(2 * (count - 1) - i, max(i, -i))] + 5 * in[j >= count ? 2 * count - 1 - j : j];
    }
    out[item] = sum;
})

TWIN(clamped_neighbours_in_local_memory, GROUP_RANGES, 1, {
    local uint words[TWIN_MAX_GROUP_SIZE];
    local uchar bytes[TWIN_MAX_GROUP_SIZE];
    words[lid] = in[item];
    bytes[lid] = (uchar)in[item];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = words[max(lid - 1, 0)] + 3 * bytes[min(lid + 2, size - 1)] + 5 * words[(lid + seven) % size];
    if (in[item] & 1)
        out[item] += words[min(max(lid - 3, 3 - lid), size - 1)];
})

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exchange_loops_lose_no_update),
        cmocka_unit_test(exchange_loops_add_floats_in_local_memory),
        cmocka_unit_test(tables_keep_what_was_written_before_each_read),
        cmocka_unit_test(small_arrays_take_any_index),
        cmocka_unit_test(long_division_is_exact_at_every_size),
        cmocka_unit_test(small_dividends_take_any_long_divisor),
        cmocka_unit_test(round_trip_through_long_gives_a_positive_zero),
        cmocka_unit_test(unchanging_tests_guard_every_round),
        cmocka_unit_test(merges_touch_only_the_side_that_is_taken),
        cmocka_unit_test(mirrors_reflect_at_both_ends),
        cmocka_unit_test(clamped_neighbours_in_local_memory),
    };
    return lw_test_run_on_variants(tests);
}
