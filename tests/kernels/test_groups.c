/* Barriers, local memory, and what work-items keep across barriers. */
#include "kernels/twin.h"

TWIN(values_of_every_shape_cross_a_barrier, GROUP_RANGES, 1, {
    local uint tile[TWIN_MAX_GROUP_SIZE];
    uint loaded = out[item], shared = in[get_group_id(0)], strided = 3 * lid + seven, table[4] = {1, 2, 3, 4};
    table[loaded & 3] = item;
    tile[lid] = loaded;
    out[item] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] += tile[size - 1 - lid] + 3 * loaded + 5 * shared + 7 * strided + table[lid & 3];
})

TWIN(tree_reduction_of_any_size, GROUP_RANGES, 1, {
    local uint tile[TWIN_MAX_GROUP_SIZE];
    tile[lid] = in[item];
    for (int step = TWIN_MAX_GROUP_SIZE / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < step && lid + step < size)
            tile[lid] += 3 * tile[lid + step];
    }
    if (lid == 0)
        out[item] = tile[0];
})

TWIN(barriers_in_branches_of_a_loop_that_ends_early, GROUP_RANGES, 1, {
    local uint tile[TWIN_MAX_GROUP_SIZE];
    uint value = in[item];
    for (int round = 0; round < seven; round++) {
        tile[lid] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        uint leader = tile[0];
        if (leader % 8 == 0)
            break;
        if (leader & 8) {
            value += tile[(lid + round) % size];
            barrier(CLK_LOCAL_MEM_FENCE);
            continue;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        value = value & 1 ? 3 * value + 1 : value / 2;
    }
    out[item] = value;
})

TWIN(local_atomics_keep_lanes_that_collide, GROUP_RANGES, 1, {
    local uint bins[TWIN_MAX_GROUP_SIZE];
    bins[lid] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[in[item] % min(size, 3)], in[item]);
    if (in[item] & 8)
        atomic_inc(&bins[size - 1]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = bins[lid];
})

/* OpenCL forbids this, but programs written for GPUs do it. */
TWIN(work_items_that_returned_stay_out_after_a_barrier, GROUP_RANGES, 1, {
    local uint tile[TWIN_MAX_GROUP_SIZE];
    tile[lid] = in[item];
    if (in[item] % 3 == 0)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] += tile[(lid + 1) % size];
})

TWIN(ids_and_sizes_describe_each_group, GROUP_RANGES, 3, {
    for (int at = 0; at < 3; at++)
        out[3 * item + at] = get_local_id(at) | get_local_size(at) << 8 | get_group_id(at) << 17 | (uint)lid << 24;
})

TWIN(all_take_turns_in_a_loop_beside_what_only_the_first_does, GROUP_RANGES, 1, {
    local uint tile[TWIN_MAX_GROUP_SIZE + 99];
    if (seven == 0) {
        if (lid == 0)
            tile[0] = 1;
    } else {
        int at = lid;
        do
            tile[at] = at + item - lid;
        while ((at += size) < 50 * seven);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = tile[lid + 9];
})

TWIN(an_argument_lets_all_do_what_only_the_first_would, GROUP_RANGES, 1, {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (seven == 7 || lid < (int)in[0] % 2)
        out[item] = out[item] * 3 + lid;
})

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_of_every_shape_cross_a_barrier),
        cmocka_unit_test(tree_reduction_of_any_size),
        cmocka_unit_test(barriers_in_branches_of_a_loop_that_ends_early),
        cmocka_unit_test(local_atomics_keep_lanes_that_collide),
        cmocka_unit_test(work_items_that_returned_stay_out_after_a_barrier),
        cmocka_unit_test(ids_and_sizes_describe_each_group),
        cmocka_unit_test(all_take_turns_in_a_loop_beside_what_only_the_first_does),
        cmocka_unit_test(an_argument_lets_all_do_what_only_the_first_would),
    };
    return lw_test_run_on_variants(tests);
}
