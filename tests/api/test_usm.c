/* Unified shared memory, and the addresses of buffers. */
#include "api/common.h"
#include "api/newer_names.h"

#include <pthread.h>

enum { HOST = CL_MEM_TYPE_HOST_INTEL, DEVICE = CL_MEM_TYPE_DEVICE_INTEL, SHARED = CL_MEM_TYPE_SHARED_INTEL };

typedef cl_int address_setter(cl_kernel kernel, cl_uint index, cl_ulong address);

static void *allocate(cl_uint type, const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
                      cl_int *status)
{
    if (type == HOST)
        return extension(clHostMemAllocINTEL)(lw_test.context, properties, size, alignment, status);
    __auto_type function = type == DEVICE ? extension(clDeviceMemAllocINTEL) : extension(clSharedMemAllocINTEL);
    return function(lw_test.context, lw_test.device, properties, size, alignment, status);
}

static void free_usm(void *pointer)
{
    assert_cl(extension(clMemFreeINTEL)(lw_test.context, pointer));
}

static void *new_usm(cl_uint type, size_t size)
{
    return lw_test_own(make(allocate, type, NULL, size, 0), free_usm);
}

static cl_ulong fact(cl_context context, const void *pointer, cl_mem_info_intel name)
{
    cl_ulong value = 0;
    assert_cl(extension(clGetMemAllocInfoINTEL)(context, pointer, name, sizeof value, &value, NULL));
    return value;
}

static void every_byte_of_an_allocation_tells_of_it(void **state)
{
    (void)state;
    cl_context context = lw_test.context,
               other = keep_context(make(clCreateContext, NULL, 1, &lw_test.device, NULL, NULL));
    cl_mem_properties_intel properties[] = {CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_WRITE_COMBINED_INTEL, 0};
    for (cl_uint type = HOST; type <= SHARED; type++) {
        char *start = lw_test_own(make(allocate, type, properties, 100, 4096), free_usm);
        assert_int_equal((uintptr_t)start % 4096, 0);
        assert_int_equal(fact(context, start + 99, CL_MEM_ALLOC_TYPE_INTEL), type);
        assert_int_equal(fact(context, start + 99, CL_MEM_ALLOC_BASE_PTR_INTEL), (uintptr_t)start);
        assert_int_equal(fact(context, start + 99, CL_MEM_ALLOC_SIZE_INTEL), 100);
        assert_int_equal(fact(context, start, CL_MEM_ALLOC_FLAGS_INTEL), CL_MEM_ALLOC_WRITE_COMBINED_INTEL);
        assert_int_equal(fact(context, start, CL_MEM_ALLOC_DEVICE_INTEL), type == HOST ? 0 : (uintptr_t)lw_test.device);
        assert_int_equal(fact(context, start + 100, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
        assert_int_equal(fact(other, start, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
        assert_int_equal(extension(clMemFreeINTEL)(other, start), CL_INVALID_VALUE);
        assert_int_equal(extension(clMemFreeINTEL)(context, start + 1), CL_INVALID_VALUE);
    }
    void *svm = clSVMAlloc(context, 0, 4, 0);
    assert_int_equal(fact(context, svm, CL_MEM_ALLOC_SIZE_INTEL), 0);
    assert_int_equal(extension(clMemFreeINTEL)(context, svm), CL_INVALID_VALUE);
    clSVMFree(context, svm);
    assert_cl(extension(clMemBlockingFreeINTEL)(context, NULL));
}

static void wrong_wishes_are_refused(void **state)
{
    (void)state;
    enum { FLAGS = CL_MEM_ALLOC_FLAGS_INTEL, ON_HOST = CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL };
    const cl_mem_properties_intel lists[][5] = {{FLAGS, 8},
                                                {FLAGS, 0, FLAGS, 0},
                                                {1, 0},
                                                {FLAGS, ON_HOST | CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL}},
                                  placed[] = {FLAGS, ON_HOST, 0};
    for (size_t i = 0; i < LW_COUNT(lists); i++)
        assert_not_made(CL_INVALID_PROPERTY, allocate, SHARED, lists[i], 4, 0);
    assert_not_made(CL_INVALID_PROPERTY, allocate, HOST, placed, 4, 0);
    free_usm(make(allocate, SHARED, placed, 4, 0));
    assert_not_made(CL_INVALID_BUFFER_SIZE, allocate, HOST, NULL, 0, 0);
    assert_not_made(CL_INVALID_BUFFER_SIZE, allocate, DEVICE, NULL, SIZE_MAX, 0);
    assert_not_made(CL_INVALID_VALUE, allocate, SHARED, NULL, 4, 24);
    assert_not_made(CL_INVALID_DEVICE, extension(clDeviceMemAllocINTEL), lw_test.context, NULL, NULL, 4, 0);
    assert_not_made(CL_INVALID_CONTEXT, extension(clHostMemAllocINTEL), NULL, NULL, 4, 0);
    free_usm(make(extension(clSharedMemAllocINTEL), lw_test.context, NULL, NULL, 4, 0));
}

static cl_command_type type_of(cl_event event)
{
    return info(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
}

static void fills_copies_and_hints_take_their_turn(void **state)
{
    (void)state;
    cl_command_queue queue = lw_test.queue;
    char *text = new_usm(DEVICE, 8), out[9] = "";
    __auto_type copy = extension(clEnqueueMemcpyINTEL);
    assert_int_equal(type_of(event_of(extension(clEnqueueMemFillINTEL), queue, text, "ab", 2, 8, 0, NULL)),
                     CL_COMMAND_MEMFILL_INTEL);
    assert_cl(extension(clEnqueueMemsetINTEL)(queue, text + 1, 0x100 + 'x', 2, NO_EVENTS));
    assert_int_equal(type_of(event_of(copy, queue, CL_FALSE, text + 5, text, 2, 0, NULL)), CL_COMMAND_MEMCPY_INTEL);
    assert_int_equal(type_of(event_of(extension(clEnqueueMigrateMemINTEL), queue, text, 8, 0, 0, NULL)),
                     CL_COMMAND_MIGRATEMEM_INTEL);
    assert_int_equal(type_of(event_of(extension(clEnqueueMemAdviseINTEL), queue, text, 8, 0, 0, NULL)),
                     CL_COMMAND_MEMADVISE_INTEL);
    assert_cl(copy(queue, CL_TRUE, out, text, 8, NO_EVENTS));
    assert_string_equal(out, "axxbaaxb");

    assert_int_equal(copy(queue, CL_TRUE, out, text + 1, 8, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(copy(queue, CL_TRUE, text + 1, text, 2, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    assert_int_equal(extension(clEnqueueMigrateMemINTEL)(queue, text, 8, 4, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(extension(clEnqueueMemAdviseINTEL)(queue, text, 8, 1, NO_EVENTS), CL_INVALID_VALUE);
}

/* The code for arguments that lie apart would load `from` once. */
static void pointers_into_one_allocation_are_known_to_overlap(void **state)
{
    (void)state;
    enum { ITEMS = 70 };
    cl_kernel kernel =
        lw_test_kernel("kernel void k(global int *to, global const int *from) { int i = get_global_id(0);"
                       " to[i] = from[i] + 1; to[i] += from[i]; }",
                       NULL);
    int *values = (int *)new_usm(SHARED, (ITEMS + 1) * sizeof(int)) + 1, *apart = new_usm(HOST, ITEMS * sizeof(int));
    cl_mem buffer = new_buffer(CL_MEM_USE_HOST_PTR, ITEMS * sizeof(int), values);
    __auto_type set = extension(clSetKernelArgMemPointerINTEL);
    for (int way = 0; way < 4; way++) {
        for (int i = 0; i < ITEMS; i++)
            values[i] = apart[i] = i;
        assert_cl(way == 2 ? clSetKernelArg(kernel, 0, sizeof buffer, &buffer) : set(kernel, 0, values));
        assert_cl(way == 3 ? clSetKernelArg(kernel, 1, sizeof buffer, &buffer) : set(kernel, 1, way ? values : apart));
        lw_test_launch_array(kernel, LW_RANGE(ITEMS), NULL, 0);
        for (int i = 0; i < ITEMS; i++)
            assert_int_equal(values[i], 2 * i + (way ? 2 : 1));
    }
}

static void a_kernel_follows_a_pointer_to_its_own_argument(void **state)
{
    (void)state;
    enum { ITEMS = 70 };
    cl_kernel kernel =
        lw_test_kernel("kernel void k(global int *to, global ulong *place) { int i = get_global_id(0);"
                       " global int *from = (global int *)*place; to[i] = from[i] + 1; to[i] = 3 * from[i]; }",
                       NULL);
    int *values = new_usm(SHARED, ITEMS * sizeof(int)), **place = new_usm(HOST, sizeof *place);
    *place = values;
    for (int i = 0; i < ITEMS; i++)
        values[i] = i;
    assert_cl(
        clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL, sizeof(cl_bool), &(cl_bool){1}));
    assert_cl(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, sizeof values, &values));
    assert_int_equal(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, 1, ""),
                     CL_INVALID_VALUE);
    assert_cl(extension(clSetKernelArgMemPointerINTEL)(kernel, 0, values));
    assert_cl(extension(clSetKernelArgMemPointerINTEL)(kernel, 1, place));
    lw_test_launch_array(kernel, LW_RANGE(ITEMS), NULL, 0);
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(values[i], 3 * (i + 1));
}

static void *open_gate_late(void *gate)
{
    usleep(20000);
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

static void a_blocking_free_waits_for_those_that_use_the_memory_and_no_others(void **state)
{
    (void)state;
    cl_kernel kernel = lw_test_kernel("kernel void k(global int *out) { *out = 1; }", NULL);
    for (int by_kernel = 0; by_kernel < 2; by_kernel++) {
        int *used = make(allocate, DEVICE, NULL, 8, 0), *unused = make(allocate, DEVICE, NULL, 8, 0);
        cl_event gate = new_user_event();
        assert_cl(extension(clSetKernelArgMemPointerINTEL)(kernel, 0, used + 1));
        cl_event user = by_kernel ? event_of(clEnqueueTask, new_queue(0), kernel, 1, &gate)
                                  : event_of(extension(clEnqueueMemsetINTEL), new_queue(0), used + 1, 0, 4, 1, &gate);
        assert_cl(extension(clMemBlockingFreeINTEL)(lw_test.context, unused));
        pthread_t opener;
        assert_int_equal(pthread_create(&opener, NULL, open_gate_late, gate), 0);
        assert_cl(extension(clMemBlockingFreeINTEL)(lw_test.context, used));
        assert_int_equal(status_of(user), CL_COMPLETE);
        pthread_join(opener, NULL);
    }
}

static cl_ulong address_of(cl_mem buffer)
{
    return info(cl_ulong, clGetMemObjectInfo, buffer, CL_MEM_DEVICE_ADDRESS_EXT);
}

static void a_buffer_s_address_leads_a_kernel_to_it(void **state)
{
    (void)state;
    cl_mem_properties properties[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0}, echo[3];
    cl_mem first = keep_memory(make(clCreateBufferWithProperties, lw_test.context, properties, 0, 512, NULL)),
           second = keep_memory(make(clCreateBufferWithProperties, lw_test.context, properties, 0, 512, NULL));
    assert_cl(clGetMemObjectInfo(first, CL_MEM_PROPERTIES, sizeof echo, echo, NULL));
    assert_memory_equal(echo, properties, sizeof echo);
    assert_int_equal(address_of(new_sub_buffer(first, 0, 256, 4)), address_of(first) + 256);

    cl_kernel kernel =
        lw_test_kernel("kernel void k(global int *p, ulong q) { p[-1] = 7; *(global int *)q = 8; }", NULL);
    address_setter *set = find_extension("clSetKernelArgDevicePointerEXT");
    cl_ulong hidden = address_of(second) + 12;
    assert_cl(set(kernel, 0, address_of(first) + 8));
    assert_int_equal(set(kernel, 1, hidden), CL_INVALID_ARG_INDEX);
    assert_cl(clSetKernelArg(kernel, 1, sizeof hidden, &hidden));
    assert_cl(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, sizeof hidden, &hidden));
    lw_test_launch_array(kernel, LW_RANGE(1), NULL, 0);
    assert_int_equal(int_at(first, 1), 7);
    assert_int_equal(int_at(second, 3), 8);

    assert_int_equal(clGetMemObjectInfo(new_buffer(0, 4, NULL), CL_MEM_DEVICE_ADDRESS_EXT, 8, &hidden, NULL),
                     CL_INVALID_OPERATION);
    properties[1] = 2;
    assert_not_made(CL_INVALID_PROPERTY, clCreateBufferWithProperties, lw_test.context, properties, 0, 4, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_of_an_allocation_tells_of_it),
        cmocka_unit_test(wrong_wishes_are_refused),
        cmocka_unit_test(fills_copies_and_hints_take_their_turn),
        cmocka_unit_test(pointers_into_one_allocation_are_known_to_overlap),
        cmocka_unit_test(a_kernel_follows_a_pointer_to_its_own_argument),
        cmocka_unit_test(a_blocking_free_waits_for_those_that_use_the_memory_and_no_others),
        cmocka_unit_test(a_buffer_s_address_leads_a_kernel_to_it),
    };
    return run_on_four_units(tests);
}
