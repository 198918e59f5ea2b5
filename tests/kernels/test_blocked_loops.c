/* Loops that run in stretches, which only far larger launches get unasked. */
#include "kernels/twin.h"

#include <stdlib.h>

TWIN(a_variable_outlives_a_stretch_though_nothing_follows_the_loop, ANY_RANGES, 140, {
    uint state = item;
    for (int k = 0; k < 140; k++) {
        out[item * 140 + k] = state;
        state = state * state + in[k];
    }
})

TWIN(a_variable_is_updated_after_the_test, ANY_RANGES, 1, {
    uint state = item;
    for (int k = 0;; k++) {
        state += in[k % count];
        if (k == 20 * seven)
            break;
        state *= state;
    }
    out[item] = state;
})

TWIN(a_transposed_operand_is_packed_for_each_stretch, ANY_RANGES, 140, {
    uint sum = 0;
    for (int k = 0; k < 20 * seven; k++)
        sum = sum * 3 + in[y * 20 * seven + k] * in[x * 20 * seven + k];
    out[item] = sum;
})

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_variable_outlives_a_stretch_though_nothing_follows_the_loop),
        cmocka_unit_test(a_variable_is_updated_after_the_test),
        cmocka_unit_test(a_transposed_operand_is_packed_for_each_stretch),
    };
    setenv("LANEWISE_PLAN", "16x2x2-b", 1);
    return lw_test_run_on_variants(tests);
}
