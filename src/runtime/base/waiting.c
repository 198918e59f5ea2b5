#include "runtime/base/waiting.h"

#include "cpu/host.h"
#include "runtime/base/clock.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SPIN_NANOSECONDS = 100000, ROUNDS_PER_CLOCK_READING = 32 };

bool lw_spin(struct lw_spinner *spinner)
{
    __builtin_ia32_pause();
    if (++spinner->rounds % ROUNDS_PER_CLOCK_READING != 0)
        return true;
    uint64_t now = lw_now();
    /* On a single core, a spin only holds up the thread that it waits for. */
    if (!spinner->deadline)
        spinner->deadline = lw_host()->cores > 1 ? now + SPIN_NANOSECONDS : now;
    return now < spinner->deadline;
}

bool lw_sleep_on(const atomic_int *word, int value, uint64_t nanoseconds)
{
    struct timespec limit = {nanoseconds / LW_NANOSECONDS_PER_SECOND, nanoseconds % LW_NANOSECONDS_PER_SECOND};
    return syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, nanoseconds ? &limit : NULL) == 0 || errno != ETIMEDOUT;
}

void lw_wake_all(const atomic_int *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}
