/* Which images can be made, and how a colour becomes a pixel. */
#include "api/common.h"

#include <math.h>

static const size_t zeros[3], ones[] = {1, 1, 1};
static const cl_image_format bytes = {CL_RGBA, CL_UNORM_INT8};

static cl_mem new_image(cl_mem_flags flags, cl_image_format format, cl_image_desc description)
{
    return keep_memory(make(clCreateImage, lw_test.context, flags, &format, &description, NULL));
}

static cl_mem new_2d_image(cl_image_format format, size_t width, size_t height)
{
    return keep_memory(make(clCreateImage2D, lw_test.context, CL_MEM_READ_ONLY, &format, width, height, 0, NULL));
}

static void a_format_can_be_made_exactly_if_it_is_listed(void **state)
{
    static const cl_mem_flags uses[] = {CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE};
    static const cl_mem_object_type types[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D};
    for (size_t round = 0; round < 9; round++) {
        cl_image_desc description = {types[round / 3], 2, 2, 2, .buffer = NULL};
        cl_image_format listed[256];
        cl_uint count, made = 0;
        assert_cl(clGetSupportedImageFormats(lw_test.context, uses[round % 3], description.image_type, LW_COUNT(listed),
                                             listed, &count));
        assert_in_range(count, 11, LW_COUNT(listed));
        for (cl_uint i = 0; i < count; i++)
            new_image(uses[round % 3], listed[i], description);
        for (cl_channel_order order = CL_R; order <= CL_ABGR; order++) {
            for (cl_channel_type type = CL_SNORM_INT8; type <= CL_UNORM_INT_101010_2; type++) {
                cl_int code;
                cl_mem image = clCreateImage(lw_test.context, uses[round % 3], &(cl_image_format){order, type},
                                             &description, NULL, &code);
                made += image && keep_memory(image);
                assert_true(image || code == CL_IMAGE_FORMAT_NOT_SUPPORTED ||
                            code == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
            }
        }
        assert_int_equal(made, count);
        lw_test_release(state);
    }
}

static void a_fill_rounds_saturates_and_orders_the_channels(void **state)
{
    (void)state;
    static const struct {
        cl_image_format format;
        union {
            cl_float reals[4];
            cl_int integers[4];
        } color;
        size_t size;
        uint64_t pixel;
    } fills[] = {
        {{CL_RGBA, CL_UNORM_INT8}, {{0.5F, -1, 2, NAN}}, 4, 0x00ff0080},
        {{CL_BGRA, CL_UNORM_INT8}, {{1, 0.2F, 0, 0.4F}}, 4, 0x66ff3300},
        {{CL_ARGB, CL_UNORM_INT8}, {{1, 0.2F, 0, 0.4F}}, 4, 0x0033ff66},
        {{CL_sRGBA, CL_UNORM_INT8}, {{0.5F, 0.002F, 1, 0.5F}}, 4, 0x80ff07bc},
        {{CL_A, CL_UNORM_INT16}, {{0, 0, 0, 0.2F}}, 2, 0x3333},
        {{CL_RG, CL_SNORM_INT16}, {{-3, 1}}, 4, 0x7fff8001},
        {{CL_RGB, CL_UNORM_SHORT_565}, {{1, 0, 0.1F}}, 2, 0xf803},
        {{CL_RGB, CL_UNORM_INT_101010}, {{0, 1, 0}}, 4, 0x000ffc00},
        {{CL_RGBA, CL_HALF_FLOAT}, {{1, -2, 1e6F, 0x1p-24F}}, 8, 0x00017c00c0003c00},
        {{CL_DEPTH, CL_FLOAT}, {{0.5F}}, 4, 0x3f000000},
        {{CL_RGBA, CL_SIGNED_INT8}, {.integers = {-200, 200, -1, 5}}, 4, 0x05ff7f80},
        {{CL_RA, CL_UNSIGNED_INT16}, {.integers = {70000, 1, 2, 3}}, 4, 0x0003ffff},
        {{CL_RG, CL_SIGNED_INT32}, {.integers = {INT32_MIN, 7}}, 8, 0x0000000780000000},
    };
    for (size_t i = 0; i < LW_COUNT(fills); i++) {
        cl_mem image = new_2d_image(fills[i].format, 3, 2);
        assert_int_equal(info(size_t, clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE), fills[i].size);
        assert_cl(clEnqueueFillImage(lw_test.queue, image, &fills[i].color, zeros, (size_t[]){3, 2, 1}, NO_EVENTS));
        uint64_t pixel = 0;
        assert_cl(
            clEnqueueReadImage(lw_test.queue, image, CL_TRUE, (size_t[]){2, 1, 0}, ones, 0, 0, &pixel, NO_EVENTS));
        assert_int_equal(pixel, fills[i].pixel);
    }
}

static void sizes_that_a_type_lacks_are_ignored_and_reported_as_0(void **state)
{
    (void)state;
    static const cl_image_info names[] = {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE};
    static const struct {
        cl_mem_object_type type;
        size_t answers[4];
    } images[] = {
        {CL_MEM_OBJECT_IMAGE1D, {2, 0, 0, 0}},       {CL_MEM_OBJECT_IMAGE1D_ARRAY, {2, 0, 0, 7}},
        {CL_MEM_OBJECT_IMAGE2D, {2, 3, 0, 0}},       {CL_MEM_OBJECT_IMAGE3D, {2, 3, 5, 0}},
        {CL_MEM_OBJECT_IMAGE2D_ARRAY, {2, 3, 0, 7}},
    };
    for (size_t i = 0; i < LW_COUNT(images); i++) {
        cl_mem image = new_image(0, bytes, (cl_image_desc){images[i].type, 2, 3, 5, 7, .buffer = NULL});
        assert_int_equal(info(cl_mem_object_type, clGetMemObjectInfo, image, CL_MEM_TYPE), images[i].type);
        for (size_t n = 0; n < LW_COUNT(names); n++)
            assert_int_equal(info(size_t, clGetImageInfo, image, names[n]), images[i].answers[n]);
    }
}

static void an_image_made_from_another_object_shares_its_memory(void **state)
{
    (void)state;
    cl_mem buffer = lw_test_buffer(NULL, 40);
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, 3, 2, .image_row_pitch = 20, .buffer = buffer};
    description.mem_object = new_image(0, bytes, description);
    assert_ptr_equal(info(cl_mem, clGetImageInfo, description.mem_object, CL_IMAGE_BUFFER), buffer);
    cl_mem view = new_image(CL_MEM_READ_ONLY, (cl_image_format){CL_sRGBA, CL_UNORM_INT8}, description);
    assert_cl(clEnqueueWriteImage(lw_test.queue, view, CL_TRUE, (size_t[]){2, 1, 0}, ones, 0, 0, &(int){9}, NO_EVENTS));
    assert_holds(buffer, (int[10]){[7] = 9}, 40);
}

static void wrong_descriptions_make_no_image(void **state)
{
    (void)state;
    size_t too_wide = device_info(size_t, CL_DEVICE_IMAGE2D_MAX_WIDTH) + 1;
    cl_mem buffer = new_buffer(0, 16, NULL);
    const struct {
        cl_int code;
        cl_image_desc description;
    } wrong[] = {
        {CL_INVALID_IMAGE_DESCRIPTOR, {CL_MEM_OBJECT_BUFFER, .image_width = 2}},
        {CL_INVALID_IMAGE_DESCRIPTOR, {CL_MEM_OBJECT_IMAGE2D, 2, .image_height = 0}},
        {CL_INVALID_IMAGE_DESCRIPTOR, {CL_MEM_OBJECT_IMAGE2D, 2, 2, .image_row_pitch = 8}},
        {CL_INVALID_IMAGE_DESCRIPTOR, {CL_MEM_OBJECT_IMAGE2D, 2, 2, .num_mip_levels = 2}},
        {CL_INVALID_IMAGE_DESCRIPTOR, {CL_MEM_OBJECT_IMAGE1D_BUFFER, 2, .buffer = NULL}},
        {CL_INVALID_IMAGE_DESCRIPTOR, {CL_MEM_OBJECT_IMAGE3D, 1, 1, 2, .buffer = buffer}},
        {CL_INVALID_IMAGE_SIZE, {CL_MEM_OBJECT_IMAGE2D, too_wide, .image_height = 1}},
        {CL_INVALID_IMAGE_SIZE, {CL_MEM_OBJECT_IMAGE1D_BUFFER, 5, .buffer = buffer}},
        {CL_INVALID_IMAGE_SIZE, {CL_MEM_OBJECT_IMAGE2D, 2, 3, .buffer = buffer}},
    };
    for (size_t i = 0; i < LW_COUNT(wrong); i++)
        assert_not_made(wrong[i].code, clCreateImage, lw_test.context, 0, &bytes, &wrong[i].description, NULL);
    assert_not_made(CL_INVALID_IMAGE_SIZE, clCreateImage2D, lw_test.context, 0, &bytes, 0, 2, 0, NULL);
    assert_not_made(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, clCreateImage2D, lw_test.context, 0, NULL, 2, 2, 0, NULL);
}

static void a_copy_needs_one_format_and_two_places(void **state)
{
    (void)state;
    cl_mem image = new_2d_image(bytes, 4, 4), other = new_2d_image((cl_image_format){CL_R, CL_FLOAT}, 4, 4);
    const size_t region[] = {2, 2, 1};
    assert_int_equal(clEnqueueCopyImage(lw_test.queue, image, other, zeros, zeros, region, NO_EVENTS),
                     CL_IMAGE_FORMAT_MISMATCH);
    assert_int_equal(clEnqueueCopyImage(lw_test.queue, image, image, zeros, (size_t[]){1, 1, 0}, region, NO_EVENTS),
                     CL_MEM_COPY_OVERLAP);
    assert_cl(clEnqueueCopyImage(lw_test.queue, image, image, zeros, (size_t[]){2, 0, 0}, region, NO_EVENTS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_format_can_be_made_exactly_if_it_is_listed),
        cmocka_unit_test(a_fill_rounds_saturates_and_orders_the_channels),
        cmocka_unit_test(sizes_that_a_type_lacks_are_ignored_and_reported_as_0),
        cmocka_unit_test(an_image_made_from_another_object_shares_its_memory),
        cmocka_unit_test(wrong_descriptions_make_no_image),
        cmocka_unit_test(a_copy_needs_one_format_and_two_places),
    };
    return run_on_four_units(tests);
}
