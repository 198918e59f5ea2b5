/* How launches get their threads, on four compute units. */
#include "api/common.h"
#include "runtime/base/clock.h"

#include <stdatomic.h>

static cl_kernel rounds_kernel(cl_mem rounds, size_t items)
{
    cl_kernel kernel = lw_test_kernel(LW_SOURCE(kernel void k(global uint * x, global int *rounds) {
                                          uint v = x[get_global_id(0)];
                                          for (int j = 0; j < *rounds; j++)
                                              v = v * v + j;
                                          x[get_global_id(0)] = v;
                                      }),
                                      NULL);
    cl_mem x = lw_test_buffer(NULL, items * sizeof(cl_uint));
    for (int i = 0; i < 20; i++)
        lw_test_launch(kernel, LW_RANGE(items), LW_ARG(x), LW_ARG(rounds));
    return kernel;
}

static cl_event launch(cl_command_queue queue, cl_kernel kernel, size_t items, cl_event after)
{
    return event_of(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &items, NULL, after ? 1 : 0, after ? &after : NULL);
}

/* As in a search whose frontier has grown. The times are of CPUs, and 0.5 is far from both outcomes. */
static void a_long_launch_after_short_ones_does_not_run_in_the_enqueue_call(void **state)
{
    (void)state;
    for (size_t items = 1; items <= 2048; items *= 2048) {
        cl_mem rounds = lw_test_buffer(NULL, sizeof(int));
        cl_kernel kernel = rounds_kernel(rounds, items);
        store(lw_test.queue, rounds, 0, items > 1 ? 400000 : 30000000, NULL);
        assert_cl(clFinish(lw_test.queue));
        uint64_t own = lw_thread_time(), whole = lw_read_clock(CLOCK_PROCESS_CPUTIME_ID);
        launch(lw_test.queue, kernel, items, NULL);
        own = lw_thread_time() - own;
        assert_cl(clFinish(lw_test.queue));
        assert_in_range(own, 0, (lw_read_clock(CLOCK_PROCESS_CPUTIME_ID) - whole) / 2);
    }
}

/* The groups that have come wait until `wanted` have. */
static const char *meeting_source = LW_SOURCE(kernel void k(global atomic_int *come, global int *wanted) {
    atomic_fetch_add(come, 1);
    while (atomic_load(come) < *wanted)
        continue;
});

static void a_long_launch_after_short_ones_gets_all_threads(void **state)
{
    (void)state;
    cl_kernel kernel = lw_test_kernel(meeting_source, "-cl-std=CL3.0");
    cl_mem come = lw_test_buffer(NULL, sizeof(int)), wanted = lw_test_buffer(NULL, sizeof(int));
    struct lw_test_range range = {.global = {COMPUTE_UNITS}, .local = {1}};
    for (int i = 0; i < 20; i++)
        lw_test_launch(kernel, range, LW_ARG(come), LW_ARG(wanted));
    store(lw_test.queue, wanted, 0, 21 * COMPUTE_UNITS, NULL);
    lw_test_launch(kernel, range, LW_ARG(come), LW_ARG(wanted));
    assert_int_equal(int_at(come, 0), 21 * COMPUTE_UNITS);
}

static void a_short_launch_starts_though_nobody_waits_or_flushes(void **state)
{
    (void)state;
    static atomic_int come, wanted;
    cl_kernel kernel = lw_test_kernel(meeting_source, "-cl-std=CL3.0");
    assert_cl(clSetKernelArgSVMPointer(kernel, 0, (void *)&come));
    assert_cl(clSetKernelArgSVMPointer(kernel, 1, (void *)&wanted));
    for (int i = 1; i <= 20; i++) {
        launch(lw_test.queue, kernel, 1, NULL);
        while (come < i)
            usleep(100);
        usleep(i % 4 * 2000);
    }
}

static void short_launches_run_in_order_across_queues(void **state)
{
    (void)state;
    enum { LAUNCHES = 600 };
    cl_kernel kernel = lw_test_kernel(LW_SOURCE(kernel void k(global int *x, int step) {
                                          for (int i = 0; i < x[1]; i++)
                                              x[0] = x[0] == step ? step + 1 : -1;
                                      }),
                                      NULL);
    cl_mem x = lw_test_buffer((int[]){0, 1}, 2 * sizeof(int));
    cl_command_queue queues[] = {new_queue(0), new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), new_queue(0)};
    assert_cl(clSetKernelArg(kernel, 0, sizeof x, &x));
    cl_event last = NULL;
    for (int step = 0; step < LAUNCHES; step++) {
        assert_cl(clSetKernelArg(kernel, 1, sizeof step, &step));
        last = launch(queues[step / 2 % LW_COUNT(queues)], kernel, 1, last);
        if (step % 7 == 0 || step == LAUNCHES - 1)
            assert_cl(clWaitForEvents(1, &last));
    }
    assert_int_equal(int_at(x, 0), LAUNCHES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_launch_after_short_ones_does_not_run_in_the_enqueue_call),
        cmocka_unit_test(a_long_launch_after_short_ones_gets_all_threads),
        cmocka_unit_test(a_short_launch_starts_though_nobody_waits_or_flushes),
        cmocka_unit_test(short_launches_run_in_order_across_queues),
    };
    return run_on_four_units(tests);
}
