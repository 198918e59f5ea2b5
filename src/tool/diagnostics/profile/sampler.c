/* A thread is traced only for the moment of a sample, so signals, forks and debuggers work as they do without. */
#include "tool/diagnostics/profile/sampler.h"

#include <errno.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>

enum {
    SAMPLES_AT_ONCE = 4,
    STACK_WORDS = 2048, /* within which a library's frames must end */
    EVENT_SHIFT = 8,
};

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

void lw_sample(struct lw_sampler *sampler, pid_t command)
{
    for (unsigned seen = 0, taken = 0; seen < LW_SEATS && taken < SAMPLES_AT_ONCE; seen++) {
        struct lw_seat *seat = &sampler->profile->seats[sampler->next_seat++ % LW_SEATS];
        uint64_t word = seat->word;
        if (!word || (word & LW_SEAT_LEAVING) ||
            !atomic_compare_exchange_strong(&seat->word, &word, word | LW_SEAT_HELD))
            continue;
        int error = sample_thread(sampler, seat, word, command);
        /* A process that has died in a kernel leaves its seats taken. */
        seat->word &= error == ESRCH ? 0 : ~(uint64_t)LW_SEAT_HELD;
        sampler->error = error && error != ESRCH ? error : sampler->error;
        taken++;
    }
}
