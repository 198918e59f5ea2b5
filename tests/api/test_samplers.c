/* Sampler objects. tests/builtins checks the sampling itself. */
#include "api/common.h"

static void a_sampler_has_the_defaults_for_what_is_not_given(void **state)
{
    (void)state;
    cl_sampler_properties given[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0}, returned[3];
    cl_sampler sampler = keep_sampler(make(clCreateSamplerWithProperties, lw_test.context, given));
    assert_int_equal(info(cl_bool, clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS), CL_TRUE);
    assert_int_equal(info(cl_addressing_mode, clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE), CL_ADDRESS_CLAMP);
    assert_int_equal(info(cl_filter_mode, clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE), CL_FILTER_LINEAR);
    assert_ptr_equal(info(cl_context, clGetSamplerInfo, sampler, CL_SAMPLER_CONTEXT), lw_test.context);
    assert_cl(clGetSamplerInfo(sampler, CL_SAMPLER_PROPERTIES, sizeof returned, returned, NULL));
    assert_memory_equal(returned, given, sizeof given);
}

static void wrong_properties_make_no_sampler(void **state)
{
    (void)state;
    static const cl_sampler_properties lists[][9] = {
        {CL_SAMPLER_FILTER_MODE, CL_ADDRESS_CLAMP},
        {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_NONE - 1},
        {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_MIRRORED_REPEAT + 1},
        {CL_SAMPLER_NORMALIZED_COORDS, 2},
        {CL_SAMPLER_CONTEXT, 1},
        {CL_SAMPLER_NORMALIZED_COORDS, 1, CL_SAMPLER_NORMALIZED_COORDS, 1, CL_SAMPLER_NORMALIZED_COORDS, 1,
         CL_SAMPLER_NORMALIZED_COORDS, 1},
    };
    for (size_t i = 0; i < LW_COUNT(lists); i++)
        assert_not_made(CL_INVALID_VALUE, clCreateSamplerWithProperties, lw_test.context, lists[i]);
}

static void each_waiting_launch_keeps_the_sampler_that_it_was_given(void **state)
{
    (void)state;
    static const struct {
        cl_bool normalized;
        cl_addressing_mode addressing;
        cl_filter_mode filter;
        float at, value;
    } samples[] = {
        {CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, 1.125F, 20},
        {CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR, 1.25F, 17.5F},
        {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, 1.375F, 0},
        {CL_TRUE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, 1.375F, 40},
        {CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, 1.375F, 20},
        {CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST, 1.375F, 30},
    };
    float pixels[] = {10, 20, 30, 40}, values[LW_COUNT(samples)];
    cl_mem image =
        keep_memory(make(clCreateImage, lw_test.context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_FLOAT},
                         &(cl_image_desc){CL_MEM_OBJECT_IMAGE1D, .image_width = 4}, pixels));
    cl_mem out = lw_test_buffer(NULL, sizeof values);
    cl_kernel kernel = lw_test_kernel("kernel void k(image1d_t image, global float *out, sampler_t sampler, float at)"
                                      "{ out[get_global_id(0)] = read_imagef(image, sampler, at).x; }",
                                      NULL);
    assert_cl(clSetKernelArg(kernel, 0, sizeof image, &image));
    assert_cl(clSetKernelArg(kernel, 1, sizeof out, &out));
    cl_event gate = new_user_event();
    for (size_t i = 0; i < LW_COUNT(samples); i++) {
        cl_sampler sampler =
            make(clCreateSampler, lw_test.context, samples[i].normalized, samples[i].addressing, samples[i].filter);
        assert_cl(clSetKernelArg(kernel, 2, sizeof sampler, &sampler));
        assert_cl(clSetKernelArg(kernel, 3, sizeof(float), &samples[i].at));
        assert_cl(clEnqueueNDRangeKernel(lw_test.queue, kernel, 1, &i, &(size_t){1}, NULL, 1, &gate, NULL));
        assert_cl(clReleaseSampler(sampler));
    }
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    lw_test_read(out, values, sizeof values);
    for (size_t i = 0; i < LW_COUNT(samples); i++)
        assert_float_equal(values[i], samples[i].value, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sampler_has_the_defaults_for_what_is_not_given),
        cmocka_unit_test(wrong_properties_make_no_sampler),
        cmocka_unit_test(each_waiting_launch_keeps_the_sampler_that_it_was_given),
    };
    return run_on_four_units(tests);
}
