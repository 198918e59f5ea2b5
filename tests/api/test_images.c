/* The commands on each type of image, against an array of its pixels. */
#include "api/common.h"

#include <stdio.h>

static const cl_image_format format = {CL_R, CL_UNSIGNED_INT32};
static const size_t zeros[3];

static const struct kind {
    cl_mem_object_type type;
    size_t size[3]; /* as a region */
    const char *name, *coordinate;
} kinds[] = {
    {CL_MEM_OBJECT_IMAGE1D, {37, 1, 1}, "image1d_t", "x"},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, {37, 1, 1}, "image1d_buffer_t", "x"},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, {17, 5, 1}, "image1d_array_t", "(int2)(x, y)"},
    {CL_MEM_OBJECT_IMAGE2D, {301, 203, 1}, "image2d_t", "(int2)(x, y)"},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, {17, 5, 3}, "image2d_array_t", "(int4)(x, y, z, 0)"},
    {CL_MEM_OBJECT_IMAGE3D, {17, 5, 3}, "image3d_t", "(int4)(x, y, z, 0)"},
};

static size_t volume(const size_t *size)
{
    return size[0] * size[1] * size[2];
}

/* Pixels in host memory, with the steps between them in each coordinate. */
struct array {
    cl_uint *pixels;
    size_t step[3];
    size_t row_pitch, slice_pitch; /* the same, as the API takes it */
};

static struct array random_array(struct lw_random *random, const struct kind *kind, const size_t *size, size_t gap)
{
    bool layers_in_y = kind->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    size_t row = size[0] + gap, slice = row * ((layers_in_y ? 1 : size[1]) + gap);
    struct array array = {NULL, {1, layers_in_y ? slice : row, slice}, 4 * row, 0};
    if (layers_in_y || kind->size[2] > 1)
        array.slice_pitch = 4 * slice;
    array.pixels = (cl_uint *)random_bytes(random, 4 * slice * size[layers_in_y ? 1 : 2]);
    return array;
}

/* The pixel with this number in a region. */
static cl_uint *pixel(const struct array *array, const size_t *origin, const size_t *region, size_t number)
{
    size_t at[] = {number % region[0], number / region[0] % region[1], number / region[0] / region[1]};
    cl_uint *place = array->pixels;
    for (int d = 0; d < 3; d++)
        place += (origin[d] + at[d]) * array->step[d];
    return place;
}

static cl_mem new_image(const struct kind *kind, cl_mem_flags flags, const struct array *array)
{
    const size_t *size = kind->size;
    size_t layers = size[kind->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2];
    cl_image_desc description = {kind->type,         size[0],         size[1], size[2], layers, array->row_pitch,
                                 array->slice_pitch, .num_samples = 0};
    if (kind->type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return keep_memory(make(clCreateImage, lw_test.context, flags, &format, &description, array->pixels));
    description = (cl_image_desc){kind->type, size[0], .buffer = new_buffer(flags, 4 * size[0], array->pixels)};
    return keep_memory(make(clCreateImage, lw_test.context, 0, &format, &description, NULL));
}

/* An image, the pixels that it should have, and a region of it. */
struct trial {
    struct lw_random random;
    const struct kind *kind;
    cl_mem image;
    struct array model;
    size_t origin[3], region[3];
};

static void copy_to_model(struct trial *trial, const struct array *from, const size_t *origin)
{
    for (size_t i = 0; i < volume(trial->region); i++)
        *pixel(&trial->model, trial->origin, trial->region, i) = *pixel(from, origin, trial->region, i);
}

static void assert_is_region(const struct trial *trial, const struct array *array)
{
    for (size_t i = 0; i < volume(trial->region); i++)
        assert_int_equal(*pixel(array, zeros, trial->region, i),
                         *pixel(&trial->model, trial->origin, trial->region, i));
}

static void read_region(struct trial *trial)
{
    struct array host = random_array(&trial->random, trial->kind, trial->region, 2);
    assert_cl(clEnqueueReadImage(lw_test.queue, trial->image, CL_TRUE, trial->origin, trial->region, host.row_pitch,
                                 host.slice_pitch, host.pixels, NO_EVENTS));
    assert_is_region(trial, &host);
}

static void select_all(struct trial *trial)
{
    memset(trial->origin, 0, sizeof trial->origin);
    memcpy(trial->region, trial->kind->size, sizeof trial->region);
}

/* Odd rounds use the host's memory in place, with gaps between rows and slices. */
static void on_each_kind(void (*command)(struct trial *trial))
{
    struct trial trial = {.random = {6}};
    for (size_t round = 0; round < 4 * LW_COUNT(kinds); round++) {
        const struct kind *kind = trial.kind = &kinds[round / 4];
        struct lw_random same = trial.random;
        struct array initial = random_array(&same, kind, kind->size, round % 4);
        trial.model = random_array(&trial.random, kind, kind->size, round % 4);
        trial.image = new_image(kind, round % 2 ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR, &initial);
        for (int d = 0; d < 3; d++) {
            trial.origin[d] = lw_random_below(&trial.random, kind->size[d] / 2 + 1);
            trial.region[d] = 1 + lw_random_below(&trial.random, kind->size[d] - trial.origin[d]);
        }
        command(&trial);
        select_all(&trial);
        read_region(&trial);
        lw_test_release(NULL);
    }
}

static void write_region(struct trial *trial)
{
    struct array host = random_array(&trial->random, trial->kind, trial->region, 1);
    assert_cl(clEnqueueWriteImage(lw_test.queue, trial->image, CL_FALSE, trial->origin, trial->region, host.row_pitch,
                                  host.slice_pitch, host.pixels, NO_EVENTS));
    copy_to_model(trial, &host, zeros);
}

static void fill_region(struct trial *trial)
{
    cl_uint color[4] = {0x01020304};
    assert_cl(clEnqueueFillImage(lw_test.queue, trial->image, color, trial->origin, trial->region, NO_EVENTS));
    copy_to_model(trial, &(struct array){.pixels = color}, zeros);
}

static void copy_from_each_kind_that_fits(struct trial *trial)
{
    for (const struct kind *kind = kinds; kind < kinds + LW_COUNT(kinds); kind++) {
        size_t origin[3];
        bool fits = true;
        for (int d = 0; d < 3; d++) {
            fits &= trial->region[d] <= kind->size[d];
            origin[d] = kind->size[d] - trial->region[d];
        }
        if (!fits)
            continue;
        struct array pixels = random_array(&trial->random, kind, kind->size, 1);
        cl_mem source = new_image(kind, CL_MEM_USE_HOST_PTR, &pixels);
        assert_cl(
            clEnqueueCopyImage(lw_test.queue, source, trial->image, origin, trial->origin, trial->region, NO_EVENTS));
        copy_to_model(trial, &pixels, origin);
        read_region(trial);
    }
}

static void copy_to_and_from_buffers(struct trial *trial)
{
    size_t bytes = 4 * volume(trial->region);
    struct array dense = random_array(&trial->random, trial->kind, trial->region, 0);
    cl_mem buffer = lw_test_guarded_buffer(NULL, 12 + bytes, LW_GUARD_END);
    assert_cl(
        clEnqueueCopyImageToBuffer(lw_test.queue, trial->image, buffer, trial->origin, trial->region, 12, NO_EVENTS));
    assert_cl(clEnqueueReadBuffer(lw_test.queue, buffer, CL_TRUE, 12, bytes, dense.pixels, NO_EVENTS));
    assert_is_region(trial, &dense);

    lw_random_fill(&trial->random, dense.pixels, bytes);
    assert_cl(clEnqueueWriteBuffer(lw_test.queue, buffer, CL_TRUE, 12, bytes, dense.pixels, NO_EVENTS));
    assert_cl(
        clEnqueueCopyBufferToImage(lw_test.queue, buffer, trial->image, 12, trial->origin, trial->region, NO_EVENTS));
    copy_to_model(trial, &dense, zeros);
}

static void change_through_a_map(struct trial *trial)
{
    size_t row, slice;
    cl_uint *start = make(clEnqueueMapImage, lw_test.queue, trial->image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                          trial->origin, trial->region, &row, &slice, NO_EVENTS);
    assert_int_equal(row, info(size_t, clGetImageInfo, trial->image, CL_IMAGE_ROW_PITCH));
    assert_int_equal(slice, info(size_t, clGetImageInfo, trial->image, CL_IMAGE_SLICE_PITCH));
    bool layers_in_y = trial->kind->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    struct array mapped = {start, .step = {1, (layers_in_y ? slice : row) / 4, slice / 4}};
    assert_is_region(trial, &mapped);
    for (size_t i = 0; i < volume(trial->region); i++)
        *pixel(&mapped, zeros, trial->region, i) = i;
    copy_to_model(trial, &mapped, zeros);
    assert_cl(clEnqueueUnmapMemObject(lw_test.queue, trial->image, start, NO_EVENTS));
}

static void change_in_a_kernel(struct trial *trial)
{
    char options[100];
    snprintf(options, sizeof options, "-cl-std=CL3.0 -DIMAGE=%s \"-DAT=%s\"", trial->kind->name,
             trial->kind->coordinate);
    cl_kernel kernel = lw_test_kernel(LW_SOURCE(kernel void k(read_write IMAGE image) {
                                          int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
                                          write_imageui(image, AT, read_imageui(image, AT) * 3);
                                      }),
                                      options);
    select_all(trial);
    lw_test_launch(kernel, LW_RANGE(trial->region[0], trial->region[1], trial->region[2]), LW_ARG(trial->image));
    for (size_t i = 0; i < volume(trial->region); i++)
        *pixel(&trial->model, zeros, trial->region, i) *= 3;
}

static void pass_each_edge(struct trial *trial)
{
    for (int d = 0; d < 3; d++) {
        const size_t wrong[][2] = {{1, trial->kind->size[d]}, {0, 0}, {SIZE_MAX, 2}};
        for (size_t i = 0; i < LW_COUNT(wrong); i++) {
            select_all(trial);
            trial->origin[d] = wrong[i][0];
            trial->region[d] = wrong[i][1];
            assert_int_equal(clEnqueueFillImage(lw_test.queue, trial->image, (cl_uint[4]){0}, trial->origin,
                                                trial->region, NO_EVENTS),
                             CL_INVALID_VALUE);
        }
    }
}

#define ON_EACH_KIND(test, command) \
    static void test(void **state) \
    { \
        (void)state; \
        on_each_kind(command); \
    }

ON_EACH_KIND(a_read_follows_the_host_s_pitches, read_region)
ON_EACH_KIND(a_write_changes_only_its_region, write_region)
ON_EACH_KIND(a_fill_changes_only_its_region, fill_region)
ON_EACH_KIND(a_region_is_copied_between_any_two_types, copy_from_each_kind_that_fits)
ON_EACH_KIND(a_region_is_dense_in_a_buffer, copy_to_and_from_buffers)
ON_EACH_KIND(a_map_follows_the_pitches_that_it_gives, change_through_a_map)
ON_EACH_KIND(kernels_and_commands_agree_on_each_pixel_s_place, change_in_a_kernel)
ON_EACH_KIND(a_region_past_an_edge_is_refused, pass_each_edge)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_read_follows_the_host_s_pitches),
        cmocka_unit_test(a_write_changes_only_its_region),
        cmocka_unit_test(a_fill_changes_only_its_region),
        cmocka_unit_test(a_region_is_copied_between_any_two_types),
        cmocka_unit_test(a_region_is_dense_in_a_buffer),
        cmocka_unit_test(a_map_follows_the_pitches_that_it_gives),
        cmocka_unit_test(kernels_and_commands_agree_on_each_pixel_s_place),
        cmocka_unit_test(a_region_past_an_edge_is_refused),
    };
    return run_on_four_units(tests);
}
