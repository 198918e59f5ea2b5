/* The application may exit, or close the driver, with work in flight. */
#include "guest/guest.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>

static _Atomic int flags[2];

static void exit_does_not_wait_for_running_or_waiting_commands(void)
{
    open_device();
    cl_mem buffer = new_buffer(0, sizeof(int), NULL);
    for (size_t i = 0; i < LW_COUNT(flags); i++) {
        cl_command_queue queue = new_queue(0);
        start_endless_kernel(queue, &flags[i]);
        store(queue, buffer, 0, 1, NULL);
    }
    store(lw_test.queue, buffer, 0, 1, new_user_event());
}

/* The kernels go on while the process's exit handlers and destructors run. */
static void compute_during_exit(void)
{
    flags[0] = 0;
    compute();
    lw_test_close(NULL);
}

static void an_exit_handler_from_before_the_driver_s_time_may_use_it(void)
{
    atexit(compute_during_exit);
    open_device();
    start_endless_kernel(lw_test.queue, &flags[0]);
}

static void CL_CALLBACK leave(void *unused)
{
    (void)unused;
    exit(0);
}

static void a_worker_may_call_exit(void)
{
    open_device();
    start_endless_kernel(new_queue(0), &flags[0]);
    assert_cl(clEnqueueNativeKernel(lw_test.queue, leave, NULL, 0, 0, NULL, NULL, NO_EVENTS));
    for (;;)
        pause();
}

static void *leave_when_kernel_runs(void *unused)
{
    start_endless_kernel(lw_test.queue, &flags[0]);
    usleep(10000);
    leave(unused);
    return unused;
}

static void one_thread_may_exit_while_another_waits(void)
{
    open_device();
    assert_int_equal(pthread_create(&(pthread_t){0}, NULL, leave_when_kernel_runs, NULL), 0);
    while (!flags[0])
        usleep(100);
    clFinish(lw_test.queue);
    fail_msg("the endless kernel has ended");
}

static void compute_and_end_the_thread(void)
{
    open_device();
    compute();
    pthread_exit(NULL);
}

static void *start_kernel(void *unused)
{
    start_endless_kernel(lw_test.queue, &flags[0]);
    return unused;
}

static void end_the_thread_with_sigterm_under_way(void)
{
    timer_t timer;
    assert_int_equal(timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGTERM}, &timer), 0);
    assert_int_equal(timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 100000000}}, NULL), 0);
    pthread_exit(NULL);
}

static void leave_a_kernel_running(void)
{
    open_device();
    start_kernel(NULL);
    end_the_thread_with_sigterm_under_way();
}

static void let_another_thread_leave_a_kernel_running(void)
{
    open_device();
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, start_kernel, NULL), 0);
    pthread_join(thread, NULL);
    end_the_thread_with_sigterm_under_way();
}

/* LeakSanitizer cannot stop a process whose main thread has ended. */
static void after_pthread_exit_the_process_ends_with_its_work(void)
{
    if (SANITIZED)
        exit(SKIPPED);
    assert_int_equal(end_of_child(start_child(compute_and_end_the_thread)), 0);
}

static void after_pthread_exit_sigterm_ends_a_running_kernel(void)
{
    assert_int_equal(end_of_child(start_child(leave_a_kernel_running)), 128 + SIGTERM);
    assert_int_equal(end_of_child(start_child(let_another_thread_leave_a_kernel_running)), 128 + SIGTERM);
}

/* No loader takes part, so that this is the driver's only handle. */
static void commands_run_to_their_end_after_dlclose(void)
{
    void *driver = dlopen(DRIVER, RTLD_NOW);
    assert_non_null(driver);
    clIcdGetPlatformIDsKHR_fn list_platforms = dlsym(driver, "clIcdGetPlatformIDsKHR");
    static cl_platform_id platform;
    static cl_device_id device;
    static cl_command_queue queue;
    assert_cl(list_platforms(1, &platform, NULL));
    const cl_icd_dispatch *cl = *(const cl_icd_dispatch **)platform;
    assert_cl(cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    queue = make(cl->clCreateCommandQueue, make(cl->clCreateContext, NULL, 1, &device, NULL, NULL), device, 0);

    sem_t *arrived = new_semaphore(), *go_on = new_semaphore(), *both[] = {arrived, go_on};
    for (int i = 0; i < 2; i++)
        assert_cl(cl->clEnqueueNativeKernel(queue, post_and_wait, both, sizeof both, 0, NULL, NULL, NO_EVENTS));
    sem_wait(arrived);
    assert_int_equal(dlclose(driver), 0);
    sem_post(go_on);
    sem_wait(arrived);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        APPLICATION(exit_does_not_wait_for_running_or_waiting_commands),
        APPLICATION(an_exit_handler_from_before_the_driver_s_time_may_use_it),
        APPLICATION(a_worker_may_call_exit),
        APPLICATION(one_thread_may_exit_while_another_waits),
        APPLICATION(after_pthread_exit_the_process_ends_with_its_work),
        APPLICATION(after_pthread_exit_sigterm_ends_a_running_kernel),
        APPLICATION(commands_run_to_their_end_after_dlclose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
