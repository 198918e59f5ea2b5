/* Kernels whose loops or accesses the vectorizer rearranges for speed. */
#include "kernels/twin.h"

TWIN(butterflies_exchange_with_every_partner, GROUP_RANGES, 1, {
    local uint tile[TWIN_MAX_GROUP_SIZE];
    uint value = in[item];
    for (int gap = 1; gap < 32; gap *= 2) {
        tile[lid] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        if ((lid ^ gap) < size)
            value = 3 * value + tile[lid ^ gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[item] = value;
})

TWIN(padded_and_spread_local_indices_keep_the_gaps, GROUP_RANGES, 1, {
    local uint tile[3 * TWIN_MAX_GROUP_SIZE];
    tile[3 * lid] = tile[3 * lid + 1] = tile[3 * lid + 2] = lid;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (in[item] & 1)
        tile[2 * lid + (lid >> 2)] = in[item];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = tile[3 * lid] + 5 * tile[3 * lid + 1] + 7 * tile[3 * lid + 2] + 11 * tile[lid / 2];
})

TWIN(chains_near_an_edge_run_several_vectors_at_once, ANY_RANGES, 1, {
    uint sum = item;
    for (int step = 0; step < seven; step++)
        for (int dx = -1; dx <= 1; dx++)
            if (x + dx >= 0 && x + dx < width && y + step % 3 < height)
                sum = sum * (uint)seven * sum + in[(y + step % 3) * width + x + dx] + in[step % count];
    out[item] = sum;
})

TWIN(each_work_item_walks_along_its_own_row, ANY_RANGES, 21, {
    uint sum = 0;
    for (int at = 0; at < 3 * seven - 2; at++) {
        sum = 3 * sum + in[item * 3 * seven + at];
        out[item * 3 * seven + at] = sum;
    }
    for (int at = 0; at < 12 * seven; at++)
        sum = 5 * sum + ((global const uchar *)in)[item * 12 * seven + at];
    out[item * 21 + 20] = sum;
})

TWIN(sparse_rows_of_uneven_length_give_two_results, ANY_RANGES, 4, {
    uint sum = 0, at = in[item] % (4 * count), end = min(at + in[item] % 9, 4u * count);
    for (; at < end && sum % 5 != 1; at++)
        sum += in[(in[at] & 0xffff) * (ulong)count >> 14];
    out[4 * item] = sum;
    out[4 * item + 1] = at;
})

TWIN(rows_of_a_pack_do_not_lie_side_by_side_in_private_memory, ANY_RANGES, 1, {
    uchar own[33];
    for (int i = 0; i < 33; i++)
        own[i] = in[item];
    out[item] = own[min(x, 32)];
})

/* In reverse order, so that running the sub-groups one after the other would never end. */
static void sub_group_waits_for_a_later_one(void **state)
{
    (void)state;
    enum { ITEMS = 70, SIZE = 40 };
    cl_kernel kernel = lw_test_kernel(LW_SOURCE(kernel void relay(global int *turns, global int *counts) {
                                          local atomic_int turn;
                                          if (get_local_id(0) == 0)
                                              atomic_init(&turn, 0);
                                          barrier(CLK_LOCAL_MEM_FENCE);
                                          int own = get_num_sub_groups() - 1 - get_sub_group_id(), taken = 0;
                                          if (get_sub_group_local_id() == 0) {
                                              while (atomic_load(&turn) != own)
                                                  ;
                                              taken = atomic_fetch_add(&turn, 1);
                                          }
                                          turns[get_global_id(0)] = sub_group_broadcast(taken, 0) - own;
                                          barrier(CLK_LOCAL_MEM_FENCE);
                                          counts[get_global_id(0)] = atomic_load(&turn) - get_num_sub_groups();
                                      }),
                                      "-cl-std=CL3.0");
    int turns[ITEMS], counts[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        turns[i] = -1;
    cl_mem turn_buffer = lw_test_buffer(turns, sizeof turns), count_buffer = lw_test_buffer(turns, sizeof turns);
    lw_test_launch(kernel, ((struct lw_test_range){{ITEMS}, {SIZE}, {0}}), LW_ARG(turn_buffer), LW_ARG(count_buffer));
    lw_test_read(turn_buffer, turns, sizeof turns);
    lw_test_read(count_buffer, counts, sizeof counts);
    for (int i = 0; i < ITEMS; i++) {
        assert_int_equal(turns[i], 0);
        assert_int_equal(counts[i], 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(butterflies_exchange_with_every_partner),
        cmocka_unit_test(padded_and_spread_local_indices_keep_the_gaps),
        cmocka_unit_test(chains_near_an_edge_run_several_vectors_at_once),
        cmocka_unit_test(each_work_item_walks_along_its_own_row),
        cmocka_unit_test(sparse_rows_of_uneven_length_give_two_results),
        cmocka_unit_test(rows_of_a_pack_do_not_lie_side_by_side_in_private_memory),
        cmocka_unit_test(sub_group_waits_for_a_later_one),
    };
    return lw_test_run_on_variants(tests);
}
