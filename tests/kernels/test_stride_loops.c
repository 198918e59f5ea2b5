/* Loops in which the work-items share out elements, of which each may become a work-item. */
#include "support/test.h"

#include <stdio.h>
#include <string.h>

enum { CELLS = 5000 };

/* All go through 0 to n - 1. */
static const char *const loops[] = {
    "for (int i = get_global_id(0); i < n; i += get_global_size(0))",
    "for (long i = get_group_id(0) * L + get_local_id(0); i <= n - 1L; i += L * get_num_groups(0))",
    "int each = (n + get_num_groups(0) - 1) / get_num_groups(0), first = get_group_id(0) * each;"
    "for (int i = first + get_local_id(0); i < min(first + each, n); i += L)",
    "int each = n / (int)get_global_size(0) + 1, first = get_global_id(0) * each;"
    "for (int i = first; i < first + each && i < n; i++)",
    "int each = n / (int)get_global_size(0) + 1;"
    "for (int k = 0, i; k < each; k++) if ((i = (get_group_id(0) * each + k) * L + get_local_id(0)) < n)",
};

static cl_kernel kernel_with(const char *loop, const char *body)
{
    char source[1000];
    snprintf(source, sizeof source,
             "#define L get_local_size(0)\nkernel void k(global uint *out, int n, int pitch) { %s %s }", loop, body);
    return lw_test_kernel(source, NULL);
}

static void launch(cl_kernel kernel, struct lw_test_range range, cl_int n, cl_int pitch, cl_uint *cells)
{
    memset(cells, 0, CELLS * sizeof *cells);
    cl_mem out = lw_test_guarded_buffer(cells, CELLS * sizeof *cells, LW_GUARD_END);
    lw_test_launch(kernel, range, LW_ARG(out), LW_ARG(n), LW_ARG(pitch));
    lw_test_read(out, cells, CELLS * sizeof *cells);
}

static void each_element_is_done_once(void **state)
{
    (void)state;
    static const cl_int counts[] = {CELLS, 1234, 60, 1, 0, -1};
    static cl_uint cells[CELLS];
    for (size_t i = 0; i < LW_COUNT(loops); i++) {
        cl_kernel kernel = kernel_with(loops[i], "out[i] += i + get_global_size(0);");
        for (size_t j = 0; j < LW_COUNT(counts); j++) {
            launch(kernel, (struct lw_test_range){.global = {60}, .local = {20}}, counts[j], 1, cells);
            for (cl_int at = 0; at < CELLS; at++)
                assert_int_equal(cells[at], at < counts[j] ? at + 60 : 0);
        }
    }
}

static void rounds_keep_their_order_where_the_arguments_make_them_meet(void **state)
{
    (void)state;
    static cl_uint cells[CELLS];
    cl_uint last = 0;
    for (cl_uint i = 0; i < CELLS; i++)
        last = last * 3 + i;
    cl_kernel kernel = kernel_with(loops[0], "out[i * pitch] = out[i * pitch] * 3 + i;");
    for (cl_int pitch = 1; pitch >= 0; pitch--) {
        launch(kernel, LW_RANGE(1), CELLS, pitch, cells);
        assert_int_equal(cells[pitch ? CELLS - 1 : 0], pitch ? CELLS - 1 : last);
    }
}

/* The first work-item's counter wraps, and so does a round beyond the end. */
static void a_counter_may_wrap(void **state)
{
    (void)state;
    static cl_uint cells[CELLS];
    cl_kernel kernel = kernel_with(
        "for (uint k = 0, i = get_global_id(0) + pitch; k < 3 && i < (uint)n; k++, i += get_global_size(0))",
        "out[i - pitch] += 1;");
    launch(kernel, LW_RANGE(2), -1, -4, cells);
    assert_memory_equal(cells, ((cl_uint[]){1, 1, 1, 0, 1, 0, 0}), 7 * sizeof *cells);
}

static void blocks_may_leave_gaps(void **state)
{
    (void)state;
    static cl_uint cells[CELLS];
    cl_kernel kernel = kernel_with("for (int k = 0; k < n; k++)", "out[get_global_id(0) * pitch + k] += 1;");
    launch(kernel, LW_RANGE(100), 47, 50, cells);
    for (cl_int at = 0; at < CELLS; at++)
        assert_int_equal(cells[at], at % 50 < 47);
}

static void one_of_several_loops_runs(void **state)
{
    (void)state;
    static cl_uint cells[CELLS];
    cl_kernel kernel =
        kernel_with("if (pitch & 1) for (int i = get_global_id(0); i < n; i += get_global_size(0)) out[i] += 1;"
                    "else for (int i = get_global_id(0); i < n - pitch; i += get_global_size(0))",
                    "out[i] += 2;");
    for (cl_int pitch = 0; pitch < 4; pitch++) {
        launch(kernel, LW_RANGE(60), CELLS, pitch, cells);
        for (cl_int at = 0; at < CELLS; at++)
            assert_int_equal(cells[at], pitch & 1 ? 1 : at < CELLS - pitch ? 2 : 0);
    }
}

static void arguments_may_be_one_buffer_at_any_distance(void **state)
{
    (void)state;
    static const char source[] = LW_SOURCE(kernel void k(global uint * to, int2 at, global const uint *from, int n) {
        for (int i = get_global_id(0); i < n; i += get_global_size(0))
            to[i + at.x] = from[i + at.y] + 1;
    });
    static cl_uint cells[CELLS];
    cl_kernel kernel = lw_test_kernel(source, NULL);
    for (cl_int distance = 0, n = CELLS - 1; distance < 2; distance++) {
        cl_mem both = lw_test_buffer(NULL, sizeof cells);
        cl_int2 at = {{distance, 0}};
        lw_test_launch(kernel, LW_RANGE(1), LW_ARG(both), LW_ARG(at), LW_ARG(both), LW_ARG(n));
        lw_test_read(both, cells, sizeof cells);
        for (cl_int i = 0; i < n; i++)
            assert_int_equal(cells[i], distance ? i : 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(each_element_is_done_once, lw_test_release),
        cmocka_unit_test_teardown(rounds_keep_their_order_where_the_arguments_make_them_meet, lw_test_release),
        cmocka_unit_test_teardown(a_counter_may_wrap, lw_test_release),
        cmocka_unit_test_teardown(one_of_several_loops_runs, lw_test_release),
        cmocka_unit_test_teardown(arguments_may_be_one_buffer_at_any_distance, lw_test_release),
        cmocka_unit_test_teardown(blocks_may_leave_gaps, lw_test_release),
    };
    return lw_test_run_on_variants(tests);
}
