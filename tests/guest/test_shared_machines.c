/* The device is the process's share of the machine. */
#include "guest/guest.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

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

/* As Python would load it. GCC's runtime pins the main thread at once. */
static void bind_with_openmp(const char *variable, const char *value)
{
    setenv(variable, value, 1);
    cpu_set_t cores;
    if (!dlopen("libgomp.so.1", RTLD_NOW | RTLD_LOCAL) || sched_getaffinity(0, sizeof cores, &cores) ||
        CPU_COUNT(&cores) != 1)
        exit(SKIPPED);
}

static void openmp_s_binding_leaves_the_device_its_cores(void)
{
    cpu_set_t cores = keep_cores(2);
    bind_with_openmp("OMP_PLACES", "threads");
    lw_test_open(NULL);
    assert_int_equal(device_info(cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS), 2);
    start_all_workers();
    assert_int_equal(sched_setaffinity(0, sizeof cores, &cores), 0);
    assert_all_threads_on(&cores);
}

static void a_binding_from_outside_holds_beside_openmp_s(void)
{
    cpu_set_t cores = keep_cores(1);
    bind_with_openmp("OMP_PROC_BIND", "true");
    lw_test_open(NULL);
    assert_int_equal(device_info(cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    start_all_workers();
    assert_all_threads_on(&cores);
}

/* sched_setaffinity fails from now on, unless its first argument is this. */
static void allow_affinity_only_of(uint32_t thread)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_sched_setaffinity, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[0])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, thread, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){LW_COUNT(rules), rules}) != 0)
        exit(SKIPPED);
    cpu_set_t cores;
    assert_int_equal(sched_getaffinity(0, sizeof cores, &cores), 0);
    assert_int_equal(sched_setaffinity(getpid(), sizeof cores, &cores), -1);
}

/* This is snapd's rule. */
static void workers_get_all_cores_where_a_thread_may_move_only_itself(void)
{
    allow_affinity_only_of(0);
    a_pinned_thread_does_not_pin_the_workers();
}

static void workers_start_where_no_thread_may_move(void)
{
    cpu_set_t cores = keep_cores(2);
    allow_affinity_only_of(UINT32_MAX);
    lw_test_open(NULL);
    start_all_workers();
    compute();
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
        APPLICATION(openmp_s_binding_leaves_the_device_its_cores),
        APPLICATION(a_binding_from_outside_holds_beside_openmp_s),
        APPLICATION(workers_get_all_cores_where_a_thread_may_move_only_itself),
        APPLICATION(workers_start_where_no_thread_may_move),
        APPLICATION(the_device_follows_cgroup_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
