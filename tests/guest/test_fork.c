/* Parent and child both go on after a fork, whenever it comes. */
#include "guest/guest.h"

#include <pthread.h>
#include <sys/mman.h>

/* A sanitizer's own locks do not survive a fork at which another thread allocates or frees. */
static void skip_if_sanitized(void)
{
    if (SANITIZED)
        exit(SKIPPED);
}

static void open_and_compute(void)
{
    open_device();
    compute();
}

static void a_fork_after_only_listing_platforms(void)
{
    setenv("LANEWISE_THREADS", "4", 1);
    assert_cl(clGetPlatformIDs(0, NULL, &(cl_uint){0}));
    pid_t child = start_child(open_and_compute);
    open_and_compute();
    assert_int_equal(end_of_child(child), 0);
}

static void compute_on_new_workers(void)
{
    pid_t workers[MOST_WORKERS];
    assert_int_equal(list_workers(workers), 0);
    start_all_workers();
    compute();
}

static void compute_and_fork_again(void)
{
    compute_on_new_workers();
    assert_int_equal(end_of_child(start_child(compute_on_new_workers)), 0);
}

static void a_child_and_its_child_use_the_parent_s_objects(void)
{
    skip_if_sanitized();
    open_device();
    start_all_workers();
    compute();
    pid_t child = start_child(compute_and_fork_again);
    compute();
    assert_int_equal(end_of_child(child), 0);
}

static struct {
    _Atomic int flag;
    cl_command_queue queue;
    cl_mem buffer;
    cl_event running, dependent, gate;
} flight;

static void find_the_running_kernel_failed(void)
{
    assert_int_equal(clWaitForEvents(1, &flight.dependent), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_int_equal(status_of(flight.running), CL_OUT_OF_RESOURCES);
    assert_cl(clSetUserEventStatus(flight.gate, CL_COMPLETE));
    assert_int_equal(clFinish(flight.queue), CL_OUT_OF_RESOURCES);
    assert_holds(flight.buffer, (int[]){0, 2}, 2 * sizeof(int));
}

static void in_a_child_the_running_command_fails_and_a_user_event_starts_those_behind_it(void)
{
    open_device();
    flight.queue = new_queue(0);
    flight.buffer = lw_test_buffer(NULL, 2 * sizeof(int));
    flight.running = start_endless_kernel(flight.queue, &flight.flag);
    flight.dependent = store(flight.queue, flight.buffer, 0, 1, flight.running);
    flight.gate = new_user_event();
    store(flight.queue, flight.buffer, 1, 2, flight.gate);
    assert_int_equal(end_of_child(start_child(find_the_running_kernel_failed)), 0);

    flight.flag = 0;
    assert_cl(clSetUserEventStatus(flight.gate, CL_COMPLETE));
    assert_cl(clFinish(flight.queue));
    assert_holds(flight.buffer, (int[]){1, 2}, 2 * sizeof(int));
}

static void CL_CALLBACK count_call(cl_event event, cl_int status, void *count)
{
    (void)event, (void)status;
    ++*(_Atomic int *)count;
}

static void use_all_queues(void)
{
    start_all_workers();
    compute();
    assert_int_equal(status_of(flight.dependent), CL_OUT_OF_RESOURCES);
    assert_int_equal(clFinish(flight.queue), CL_OUT_OF_RESOURCES);
    store(flight.queue, new_buffer(0, sizeof(int), NULL), 0, 1, NULL);
    assert_cl(clFinish(flight.queue));
}

static void a_child_runs_none_of_its_parent_s_commands_and_callbacks(void)
{
    open_device();
    _Atomic int *counts = mmap(NULL, 2 * sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    cl_kernel count = lw_test_kernel("kernel void k(global int *count) { atomic_inc(count); }", NULL);
    assert_cl(clSetKernelArgSVMPointer(count, 0, (void *)counts));
    flight.queue = new_queue(0);
    start_endless_kernel(flight.queue, &flight.flag);
    for (int i = 0; i < 3; i++)
        flight.dependent = event_of(clEnqueueTask, flight.queue, count, 0, NULL);
    assert_cl(clSetEventCallback(flight.dependent, CL_COMPLETE, count_call, (void *)&counts[1]));
    assert_int_equal(end_of_child(start_child(use_all_queues)), 0);
    assert_int_equal(counts[0] + counts[1], 0);

    flight.flag = 0;
    assert_cl(clFinish(flight.queue));
    assert_int_equal(counts[0], 3);
}

static void *keep_busy(void *unused)
{
    const char *source = "kernel void k(global int *x) { x[get_global_id(0)]++; }";
    for (;;) {
        cl_command_queue queue = make(clCreateCommandQueue, lw_test.context, lw_test.device, 0);
        cl_program program = make(clCreateProgramWithSource, lw_test.context, 1, &source, NULL);
        assert_cl(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
        cl_kernel kernel = make(clCreateKernel, program, "k");
        void *values = clSVMAlloc(lw_test.context, 0, sizeof(int) << 16, 0);
        assert_cl(clSetKernelArgSVMPointer(kernel, 0, values));
        for (size_t items = 1; items <= 1 << 16; items *= 2)
            assert_cl(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, NO_EVENTS));
        assert_cl(clEnqueueSVMFree(queue, 1, &values, NULL, NULL, NO_EVENTS));
        assert_cl(clFinish(queue));
        assert_cl(clReleaseKernel(kernel) | clReleaseProgram(program) | clReleaseCommandQueue(queue));
    }
    return unused;
}

static void forks_while_other_threads_build_and_launch(void)
{
    skip_if_sanitized();
    open_and_compute();
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&(pthread_t){0}, NULL, keep_busy, NULL), 0);
    for (int i = 0; i < 100; i++)
        assert_int_equal(end_of_child(start_child(compute)), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        APPLICATION(a_fork_after_only_listing_platforms),
        APPLICATION(a_child_and_its_child_use_the_parent_s_objects),
        APPLICATION(in_a_child_the_running_command_fails_and_a_user_event_starts_those_behind_it),
        APPLICATION(a_child_runs_none_of_its_parent_s_commands_and_callbacks),
        APPLICATION(forks_while_other_threads_build_and_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
