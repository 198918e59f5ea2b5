#pragma once

#include "support/clock.h"

/* Nanoseconds that this thread has run. It costs a system call. */
static inline uint64_t lw_thread_time(void)
{
    return lw_read_clock(CLOCK_THREAD_CPUTIME_ID);
}
