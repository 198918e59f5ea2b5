#include "cpu/resources.h"
#include "made_up_files.h"

#define GIB (1ull << 30)

/* On a machine with 64 cores and 256 GiB. */
static void assert_limits(const char *membership, unsigned cores, uint64_t memory)
{
    char path[PATH_MAX];
    put("", "membership", membership);
    lw_path(path, "%s/membership", top);
    struct lw_resources resources = {64, 256 * GIB};
    lw_apply_cgroup_limits(&resources, path, top);
    assert_int_equal(resources.cores, cores);
    assert_int_equal(resources.memory, memory);
}

static void version_2_takes_the_tightest_ancestor(void **state)
{
    (void)state;
    put("jobs", "cpu.max", "250000 100000\n");
    put("jobs", "memory.max", "max\n");
    put("jobs/a:b", "cpu.max", "max 100000\n");
    put("jobs/a:b", "memory.max", "2147483648\n");
    put("other", "cpu.max", "1000 100000\n");
    assert_limits("0::/jobs/a:b\n", 3, 2 * GIB);
    put("jobs/high", "memory.max", "2147483648\n");
    put("jobs/high", "memory.high", "1073741824\n");
    assert_limits("0::/jobs/high\n", 3, GIB);
    assert_limits("0::/other\n", 1, 256 * GIB);
    assert_limits("0::/\n", 64, 256 * GIB);
}

static void version_1_reads_each_controller(void **state)
{
    (void)state;
    put("cpu", "cpu.cfs_quota_us", "-1\n");
    put("cpu", "cpu.cfs_period_us", "100000\n");
    put("cpu/job", "cpu.cfs_quota_us", "400000\n");
    put("cpu/job", "cpu.cfs_period_us", "100000\n");
    put("memory", "memory.limit_in_bytes", "9223372036854771712\n");
    put("memory/job", "memory.limit_in_bytes", "1073741824\n");
    assert_limits("5:cpuset:/\n4:cpu,cpuacct:/job\n3:memory:/job\n1:name=systemd:/x\n0::/x\n", 4, GIB);
    assert_limits("4:cpu,cpuacct:/\n3:memory:/\n", 64, 256 * GIB);
}

static void a_container_sees_its_group_at_the_top(void **state)
{
    (void)state;
    put("memory", "memory.limit_in_bytes", "1073741824\n");
    assert_limits("3:memory:/docker/0123abcd\n", 64, GIB);
}

static void nonsense_limits_nothing(void **state)
{
    (void)state;
    put("", "cpu.max", "100 0\n");
    put("", "memory.max", "");
    assert_limits("garbage\n:\n0::/\n", 64, 256 * GIB);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(version_2_takes_the_tightest_ancestor, make_top, remove_top),
        cmocka_unit_test_setup_teardown(version_1_reads_each_controller, make_top, remove_top),
        cmocka_unit_test_setup_teardown(a_container_sees_its_group_at_the_top, make_top, remove_top),
        cmocka_unit_test_setup_teardown(nonsense_limits_nothing, make_top, remove_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
