/* Kernels that get another range than their launch has: a loop's rounds become work-items, or a flat id gets rows. */
#include "kernels/twin.h"

#include <stdlib.h>

TWIN(the_last_block_is_cut_short, ANY_RANGES, 4, {
    for (int at = 4 * item; at < min(4 * item + 4, 4 * count - seven); at++)
        out[at] = in[at] * 3 + at;
})

TWIN(each_work_item_has_a_row_of_sums, FEW_RANGES, 21, {
    for (int column = 0; column < 3 * seven; column++) {
        uint sum = column;
        for (int k = 0; k < seven; k++)
            sum = sum * 3 + in[x * 21 + k] * in[column];
        out[x * 3 * seven + column] = sum;
    }
})

TWIN(rounds_keep_their_order_where_the_arguments_make_them_meet, FEW_RANGES, 21, {
    for (int k = 0; k < 3 * seven; k++)
        out[x * 21 + k * (seven - 7)] = out[x * 21 + k * (seven - 7)] * 3 + k;
})

TWIN(a_loop_without_rounds_does_nothing, FEW_RANGES, 21, {
    for (int k = 0; k < seven - 7; k++)
        out[x * 21 + k] = k;
})

TWIN(a_round_chooses_between_what_earlier_ones_have_written, FEW_RANGES, 21, {
    for (int k = 2; k < 3 * seven; k++)
        out[x * 21 + k] = k < 4 ? 1U : *(in[k] & 1 ? &out[x * 21 + k - 1] : &out[x * 21 + k - 2]) * 3 + 1;
})

#define ROWS(name, type, divisor) \
    TWIN(name, ANY_RANGES, 1, { \
        type id = get_global_id(0), length = divisor; \
        out[item] = length ? in[id % length % count] * 3 + id / length : 5; \
    })

ROWS(tiles_begin_and_end_within_rows, uint, 5 * seven)
ROWS(rows_have_a_constant_length, int, 48)
ROWS(a_negative_divisor_gives_negative_rows, int, -3 * seven)
ROWS(the_least_divisor_gives_one_row, int, (seven - 8) * 0x7fffffff - 1)
ROWS(rows_are_shorter_than_a_vector, ulong, seven - 4)
ROWS(a_row_is_longer_than_any_range, ulong, (ulong)seven << 32)
ROWS(nobody_divides_by_a_length_of_0, int, seven - 7)

#undef global

static void rows_have_the_length_in_a_vector_or_a_struct(void **state)
{
    (void)state;
    enum { ITEMS = 1000 };
    static const char source[] = LW_SOURCE(
        typedef struct { int pad, width; } shape; kernel void by_vector(global uint * out, uint2 size) {
            uint id = get_global_id(0);
            out[id] = id % size.y * 1000 + id / size.y;
        } kernel void by_struct(global uint * out, shape size) {
            int id = get_global_id(0);
            if (id < size.pad)
                out[id] = id % size.width * 1000 + id / size.width;
        });
    static const char *const names[] = {"by_vector", "by_struct"};
    cl_program program = lw_test_program(source, NULL);
    for (size_t i = 0; i < LW_COUNT(names); i++) {
        cl_uint2 size = {{ITEMS, 37}};
        cl_uint got[ITEMS];
        cl_mem out = lw_test_buffer(NULL, sizeof got);
        lw_test_launch(lw_test_kernel_of(program, names[i]), LW_RANGE(ITEMS), LW_ARG(out), LW_ARG(size));
        lw_test_read(out, got, sizeof got);
        for (cl_uint id = 0; id < ITEMS; id++)
            assert_int_equal(got[id], id % 37 * 1000 + id / 37);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_block_is_cut_short),
        cmocka_unit_test(each_work_item_has_a_row_of_sums),
        cmocka_unit_test(rounds_keep_their_order_where_the_arguments_make_them_meet),
        cmocka_unit_test(a_loop_without_rounds_does_nothing),
        cmocka_unit_test(a_round_chooses_between_what_earlier_ones_have_written),
        cmocka_unit_test(tiles_begin_and_end_within_rows),
        cmocka_unit_test(rows_have_a_constant_length),
        cmocka_unit_test(a_negative_divisor_gives_negative_rows),
        cmocka_unit_test(the_least_divisor_gives_one_row),
        cmocka_unit_test(rows_are_shorter_than_a_vector),
        cmocka_unit_test(a_row_is_longer_than_any_range),
        cmocka_unit_test(nobody_divides_by_a_length_of_0),
        cmocka_unit_test(rows_have_the_length_in_a_vector_or_a_struct),
    };
    setenv("LANEWISE_PLAN", "16x1x4-u", 1);
    return lw_test_run_on_variants(tests);
}
