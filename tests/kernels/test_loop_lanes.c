/* A work-item's own loops, whose rounds become lanes where they are independent, and keep their order elsewhere. */
#include "kernels/twin.h"

#include <stdlib.h>

TWIN(an_outer_loop_with_a_sum_in_each_round, FEW_RANGES, 203, {
    for (int t = item * 203; t < item * 203 + 29 * seven; t++) {
        uint sum = 0;
        for (int s = 0; s < seven + (t & 3); s++)
            sum = sum * 5 + in[s] * in[t];
        out[t] = sum;
    }
})

TWIN(updates_in_place_at_distances_that_only_the_launch_knows, FEW_RANGES, 600, {
    global uint *own = out + item * 600 + 150;
    for (int distance = -20 * seven; distance <= 20 * seven; distance++)
        for (int t = 0; t < 283; t++)
            own[t + distance] = own[t] * 3 + (in[t] >> (own[t] & 7));
})

TWIN(updates_in_place_at_constant_distances, FEW_RANGES, 600, {
    global uint *own = out + item * 600;
    for (int t = 0; t < 420; t++)
        own[t + 1] += own[t] * in[t];
    for (int t = 0; t < 420; t++)
        own[t + 15] += own[t] * in[t];
    for (int t = 0; t < 420; t++)
        own[t + 128] += own[t] * in[t];
    for (int t = 420; t >= 0; t--)
        own[t] += own[t + 127] * in[t];
})

TWIN(columns_of_rows_that_may_overlap, FEW_RANGES, 600, {
    global uint *own = out + item * 600;
    for (int pitch = 0; pitch < 20 * seven; pitch++)
        for (int t = 0; t < 19 * seven; t++)
            for (int row = 0; row < seven - 4; row++)
                own[row * pitch + t] = own[row * pitch + t] * 3 + in[t] + row;
})

TWIN(skipped_rows_whose_pitches_add_up_to_a_wrap, FEW_RANGES, 600, {
    for (uint t = 0; t < 500; t++)
        for (uint row = 0; row < (uint)seven; row++) {
            uint at = t + row * (0x7ffffffaU + seven);
            if (at < 600)
                out[item * 600 + at] = out[item * 600 + at] * 3 + t;
        }
})

TWIN(fields_of_records_with_a_stride_that_may_be_too_short, FEW_RANGES, 600, {
    global uint *own = out + item * 600 + 300;
    for (int stride = 3 - seven; stride < seven - 2; stride++)
        for (int t = 0; t < 70; t++) {
            uint value = in[t];
            for (int s = 0; s < seven; s++)
                value = value * value + t;
            own[t * stride] += value;
            own[t * stride + 2] = own[t * stride + 2] * 3 + own[t * stride + 1];
        }
})

TWIN(two_exits_and_values_that_outlive_the_loop, FEW_RANGES, 300, {
    global uint *own = out + item * 300;
    uint last = 0;
    int t = 1, other = seven;
    for (; t < 20 * seven; t++, other += 3) {
        last = other;
        for (int s = 0; s < seven; s++)
            last = last * in[t] + s;
        own[2 * t] = last;
        if (t == 139 + item - seven / 7)
            break;
        if (last & 1)
            own[2 * t + 1] = t;
    }
    own[0] = last + t + other;
})

TWIN(a_narrow_counter_that_wraps, FEW_RANGES, 256, {
    global uint *own = out + item * 256;
    for (uchar t = 210; t != 25 * seven; t++) {
        uint value = own[t];
        for (int s = 0; s < seven; s++)
            value = value * value + t;
        own[t] = value;
    }
})

TWIN(a_private_array_under_a_branch, FEW_RANGES, 100, {
    uint copy[100];
    for (int t = 0; t < 100; t++)
        copy[t] = in[item * 100 + t] * t;
    for (int t = 0; t < 14 * seven; t++)
        if (copy[t] & 4)
            copy[t] = copy[t] * copy[t] + in[copy[t] % 100];
    for (int t = 0; t < 100; t++)
        out[item * 100 + t] = copy[99 - t];
})

TWIN(dear_terms_go_into_a_recurrence_in_their_order, FEW_RANGES, 600, {
    for (int end = 0; end <= 600; end += end % 256 == 0 ? 1 : 17 * (seven - 2)) {
        uint sum = 0, place = 0, term = 0;
        for (int t = 0; t < end; t++) {
            term = in[item * 600 + t];
            for (int s = 0; s < 100; s++)
                term = term * 69069 + (term >> 9);
            if (term & 4)
                sum = sum * 3 + term;
            else
                place = t;
        }
        out[item * 600 + end / 2] = sum + place + term;
    }
})

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_outer_loop_with_a_sum_in_each_round),
        cmocka_unit_test(updates_in_place_at_distances_that_only_the_launch_knows),
        cmocka_unit_test(updates_in_place_at_constant_distances),
        cmocka_unit_test(columns_of_rows_that_may_overlap),
        cmocka_unit_test(skipped_rows_whose_pitches_add_up_to_a_wrap),
        cmocka_unit_test(fields_of_records_with_a_stride_that_may_be_too_short),
        cmocka_unit_test(two_exits_and_values_that_outlive_the_loop),
        cmocka_unit_test(dear_terms_go_into_a_recurrence_in_their_order),
        cmocka_unit_test(a_narrow_counter_that_wraps),
        cmocka_unit_test(a_private_array_under_a_branch),
    };
    setenv("LANEWISE_PLAN", "1", 1);
    return lw_test_run_on_variants(tests);
}
