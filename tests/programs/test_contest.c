/* Launches give the same results before, during and after the contest between vector code and width 1. */
#include "programs/common.h"

#include "runtime/launch/launch.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { ITEMS = 1 << 14, TABLE = 1 << 10, STEPS = 1000, MOST_LAUNCHES = 2000 };

/* One work-item in 16 follows a long chain through a private array, so that the lanes beside it idle. */
static const char source[] = LW_SOURCE(kernel void walk(global uint *out, global const uint *next, uint steps) {
    uint id = get_global_id(0), at = id % 1024, seen[8] = {0};
    for (uint left = id % 16 ? 0 : steps; left; left--) {
        at = next[at];
        seen[at % 8] += at;
    }
    for (int i = 0; i < 8; i++)
        at = 31 * at + seen[i];
    out[id] += steps == NEVER ? 0 : at;
});

static cl_uint walk(cl_uint id, const cl_uint *next)
{
    cl_uint at = id % TABLE, seen[8] = {0};
    for (cl_uint left = id % 16 ? 0 : STEPS; left; left--) {
        at = next[at];
        seen[at % 8] += at;
    }
    for (int i = 0; i < 8; i++)
        at = 31 * at + seen[i];
    return at;
}

/* Options for code with no verdict yet. NEVER fits a uint, so that it stays in the instructions that name a verdict. */
static const char *new_options(void)
{
    static char options[64];
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(options, sizeof options, "-DNEVER=%ldU", now.tv_nsec + (1 << 30));
    return options;
}

/* The one that the compiler has given unasked, which is the oldest. */
static const struct lw_loaded_code *chosen_code(cl_kernel kernel)
{
    const struct lw_loaded_code *code = kernel->routine->codes;
    return code->next ? code->next : code;
}

/* Each launch adds to the output, so a tile that ran twice or not at all shows. Either side may win. */
static void each_tile_runs_once_through_a_contest_whose_verdict_is_kept(void **state)
{
    (void)state;
    static cl_uint next[TABLE], sums[ITEMS];
    struct lw_random random = {3};
    for (int i = 0; i < TABLE; i++)
        next[i] = lw_random_below(&random, TABLE);
    if (lw_test.device->lanes == 1)
        skip();
    const char *options = new_options();
    cl_kernel kernel = lw_test_kernel(source, options);
    cl_mem out = lw_test_guarded_buffer(NULL, sizeof sums, LW_GUARD_END), table = lw_test_buffer(next, sizeof next);
    cl_uint steps = STEPS, launches = 0;
    for (int after = 0; after < 3; launches++) {
        assert_true(launches < MOST_LAUNCHES);
        lw_test_launch(kernel, LW_RANGE(ITEMS), LW_ARG(out), LW_ARG(table), LW_ARG(steps));
        const struct lw_loaded_code *first = chosen_code(kernel);
        assert_true(first->code->rival_cost);
        after += first->contest.turns_ended >= 8 && first->contest.stage > LW_CONTEST_RUNNING;
    }
    cl_kernel again = lw_test_kernel(source, options);
    lw_test_launch(again, LW_RANGE(ITEMS), LW_ARG(out), LW_ARG(table), LW_ARG(steps));
    launches++;
    assert_int_equal(chosen_code(again)->contest.stage, chosen_code(kernel)->contest.stage);
    assert_int_equal(chosen_code(again)->contest.turns_begun, 0);
    lw_test_read(out, sums, sizeof sums);
    for (cl_uint id = 0; id < ITEMS; id++)
        assert_int_equal(sums[id], (cl_uint)(launches * walk(id, next)));
}

/* The contest starts with hours on its clocks, so that the launch's own time counts for nothing. */
static int verdict_if_the_rival_takes(unsigned percent)
{
    static const cl_uint next[TABLE];
    const uint64_t one_percent = 100000000000; /* nanoseconds */
    cl_kernel kernel = lw_test_kernel(source, new_options());
    cl_mem out = lw_test_buffer(NULL, ITEMS * sizeof(cl_uint)), table = lw_test_buffer(next, sizeof next);
    cl_uint steps = 1;
    lw_test_launch(kernel, LW_RANGE(ITEMS), LW_ARG(out), LW_ARG(table), LW_ARG(steps));
    struct lw_contest *contest = &kernel->routine->codes->contest;
    contest->warm_up_nanoseconds = UINT64_MAX / 2;
    contest->turns_ended = MOST_LAUNCHES;
    contest->nanoseconds[0] = 100 * one_percent;
    contest->nanoseconds[1] = percent * one_percent;
    lw_test_launch(kernel, LW_RANGE(ITEMS), LW_ARG(out), LW_ARG(table), LW_ARG(steps));
    return contest->stage;
}

static void a_tie_goes_to_the_model_s_choice(void **state)
{
    (void)state;
    if (lw_test.device->lanes == 1)
        skip();
    assert_int_equal(verdict_if_the_rival_takes(97), LW_CONTEST_CHOICE_WON);
    assert_int_equal(verdict_if_the_rival_takes(92), LW_CONTEST_RIVAL_WON);
}

/* Bytes at places that differ from lane to lane make width 1 the choice, and this much code makes the rival large. */
static const char stirring[] =
    "#define STIR at = bytes[at % 64] += at * 3 + 1;\n"
    "#define EIGHT(x) x x x x x x x x\n" LW_SOURCE(kernel void stir(global uint *out, uint rounds) {
        uchar bytes[64] = {0};
        uint at = get_global_id(0);
        for (uint left = rounds; left; left--) {
            EIGHT(EIGHT(STIR))
        }
        out[get_global_id(0)] = rounds == NEVER ? 0 : at + 1;
    });

/* The code at width 1 serves any range, whatever the first one was, so its rival must too. */
static void a_rival_does_not_count_on_the_first_launch_s_whole_rows(void **state)
{
    (void)state;
    enum { MANY = 1024, FEW = 3 };
    if (lw_test.device->lanes == 1)
        skip();
    cl_kernel kernel = lw_test_kernel(stirring, new_options());
    cl_uint rounds = 2, expected[MANY], actual[MANY];
    cl_mem out = lw_test_buffer(NULL, sizeof expected);
    lw_test_launch(kernel, LW_RANGE(MANY), LW_ARG(out), LW_ARG(rounds));
    lw_test_read(out, expected, sizeof expected);
    memset(expected + FEW, 0, sizeof expected - FEW * sizeof *expected);

    struct lw_loaded_code *chosen = kernel->routine->codes;
    if (chosen->code->width > 1 || !chosen->code->rival_cost)
        skip();
    chosen->contest.warm_up_nanoseconds = UINT64_MAX / 2;
    out = lw_test_buffer(NULL, sizeof actual);
    for (int launches = 0; launches < 4; launches++)
        lw_test_launch(kernel, LW_RANGE(FEW), LW_ARG(out), LW_ARG(rounds));
    assert_in_range(chosen->contest.turns_ended, 4, UINT32_MAX);
    lw_test_read(out, actual, sizeof actual);
    assert_memory_equal(actual, expected, sizeof actual);
}

/* Its time depends on the data, also where the loop runs lane by lane in a function of its own. */
static void a_loop_over_sparse_rows_has_no_fixed_cost(void **state)
{
    (void)state;
    static const char rows[] =
        LW_SOURCE(kernel void sum(global int *out, global const int *start, global const int *in) {
            int row = get_global_id(0), sum = 0;
            for (int at = start[row]; at < start[row + 1]; at++)
                sum += in[in[at]];
            out[row] = sum;
        });
    cl_int start[] = {0, 1, 3}, in[] = {2, 0, 1}, sums[2];
    cl_kernel kernel = lw_test_kernel(rows, NULL);
    cl_mem out = lw_test_buffer(NULL, sizeof sums), starts = lw_test_buffer(start, sizeof start),
           values = lw_test_buffer(in, sizeof in);
    lw_test_launch(kernel, LW_RANGE(2), LW_ARG(out), LW_ARG(starts), LW_ARG(values));
    lw_test_read(out, sums, sizeof sums);
    assert_int_equal(sums[0], 1);
    assert_int_equal(sums[1], 2);
    const struct lw_code *code = kernel->routine->codes->code;
    assert_int_equal(code->item_cost, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_tile_runs_once_through_a_contest_whose_verdict_is_kept),
        cmocka_unit_test(a_tie_goes_to_the_model_s_choice),
        cmocka_unit_test(a_rival_does_not_count_on_the_first_launch_s_whole_rows),
        cmocka_unit_test(a_loop_over_sparse_rows_has_no_fixed_cost),
    };
    return lw_test_run(tests);
}
