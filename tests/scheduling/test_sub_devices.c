/* Parts of a device of four compute units. */
#include "api/common.h"

static cl_uint partition(cl_device_id device, const cl_device_partition_property *list, cl_device_id *parts)
{
    cl_uint count, announced;
    assert_cl(clCreateSubDevices(device, list, 0, NULL, &announced));
    assert_cl(clCreateSubDevices(device, list, announced, parts, &count));
    assert_int_equal(count, announced);
    for (cl_uint i = 0; i < count; i++)
        keep_device(parts[i]);
    return count;
}

static cl_uint units_of(cl_device_id device)
{
    return info(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
}

static void equal_parts_leave_out_the_rest(void **state)
{
    (void)state;
    for (cl_uint units = 1; units < COMPUTE_UNITS; units++) {
        cl_device_id parts[COMPUTE_UNITS];
        cl_device_partition_property list[] = {CL_DEVICE_PARTITION_EQUALLY, units, 0};
        assert_int_equal(partition(lw_test.device, list, parts), COMPUTE_UNITS / units);
        assert_int_equal(units_of(parts[COMPUTE_UNITS / units - 1]), units);
    }
}

static void counted_parts_know_their_origin_and_divide_again(void **state)
{
    (void)state;
    cl_device_partition_property list[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 3, 0, 0}, returned[5];
    cl_device_id parts[2], smaller[3];
    assert_int_equal(partition(lw_test.device, list, parts), 2);
    assert_int_equal(units_of(parts[0]), 1);
    assert_int_equal(units_of(parts[1]), 3);
    assert_cl(clGetDeviceInfo(parts[1], CL_DEVICE_PARTITION_TYPE, sizeof returned, returned, NULL));
    assert_memory_equal(returned, list, sizeof list);

    cl_device_partition_property singly[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    assert_int_equal(partition(parts[1], singly, smaller), 3);
    assert_ptr_equal(info(cl_device_id, clGetDeviceInfo, smaller[2], CL_DEVICE_PARENT_DEVICE), parts[1]);
    assert_int_equal(info(cl_uint, clGetDeviceInfo, parts[0], CL_DEVICE_PARTITION_MAX_SUB_DEVICES), 0);
    assert_int_equal(clCreateSubDevices(parts[0], singly, 3, smaller, NULL), CL_INVALID_VALUE);
}

static void wrong_partitions_are_refused(void **state)
{
    (void)state;
    static const struct {
        cl_int code;
        cl_device_partition_property list[5];
    } wrong[] = {
        {CL_INVALID_VALUE, {CL_DEVICE_PARTITION_EQUALLY, 0}},
        {CL_INVALID_VALUE, {CL_DEVICE_PARTITION_EQUALLY, 1}}, /* more parts than room */
        {CL_INVALID_VALUE, {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NUMA}},
        {CL_DEVICE_PARTITION_FAILED, {CL_DEVICE_PARTITION_EQUALLY, COMPUTE_UNITS}},
        {CL_INVALID_DEVICE_PARTITION_COUNT, {CL_DEVICE_PARTITION_EQUALLY, COMPUTE_UNITS + 1}},
        {CL_INVALID_DEVICE_PARTITION_COUNT, {CL_DEVICE_PARTITION_BY_COUNTS, 2, 3}},
        {CL_INVALID_DEVICE_PARTITION_COUNT, {CL_DEVICE_PARTITION_BY_COUNTS, -1}},
    };
    cl_device_id parts[2];
    for (size_t i = 0; i < LW_COUNT(wrong); i++)
        assert_int_equal(clCreateSubDevices(lw_test.device, wrong[i].list, 2, parts, NULL), wrong[i].code);
}

/* Each thread has its own local memory, whose address therefore tells the threads apart. */
static const char *source = LW_SOURCE(kernel void k(global ulong *out, local uint *scratch, int steps) {
    uint x = get_global_id(0);
    for (int i = 0; i < steps; i++)
        x = x * x + 1;
    *scratch = x;
    out[get_global_id(0)] = (ulong)scratch;
});

/* Groups that run at once on one thread are nearer than this. */
enum { LOCAL_MEMORY_APART = 256 << 10 };

static size_t threads_used(cl_command_queue queue, cl_kernel kernel, cl_mem out, size_t items)
{
    cl_ulong *places = lw_test_allocate(items * sizeof *places);
    assert_cl(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &(size_t){1}, NO_EVENTS));
    assert_cl(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, items * sizeof *places, places, NO_EVENTS));
    size_t distinct = 0;
    for (size_t i = 0; i < items; i++) {
        size_t first = 0;
        while (labs((long)(places[first] - places[i])) > LOCAL_MEMORY_APART)
            first++;
        assert_int_not_equal(places[i], 0);
        distinct += first == i;
    }
    return distinct;
}

static void a_part_of_one_unit_runs_a_launch_on_one_thread(void **state)
{
    (void)state;
    enum { ITEMS = 256 };
    cl_device_id devices[2] = {lw_test.device};
    cl_device_partition_property one[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
    assert_cl(clCreateSubDevices(lw_test.device, one, 1, &devices[1], NULL));
    cl_context context = keep_context(make(clCreateContext, NULL, 2, devices, NULL, NULL));
    assert_cl(clReleaseDevice(devices[1]));
    cl_program program = make(clCreateProgramWithSource, context, 1, &source, NULL);
    assert_cl(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = lw_test_kernel_of(program, "k");
    assert_cl(clReleaseProgram(program));
    cl_mem out = keep_memory(make(clCreateBuffer, context, 0, ITEMS * sizeof(cl_ulong), NULL));
    assert_cl(clSetKernelArg(kernel, 0, sizeof out, &out));
    assert_cl(clSetKernelArg(kernel, 1, sizeof(cl_uint), NULL));
    assert_cl(clSetKernelArg(kernel, 2, sizeof(int), &(int){100000}));

    cl_command_queue whole = keep_queue(make(clCreateCommandQueue, context, devices[0], 0));
    cl_command_queue part = keep_queue(make(clCreateCommandQueue, context, devices[1], 0));
    for (int tries = 0; threads_used(whole, kernel, out, ITEMS) == 1; tries++)
        assert_in_range(tries, 0, 200);
    assert_int_equal(threads_used(part, kernel, out, ITEMS), 1);
    assert_not_made(CL_INVALID_DEVICE, clCreateCommandQueue, lw_test.context, devices[1], 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_parts_leave_out_the_rest),
        cmocka_unit_test(counted_parts_know_their_origin_and_divide_again),
        cmocka_unit_test(wrong_partitions_are_refused),
        cmocka_unit_test(a_part_of_one_unit_runs_a_launch_on_one_thread),
    };
    return run_on_four_units(tests);
}
