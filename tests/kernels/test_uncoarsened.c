/* Kernels that are one loop, whose rounds become work-items. */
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_block_is_cut_short),
        cmocka_unit_test(each_work_item_has_a_row_of_sums),
        cmocka_unit_test(rounds_keep_their_order_where_the_arguments_make_them_meet),
        cmocka_unit_test(a_loop_without_rounds_does_nothing),
    };
    setenv("LANEWISE_PLAN", "16x1x4-u", 1);
    return lw_test_run_on_variants(tests);
}
