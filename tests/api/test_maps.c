/* A map gives the object's own memory. */
#include "api/common.h"

static void *map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size)
{
    return make(clEnqueueMapBuffer, lw_test.queue, buffer, CL_TRUE, flags, offset, size, NO_EVENTS);
}

static cl_int unmap(cl_mem memory, void *pointer)
{
    return clEnqueueUnmapMemObject(lw_test.queue, memory, pointer, NO_EVENTS);
}

static cl_uint map_count(cl_mem memory)
{
    return info(cl_uint, clGetMemObjectInfo, memory, CL_MEM_MAP_COUNT);
}

static void a_map_is_the_aligned_memory_that_kernels_see(void **state)
{
    (void)state;
    cl_kernel kernel = lw_test_kernel("kernel void k(global ulong *p) { p[0] = (ulong)p; p[2] = p[1] + 1; }", NULL);
    const size_t sizes[] = {24, 1000, 40 << 10, 5 << 20};
    for (size_t i = 0; i < LW_COUNT(sizes); i++) {
        cl_mem buffer = new_buffer(i % 2 ? CL_MEM_ALLOC_HOST_PTR : 0, sizes[i], NULL);
        cl_ulong *words = map(buffer, CL_MAP_WRITE_INVALIDATE_REGION, 8, 8);
        *words = 41;
        assert_cl(unmap(buffer, words));
        lw_test_launch(kernel, LW_RANGE(1), LW_ARG(buffer));

        words = map(buffer, CL_MAP_READ, 0, sizes[i]);
        assert_int_equal(words[0], (uintptr_t)words);
        assert_int_equal(words[0] % (device_info(cl_uint, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8), 0);
        assert_int_equal(words[2], 42);
        assert_cl(unmap(buffer, words));
    }
}

static void a_map_of_used_host_memory_is_that_memory_however_aligned(void **state)
{
    (void)state;
    char *host = (char *)lw_test_allocate(301) + 1;
    cl_mem buffer = new_buffer(CL_MEM_USE_HOST_PTR, 300, host), part = new_sub_buffer(buffer, 0, 128, 100);
    assert_ptr_equal(map(buffer, CL_MAP_READ, 7, 9), host + 7);
    assert_ptr_equal(map(part, CL_MAP_READ, 7, 9), host + 135);
    assert_cl(unmap(buffer, host + 7));
    assert_cl(unmap(part, host + 135));
}

static void each_map_is_unmapped_once(void **state)
{
    (void)state;
    cl_mem buffer = new_buffer(0, 64, NULL), other = new_buffer(0, 64, NULL);
    char *first = map(buffer, CL_MAP_READ, 0, 8), *again = map(buffer, CL_MAP_READ, 0, 16);
    char *later = map(buffer, CL_MAP_WRITE, 32, 8);
    assert_int_equal(map_count(buffer), 3);
    assert_int_equal(unmap(buffer, first + 1), CL_INVALID_VALUE);
    assert_int_equal(unmap(other, first), CL_INVALID_VALUE);
    assert_cl(unmap(buffer, first));
    assert_cl(unmap(buffer, again));
    assert_int_equal(unmap(buffer, first), CL_INVALID_VALUE);
    assert_cl(unmap(buffer, later));
    assert_int_equal(map_count(buffer), 0);
}

static void a_map_that_does_not_block_ends_after_earlier_commands(void **state)
{
    (void)state;
    cl_mem buffer = lw_test_buffer(NULL, sizeof(int));
    cl_event gate = new_user_event(), mapped;
    store(lw_test.queue, buffer, 0, 8, gate);
    int *value = make(clEnqueueMapBuffer, lw_test.queue, buffer, CL_FALSE, CL_MAP_READ, 0, 4, 0, NULL, &mapped);
    assert_int_equal(status_of(keep_event(mapped)), CL_QUEUED);
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_cl(clWaitForEvents(1, &mapped));
    assert_int_equal(*value, 8);
    assert_cl(unmap(buffer, value));
}

static void a_refused_map_is_not_counted(void **state)
{
    (void)state;
    static const struct {
        cl_int code;
        cl_map_flags flags;
        size_t offset, size;
    } maps[] = {
        {CL_INVALID_VALUE, CL_MAP_READ, 0, 0},
        {CL_INVALID_VALUE, CL_MAP_READ, 60, 5},
        {CL_INVALID_VALUE, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0, 4},
        {CL_INVALID_OPERATION, CL_MAP_WRITE, 0, 4},
        {CL_INVALID_OPERATION, CL_MAP_WRITE_INVALIDATE_REGION, 0, 4},
    };
    cl_mem buffer = new_buffer(CL_MEM_HOST_READ_ONLY, 64, NULL);
    for (size_t i = 0; i < LW_COUNT(maps); i++)
        assert_not_made(maps[i].code, clEnqueueMapBuffer, lw_test.queue, buffer, CL_TRUE, maps[i].flags, maps[i].offset,
                        maps[i].size, NO_EVENTS);
    cl_event failed = new_user_event();
    assert_cl(clSetUserEventStatus(failed, -1));
    assert_not_made(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clEnqueueMapBuffer, lw_test.queue, buffer, CL_TRUE,
                    CL_MAP_READ, 0, 4, 1, &failed, NULL);
    assert_int_equal(map_count(buffer), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_is_the_aligned_memory_that_kernels_see),
        cmocka_unit_test(a_map_of_used_host_memory_is_that_memory_however_aligned),
        cmocka_unit_test(each_map_is_unmapped_once),
        cmocka_unit_test(a_map_that_does_not_block_ends_after_earlier_commands),
        cmocka_unit_test(a_refused_map_is_not_counted),
    };
    return run_on_four_units(tests);
}
