/* Branches and loops on which work-items disagree. */
#include "kernels/twin.h"

TWIN(nested_branches_merge_each_lanes_value, ANY_RANGES, 1, {
    uint value = in[item], result = 1;
    if (value & 1) {
        result = value & 2 ? 2 : 3;
        if (seven > 5)
            result += in[count - 1];
    } else if (x > 9) {
        if (value & 4)
            return;
        result = 4;
    }
    out[item] = result;
})

TWIN(uniform_counter_varies_after_a_divergent_exit, ANY_RANGES, 2, {
    int round = 0, stepped = item;
    for (; round < seven; round++) {
        if ((in[item] >> 3 * round & 7) == 0)
            break;
        stepped += 2;
    }
    out[2 * item] = in[round % count];
    out[2 * item + 1] = in[stepped % count];
})

TWIN(nested_loops_break_continue_and_return_by_lane, ANY_RANGES, 1, {
    uint bits = in[item];
    for (uint outer = 0; outer < bits % 5; outer++) {
        for (int inner = x % 3; inner < seven; inner++) {
            bits = bits * 1664525 + 1013904223;
            if (bits >> 30 == 0)
                continue;
            if (bits >> 28 == 5)
                break;
            if (bits >> 26 == 63)
                return;
            out[item] += inner + outer;
        }
        out[item] *= 3;
    }
})

TWIN(switch_falls_through_by_lane, ANY_RANGES, 1, {
    uint result = 0;
    switch (in[item] % 6) {
    case 0:
        result += 1;
        __attribute__((fallthrough));
    case 3:
        result += 10;
        break;
    case 4:
        return;
    default:
        result = item;
    }
    out[item] = result;
})

TWIN(loop_with_two_entries, ANY_RANGES, 1, {
    uint value = in[item];
    int rounds = value >> 30;
    if (value & 1)
        goto middle;
top:
    value = value * 3 + 1;
middle:
    value ^= value >> 5;
    if (rounds-- > 0)
        goto top;
    out[item] = value;
})

TWIN(block_that_no_lane_enters_does_nothing, ANY_RANGES, 1, {
    uint value = in[item];
    if (value == (uint)seven) {
        out[0] = in[seven << 14] + 100 / (seven - 7);
        while (in[0] != value)
            out[item]++;
    }
    out[item] = value;
})

TWIN(idle_lanes_do_not_divide, ANY_RANGES, 1, {
    int dividend = in[item] & 4 ? -2147483647 - 1 : (int)in[item], divisor = (int)(in[item] & 3) - 1;
    if (divisor > 0 || (divisor < 0 && dividend != -2147483647 - 1))
        out[item] = dividend / divisor + dividend % divisor;
})

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_branches_merge_each_lanes_value),
        cmocka_unit_test(uniform_counter_varies_after_a_divergent_exit),
        cmocka_unit_test(nested_loops_break_continue_and_return_by_lane),
        cmocka_unit_test(switch_falls_through_by_lane),
        cmocka_unit_test(loop_with_two_entries),
        cmocka_unit_test(block_that_no_lane_enters_does_nothing),
        cmocka_unit_test(idle_lanes_do_not_divide),
    };
    return lw_test_run_on_variants(tests);
}
