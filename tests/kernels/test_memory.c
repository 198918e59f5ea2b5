/* Loads and stores of every shape. Idle lanes and gaps must leave memory alone. */
#include "kernels/twin.h"

TWIN(idle_lanes_touch_no_memory, ANY_RANGES, 2, {
    if (item >= seven)
        out[item - seven] = in[item - seven];
    if (item + seven < count && in[count + item + seven] & 1)
        out[count + item + seven] = item;
})

TWIN(masked_narrow_loads_stop_at_both_ends, ANY_RANGES, 1, {
    global const uchar *bytes = (global const uchar *)in;
    global const ushort *halves = (global const ushort *)in;
    uint sum = 0;
    for (int step = -seven; step <= seven; step++) {
        if (item + step >= 0 && in[item] & 2)
            sum += bytes[item + step < 4 * count ? item + step : 0];
        if (item + step < count && item + step >= 0 && in[item] & 4)
            sum = 3 * sum + bytes[3 * count + item + step] + halves[2 * count - 1 - item - step];
        if (x + step < width && x + step >= 0 && in[item] & 8)
            sum = 5 * sum + halves[x + step] + bytes[width - 1 - x - step];
    }
    out[item] = sum;
})

TWIN(interleaved_stores_leave_gaps_alone, ANY_RANGES, 4, {
    out[4 * item + 2] = in[3 * item + count] + in[3 * item + count + 2];
    out[4 * item] = in[4 * item + 3];
    if (in[4 * item] & 1)
        out[4 * item + 3] = item;
})

TWIN(strided_load_stops_at_its_last_element, ANY_RANGES, 3, { out[3 * item] = in[3 * item + 2] - in[3 * item]; })

TWIN(vectors_and_structs_keep_their_components, ANY_RANGES, 4, {
    struct record {
        uint a;
        ushort b, c;
    };
    uint4 quad = ((global const uint4 *)in)[item];
    uchar4 bytes = ((global const uchar4 *)in)[item];
    struct record copy = ((global const struct record *)in)[count - 1 - item];
    quad[item & 3] = bytes[0] + 3 * bytes[3] + copy.a + copy.c;
    ((global uint4 *)out)[item] = quad + 1;
})

TWIN(masked_narrow_stores_leave_their_neighbours_alone, ANY_RANGES, 1, {
    if (in[item] & 1)
        ((global uchar *)out)[item] = item;
    if (in[item] & 2)
        ((global uchar *)out)[4 * count - 1 - 2 * item] = in[item] >> 8;
})

TWIN(gathers_and_scatters, ANY_RANGES, 4, {
    uint value = in[in[item] % (4 * count)];
    if (value & 4)
        out[(value & 3) * count + item] = value;
})

TWIN(pointers_choose_between_buffers, ANY_RANGES, 2, {
    global const uint *from = in[item] & 1 ? in + item : out + count + item;
    global const uint *other = in + count;
    uint sum = 0;
    for (uint round = 0; round < in[item] >> 30; round++) {
        global const uint *swap = from;
        sum = 3 * sum + *from;
        from = other;
        other = swap;
    }
    out[item] = sum;
})

TWIN(load_sees_a_store_through_another_index, ANY_RANGES, 2, {
    uint before = out[2 * item + (in[item] & 1)];
    out[2 * item + (seven & 1)] = item;
    out[2 * item] += before + out[2 * item + (in[item] & 1)];
})

TWIN(private_array_takes_uniform_and_varying_indices, ANY_RANGES, 1, {
    uint table[9];
    for (int at = 0; at < 9; at++)
        table[at] = in[item] >> at;
    table[in[item] % 9] = item;
    if (in[item] & 16)
        table[seven] += table[x % 9];
    out[item] = table[seven] + 3 * table[(in[item] >> 8) % 9];
})

TWIN(private_union_mixes_access_sizes, ANY_RANGES, 1, {
    union {
        ulong longs[3];
        uint words[6];
        uchar bytes[24];
    } blend, copy;
    for (int at = 0; at < 6; at++)
        blend.words[at] = in[item] * (at + 1);
    blend.bytes[in[item] % 24] = item;
    copy = blend;
    __builtin_memcpy(copy.bytes + item % 5, blend.bytes + seven, 11);
    out[item] = (copy.longs[item % 3] >> 20) + copy.bytes[seven] + copy.words[in[item] >> 30];
})

TWIN(private_pointers_survive_in_memory, ANY_RANGES, 1, {
    uint first[2] = {1, 2}, second = in[item];
    uint *places[3] = {first, &second, first + 1};
    *places[in[item] % 3] += item;
    *places[seven % 3] ^= 5;
    out[item] = first[0] + 3 * first[1] + 5 * second;
})

TWIN(one_work_item_stores_to_a_uniform_address, ANY_RANGES, 2, {
    if (item == count / 2)
        out[0] = in[item];
    if (in[item] % 64 == 0)
        out[1] = 1;
})

TWIN(atomics_count_each_active_lane_once, ANY_RANGES, 4, {
    atomic_add(&out[0], seven);
    if (in[item] & 1)
        atomic_add(&out[1], in[item]);
    atomic_xor(&out[2 + (in[item] >> 31)], in[item]);
})

TWIN(combined_atomics_hand_out_distinct_tickets, ANY_RANGES, 2, {
    if (in[item] & 3) {
        uint ticket = atomic_inc(&out[0]);
        atomic_add(&out[1], ticket * ticket);
    }
})

/* One kernel meets each way in which two of its three buffers can be the same. */
static void only_arguments_that_overlap_no_other_are_taken_apart(void **state)
{
    (void)state;
    cl_kernel kernel = lw_test_kernel(LW_SOURCE(kernel void k(global int *a, global int *b, global int *c) {
                                          *a = 1;
                                          *b = 20;
                                          *c = 300;
                                          a[1] = *a + *b + *c;
                                      }),
                                      "");
    static const struct {
        int b, c, sum;
    } cases[] = {{0, 2, 340}, {1, 0, 620}, {1, 1, 601}, {1, 2, 321}, {0, 0, 900}};
    int cells[2] = {0};
    cl_mem buffers[3];
    for (size_t i = 0; i < LW_COUNT(buffers); i++)
        buffers[i] = lw_test_buffer(cells, sizeof cells);
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        lw_test_launch(kernel, ((struct lw_test_range){{1}, {1}, {0}}), LW_ARG(buffers[0]), LW_ARG(buffers[cases[i].b]),
                       LW_ARG(buffers[cases[i].c]));
        lw_test_read(buffers[0], cells, sizeof cells);
        assert_int_equal(cells[1], cases[i].sum);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(idle_lanes_touch_no_memory),
        cmocka_unit_test(masked_narrow_loads_stop_at_both_ends),
        cmocka_unit_test(interleaved_stores_leave_gaps_alone),
        cmocka_unit_test(strided_load_stops_at_its_last_element),
        cmocka_unit_test(vectors_and_structs_keep_their_components),
        cmocka_unit_test(masked_narrow_stores_leave_their_neighbours_alone),
        cmocka_unit_test(gathers_and_scatters),
        cmocka_unit_test(pointers_choose_between_buffers),
        cmocka_unit_test(load_sees_a_store_through_another_index),
        cmocka_unit_test(private_array_takes_uniform_and_varying_indices),
        cmocka_unit_test(private_union_mixes_access_sizes),
        cmocka_unit_test(private_pointers_survive_in_memory),
        cmocka_unit_test(one_work_item_stores_to_a_uniform_address),
        cmocka_unit_test(atomics_count_each_active_lane_once),
        cmocka_unit_test(combined_atomics_hand_out_distinct_tickets),
        cmocka_unit_test(only_arguments_that_overlap_no_other_are_taken_apart),
    };
    return lw_test_run_on_variants(tests);
}
