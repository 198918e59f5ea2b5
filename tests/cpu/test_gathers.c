#include "cpu/gathers.h"
#include "cpu/identity.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void each_variant_with_gathers_is_timed(void **state)
{
    (void)state;
    struct lw_cpu cpu;
    lw_identify_cpu(&cpu);
    for (const struct lw_variant *variant = lw_variants; variant <= cpu.best; variant++) {
        double ratio = lw_time_gathers(variant);
        print_message("%s: %.2f\n", variant->name, ratio);
        /* Beyond these bounds, one side's work has been optimized away. */
        assert_true(variant->id < LW_AVX2 ? ratio == 0 : ratio > 0.01 && ratio < 100);
    }
}

static void a_tie_goes_to_the_loads(void **state)
{
    (void)state;
    assert_int_equal(lw_judge_gathers(0.8, LW_GATHERS_UNKNOWN), LW_GATHERS_FAST);
    assert_int_equal(lw_judge_gathers(1, LW_GATHERS_UNKNOWN), LW_GATHERS_SLOW);
    assert_int_equal(lw_judge_gathers(0, LW_GATHERS_UNKNOWN), LW_GATHERS_UNKNOWN);
}

static void only_a_clear_change_overturns_a_verdict(void **state)
{
    (void)state;
    assert_int_equal(lw_judge_gathers(1, LW_GATHERS_FAST), LW_GATHERS_FAST);
    assert_int_equal(lw_judge_gathers(3, LW_GATHERS_FAST), LW_GATHERS_SLOW);
    assert_int_equal(lw_judge_gathers(0.8, LW_GATHERS_SLOW), LW_GATHERS_SLOW);
    assert_int_equal(lw_judge_gathers(0.5, LW_GATHERS_SLOW), LW_GATHERS_FAST);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_variant_with_gathers_is_timed),
        cmocka_unit_test(a_tie_goes_to_the_loads),
        cmocka_unit_test(only_a_clear_change_overturns_a_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
