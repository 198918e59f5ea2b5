/* Values made from ids, which are alike in most vectors but not in all. */
#include "kernels/twin.h"

TWIN(clamped_stencil_is_right_at_the_edges, ANY_RANGES, 1, {
    uint sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -2; dx <= 2; dx++)
            sum = 3 * sum + in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
    out[item] = sum;
})

TWIN(comparison_after_a_store_does_not_repeat_the_store, ANY_RANGES, 1, {
    out[item] += 1;
    if (x > 0 && x < width - 1 && y != seven)
        out[item] += in[item - 1] - in[item + 1];
})

TWIN(quotients_and_remainders_of_ids_step_within_a_vector, ANY_RANGES, 1, {
    uint sum = in[item / seven] + 3 * in[(item + seven) % count] + 5 * in[item >> 6] + 7 * in[item & 127];
    out[item] = sum + (x - 100) / seven + 11 * ((x - 100) % 64) + 13 * ((x - 100) >> 5);
})

TWIN(narrow_indices_wrap_within_a_vector, ANY_RANGES, 256, {
    global const uint *middle = in + 128;
    out[item] = in[(uchar)(item + 250)] + 3 * middle[(signed char)(item + 120)] + 5 * (ushort)get_global_id(0);
})

TWIN(wrapped_sum_is_extended_after_it_wraps, ANY_RANGES, 2, {
    ulong as_unsigned = (uint)item - seven;
    long as_signed = (int)((uint)item + 0x7ffffff0 + seven);
    out[2 * item] = (3 * as_unsigned + as_signed) * 0x9e3779b97f4a7c15 >> 32;
    out[2 * item + 1] = as_unsigned < (uint)count ? in[as_unsigned] : 0;
})

TWIN(falling_and_negative_indices, ANY_RANGES, 1, {
    global const uint *last = in + count - 1;
    out[count - 1 - item] = last[-item] + 3 * last[-(item / 2)];
})

TWIN(columns_may_be_the_contiguous_direction, ANY_RANGES, 1, {
    int at = item - (y * width + x) + x * height + y;
    out[at] = in[at] + (y > 0 ? in[at - 1] : (uint)x);
})

TWIN(division_by_uniform_values_is_exact, ANY_RANGES, 1, {
    uint value = x == 3 ? 0xffffffff : in[item], sum = 0;
    for (int bits = 0; bits < 32; bits += seven - 4) {
        uint divisor = in[0] >> bits | 1;
        sum = 3 * sum + value / divisor + value % (1u << bits) + (int)(value | 1) / (int)divisor;
    }
    out[item] = sum;
})

TWIN(grid_stride_loop_visits_each_element_once, ANY_RANGES, 5, {
    for (int at = item; at < 5 * count - count / 3; at += count)
        out[at] += in[at];
})

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clamped_stencil_is_right_at_the_edges),
        cmocka_unit_test(comparison_after_a_store_does_not_repeat_the_store),
        cmocka_unit_test(quotients_and_remainders_of_ids_step_within_a_vector),
        cmocka_unit_test(narrow_indices_wrap_within_a_vector),
        cmocka_unit_test(wrapped_sum_is_extended_after_it_wraps),
        cmocka_unit_test(falling_and_negative_indices),
        cmocka_unit_test(columns_may_be_the_contiguous_direction),
        cmocka_unit_test(division_by_uniform_values_is_exact),
        cmocka_unit_test(grid_stride_loop_visits_each_element_once),
    };
    return lw_test_run_on_variants(tests);
}
