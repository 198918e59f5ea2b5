/* New objects read as zeros, though their memory has been used before, and get pages only where they need them. */
#include "api/common.h"

#include <stdio.h>
#include <sys/mman.h>

enum { PAGE = 4096, ROW = 256, LARGEST = 5 << 20 };

static cl_mem create(size_t size)
{
    return make(clCreateBuffer, lw_test.context, 0, size, NULL);
}

static unsigned char *map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size)
{
    return make(clEnqueueMapBuffer, lw_test.queue, buffer, CL_TRUE, flags, offset, size, NO_EVENTS);
}

/* Returns where it lay. */
static unsigned char *leave_dirt(size_t offset, size_t dirty, size_t size)
{
    cl_mem buffer = create(size);
    assert_cl(clEnqueueFillBuffer(lw_test.queue, buffer, "x", 1, offset, dirty, NO_EVENTS));
    unsigned char *start = map(buffer, CL_MAP_READ, 0, 1);
    assert_cl(clReleaseMemObject(buffer));
    return start;
}

static void CL_CALLBACK add_one(void *arguments)
{
    struct {
        unsigned char *bytes;
        size_t at;
    } *given = arguments;
    given->bytes[given->at]++;
}

/* Does the same to the buffer and to its model, at multiples of ROW. */
static void use_somehow(struct lw_random *random, cl_kernel kernel, cl_mem buffer, unsigned char *model, size_t size)
{
    size_t rows = size / ROW, row = lw_random_below(random, 3) ? lw_random_below(random, rows) : 0;
    size_t count = lw_random_below(random, 3) ? 1 + lw_random_below(random, rows - row) : rows - row;
    size_t at = row * ROW, bytes = count * ROW;
    static unsigned char read[LARGEST];
    switch (lw_random_below(random, 6)) {
    case 0:
        assert_cl(
            clEnqueueWriteBuffer(lw_test.queue, buffer, CL_TRUE, at, bytes, memset(model + at, 1, bytes), NO_EVENTS));
        break;
    case 1:
        assert_cl(clEnqueueReadBuffer(lw_test.queue, buffer, CL_TRUE, at, bytes, read, NO_EVENTS));
        assert_int_equal(memcmp(read, model + at, bytes), 0);
        break;
    case 2:
        for (size_t i = 0; i < count; i++)
            memset(model + at + i * ROW, 2, ROW - 1);
        assert_cl(clEnqueueWriteBufferRect(lw_test.queue, buffer, CL_TRUE, (size_t[]){0, row, 0}, (size_t[]){0, row, 0},
                                           (size_t[]){ROW - 1, count, 1}, ROW, 0, ROW, 0, model, NO_EVENTS));
        break;
    case 3:
        model[at] = ++*map(buffer, CL_MAP_WRITE, at, bytes);
        break;
    case 4: {
        cl_mem part = make(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){at, bytes});
        lw_test_launch(kernel, LW_RANGE(1), LW_ARG(part));
        assert_cl(clReleaseMemObject(part));
        model[at]++;
        break;
    }
    default: {
        size_t arguments[] = {0, at};
        assert_cl(clEnqueueNativeKernel(lw_test.queue, add_one, arguments, sizeof arguments, 1, &buffer,
                                        (const void *[]){arguments}, NO_EVENTS));
        model[at]++;
    }
    }
}

static void whatever_comes_first_finds_zeros(void **state)
{
    (void)state;
    static const size_t sizes[] = {PAGE, 40 << 10, 600 << 10, LARGEST};
    static unsigned char model[LARGEST], read[LARGEST];
    cl_kernel kernel = lw_test_kernel("kernel void k(global uchar *x) { x[get_global_id(0)]++; }", NULL);
    struct lw_random random = {24};
    for (int round = 0; round < 120; round++) {
        /* Each size has blocks of its own, so some have only the pages that were made dirty. */
        size_t size = sizes[round % LW_COUNT(sizes)] / ROW * (8 - round / LW_COUNT(sizes) % 5) / 8 * ROW;
        size_t offset = round % 3 ? lw_random_below(&random, size) : 0;
        leave_dirt(offset, (size - offset + round % 3) / (round % 3 + 1), size);
        cl_mem buffer = create(size);
        memset(model, 0, size);
        for (int step = 0; step < 3; step++)
            use_somehow(&random, kernel, buffer, model, size);
        lw_test_read(buffer, read, size);
        if (memcmp(read, model, size) != 0)
            fail_msg("round %d, of %zu bytes", round, size);
        assert_cl(clReleaseMemObject(buffer));
    }
}

static void assert_zeros(const unsigned char *bytes, size_t size)
{
    assert_true(bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static void so_do_images_copies_and_shared_memory(void **state)
{
    (void)state;
    enum { SIDE = 512, SIZE = SIDE * SIDE };
    leave_dirt(0, SIZE, SIZE);
    cl_mem image = keep_memory(
        make(clCreateImage2D, lw_test.context, 0, &(cl_image_format){CL_R, CL_UNSIGNED_INT8}, SIDE, SIDE, 0, NULL));
    leave_dirt(0, SIZE, SIZE);
    cl_mem buffer = new_buffer(0, SIZE, NULL);
    assert_cl(clEnqueueCopyImageToBuffer(lw_test.queue, image, buffer, (size_t[3]){0}, (size_t[]){SIDE / 2, SIDE, 1},
                                         1000, NO_EVENTS));
    assert_zeros(map(buffer, CL_MAP_READ, 0, SIZE), SIZE);
    leave_dirt(0, SIZE, SIZE);
    unsigned char *shared = clSVMAlloc(lw_test.context, 0, SIZE, 0);
    assert_zeros(shared, SIZE);
    clSVMFree(lw_test.context, shared);
}

/* -1 if it is not mapped. */
static int has_page(unsigned char *address)
{
    unsigned char flags;
    return mincore(address - (uintptr_t)address % PAGE, PAGE, &flags) ? -1 : flags & 1;
}

static void pages_come_when_needed_are_reused_and_go_when_idle(void **state)
{
    (void)state;
    enum { SIZE = 24 << 20 };
    unsigned char *start = leave_dirt(0, 1024, SIZE);
    assert_int_equal(has_page(start + SIZE / 2), 0);
    start = leave_dirt(0, SIZE, SIZE);
    assert_int_equal(has_page(start + SIZE / 2), 1);
    cl_mem next = create(SIZE - PAGE);
    assert_in_range(labs(map(next, CL_MAP_READ, 0, 1) - start), 0, 1 << 16);
    assert_cl(clReleaseMemObject(next));
    while (has_page(start + SIZE / 2) == 1)
        usleep(10000);
}

/* These go past the caches, whatever size those have. */
static void large_fills_and_copies_are_exact_at_odd_offsets(void **state)
{
    (void)state;
    size_t size = device_info(cl_ulong, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE) / PAGE * PAGE + 3 * PAGE;
    if (size > device_info(cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE) / 4)
        skip();
    cl_mem from = new_buffer(0, size, NULL), to = new_buffer(0, size, NULL);
    static const unsigned char pattern[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    assert_cl(clEnqueueFillBuffer(lw_test.queue, from, pattern, sizeof pattern, 8, size - 16, NO_EVENTS));
    assert_cl(clEnqueueCopyBuffer(lw_test.queue, from, to, 0, 3, size - 3, NO_EVENTS));
    const unsigned char *bytes = map(to, CL_MAP_READ, 0, size);
    assert_zeros(bytes, 11);
    assert_memory_equal(bytes + 11, pattern, sizeof pattern);
    assert_int_equal(memcmp(bytes + 11, bytes + 19, size - 24), 0);
    assert_zeros(bytes + size - 5, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whatever_comes_first_finds_zeros),
        cmocka_unit_test(so_do_images_copies_and_shared_memory),
        cmocka_unit_test(pages_come_when_needed_are_reused_and_go_when_idle),
        cmocka_unit_test(large_fills_and_copies_are_exact_at_odd_offsets),
    };
    return run_on_four_units(tests);
}
