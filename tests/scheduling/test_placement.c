/* Pages lie on the node that works on them. It needs several nodes on which nothing else runs, as
 * LANEWISE_QUIET_MACHINE says. tests/packaging/two-nodes makes such a machine. */
#include "api/common.h"
#include "support/files.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum { ITEMS_PER_PAGE = 1024, PAGES = 32768, ITEMS = PAGES * ITEMS_PER_PAGE, LAUNCHES = 5, MOST_MAPPINGS = 4096 };

/* Each thread maps its own local memory, whose address therefore tells a kernel's thread. */
static struct mapping {
    uintptr_t start, size;
    pid_t thread;
} mappings[MOST_MAPPINGS];
static _Atomic unsigned mapping_count;

/* A sanitizer has a function of this name itself. */
#if !SANITIZED
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) void *mmap(void *at, size_t size, int access, int flags, int file, off_t offset)
{
    long start = syscall(SYS_mmap, at, size, access, flags, file, offset);
    mappings[mapping_count++ % MOST_MAPPINGS] = (struct mapping){start, size, gettid()};
    return (void *)start;
}
#endif

/* Of the CPU on which the owner of that memory has last run. */
static int node_of_thread(uintptr_t local_memory)
{
    const struct mapping *mapping = &mappings[LW_MIN(mapping_count, MOST_MAPPINGS) - 1];
    while (mapping > mappings && local_memory - mapping->start >= mapping->size)
        mapping--;
    char path[PATH_MAX];
    struct lw_buffer status = {0};
    lw_path(path, "/proc/self/task/%d/stat", mapping->thread);
    assert_int_equal(lw_read_file(path, 4096, &status), 0);
    enum { CPU_FIELD = 39, MOST_NODES = 1024 };
    const char *field = strrchr(lw_test_own(status.data, free), ')');
    for (int i = 2; i < CPU_FIELD; i++)
        field = strchr(field, ' ') + 1;
    int node = 0;
    while (!lw_path(path, "/sys/devices/system/cpu/cpu%ld/node%d", strtol(field, NULL, 10), node) && access(path, F_OK))
        assert_in_range(++node, 0, MOST_NODES);
    return node;
}

static void find_pages(cl_mem array, int nodes[PAGES])
{
    static void *pages[PAGES];
    float *start =
        make(clEnqueueMapBuffer, lw_test.queue, array, CL_TRUE, CL_MAP_READ, 0, ITEMS * sizeof *start, NO_EVENTS);
    for (size_t page = 0; page < PAGES; page++)
        pages[page] = start + page * ITEMS_PER_PAGE + ITEMS_PER_PAGE / 2;
    assert_int_equal(syscall(SYS_move_pages, 0, PAGES, pages, NULL, nodes, 0), 0);
}

static void find_workers(cl_mem places, int nodes[PAGES])
{
    static cl_ulong addresses[PAGES];
    lw_test_read(places, addresses, sizeof addresses);
    for (size_t page = 0; page < PAGES; page++) {
        size_t same = page && addresses[page - 1] == addresses[page] ? page - 1 : 0;
        while (addresses[same] != addresses[page])
            same++;
        nodes[page] = same < page ? nodes[same] : node_of_thread(addresses[page]);
    }
}

static const char *source = LW_SOURCE(
    kernel void prepare(global float *c) { c[get_global_id(0)] = 2; }

    kernel void triad(global float *a, global float *b, global float *c, global ulong *places, local int *scratch) {
        size_t i = get_global_id(0);
        a[i] = b[i] + 3 * c[i];
        places[get_group_id(0)] = (ulong)scratch;
    });

static void a_triad_s_pages_lie_on_the_node_that_works_on_them(void **state)
{
    (void)state;
    if (SANITIZED ||
        !(device_info(cl_device_affinity_domain, CL_DEVICE_PARTITION_AFFINITY_DOMAIN) &
          CL_DEVICE_AFFINITY_DOMAIN_NUMA) ||
        !getenv("LANEWISE_QUIET_MACHINE"))
        skip();
    static const char *const ways[] = {"filled", "copied from the host", "written by a kernel"};
    size_t bytes = ITEMS * sizeof(float);
    cl_program program = lw_test_program(source, NULL);
    cl_mem arrays[] = {new_buffer(0, bytes, NULL),
                       new_buffer(CL_MEM_COPY_HOST_PTR, bytes, memset(lw_test_allocate(bytes), 1, bytes)),
                       new_buffer(0, bytes, NULL), new_buffer(0, PAGES * sizeof(cl_ulong), NULL)};
    assert_cl(clEnqueueFillBuffer(lw_test.queue, arrays[0], &(float){1}, sizeof(float), 0, bytes, NO_EVENTS));
    lw_test_launch(lw_test_kernel_of(program, "prepare"), LW_RANGE(ITEMS), LW_ARG(arrays[2]));
    cl_kernel triad = lw_test_kernel_of(program, "triad");
    unsigned near[LW_COUNT(ways)] = {0}, all = 0;
    for (int launch = 0; launch < LAUNCHES; launch++) {
        static int workers[PAGES], pages[PAGES];
        lw_test_launch(triad, ((struct lw_test_range){.global = {ITEMS}, .local = {ITEMS_PER_PAGE}}), LW_ARG(arrays[0]),
                       LW_ARG(arrays[1]), LW_ARG(arrays[2]), LW_ARG(arrays[3]), LW_LOCAL(sizeof(int)));
        find_workers(arrays[3], workers);
        for (size_t i = 0; i < LW_COUNT(ways); i++) {
            find_pages(arrays[i], pages);
            for (size_t page = 0; page < PAGES; page++)
                near[i] += pages[page] == workers[page];
        }
    }
    for (size_t i = 0; i < LW_COUNT(ways); all += near[i++])
        print_message("%.1f%% of the array that was %s\n", 100.0 * near[i] / PAGES / LAUNCHES, ways[i]);
    assert_in_range(100 * all / LW_COUNT(ways) / PAGES / LAUNCHES, 90, 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_triad_s_pages_lie_on_the_node_that_works_on_them)};
    return lw_test_run(tests);
}
