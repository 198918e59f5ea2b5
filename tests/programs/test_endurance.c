/* A long-lived process stays the same size. Usage: programs_endurance [PROGRAMS] */
#include "programs/common.h"
#include "support/files.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { DESCRIPTOR_LIMIT = 256, LAUNCHES = 1000000, SLACK_BYTES = 16 << 10 };

static int program_count = 300;

struct footprint {
    size_t heap_bytes, mappings, descriptors;
};

static struct footprint measure(void)
{
    struct footprint footprint = {.heap_bytes = mallinfo2().uordblks};
    struct lw_buffer maps = {0};
    assert_int_equal(lw_read_file("/proc/self/maps", SIZE_MAX, &maps), 0);
    for (size_t i = 0; i < maps.size; i++)
        footprint.mappings += maps.data[i] == '\n';
    lw_buffer_free(&maps);
    for (int number = 0; number < DESCRIPTOR_LIMIT; number++)
        footprint.descriptors += fcntl(number, F_GETFD) >= 0;
    return footprint;
}

/* Threads and their memory come when they are first needed, so a few mappings may be late. */
static void assert_flat(struct footprint before)
{
    struct footprint after = measure();
    print_message("heap %zu -> %zu bytes, mappings %zu -> %zu, descriptors %zu -> %zu\n", before.heap_bytes,
                  after.heap_bytes, before.mappings, after.mappings, before.descriptors, after.descriptors);
    assert_in_range(after.heap_bytes, 0, before.heap_bytes + SLACK_BYTES);
    assert_in_range(after.mappings, 0, before.mappings + 64);
    assert_in_range(after.descriptors, 0, before.descriptors + 1);
}

static void launch_many(cl_kernel kernel, int count)
{
    for (int i = 0; i < count; i++) {
        cl_event event;
        assert_cl(clEnqueueNDRangeKernel(lw_test.queue, kernel, 1, NULL, &(size_t){17}, NULL, 0, NULL, &event));
        assert_cl(clReleaseEvent(event));
    }
    assert_cl(clFinish(lw_test.queue));
}

static void a_million_launches_leave_nothing_behind(void **state)
{
    (void)state;
    cl_kernel kernel = lw_test_kernel("kernel void count(global int *n) { n[get_global_id(0)]++; }", NULL);
    int counts[17];
    cl_mem out = lw_test_buffer(NULL, sizeof counts);
    assert_cl(clSetKernelArg(kernel, 0, sizeof out, &out));
    launch_many(kernel, 1000);
    struct footprint before = measure();
    launch_many(kernel, LAUNCHES);
    assert_flat(before);
    lw_test_read(out, counts, sizeof counts);
    assert_int_equal(counts[16], 1000 + LAUNCHES);
}

/* Leaves the program for the caller to release. */
static cl_program run_numbered(int number)
{
    char source[100];
    snprintf(source, sizeof source, "kernel void answer(global int *out) { *out = %d; }", number);
    cl_program program = from_source(source);
    assert_cl(build(program, NULL));
    assert_int_equal(answer_of(program), number);
    lw_test_release(NULL);
    return program;
}

static void many_programs_leave_nothing_behind(void **state)
{
    (void)state;
    for (int number = 0; number < 20; number++)
        assert_cl(clReleaseProgram(run_numbered(number)));
    struct footprint before = measure();
    for (int number = 0; number < program_count; number++)
        assert_cl(clReleaseProgram(run_numbered(number)));
    assert_flat(before);
}

static void more_programs_than_descriptors_stay_loaded_and_distinct(void **state)
{
    (void)state;
    cl_program programs[DESCRIPTOR_LIMIT + 10];
    for (int number = 0; number < (int)LW_COUNT(programs); number++)
        programs[number] = run_numbered(number);
    for (int number = 0; number < (int)LW_COUNT(programs); number++) {
        assert_int_equal(answer_of(programs[number]), number);
        assert_cl(clReleaseProgram(programs[number]));
    }
}

int main(int argc, char **argv)
{
    if (argc > 1)
        program_count = (int)strtol(argv[1], NULL, 10);
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){DESCRIPTOR_LIMIT, DESCRIPTOR_LIMIT}) != 0)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_million_launches_leave_nothing_behind),
        cmocka_unit_test(many_programs_leave_nothing_behind),
        cmocka_unit_test(more_programs_than_descriptors_stay_loaded_and_distinct),
    };
    return lw_test_run(tests);
}
