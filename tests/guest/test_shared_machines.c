/* The device is the process's share of the machine. */
#include "guest/guest.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>

/* Leaves this thread the last `count` of its cores. */
static cpu_set_t keep_cores(int count)
{
    cpu_set_t cores;
    assert_int_equal(sched_getaffinity(0, sizeof cores, &cores), 0);
    if (CPU_COUNT(&cores) < count)
        exit(SKIPPED);
    for (int core = 0; CPU_COUNT(&cores) > count; core++)
        CPU_CLR(core, &cores);
    assert_int_equal(sched_setaffinity(0, sizeof cores, &cores), 0);
    unsetenv("LANEWISE_THREADS");
    return cores;
}

static void assert_all_threads_on(const cpu_set_t *expected)
{
    pid_t threads[MOST_WORKERS + 1] = {getpid()};
    size_t workers = list_workers(threads + 1);
    assert_int_equal(workers, device_info(cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS));
    for (size_t i = 0; i <= workers; i++) {
        cpu_set_t cores;
        assert_int_equal(sched_getaffinity(threads[i], sizeof cores, &cores), 0);
        assert_true(CPU_EQUAL(&cores, expected));
    }
}

static void compute_units_and_workers_follow_the_affinity_mask(void)
{
    cpu_set_t cores = keep_cores(1);
    lw_test_open(NULL);
    assert_int_equal(device_info(cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    start_all_workers();
    compute();
    assert_all_threads_on(&cores);
}

static void *start_from_one_core(void *unused)
{
    keep_cores(1);
    lw_test_open(NULL);
    start_all_workers();
    return unused;
}

static void a_pinned_thread_does_not_pin_the_workers(void)
{
    cpu_set_t cores = keep_cores(2);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, start_from_one_core, NULL), 0);
    pthread_join(thread, NULL);
    /* A joined thread may still be listed for a moment. */
    pid_t workers[MOST_WORKERS];
    while (list_workers(workers) > device_info(cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS))
        usleep(100);
    assert_all_threads_on(&cores);
}

/* The limits are made up, on a file system that only this process sees. tests/cpu checks how they are read. */
static void the_device_follows_cgroup_limits(void)
{
    keep_cores(2);
    if (unshare(CLONE_NEWNS | (geteuid() ? CLONE_NEWUSER : 0)) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) ||
        mount("limits", "/sys/fs/cgroup", "tmpfs", 0, NULL) || chdir("/sys/fs/cgroup") || mkdir("cpu", 0700) ||
        mkdir("memory", 0700))
        exit(SKIPPED);
    static const char *const files[][2] = {
        {"cpu.max", "50000 100000"},
        {"memory.max", "536870912"},
        {"cpu/cpu.cfs_quota_us", "50000"},
        {"cpu/cpu.cfs_period_us", "100000"},
        {"memory/memory.limit_in_bytes", "536870912"},
    };
    for (size_t i = 0; i < LW_COUNT(files); i++) {
        FILE *file = fopen(files[i][0], "w");
        assert_true(file && (fputs(files[i][1], file), fclose(file) == 0));
    }
    lw_test_open(NULL);
    assert_int_equal(device_info(cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    assert_int_equal(device_info(cl_ulong, CL_DEVICE_GLOBAL_MEM_SIZE), 512 << 20);
    assert_not_made(CL_INVALID_BUFFER_SIZE, clCreateBuffer, lw_test.context, 0, (256 << 20) + 1, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        APPLICATION(compute_units_and_workers_follow_the_affinity_mask),
        APPLICATION(a_pinned_thread_does_not_pin_the_workers),
        APPLICATION(the_device_follows_cgroup_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
