/* The driver's threads cost nothing when idle, and leave signals to the application. */
#include "guest/guest.h"

#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>

static void a_context_is_small_and_starts_no_thread_or_process(void)
{
    open_device();
    pid_t workers[MOST_WORKERS];
    assert_int_equal(list_workers(workers), 0);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    if (!SANITIZED)
        assert_in_range(strtol(thread_status(getpid(), "VmHWM:"), NULL, 10), 1, 10 * 1024 - 1);
}

/* Of the times that workers have left a core, or -1 if one does not sleep. */
static long count_switches(void)
{
    pid_t workers[MOST_WORKERS];
    long count = 0;
    for (size_t i = 0, living = list_workers(workers); i < living; i++) {
        if (thread_status(workers[i], "State:")[0] != 'S')
            return -1;
        count += strtol(thread_status(workers[i], "\nvoluntary_ctxt_switches:"), NULL, 10);
    }
    return count;
}

static void await_stillness(void)
{
    for (long before = -1, after; (after = count_switches()) < 0 || after != before; before = after)
        usleep(after < 0 ? 1000 : 100000);
}

static void idle_workers_neither_spin_nor_wake(void)
{
    open_device();
    start_all_workers();
    compute();
    await_stillness();

    cl_event gate = new_user_event();
    store(lw_test.queue, new_buffer(0, sizeof(int), NULL), 0, 1, gate);
    await_stillness();
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    compute();
}

static void idle_workers_end_and_new_ones_start(void)
{
    open_device();
    start_all_workers();
    for (pid_t workers[MOST_WORKERS]; list_workers(workers) > 0;)
        usleep(10000);
    start_all_workers();
    compute();
}

static void *count_primes(void *unused)
{
    cl_kernel kernel = lw_test_kernel(
        "__attribute__((noinline)) int primes(int n) { char struck[300000]; int count = 0;"
        "  for (int i = 0; i < n; i++) struck[i] = 0;"
        "  for (int i = 2; i < n; i++) if (!struck[i]) { count++; for (int j = 2 * i; j < n; j += i) struck[j] = 1; }"
        "  return count; }"
        "global int count = primes(300000); kernel void k(global int *out) { *out = count; }",
        "-cl-std=CLC++");
    cl_mem out = new_buffer(0, sizeof(int), NULL);
    lw_test_launch(kernel, LW_RANGE(1), LW_ARG(out));
    assert_int_equal(int_at(out, 0), 25997);
    return unused;
}

static void a_constructor_needs_no_stack_of_the_caller_s(void)
{
    open_device();
    pthread_attr_t small;
    pthread_t thread;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 << 10);
    assert_int_equal(pthread_create(&thread, &small, count_primes, NULL), 0);
    pthread_join(thread, NULL);
}

static void handlers_and_masks_stay_as_they_were(void)
{
    struct sigaction before[NSIG] = {0}, after[NSIG] = {0};
    for (int number = 1; number <= SIGSYS; number++)
        sigaction(number, NULL, &before[number]);
    const char *mask = thread_status(getpid(), "SigBlk:");
    open_device();
    start_all_workers();
    compute();
    assert_string_equal(thread_status(getpid(), "SigBlk:"), mask);
    for (int number = 1; number <= SIGSYS; number++) {
        sigaction(number, NULL, &after[number]);
        assert_ptr_equal(after[number].sa_handler, before[number].sa_handler);
        assert_int_equal(after[number].sa_flags, before[number].sa_flags);
    }
}

/* A worker that took one of these would end the process. */
static void a_signal_waits_for_the_application(void)
{
    open_device();
    start_all_workers();
    static const int numbers[] = {SIGINT, SIGTERM, SIGUSR1, SIGPIPE};
    for (size_t i = 0; i < LW_COUNT(numbers); i++) {
        sigset_t one;
        sigemptyset(&one);
        sigaddset(&one, numbers[i]);
        pthread_sigmask(SIG_BLOCK, &one, NULL);
        kill(getpid(), numbers[i]);
        start_all_workers();
        assert_int_equal(sigwaitinfo(&one, NULL), numbers[i]);
    }
}

static _Atomic int interruptions;

static void count_interruption(int number)
{
    (void)number;
    interruptions++;
}

static void a_timer_that_interrupts_every_wait_does_no_harm(void)
{
    setenv("LANEWISE_CACHE_SIZE", "0", 1);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = count_interruption}, NULL);
    timer_t timer;
    assert_int_equal(timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGUSR1}, &timer), 0);
    assert_int_equal(timer_settime(timer, 0, &(struct itimerspec){{0, 200000}, {0, 200000}}, NULL), 0);
    open_device();
    for (int i = 0; i < 3; i++)
        compute();
    timer_delete(timer);
    assert_int_not_equal(interruptions, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        APPLICATION(a_context_is_small_and_starts_no_thread_or_process),
        APPLICATION(idle_workers_neither_spin_nor_wake),
        APPLICATION(idle_workers_end_and_new_ones_start),
        APPLICATION(a_constructor_needs_no_stack_of_the_caller_s),
        APPLICATION(handlers_and_masks_stay_as_they_were),
        APPLICATION(a_signal_waits_for_the_application),
        APPLICATION(a_timer_that_interrupts_every_wait_does_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
