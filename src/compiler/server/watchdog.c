#include "compiler/server/watchdog.h"

#include "abi/frame.h"
#include "abi/message.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum {
    TICK_MICROSECONDS = 50000,
    /* Clang recurses once for each term of an expression. Linux keeps 128 MiB free below the stack. */
    STACK_BYTES = 100 << 20,
    STACK_REACH_BYTES = 1 << 16, /* a fault this near the stack pointer is an overflow */
    SIGNAL_STACK_BYTES = 1 << 17,
    REASON_BYTES = 128,
    PAGES_PER_MEGABYTE = 256,
    LOG_BYTES = 4096,
    LAST_REPLY_MS = 1000,
};

static const struct {
    int number;
    const char *reason;
} crashes[] = {
    {SIGSEGV, "the compiler crashed (SIGSEGV)"}, {SIGBUS, "the compiler crashed (SIGBUS)"},
    {SIGILL, "the compiler crashed (SIGILL)"},   {SIGFPE, "the compiler crashed (SIGFPE)"},
    {SIGTRAP, "the compiler crashed (SIGTRAP)"}, {SIGABRT, "the compiler aborted"},
};

/* Handlers read the limits only while `busy` is set. */
static struct {
    volatile sig_atomic_t busy;
    pid_t application;
    int statistics; /* /proc/self/statm */
    double deadline;
    uint32_t megabytes;
    char late[REASON_BYTES], large[REASON_BYTES];
} watch;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* getrusage is no use here: its peak starts from the application's. */
uint64_t lw_resident_megabytes(void)
{
    char text[REASON_BYTES] = {0};
    const char *space = pread(watch.statistics, text, sizeof text - 1, 0) > 0 ? strchr(text, ' ') : NULL;
    uint64_t pages = 0;
    for (const char *digit = space ? space + 1 : ""; *digit >= '0'; digit++)
        pages = pages * 10 + (uint64_t)(*digit - '0');
    return pages / PAGES_PER_MEGABYTE;
}

/* The buffers are static and large enough, so that nothing is allocated. */
void lw_watchdog_give_up(const char *reason)
{
    static char log[LOG_BYTES], bytes[2 * LOG_BYTES];
    watch.busy = false;
    char *end = stpcpy(stpcpy(stpcpy(log, "error: "), reason), "\n");
    ssize_t complaints = pread(STDERR_FILENO, end, sizeof log - (size_t)(end - log), 0);
    struct lw_reply reply = {.status = LW_STATUS_FAULT, .log = {log, (size_t)(end - log + LW_MAX(complaints, 0))}};
    struct lw_buffer message = {.data = bytes, .capacity = sizeof bytes};
    lw_reply_encode(&reply, &message);
    lw_frame_send(STDIN_FILENO, &message, LAST_REPLY_MS);
    _exit(EXIT_FAILURE);
}

static void on_crash(int number, siginfo_t *signal, void *context)
{
    long long stack_pointer = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RSP];
    if (watch.busy && number == SIGSEGV && llabs((long long)signal->si_addr - stack_pointer) < STACK_REACH_BYTES)
        lw_watchdog_give_up("the program is nested too deeply for the compiler's stack");
    for (size_t i = 0; watch.busy && i < LW_COUNT(crashes); i++)
        if (crashes[i].number == number)
            lw_watchdog_give_up(crashes[i].reason);
    _exit(EXIT_FAILURE);
}

static void on_exit_call(void)
{
    if (watch.busy)
        lw_watchdog_give_up("the compiler stopped");
    /* Under AddressSanitizer, a handler that runs during the leak check waits for ever for the allocator's lock. */
    signal(SIGALRM, SIG_IGN);
}

/* Before _exit, AddressSanitizer would allocate, and so wait for a lock that the interrupted code may hold. */
__attribute__((no_sanitize("address"))) static void on_tick(int number)
{
    (void)number;
    int saved_errno = errno;
    bool hung_up = poll(&(struct pollfd){.fd = STDIN_FILENO}, 1, 0) > 0;
    if (hung_up || getppid() != watch.application)
        _exit(EXIT_SUCCESS);
    if (watch.busy && now() > watch.deadline)
        lw_watchdog_give_up(watch.late);
    if (watch.busy && lw_resident_megabytes() > watch.megabytes)
        lw_watchdog_give_up(watch.large);
    errno = saved_errno;
}

/* Ticks go on meanwhile, but the time does not count. */
static void on_hold_or_release(int number)
{
    static volatile sig_atomic_t is_held, is_asleep;
    is_held = number == LW_HOLD_SIGNAL;
    if (is_asleep)
        return;
    int saved_errno = errno;
    sigset_t none;
    sigemptyset(&none);
    double left = watch.deadline - now();
    watch.deadline = INFINITY;
    for (is_asleep = true; is_held;)
        sigsuspend(&none);
    watch.deadline = now() + left;
    is_asleep = false;
    errno = saved_errno;
}

static void handle_signals(void)
{
    static char stack[SIGNAL_STACK_BYTES];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction crash = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    struct sigaction tick = {.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_ONSTACK};
    sigfillset(&crash.sa_mask);
    sigfillset(&tick.sa_mask);
    for (size_t i = 0; i < LW_COUNT(crashes); i++)
        sigaction(crashes[i].number, &crash, NULL);
    sigaction(SIGALRM, &tick, NULL);
    struct sigaction hold = {.sa_handler = on_hold_or_release, .sa_flags = tick.sa_flags};
    sigfillset(&hold.sa_mask);
    sigaction(LW_RELEASE_SIGNAL, &hold, NULL);
    sigaction(LW_HOLD_SIGNAL, &hold, NULL);
}

static void enlarge_stack(void)
{
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0) {
        stack.rlim_cur = LW_MIN(stack.rlim_max, STACK_BYTES);
        setrlimit(RLIMIT_STACK, &stack);
    }
}

void lw_watchdog_install(void)
{
    watch.application = getppid();
    watch.statistics = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    enlarge_stack();
    handle_signals();
    atexit(on_exit_call);
    /* This comes whenever the thread that started us ends, so on_tick must check that the process has. */
    prctl(PR_SET_PDEATHSIG, SIGALRM);
    int complaints = memfd_create("complaints", MFD_CLOEXEC);
    dup2(complaints, STDERR_FILENO);
    close(complaints);
}

static void set_ticks(long microseconds)
{
    struct timeval period = {.tv_usec = microseconds};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_interval = period, .it_value = period}, NULL);
}

void lw_watchdog_start(uint32_t seconds, uint32_t megabytes)
{
    watch.deadline = now() + seconds;
    watch.megabytes = megabytes;
    snprintf(watch.late, sizeof watch.late, "the compiler ran past its time limit of %u s", seconds);
    snprintf(watch.large, sizeof watch.large, "the compiler ran past its memory limit of %u MiB", megabytes);
    if (ftruncate(STDERR_FILENO, 0) == 0)
        lseek(STDERR_FILENO, 0, SEEK_SET);
    watch.busy = true;
    set_ticks(TICK_MICROSECONDS);
}

void lw_watchdog_stop(void)
{
    watch.busy = false;
    set_ticks(0);
}
