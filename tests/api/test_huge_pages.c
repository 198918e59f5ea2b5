/* Huge pages are asked for unless they prove slow to fetch. A stand-in for madvise sets their price. */
#include "api/common.h"

#include <stdatomic.h>
#include <sys/mman.h>

enum { PIECES = 64, PIECE = 2 << 20 };

static atomic_bool is_huge;
static atomic_uint huge_microseconds, fetches[2];

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) int madvise(void *start, size_t size, int advice)
{
    (void)start, (void)size;
    if (advice == MADV_HUGEPAGE || advice == MADV_NOHUGEPAGE)
        is_huge = advice == MADV_HUGEPAGE;
    else if (advice != MADV_POPULATE_WRITE)
        return -1;
    bool huge = is_huge;
    fetches[huge] += advice == MADV_POPULATE_WRITE;
    if (advice == MADV_POPULATE_WRITE && huge && huge_microseconds)
        usleep(huge_microseconds);
    return 0;
}

static unsigned count_huge_fetches(unsigned microseconds)
{
    huge_microseconds = microseconds;
    fetches[0] = fetches[1] = 0;
    cl_mem buffer = new_buffer(0, (size_t)PIECES * PIECE, NULL);
    make(clEnqueueMapBuffer, lw_test.queue, buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, (size_t)PIECES * PIECE,
         NO_EVENTS);
    assert_in_range(fetches[0] + fetches[1], PIECES, PIECES + 1);
    return fetches[1];
}

static void huge_pages_are_used_until_they_prove_dear(void **state)
{
    (void)state;
    assert_in_range(count_huge_fetches(0), PIECES / 2, PIECES + 1);
    assert_in_range(count_huge_fetches(10000), 1, PIECES / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(huge_pages_are_used_until_they_prove_dear)};
    setenv("LANEWISE_THREADS", "1", 1);
    return lw_test_run(tests);
}
