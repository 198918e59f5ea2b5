/* Launches give the same results while their codes are made in the background, compete and are swapped. */
#include "programs/common.h"

#include "cpu/host.h"
#include "runtime/launch/launch.h"
#include "runtime/tiers/record.h"
#include "runtime/tiers/version.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { ITEMS = 1 << 14, TABLE = 1 << 10, STEPS = 1000, PATIENCE_SECONDS = 120 };

#define until(condition) for (time_t end = time(NULL) + PATIENCE_SECONDS; !(condition); assert_true(time(NULL) < end))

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

/* Options for a program that no cache knows. */
static const char *new_options(void)
{
    static char options[64];
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(options, sizeof options, "-DNEVER=%ldU", now.tv_nsec + (1 << 30));
    return options;
}

static struct lw_version *version_of(cl_kernel kernel)
{
    return kernel->routine->versions;
}

/* As if it had run for hours, so that each step is due at once. */
static void heat_up(struct lw_contest *contest)
{
    contest->heat += UINT64_C(1) << 44;
}

static bool is_at_rest(const struct lw_contest *contest)
{
    return contest->stage == LW_SETTLED && contest->chore.urgency == LW_NOT_POSTED;
}

/* Each launch adds to the output, so a tile that ran twice or not at all shows. Any side may win. */
static void each_tile_runs_once_through_a_contest_that_is_kept_and_reopened(void **state)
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
    cl_mem spare = lw_test_buffer(NULL, sizeof sums);
    cl_uint steps = 0, launches = 0;
    lw_test_launch(kernel, LW_RANGE(ITEMS), LW_ARG(spare), LW_ARG(table), LW_ARG(steps));
    struct lw_contest *contest = &version_of(kernel)->general;
    heat_up(contest);
    steps = STEPS;
    until(is_at_rest(contest) && contest->save_at == UINT64_MAX)
    {
        lw_test_launch(kernel, LW_RANGE(ITEMS), LW_ARG(out), LW_ARG(table), LW_ARG(steps));
        launches++;
        if (contest->stage == LW_WARMING)
            heat_up(contest);
    }
    assert_true(contest->compilations > 0 && contest->profile.size > 0);

    cl_kernel again = lw_test_kernel(source, options);
    lw_test_launch(again, LW_RANGE(ITEMS), LW_ARG(out), LW_ARG(table), LW_ARG(steps));
    struct lw_contest *resumed = &version_of(again)->general;
    assert_int_equal(resumed->stage, LW_SETTLED);
    assert_memory_equal(&resumed->champion->key, &contest->champion->key, sizeof(struct lw_cache_key));
    lw_test_read(out, sums, sizeof sums);
    for (cl_uint id = 0; id < ITEMS; id++)
        assert_int_equal(sums[id], (cl_uint)((launches + 1) * walk(id, next)));

    resumed->heat = resumed->due;
    steps = 20 * STEPS;
    until(resumed->stage != LW_SETTLED)
        lw_test_launch(again, LW_RANGE(ITEMS), LW_ARG(out), LW_ARG(table), LW_ARG(steps));
}

static void no_rival_is_compiled_whose_pack_would_leave_threads_idle(void **state)
{
    (void)state;
    if (lw_test.device->lanes < 8)
        skip();
    size_t items = 4 * (size_t)lw_test.device->compute_units;
    static const char chase[] = LW_SOURCE(kernel void chase(global uint * out, global const uint *next, uint steps) {
        uint at = get_global_id(0), stack[64], top = 0;
        for (uint left = steps + next[at]; left; left--)
            if (next[at % 1024] & 1)
                stack[top++ % 64] = at;
            else
                at = stack[--top % 64] + next[left % 1024];
        out[get_global_id(0)] = at + NEVER;
    });
    cl_kernel kernel = lw_test_kernel(chase, new_options());
    cl_mem out = lw_test_buffer(NULL, items * sizeof(cl_uint)), table = lw_test_buffer(NULL, TABLE * sizeof(cl_uint));
    cl_uint steps = 0;
    lw_test_launch(kernel, LW_RANGE(items), LW_ARG(out), LW_ARG(table), LW_ARG(steps));
    struct lw_contest *contest = &version_of(kernel)->general;
    until(is_at_rest(contest))
    {
        steps = steps % STEPS + 1;
        lw_test_launch(kernel, LW_RANGE(items), LW_ARG(out), LW_ARG(table), LW_ARG(steps));
        if (contest->stage == LW_WARMING)
            heat_up(contest);
    }
    assert_true(version_of(kernel)->tuned->code->rivals[0].lanes > 4);
    for (const struct lw_loaded_code *loaded = kernel->routine->codes; loaded; loaded = loaded->next)
        assert_true(loaded->specialization.candidate.lanes <= 4);
}

static void a_later_run_inherits_a_quarter_of_the_heat(void **state)
{
    (void)state;
    enum { HEAT = 4000000 };
    cl_kernel kernel = lw_test_kernel(source, new_options());
    cl_mem out = lw_test_buffer(NULL, ITEMS * sizeof(cl_uint)), table = lw_test_buffer(NULL, TABLE * sizeof(cl_uint));
    cl_uint steps = 0;
    lw_test_launch(kernel, LW_RANGE(ITEMS), LW_ARG(out), LW_ARG(table), LW_ARG(steps));
    struct lw_contest *contest = &version_of(kernel)->general;
    until(contest->chore.urgency == LW_NOT_POSTED) usleep(1000);
    contest->heat = HEAT;
    for (int run = 0; run < 2; run++) {
        lw_save_contest(contest);
        lw_load_contest(contest, NULL);
        assert_int_equal(contest->heat, HEAT / 4);
    }
}

/* Each bout's time is off by up to `noise` percent. */
static enum lw_verdict verdict_if_the_challenger_takes(unsigned percent, unsigned noise, uint64_t seed)
{
    struct lw_random random = {seed};
    struct lw_tally tallies[2] = {0};
    enum lw_verdict verdict = LW_UNDECIDED;
    for (uint64_t bout = 0; !verdict; bout++) {
        int side = __builtin_parityll(bout);
        uint64_t items = 1 + lw_random_below(&random, 3), share = 100 - noise + lw_random_below(&random, 2 * noise + 1);
        lw_add_bout(&tallies[side], 50 * items * share * (side ? percent : 100), items);
        verdict = lw_judge_duel(tallies);
    }
    return verdict;
}

static void a_tie_goes_to_the_champion_and_noise_does_not_decide(void **state)
{
    (void)state;
    assert_int_equal(verdict_if_the_challenger_takes(97, 0, 1), LW_CHAMPION_STAYS);
    assert_int_equal(verdict_if_the_challenger_takes(92, 0, 1), LW_CHALLENGER_WINS);
    for (uint64_t seed = 1; seed <= 100; seed++) {
        assert_int_equal(verdict_if_the_challenger_takes(110, 80, seed), LW_CHAMPION_STAYS);
        assert_int_equal(verdict_if_the_challenger_takes(75, 80, seed), LW_CHALLENGER_WINS);
    }
}

/* pown has another formula for a constant exponent, which a bound argument must not select. */
static const char strided[] =
    LW_SOURCE(kernel void gather(global float *out, global const float *in, int stride, int time) {
        int id = get_global_id(0);
        out[id] = time == NEVER ? 0 : pown(in[id * stride], stride + 4);
    });

static void a_steady_stride_is_bound_and_checked_and_a_step_counter_is_not(void **state)
{
    (void)state;
    static float in[2 * ITEMS], expected[2][ITEMS], actual[ITEMS];
    for (int i = 0; i < 2 * ITEMS; i++)
        in[i] = 1 + (float)i / ITEMS;
    cl_kernel kernel = lw_test_kernel(strided, new_options()), other = lw_test_kernel(strided, new_options());
    cl_mem out = lw_test_buffer(NULL, sizeof actual), values = lw_test_buffer(in, sizeof in);
    cl_int stride, counter = 0;
    for (stride = 2; stride > 0; stride--) {
        lw_test_launch(other, LW_RANGE(ITEMS), LW_ARG(out), LW_ARG(values), LW_ARG(stride), LW_ARG(counter));
        lw_test_read(out, expected[stride - 1], sizeof actual);
    }
    stride = 1;
    for (; counter < 3; counter++)
        lw_test_launch(kernel, LW_RANGE(ITEMS), LW_ARG(out), LW_ARG(values), LW_ARG(stride), LW_ARG(counter));
    struct lw_version *version = version_of(kernel);
    until(version->premised[0] && version->premised[0]->duel)
    {
        counter = (counter + 1) % 50;
        lw_test_launch(kernel, LW_RANGE(ITEMS), LW_ARG(out), LW_ARG(values), LW_ARG(stride), LW_ARG(counter));
    }
    struct lw_contest *contest = version->premised[0];
    assert_null(version->premised[1]);
    assert_int_equal(contest->premise.count, 1);
    assert_int_equal(contest->premise.facts[0].argument, 2);

    /* Whichever is faster here, the bound code runs from now on. */
    until(contest->chore.urgency == LW_NOT_POSTED) usleep(1000);
    contest->stage = LW_SETTLED;
    contest->champion = contest->duel->codes[1];
    assert_int_equal(contest->champion->specialization.fact_count, 1);
    for (stride = 1; stride <= 2; stride++) {
        lw_test_launch(kernel, LW_RANGE(ITEMS), LW_ARG(out), LW_ARG(values), LW_ARG(stride), LW_ARG(counter));
        lw_test_read(out, actual, sizeof actual);
        assert_memory_equal(actual, expected[stride - 1], sizeof actual);
    }
}

/* Kernels of middling size begin in quick code only in such an application. */
static void create_many_kernels(void)
{
    for (int i = 0; i < 10; i++)
        lw_test_kernel("kernel void nothing(void) {}", NULL);
}

/* This much code is then worth a first tier. */
static const char stirring[] =
    "#define STIR at = (at ^ at >> 7) * 5 + 1;\n"
    "#define EIGHT(x) x x x x x x x x\n" LW_SOURCE(
        kernel void stir(global uint *out, uint rounds) {
            uint id = get_global_id(1) * get_global_size(0) + get_global_id(0), at = id;
            for (uint left = rounds; left; left--) {
                EIGHT(EIGHT(STIR))
            }
            out[id] += rounds == NEVER ? 0 : at + 1;
        } kernel void sibling(global uint *out, uint rounds) { out[get_global_id(0)] = rounds; });

static cl_uint stir(cl_uint at, cl_uint rounds)
{
    for (cl_uint left = 64 * rounds; left; left--)
        at = (at ^ at >> 7) * 5 + 1;
    return at + 1;
}

/* Only slices in tuned code set the contest's pace. The launch grows until it outlasts the compiler. */
static void tuned_code_takes_over_in_the_middle_of_a_launch(void **state)
{
    (void)state;
    enum { WIDTH = 93, HEIGHT = 87, CHECKED = 37 };
    static cl_uint sums[WIDTH * HEIGHT];
    bool has_taken_over = false;
    create_many_kernels();
    for (cl_uint rounds = 200; !has_taken_over; rounds *= 3) {
        assert_in_range(rounds, 0, 20000);
        cl_kernel kernel = lw_test_kernel_of(lw_test_program(stirring, new_options()), "stir");
        cl_mem out = lw_test_guarded_buffer(NULL, sizeof sums, LW_GUARD_END);
        lw_test_launch(kernel, LW_RANGE(WIDTH, HEIGHT), LW_ARG(out), LW_ARG(rounds));
        has_taken_over = version_of(kernel)->general.pace;
        lw_test_read(out, sums, sizeof sums);
        for (cl_uint id = 0; id < WIDTH * HEIGHT; id++)
            assert_true(id % CHECKED ? sums[id] : sums[id] == stir(id, rounds));
    }
}

/* The threads take slices of a length that they change together. */
static void each_tile_runs_once_in_many_short_launches_of_quick_code(void **state)
{
    (void)state;
    enum { FEW = 600, LAUNCHES = 3000 };
    create_many_kernels();
    cl_kernel kernel = lw_test_kernel_of(lw_test_program(stirring, new_options()), "stir");
    cl_uint rounds = 1, sums[FEW];
    cl_mem out = lw_test_guarded_buffer(NULL, sizeof sums, LW_GUARD_END);
    for (int i = 0; i < LAUNCHES; i++)
        lw_test_launch(kernel, LW_RANGE(FEW), LW_ARG(out), LW_ARG(rounds));
    lw_test_read(out, sums, sizeof sums);
    for (cl_uint id = 0; id < FEW; id++)
        assert_int_equal(sums[id], (cl_uint)(LAUNCHES * stir(id, rounds)));
}

static const struct lw_code *oldest_code(cl_kernel kernel)
{
    const struct lw_loaded_code *oldest = kernel->routine->codes;
    while (oldest->next)
        oldest = oldest->next;
    return oldest->code;
}

/* Code in lanes may take the low bits of an id for those of its lane, so its tiles must begin at whole vectors. */
static void quick_code_in_lanes_knows_the_ids_of_groups_shorter_than_a_vector(void **state)
{
    (void)state;
    static const char pairs[] = "#define STIR at = (at ^ at >> 7) * 5 + 1;\n"
                                "#define EIGHT(x) x x x x x x x x\n" LW_SOURCE(kernel void stir(global uint * out) {
                                    uint id = get_group_id(0) * get_local_size(0) + get_local_id(0), at = id;
                                    EIGHT(EIGHT(EIGHT(STIR)))
                                    out[id] = at == NEVER ? 0 : at + (id & 3);
                                });
    static cl_uint values[ITEMS];
    cl_kernel kernel = lw_test_kernel(pairs, new_options());
    cl_mem out = lw_test_buffer(NULL, sizeof values);
    assert_cl(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    assert_cl(clEnqueueNDRangeKernel(lw_test.queue, kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){2}, 0, NULL, NULL));
    lw_test_read(out, values, sizeof values);
    assert_true(oldest_code(kernel)->tier.is_quick);
    for (cl_uint id = 0; id < ITEMS; id++)
        assert_int_equal(values[id], stir(id, 8) - 1 + id % 4);
}

static bool begins_in_quick_code(cl_command_queue queue, size_t items, cl_uint rounds)
{
    cl_kernel kernel = lw_test_kernel_of(lw_test_program(stirring, new_options()), "stir");
    cl_mem out = lw_test_buffer(NULL, items * sizeof(cl_uint));
    assert_cl(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    assert_cl(clSetKernelArg(kernel, 1, sizeof rounds, &rounds));
    assert_cl(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    assert_cl(clFinish(queue));
    return oldest_code(kernel)->tier.is_quick;
}

/* It must come first. */
static void an_application_with_few_kernels_waits_for_their_tuned_code(void **state)
{
    (void)state;
    assert_false(begins_in_quick_code(lw_test.queue, 2, 1));
}

static void timed_launches_and_few_long_work_items_wait_for_tuned_code(void **state)
{
    (void)state;
    const cl_queue_properties timed[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    cl_command_queue queue = clCreateCommandQueueWithProperties(lw_test.context, lw_test.device, timed, NULL);
    create_many_kernels();
    assert_true(begins_in_quick_code(lw_test.queue, 2, 1));
    assert_false(begins_in_quick_code(queue, 2, 1));
    assert_false(begins_in_quick_code(lw_test.queue, 2, 100000));
    assert_cl(clReleaseCommandQueue(queue));
}

/* Keeps two cores busy until the flag that it returns is set. */
static atomic_int *occupy_cores(void)
{
    static const char spin[] = LW_SOURCE(kernel void spin(volatile global int *words) {
        atomic_inc(words + 1);
        while (!words[0])
            continue;
    });
    static _Alignas(128) atomic_int words[2];
    cl_mem shared = clCreateBuffer(lw_test.context, CL_MEM_USE_HOST_PTR, sizeof words, words, NULL);
    cl_kernel kernel = lw_test_kernel(spin, NULL);
    assert_cl(clSetKernelArg(kernel, 0, sizeof(cl_mem), &shared));
    assert_cl(clEnqueueNDRangeKernel(lw_test.queue, kernel, 1, NULL, &(size_t){2}, &(size_t){1}, 0, NULL, NULL));
    assert_cl(clFlush(lw_test.queue));
    assert_cl(clReleaseMemObject(shared));
    until(words[1] == 2) usleep(1000);
    return words;
}

static void the_next_kernel_is_compiled_ahead_once_cores_are_free(void **state)
{
    (void)state;
    if (lw_host()->cores == 1 || lw_test.device->compute_units == 1)
        skip();
    lw_test_release(NULL);
    atomic_int *ends = occupy_cores();
    cl_program program = lw_test_program(stirring, new_options());
    cl_kernel first = lw_test_kernel_of(program, "stir"), second = lw_test_kernel_of(program, "sibling");
    cl_mem out = lw_test_buffer(NULL, TABLE * sizeof(cl_uint));
    cl_uint rounds = 1;
    assert_cl(clSetKernelArg(first, 0, sizeof(cl_mem), &out));
    assert_cl(clSetKernelArg(first, 1, sizeof rounds, &rounds));
    assert_cl(clEnqueueNDRangeKernel(lw_test.queue, first, 1, NULL, &(size_t){TABLE}, NULL, 0, NULL, NULL));
    usleep(300000);
    bool has_waited = !second->routine->codes;
    *ends = 1;
    assert_true(has_waited);
    until(second->routine->codes) usleep(1000);
    lw_test_launch(second, LW_RANGE(TABLE), LW_ARG(out), LW_ARG(rounds));
    assert_null(second->routine->codes->next);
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
    until(version_of(kernel)->tuned)
    {
        heat_up(&version_of(kernel)->general);
        lw_test_launch(kernel, LW_RANGE(2), LW_ARG(out), LW_ARG(starts), LW_ARG(values));
    }
    const struct lw_code *code = version_of(kernel)->tuned->code;
    assert_int_equal(code->item_cost, 0);
}

int main(void)
{
    setenv("LANEWISE_BACKGROUND", "1", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_application_with_few_kernels_waits_for_their_tuned_code),
        cmocka_unit_test(each_tile_runs_once_through_a_contest_that_is_kept_and_reopened),
        cmocka_unit_test(no_rival_is_compiled_whose_pack_would_leave_threads_idle),
        cmocka_unit_test(a_later_run_inherits_a_quarter_of_the_heat),
        cmocka_unit_test(a_tie_goes_to_the_champion_and_noise_does_not_decide),
        cmocka_unit_test(a_steady_stride_is_bound_and_checked_and_a_step_counter_is_not),
        cmocka_unit_test(tuned_code_takes_over_in_the_middle_of_a_launch),
        cmocka_unit_test(each_tile_runs_once_in_many_short_launches_of_quick_code),
        cmocka_unit_test(quick_code_in_lanes_knows_the_ids_of_groups_shorter_than_a_vector),
        cmocka_unit_test(timed_launches_and_few_long_work_items_wait_for_tuned_code),
        cmocka_unit_test(the_next_kernel_is_compiled_ahead_once_cores_are_free),
        cmocka_unit_test(a_loop_over_sparse_rows_has_no_fixed_cost),
    };
    return lw_test_run(tests);
}
