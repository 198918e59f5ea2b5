/* Sub-devices that follow the machine, and own their cores. */
#include "guest/guest.h"
#include "scheduling/machines.h"

#include <sched.h>

enum {
    NUMA = CL_DEVICE_AFFINITY_DOMAIN_NUMA,
    L3 = CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE,
    L2 = CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE,
    L1 = CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE,
    NEXT = CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE,
    MOST_PARTS = 128,
};

static cl_device_id parts[MOST_PARTS];

static cl_uint divide(cl_device_id device, cl_device_partition_property way, cl_device_partition_property how)
{
    cl_uint count;
    assert_cl(clCreateSubDevices(device, (cl_device_partition_property[]){way, how, 0}, MOST_PARTS, parts, &count));
    for (cl_uint i = 0; i < count; i++)
        keep_device(parts[i]);
    return count;
}

static cl_uint divide_by(cl_device_id device, cl_device_partition_property domain)
{
    return divide(device, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, domain);
}

static cl_uint units_of(cl_device_id device)
{
    return info(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
}

static cl_device_affinity_domain domains_of(cl_device_id device)
{
    return info(cl_device_affinity_domain, clGetDeviceInfo, device, CL_DEVICE_PARTITION_AFFINITY_DOMAIN);
}

static void two_sockets_divide_by_node_then_cache_then_core(void)
{
    become_two_sockets();
    lw_test_open(NULL);
    assert_int_equal(domains_of(lw_test.device), NUMA | L3 | L2 | L1 | NEXT);
    assert_int_equal(divide_by(lw_test.device, L3), 16);
    static const struct {
        cl_device_partition_property domain;
        cl_uint count, units;
    } steps[] = {{NUMA, 2, 128}, {L3, 8, 16}, {L2, 8, 2}};
    cl_device_id device = lw_test.device;
    for (size_t i = 0; i < LW_COUNT(steps); i++, device = parts[1]) {
        assert_int_equal(divide_by(device, NEXT), steps[i].count);
        assert_int_equal(units_of(parts[1]), steps[i].units);
        cl_device_partition_property type[3];
        assert_cl(clGetDeviceInfo(parts[1], CL_DEVICE_PARTITION_TYPE, sizeof type, type, NULL));
        assert_int_equal(type[1], steps[i].domain);
    }
    assert_int_equal(domains_of(device), 0);
    lw_test_close(NULL);
}

static void a_hybrid_s_clusters_differ_in_size(void)
{
    become_hybrid();
    lw_test_open(NULL);
    assert_int_equal(domains_of(lw_test.device), L2 | L1 | NEXT);
    assert_int_equal(divide_by(lw_test.device, L2), 12);
    assert_int_equal(units_of(parts[7]), 2);
    assert_int_equal(units_of(parts[8]), 4);
    cl_device_partition_property by_node[] = {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, NUMA, 0};
    assert_int_equal(clCreateSubDevices(lw_test.device, by_node, MOST_PARTS, parts, NULL), CL_INVALID_VALUE);
    lw_test_close(NULL);
}

static void CL_CALLBACK note_mask(void *place)
{
    sched_getaffinity(0, sizeof(cpu_set_t), *(cpu_set_t **)place);
}

/* It is polled for, since a thread that waits would run it. */
static cpu_set_t mask_of_work_on(cl_device_id device)
{
    cpu_set_t mask, *place = &mask;
    cl_context context = keep_context(make(clCreateContext, NULL, 1, &device, NULL, NULL));
    cl_command_queue queue = keep_queue(make(clCreateCommandQueue, context, device, 0));
    cl_event done = event_of(clEnqueueNativeKernel, queue, note_mask, &place, sizeof place, 0, NULL, NULL, 0, NULL);
    while (status_of(done) > CL_COMPLETE)
        usleep(100);
    return mask;
}

static void on_this_machine_each_part_keeps_to_its_own_cpu(void)
{
    unsetenv("LANEWISE_THREADS");
    lw_test_open(NULL);
    cpu_set_t all, seen = {0};
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    if (CPU_COUNT(&all) < 2 || CPU_COUNT(&all) > MOST_PARTS || CPU_COUNT(&all) != (int)units_of(lw_test.device))
        exit(SKIPPED);
    for (cl_uint i = 0, count = divide(lw_test.device, CL_DEVICE_PARTITION_EQUALLY, 1); i < count; i++) {
        cpu_set_t mask = mask_of_work_on(parts[i]);
        assert_int_equal(CPU_COUNT(&mask), 1);
        CPU_OR(&seen, &seen, &mask);
    }
    assert_true(CPU_EQUAL(&seen, &all));
    seen = mask_of_work_on(lw_test.device);
    assert_true(CPU_EQUAL(&seen, &all));
    lw_test_close(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        APPLICATION(two_sockets_divide_by_node_then_cache_then_core),
        APPLICATION(a_hybrid_s_clusters_differ_in_size),
        APPLICATION(on_this_machine_each_part_keeps_to_its_own_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
