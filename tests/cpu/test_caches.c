#include "cpu/caches.h"
#include "made_up_files.h"

#define MIB (1ull << 20)

static void put_cache(unsigned core, unsigned index, const char *size, const char *sharers)
{
    char directory[PATH_MAX];
    lw_path(directory, "cpu%u/cache/index%u", core, index);
    put(directory, "size", size);
    if (sharers)
        put(directory, "shared_cpu_list", sharers);
}

/* Each core gets two first-level caches, and then the given one. */
static void put_cores(unsigned first, unsigned last, const char *size, const char *sharers)
{
    for (unsigned core = first; core <= last; core++) {
        char itself[PATH_MAX];
        lw_path(itself, "%u\n", core);
        put_cache(core, 0, "32K\n", itself);
        put_cache(core, 1, "32K\n", itself);
        put_cache(core, 2, size, sharers);
    }
}

static uint64_t bytes_for(uint64_t mask, unsigned threads)
{
    struct lw_core_set allowed = {0};
    for (unsigned core = 0; core < 64; core++)
        if (mask >> core & 1)
            CPU_SET_S(core, sizeof allowed.mask, allowed.mask);
    return lw_last_level_bytes(top, &allowed, threads);
}

/* Two chiplets of two cores, whose second threads have the numbers 4 to 7. */
static void put_chiplets(void)
{
    put_cores(0, 1, "98304K\n", "0-1,4-5\n");
    put_cores(2, 3, "32768K\n", "2-3,6-7\n");
    put_cores(4, 5, "98304K\n", "0-1,4-5\n");
    put_cores(6, 7, "32768K\n", "2-3,6-7\n");
}

static void a_shared_cache_counts_once(void **state)
{
    (void)state;
    put_chiplets();
    assert_int_equal(bytes_for(0xff, 8), 128 * MIB);
}

static void the_caches_of_other_cores_do_not_count(void **state)
{
    (void)state;
    put_chiplets();
    assert_int_equal(bytes_for(0xcc, 4), 32 * MIB);
    assert_int_equal(bytes_for(0x20, 1), 96 * MIB);
}

static void a_thread_uses_one_cache(void **state)
{
    (void)state;
    put_cores(0, 0, "1024K\n", "0\n");
    put_cores(1, 1, "1024K\n", "1\n");
    put_cores(2, 2, "1024K\n", "2\n");
    assert_int_equal(bytes_for(0x7, 2), 2 * MIB);
}

static void cores_may_differ_in_their_last_level(void **state)
{
    (void)state;
    put_cores(0, 1, "2048K\n", "0,1\n");
    put_cache(0, 3, "24576K\n", "0,1\n");
    put_cache(1, 3, "24576K\n", "0,1\n");
    put_cores(2, 3, "2048K\n", "2-3\n");
    assert_int_equal(bytes_for(0xf, 4), 26 * MIB);
}

static void a_cache_of_unknown_sharers_is_the_only_one(void **state)
{
    (void)state;
    put_cores(0, 1, "4096K\n", NULL);
    put_cores(2, 3, "4096K\n", "-,\n");
    put_cores(4, 5, "4096K\n", "0-99999999999999999999999\n");
    for (unsigned first = 0; first < 6; first += 2)
        assert_int_equal(bytes_for(3u << first, 2), 4 * MIB);
}

static void nonsense_tells_nothing(void **state)
{
    (void)state;
    assert_int_equal(bytes_for(1, 1), 0);
    static const char *const sizes[] = {"", "large\n", "4096\n", "-1K\n", "99999999999999999999999K\n"};
    for (size_t i = 0; i < LW_COUNT(sizes); i++) {
        put_cores(0, 0, sizes[i], "0\n");
        assert_int_equal(bytes_for(1, 1), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_shared_cache_counts_once, make_top, remove_top),
        cmocka_unit_test_setup_teardown(the_caches_of_other_cores_do_not_count, make_top, remove_top),
        cmocka_unit_test_setup_teardown(a_thread_uses_one_cache, make_top, remove_top),
        cmocka_unit_test_setup_teardown(cores_may_differ_in_their_last_level, make_top, remove_top),
        cmocka_unit_test_setup_teardown(a_cache_of_unknown_sharers_is_the_only_one, make_top, remove_top),
        cmocka_unit_test_setup_teardown(nonsense_tells_nothing, make_top, remove_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
