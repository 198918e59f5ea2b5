/* An application that has run out of address space, as under `ulimit -v`. */
#include "guest/guest.h"

#include <sys/resource.h>

static void leave_room(rlim_t bytes)
{
    /* A sanitizer reserves its heap at the start, and stops the process if it can map no more. */
    if (SANITIZED)
        exit(SKIPPED);
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_AS, &limit), 0);
    limit.rlim_cur = bytes ? 1024 * strtoul(thread_status(getpid(), "VmSize:"), NULL, 10) + bytes : limit.rlim_max;
    assert_int_equal(setrlimit(RLIMIT_AS, &limit), 0);
}

static void objects_that_do_not_fit_are_refused(void)
{
    open_device();
    leave_room(4 << 20);
    assert_not_made(CL_MEM_OBJECT_ALLOCATION_FAILURE, clCreateBuffer, lw_test.context, 0, 16 << 20, NULL);
    assert_not_made(CL_MEM_OBJECT_ALLOCATION_FAILURE, clCreateImage2D, lw_test.context, 0,
                    &(cl_image_format){CL_R, CL_FLOAT}, 2048, 2048, 0, NULL);
    assert_null(clSVMAlloc(lw_test.context, 0, 16 << 20, 0));
}

static void a_kernel_without_room_for_local_memory_fails_and_runs_later(void)
{
    open_device();
    cl_kernel kernel = lw_test_kernel("kernel void k(global int *out, local int *l) { *l = 1; *out += *l; }", NULL);
    cl_mem out = lw_test_buffer(NULL, sizeof(int));
    lw_test_launch(kernel, LW_RANGE(1), LW_ARG(out), LW_LOCAL(4));
    assert_cl(clSetKernelArg(kernel, 1, 4 << 20, NULL));

    leave_room(1 << 20);
    cl_event event = event_of(clEnqueueNDRangeKernel, lw_test.queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL);
    assert_int_equal(clFinish(lw_test.queue), CL_OUT_OF_RESOURCES);
    assert_int_equal(status_of(event), CL_OUT_OF_RESOURCES);
    assert_int_equal(int_at(out, 0), 1);

    leave_room(0);
    lw_test_launch_array(kernel, LW_RANGE(1), NULL, 0);
    assert_int_equal(int_at(out, 0), 2);
}

/* A worker's stack has 8 MiB. */
static void without_room_for_a_worker_the_caller_does_the_work(void)
{
    open_device();
    assert_int_equal(end_of_child(start_child(compute)), 0); /* fills the cache */
    leave_room(6 << 20);
    compute();
    pid_t workers[MOST_WORKERS];
    assert_int_equal(list_workers(workers), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        APPLICATION(objects_that_do_not_fit_are_refused),
        APPLICATION(a_kernel_without_room_for_local_memory_fails_and_runs_later),
        APPLICATION(without_room_for_a_worker_the_caller_does_the_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
