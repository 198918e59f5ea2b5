/* A thread is traced only for the moment of a sample, so signals, forks and debuggers work as they do without. */
#include "tool/diagnostics/profile/sampler.h"

#include <errno.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SAMPLES_AT_ONCE = 4,
    STACK_WORDS = 2048, /* within which a library's frames must end */
    EVENT_SHIFT = 8,
    SHORTEST_SLICE = 100000, /* nanoseconds */
};

/* Most of an application's kernels run for a millisecond or two in all, so a code's first samples are taken in a hurry.
 * The times are in nanoseconds, and out of step with the scheduler's and the application's own timers. */
enum { PERIOD = 1031000, HURRIED_PERIOD = 61000, HURRY = 5000000, FIRST_SAMPLES = 40 };

/* With every core in a kernel, Linux lets a thread that wakes up wait for milliseconds, unless its time slice is the
 * shorter one. Releases before 6.12 ignore the request. */
static void shorten_time_slice(void)
{
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } attributes; /* struct sched_attr, which glibc before 2.41 lacks */
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0)
        return;
    attributes.runtime = SHORTEST_SLICE;
    syscall(SYS_sched_setattr, 0, &attributes, 0);
}

void lw_expect_new_code(struct lw_sampler *sampler)
{
    if (!sampler->hurries_until)
        shorten_time_slice();
    sampler->hurries_until = lw_now() + HURRY;
}

static void offer(struct lw_sampler *sampler, pid_t thread, uint32_t account)
{
    struct user_regs_struct registers;
    if (ptrace(PTRACE_GETREGS, thread, NULL, &registers) != 0 ||
        sampler->take(sampler->state, account, registers.rip, false))
        return;
    uint64_t stack[STACK_WORDS];
    ssize_t size = process_vm_readv(thread, &(struct iovec){stack, sizeof stack}, 1,
                                    &(struct iovec){(void *)registers.rsp, sizeof stack}, 1, 0);
    /* A return address lies just after its call. */
    for (ssize_t i = 0; i < size / (ssize_t)sizeof *stack; i++)
        if (sampler->take(sampler->state, account, stack[i] - 1, true))
            return;
}

/* Returns the thread's status, or 0 if it has ended. */
static int wait_for_stop(pid_t thread, pid_t command)
{
    siginfo_t news = {0};
    if (TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)thread, &news, WSTOPPED | WEXITED | WNOWAIT | __WALL)) != 0)
        return 0;
    int status = news.si_code == CLD_TRAPPED ? news.si_status : 0;
    /* Its parent hears of an end only once its tracer has. */
    if (status || thread != command)
        waitid(P_PID, (id_t)thread, &news, (status ? WSTOPPED : WEXITED) | WNOHANG | __WALL);
    return status;
}

/* Returns 0 or an errno value. */
static int sample_thread(struct lw_sampler *sampler, const struct lw_seat *seat, uint64_t word, pid_t command)
{
    pid_t thread = (pid_t)(word >> LW_SEAT_THREAD_SHIFT);
    if (ptrace(PTRACE_SEIZE, thread, NULL, NULL) != 0)
        return errno;
    ptrace(PTRACE_INTERRUPT, thread, NULL, NULL);
    int status = wait_for_stop(thread, command);
    if (status == (SIGTRAP | PTRACE_EVENT_STOP << EVENT_SHIFT) && !(seat->word & LW_SEAT_LEAVING))
        offer(sampler, thread, (uint32_t)word >> LW_SEAT_ACCOUNT_SHIFT);
    /* A stop that is no event is for a signal, which the thread must still get. */
    long signal = status >> EVENT_SHIFT ? 0 : status;
    if (status && ptrace(PTRACE_DETACH, thread, NULL, (void *)signal) != 0)
        wait_for_stop(thread, command);
    return 0;
}

/* While it hurries, the sampler leaves other code alone for a period at a time. */
static bool is_due(struct lw_sampler *sampler, uint64_t word, uint64_t now)
{
    uint8_t *count = &sampler->first_samples[(uint32_t)word >> LW_SEAT_ACCOUNT_SHIFT];
    if (*count == FIRST_SAMPLES)
        return now >= sampler->next_period;
    ++*count;
    sampler->hurries_until = now + HURRY;
    return true;
}

long lw_sample(struct lw_sampler *sampler, pid_t command)
{
    uint64_t now = lw_now();
    for (unsigned seen = 0, taken = 0; seen < LW_SEATS && taken < SAMPLES_AT_ONCE; seen++) {
        struct lw_seat *seat = &sampler->profile->seats[sampler->next_seat++ % LW_SEATS];
        uint64_t word = seat->word;
        if (!word || (word & LW_SEAT_LEAVING) || !is_due(sampler, word, now) ||
            !atomic_compare_exchange_strong(&seat->word, &word, word | LW_SEAT_HELD))
            continue;
        int error = sample_thread(sampler, seat, word, command);
        /* A process that has died in a kernel leaves its seats taken. */
        seat->word &= error == ESRCH ? 0 : ~(uint64_t)LW_SEAT_HELD;
        sampler->error = error && error != ESRCH ? error : sampler->error;
        taken++;
    }
    if (now >= sampler->next_period)
        sampler->next_period = now + PERIOD;
    return now < sampler->hurries_until ? HURRIED_PERIOD : PERIOD;
}
