#include "programs/common.h"

#include <CL/cl_ext.h>

#define VISIT \
    "#define AT(d) (get_global_id(d) - get_global_offset(d))\n" \
    "kernel void visit(global uint *out) {" \
    " out[(AT(2) * get_global_size(1) + AT(1)) * get_global_size(0) + AT(0)] += MARK; }"
#define SIZES_OPTIONS "-cl-std=CL3.0 -DMARK=get_local_size(0)+100*get_local_size(1)+10000*get_local_size(2)"

static cl_uint *visit(cl_kernel kernel, struct lw_test_range range)
{
    size_t bytes = range.global[0] * range.global[1] * range.global[2] * sizeof(cl_uint);
    cl_mem out = lw_test_guarded_buffer(NULL, bytes, LW_GUARD_END);
    lw_test_launch(kernel, range, LW_ARG(out));
    cl_uint *marks = lw_test_allocate(bytes);
    lw_test_read(out, marks, bytes);
    return marks;
}

static void every_work_item_of_any_range_runs_once(void **state)
{
    (void)state;
    cl_kernel kernel = lw_test_kernel(VISIT, "-DMARK=1");
    struct lw_random random = {5};
    for (int round = 0; round < 200; round++) {
        struct lw_test_range range = {0};
        for (int d = 0; d < 3; d++) {
            range.global[d] = 1 + lw_random_below(&random, d == round % 3 ? 3000 : 1 + round % 9);
            range.offset[d] = lw_random_bits(&random) >> (round % 10 ? 56 : 8);
        }
        cl_uint *marks = visit(kernel, range);
        for (size_t i = 0; i < range.global[0] * range.global[1] * range.global[2]; i++)
            if (marks[i] != 1)
                fail_msg("in round %d, work-item %zu ran %u times", round, i, marks[i]);
    }
}

static size_t size_at(const struct lw_test_range *range, int d, size_t id)
{
    return LW_MIN(range->local[d], range->global[d] - id / range->local[d] * range->local[d]);
}

/* There are more local sizes here than get code of their own. */
static void groups_have_the_given_size_and_the_last_ones_the_rest(void **state)
{
    (void)state;
    cl_kernel kernel = lw_test_kernel(VISIT, SIZES_OPTIONS);
    for (size_t round = 0; round < 24; round++) {
        size_t row = 1 + round / 2 * 3, rest = round % 2;
        struct lw_test_range range = {.global = {2 * row + 5 * rest, 6 - rest, 2 + rest}, .local = {row, 3, 2}};
        cl_uint *mark = visit(kernel, range);
        for (size_t z = 0; z < range.global[2]; z++)
            for (size_t y = 0; y < range.global[1]; y++)
                for (size_t x = 0; x < range.global[0]; x++)
                    assert_int_equal(*mark++, size_at(&range, 0, x) + 100 * size_at(&range, 1, y) +
                                                  10000 * size_at(&range, 2, z));
    }
}

static void the_chosen_local_size_is_the_suggested_one_and_divides(void **state)
{
    (void)state;
    clGetKernelSuggestedLocalWorkSizeKHR_fn suggest =
        clGetExtensionFunctionAddressForPlatform(lw_test.platform, "clGetKernelSuggestedLocalWorkSizeKHR");
    cl_kernel kernel = lw_test_kernel(VISIT, SIZES_OPTIONS);
    struct lw_test_range ranges[] = {LW_RANGE(1, 1, 1), LW_RANGE(4099, 1, 1), LW_RANGE(640, 480, 1),
                                     LW_RANGE(3, 7, 90)};
    for (size_t i = 0; i < LW_COUNT(ranges); i++) {
        cl_uint mark = *visit(kernel, ranges[i]);
        size_t local[3];
        assert_cl(suggest(lw_test.queue, kernel, 3, NULL, ranges[i].global, local));
        assert_int_equal(mark, local[0] + 100 * local[1] + 10000 * local[2]);
        for (int d = 0; d < 3; d++)
            assert_int_equal(ranges[i].global[d] % local[d], 0);
    }
}

static void a_required_size_is_used_and_enforced(void **state)
{
    (void)state;
    cl_kernel kernel = lw_test_kernel("kernel __attribute__((reqd_work_group_size(5, 2, 1)))"
                                      " void k(global uint *out) { *out = get_local_size(0) * get_local_size(1); }",
                                      NULL);
    assert_int_equal(*visit(kernel, LW_RANGE(10, 4, 1)), 10);
    size_t global[] = {10, 4}, other[] = {2, 2};
    assert_int_equal(clEnqueueNDRangeKernel(lw_test.queue, kernel, 2, NULL, global, other, 0, NULL, NULL),
                     CL_INVALID_WORK_GROUP_SIZE);
    assert_int_equal(clEnqueueTask(lw_test.queue, kernel, 0, NULL, NULL), CL_INVALID_WORK_GROUP_SIZE);
}

static void wrong_and_empty_ranges_run_nothing(void **state)
{
    (void)state;
    static const struct {
        cl_int status;
        cl_uint dimensions;
        struct lw_test_range range;
    } launches[] = {
        {CL_INVALID_WORK_DIMENSION, 0, {.global = {1}, .local = {1}}},
        {CL_INVALID_WORK_DIMENSION, 4, {.global = {1}, .local = {1}}},
        {CL_INVALID_WORK_GROUP_SIZE, 1, {.global = {10}, .local = {3}}},
        {CL_INVALID_WORK_GROUP_SIZE, 1, {.global = {10}, .local = {0}}},
        {CL_INVALID_WORK_GROUP_SIZE, 2, {.global = {128, 128}, .local = {128, 128}}},
        {CL_INVALID_WORK_ITEM_SIZE, 1, {.global = {8192}, .local = {8192}}},
        {CL_INVALID_GLOBAL_OFFSET, 1, {.global = {2}, .local = {1}, .offset = {SIZE_MAX}}},
        {CL_INVALID_GLOBAL_WORK_SIZE, 2, {.global = {1UL << 32, 1UL << 32}, .local = {1, 1}}},
        {CL_SUCCESS, 2, {.global = {4, 0}, .local = {2, 2}}},
    };
    cl_kernel kernel = lw_test_kernel("kernel void k(global int *out) { *out = 1; }", NULL);
    int ran;
    cl_mem out = lw_test_buffer(NULL, sizeof ran);
    assert_cl(clSetKernelArg(kernel, 0, sizeof out, &out));
    for (size_t i = 0; i < LW_COUNT(launches); i++) {
        const struct lw_test_range *range = &launches[i].range;
        assert_int_equal(clEnqueueNDRangeKernel(lw_test.queue, kernel, launches[i].dimensions, range->offset,
                                                range->global, range->local, 0, NULL, NULL),
                         launches[i].status);
    }
    lw_test_read(out, &ran, sizeof ran);
    assert_false(ran);
}

static void one_buffer_may_be_two_arguments_after_being_one(void **state)
{
    (void)state;
    cl_kernel kernel =
        lw_test_kernel("kernel void k(global int *a, global int *b) { *a = 1; *b = 2; a[1] = *a; }", NULL);
    int results[2];
    cl_mem a = lw_test_buffer(NULL, sizeof results), b = lw_test_buffer(NULL, sizeof results);
    lw_test_launch(kernel, LW_RANGE(1), LW_ARG(a), LW_ARG(b));
    lw_test_read(a, results, sizeof results);
    assert_int_equal(results[1], 1);
    lw_test_launch(kernel, LW_RANGE(1), LW_ARG(a), LW_ARG(a));
    lw_test_read(a, results, sizeof results);
    assert_int_equal(results[1], 2);
}

static void local_arguments_are_aligned_and_apart(void **state)
{
    (void)state;
    cl_kernel kernel = lw_test_kernel(LW_SOURCE(kernel void k(global long *out, local char *a, local long16 *b) {
                                          volatile local char own[3];
                                          own[2] = 1;
                                          a[0] = 20;
                                          b[0] = 300;
                                          barrier(CLK_LOCAL_MEM_FENCE);
                                          *out = own[2] + a[0] + b[0].s0 + (size_t)b % 128;
                                      }),
                                      NULL);
    cl_long sum;
    cl_mem out = lw_test_buffer(NULL, sizeof sum);
    lw_test_launch(kernel, LW_RANGE(1), LW_ARG(out), LW_LOCAL(1), LW_LOCAL(3 << 20));
    lw_test_read(out, &sum, sizeof sum);
    assert_int_equal(sum, 321);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(every_work_item_of_any_range_runs_once, lw_test_release),
        cmocka_unit_test(groups_have_the_given_size_and_the_last_ones_the_rest),
        cmocka_unit_test(the_chosen_local_size_is_the_suggested_one_and_divides),
        cmocka_unit_test(a_required_size_is_used_and_enforced),
        cmocka_unit_test(wrong_and_empty_ranges_run_nothing),
        cmocka_unit_test(one_buffer_may_be_two_arguments_after_being_one),
        cmocka_unit_test(local_arguments_are_aligned_and_apart),
    };
    return lw_test_run(tests);
}
