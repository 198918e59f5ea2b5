/* Kernels on which LLVM's code generator has crashed. */
#define TWIN_KEEPS_OPENCL_WORDS
#include "kernels/twin.h"

static void a_comparison_of_both_a_value_and_its_frozen_copy(void **state)
{
    (void)state;
    enum { WIDTH = 7, HEIGHT = 300 };
    static const char source[] = LW_SOURCE(kernel void k(global uint * out, int width, int most) {
        long x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
        long lid = get_local_id(1) * 7 + get_local_id(0);
        local uint tile[28];
        tile[lid] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        int column = get_global_id(0) - 65500 + 1;
        for (int i = 0, end = 2 + min(y, (long)most); i < end; i++)
            if (i < 2)
                barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0, end = 2 + min(max(column, 0), 2); i < end; i++)
            continue;
        out[y * width + x] = 9;
    });
    cl_kernel kernel = lw_test_kernel(source, "-cl-std=CL3.0");
    uint results[HEIGHT * WIDTH];
    cl_mem out = lw_test_buffer(NULL, sizeof results);
    int width = WIDTH, most = 2;
    struct lw_test_range range = {.global = {WIDTH, HEIGHT}, .local = {WIDTH, 4}, .offset = {65500, 16}};
    lw_test_launch(kernel, range, LW_ARG(out), LW_ARG(width), LW_ARG(most));
    lw_test_read(out, results, sizeof results);
    for (int at = 0; at < HEIGHT * WIDTH; at++)
        assert_int_equal(results[at], 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_comparison_of_both_a_value_and_its_frozen_copy, lw_test_release),
    };
    return lw_test_run_on_variants(tests);
}
