/* Buffers and sub-buffers, against the same operations on an array. */
#include "api/common.h"

/* Large enough for several threads to share a command. */
enum { LARGE = 1 << 20 };

static size_t small_or_large(struct lw_random *random, size_t limit)
{
    return lw_random_below(random, (lw_random_below(random, 2) ? limit : LW_MIN(limit, 300)) + 1);
}

static void writes_copies_and_reads_move_exactly_their_bytes(void **state)
{
    (void)state;
    struct lw_random random = {1};
    unsigned char *model = random_bytes(&random, LARGE), *data = random_bytes(&random, LARGE);
    unsigned char *read = lw_test_allocate(LARGE + 1);
    cl_mem buffer = lw_test_guarded_buffer(model, LARGE, LW_GUARD_END), other = lw_test_buffer(data, LARGE);
    for (int round = 0; round < 60; round++) {
        size_t size = small_or_large(&random, LARGE);
        size_t to = LARGE - size - small_or_large(&random, LARGE - size), from = small_or_large(&random, LARGE - size);
        if (round % 2)
            assert_cl(clEnqueueWriteBuffer(lw_test.queue, buffer, round % 4 == 1, to, size, data + from, NO_EVENTS));
        else
            assert_cl(clEnqueueCopyBuffer(lw_test.queue, other, buffer, from, to, size, NO_EVENTS));
        memcpy(model + to, data + from, size);

        read[size] = 0xa5;
        assert_cl(clEnqueueReadBuffer(lw_test.queue, buffer, CL_TRUE, from, size, read, NO_EVENTS));
        assert_memory_equal(read, model + from, size);
        assert_int_equal(read[size], 0xa5);
    }
    assert_holds(buffer, model, LARGE);
}

static void a_fill_repeats_a_pattern_of_any_size(void **state)
{
    (void)state;
    struct lw_random random = {2};
    unsigned char *model = random_bytes(&random, LARGE);
    cl_mem buffer = lw_test_guarded_buffer(model, LARGE, LW_GUARD_END);
    for (size_t step = 1; step <= 128; step *= 2) {
        const size_t sizes[] = {LARGE - 3 * step, 37 * step, step};
        for (size_t i = 0; i < LW_COUNT(sizes); i++) {
            unsigned char *pattern = random_bytes(&random, step);
            size_t offset = (i + 1) * step;
            assert_cl(clEnqueueFillBuffer(lw_test.queue, buffer, pattern, step, offset, sizes[i], NO_EVENTS));
            for (size_t at = 0; at < sizes[i]; at += step)
                memcpy(model + offset + at, pattern, step);
            memset(pattern, 0, step);
        }
        assert_holds(buffer, model, LARGE);
    }
}

static void copied_host_memory_is_free_and_used_host_memory_is_the_buffer(void **state)
{
    (void)state;
    int *values = lw_test_allocate(3 * sizeof *values);
    cl_mem copied = new_buffer(CL_MEM_COPY_HOST_PTR, sizeof *values, values);
    cl_mem used = new_buffer(CL_MEM_USE_HOST_PTR, 2 * sizeof *values, values + 1);
    values[0] = 1;
    assert_int_equal(int_at(copied, 0), 0);
    assert_null(info(void *, clGetMemObjectInfo, copied, CL_MEM_HOST_PTR));

    cl_kernel kernel = lw_test_kernel("kernel void k(global int *out) { out[1] = 6; }", NULL);
    lw_test_launch(kernel, LW_RANGE(1), LW_ARG(used));
    assert_int_equal(values[2], 6);
    assert_ptr_equal(info(void *, clGetMemObjectInfo, used, CL_MEM_HOST_PTR), values + 1);
}

static void a_sub_buffer_is_a_window_on_its_parent(void **state)
{
    (void)state;
    int *values = lw_test_allocate(128 * sizeof *values), expected[128] = {[32] = 1, 2, 3, [64] = 4};
    cl_mem_flags flags = CL_MEM_USE_HOST_PTR | CL_MEM_WRITE_ONLY;
    cl_mem parent = new_buffer(flags, sizeof expected, values), part = new_sub_buffer(parent, 0, 128, 33 * sizeof(int));
    cl_kernel kernel = lw_test_kernel("kernel void k(global int *p) { int i = get_global_id(0); p[i] = i + 1; }", NULL);
    lw_test_launch(kernel, LW_RANGE(3), LW_ARG(part));
    store(lw_test.queue, part, 32, 4, NULL);
    assert_holds(parent, expected, sizeof expected);

    assert_ptr_equal(info(cl_mem, clGetMemObjectInfo, part, CL_MEM_ASSOCIATED_MEMOBJECT), parent);
    assert_int_equal(info(size_t, clGetMemObjectInfo, part, CL_MEM_OFFSET), 128);
    assert_int_equal(info(size_t, clGetMemObjectInfo, part, CL_MEM_SIZE), 33 * sizeof(int));
    assert_int_equal(info(cl_mem_flags, clGetMemObjectInfo, part, CL_MEM_FLAGS), flags);
    assert_ptr_equal(info(void *, clGetMemObjectInfo, part, CL_MEM_HOST_PTR), values + 32);
}

static void wrong_buffers_are_not_made(void **state)
{
    (void)state;
    char host[4];
    cl_context context = lw_test.context;
    size_t too_large = device_info(cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1;
    assert_not_made(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, 0, 0, NULL);
    assert_not_made(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, 0, too_large, NULL);
    assert_not_made(CL_INVALID_HOST_PTR, clCreateBuffer, context, 0, 4, host);
    assert_not_made(CL_INVALID_HOST_PTR, clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, 4, NULL);
    assert_not_made(CL_INVALID_VALUE, clCreateBuffer, context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL);
    assert_not_made(CL_INVALID_VALUE, clCreateBuffer, context, CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, 4, host);
    assert_not_made(CL_INVALID_PROPERTY, clCreateBufferWithProperties, context, (cl_mem_properties[]){1, 1, 0}, 0, 4,
                    NULL);
}

static void wrong_sub_buffers_are_not_made(void **state)
{
    (void)state;
    static const struct {
        cl_int code;
        cl_mem_flags flags;
        cl_buffer_region region;
    } parts[] = {
        {CL_INVALID_BUFFER_SIZE, 0, {0, 0}},
        {CL_INVALID_VALUE, 0, {128, 129}},
        {CL_INVALID_VALUE, 0, {128, SIZE_MAX}},
        {CL_MISALIGNED_SUB_BUFFER_OFFSET, 0, {64, 4}},
        {CL_INVALID_VALUE, CL_MEM_READ_WRITE, {0, 4}},
        {CL_INVALID_VALUE, CL_MEM_HOST_WRITE_ONLY, {0, 4}},
        {CL_INVALID_VALUE, CL_MEM_ALLOC_HOST_PTR, {0, 4}},
    };
    cl_mem parent = new_buffer(CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY, 256, NULL);
    for (size_t i = 0; i < LW_COUNT(parts); i++)
        assert_not_made(parts[i].code, clCreateSubBuffer, parent, parts[i].flags, CL_BUFFER_CREATE_TYPE_REGION,
                        &parts[i].region);
    assert_not_made(CL_INVALID_MEM_OBJECT, clCreateSubBuffer, new_sub_buffer(parent, 0, 0, 8), 0,
                    CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 4});
}

static void wrong_commands_change_nothing(void **state)
{
    (void)state;
    unsigned char *data = random_bytes(&(struct lw_random){3}, 512), host[512] = {0};
    cl_command_queue queue = lw_test.queue;
    cl_mem buffer = lw_test_buffer(data, 512), part = new_sub_buffer(buffer, CL_MEM_HOST_NO_ACCESS, 128, 128);
    assert_int_equal(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 1, 512, host, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 2, host, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, NULL, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueWriteBuffer(queue, part, CL_TRUE, 0, 4, host, NO_EVENTS), CL_INVALID_OPERATION);
    assert_int_equal(clEnqueueReadBuffer(queue, part, CL_TRUE, 0, 4, host, NO_EVENTS), CL_INVALID_OPERATION);
    assert_int_equal(clEnqueueCopyBuffer(queue, buffer, part, 300, 1, 128, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 9, 10, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    assert_int_equal(clEnqueueCopyBuffer(queue, buffer, part, 119, 0, 10, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    assert_int_equal(clEnqueueFillBuffer(queue, buffer, host, 3, 0, 6, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueFillBuffer(queue, buffer, host, 256, 0, 256, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueFillBuffer(queue, buffer, host, 4, 2, 4, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueMigrateMemObjects(queue, 1, &buffer, 1 << 9, NO_EVENTS), CL_INVALID_VALUE);
    assert_holds(buffer, data, 512);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_copies_and_reads_move_exactly_their_bytes),
        cmocka_unit_test(a_fill_repeats_a_pattern_of_any_size),
        cmocka_unit_test(copied_host_memory_is_free_and_used_host_memory_is_the_buffer),
        cmocka_unit_test(a_sub_buffer_is_a_window_on_its_parent),
        cmocka_unit_test(wrong_buffers_are_not_made),
        cmocka_unit_test(wrong_sub_buffers_are_not_made),
        cmocka_unit_test(wrong_commands_change_nothing),
    };
    return run_on_four_units(tests);
}
