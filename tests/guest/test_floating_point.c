/* The application's floating-point state does not reach kernels, and kernels do not change it. */
#include "guest/guest.h"

#include <fenv.h>
#include <fpu_control.h>
#include <pmmintrin.h>
#include <stdio.h>
#include <sys/mman.h>

struct state {
    unsigned sse, x87_control, flags;
};

static struct state present_state(void)
{
    fpu_control_t control;
    _FPU_GETCW(control);
    return (struct state){_mm_getcsr(), control, fetestexcept(FE_ALL_EXCEPT)};
}

/* Before the driver is loaded, so that its threads inherit it too. */
static struct state become_hostile(void)
{
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_UPWARD);
    feenableexcept(FE_ALL_EXCEPT);
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    return present_state();
}

static void assert_state_is(struct state expected)
{
    struct state actual = present_state();
    assert_int_equal(actual.sse, expected.sse);
    assert_int_equal(actual.x87_control, expected.x87_control);
    assert_int_equal(actual.flags, expected.flags);
}

/* As bits: 1, 0, 2^-25, the least normal number, the greatest, and the least subnormal one. */
static const cl_uint operands[] = {0x3f800000, 0, 0x33000000, 0x00800000, 0x7f7fffff, 1};

static const char *source = LW_SOURCE(kernel void k(global float8 *out, global const float *in) {
    float one = in[0], zero = in[1], tiny = in[2], normal = in[3], huge = in[4], subnormal = in[5];
    out[get_global_id(0)] = (float8)(one + tiny, normal * (one / 2), subnormal + subnormal, one / zero, huge * huge,
                                     isnan(zero / zero), fma(tiny, tiny, one), rint(one + one + one / 2));
});

static const cl_uint results[8] = {0x3f800000, 0x00400000, 2,          0x7f800000,
                                   0x7f800000, 0x3f800000, 0x3f800000, 0x40000000};

static void check_arithmetic(void)
{
    struct state hostile = become_hostile();
    open_device();
    cl_kernel kernel = lw_test_kernel(source, NULL);
    cl_mem in = lw_test_buffer(operands, sizeof operands);
    /* The short launch runs in this thread, and the long one in the workers too. */
    for (size_t items = 1; items <= 1 << 18; items <<= 18) {
        cl_mem out = new_buffer(0, items * sizeof results, NULL);
        lw_test_launch(kernel, LW_RANGE(items), LW_ARG(out), LW_ARG(in));
        unsigned char *actual = lw_test_allocate(items * sizeof results);
        lw_test_read(out, actual, items * sizeof results);
        for (size_t i = 0; i < items; i++)
            assert_memory_equal(actual + i * sizeof results, results, sizeof results);
        assert_state_is(hostile);
    }
    fesetenv(FE_DFL_ENV);
}

static void kernels_round_to_nearest_keep_subnormals_and_never_trap(void)
{
    check_arithmetic();
}

/* There, fma and rint are calls into the C library. */
static void so_do_those_for_the_oldest_cpus(void)
{
    setenv("LANEWISE_VARIANT", "sse2", 1);
    check_arithmetic();
}

static void a_fill_colour_is_rounded_to_nearest(void)
{
    struct state hostile = become_hostile();
    open_device();
    cl_image_format format = {CL_sRGBA, CL_UNORM_INT8};
    cl_mem image = keep_memory(make(clCreateImage2D, lw_test.context, CL_MEM_READ_ONLY, &format, 1, 1, 0, NULL));
    static const size_t origin[3], region[] = {1, 1, 1};
    static const float colour[] = {0.25F, __builtin_nanf(""), __builtin_inff(), 0.001F};
    cl_uint pixel;
    assert_cl(clEnqueueFillImage(lw_test.queue, image, colour, origin, region, NO_EVENTS));
    assert_cl(clEnqueueReadImage(lw_test.queue, image, CL_TRUE, origin, region, 0, 0, &pixel, NO_EVENTS));
    assert_int_equal(pixel, 0x00ff0089);
    assert_state_is(hostile);
    fesetenv(FE_DFL_ENV);
}

static void printf_rounds_to_nearest(void)
{
    int output = memfd_create("output", 0);
    assert_int_equal(dup2(output, STDOUT_FILENO), STDOUT_FILENO);
    struct state hostile = become_hostile();
    open_device();
    cl_kernel kernel = lw_test_kernel(LW_SOURCE(kernel void k() { printf("%.1f %.1a", 0.11f, 0x1.01p0f); }), NULL);
    lw_test_launch_array(kernel, LW_RANGE(1), NULL, 0);
    assert_state_is(hostile);
    fesetenv(FE_DFL_ENV);
    char text[32] = "";
    assert_true(pread(output, text, sizeof text - 1, 0) > 0);
    assert_string_equal(text, "0.1 0x1.0p+0");
}

static void constructors_round_to_nearest_and_never_trap(void)
{
    struct state hostile = become_hostile();
    open_device();
    cl_kernel kernel = lw_test_kernel(
        "struct Table { float v[2]; Table() { volatile float tiny = 0x1p-25f, zero = 0; v[0] = 1 + tiny; v[1] = 1 / "
        "zero; } };"
        "global Table table; kernel void k(global float *out) { out[0] = table.v[0]; out[1] = table.v[1]; }",
        "-cl-std=CLC++");
    cl_mem out = new_buffer(0, 2 * sizeof(float), NULL);
    lw_test_launch(kernel, LW_RANGE(1), LW_ARG(out));
    assert_holds(out, (cl_uint[]){0x3f800000, 0x7f800000}, 2 * sizeof(cl_uint));
    assert_state_is(hostile);
    fesetenv(FE_DFL_ENV);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        APPLICATION(kernels_round_to_nearest_keep_subnormals_and_never_trap),
        APPLICATION(so_do_those_for_the_oldest_cpus),
        APPLICATION(a_fill_colour_is_rounded_to_nearest),
        APPLICATION(printf_rounds_to_nearest),
        APPLICATION(constructors_round_to_nearest_and_never_trap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
