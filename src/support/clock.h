#pragma once

#include <stdint.h>
#include <time.h>

enum { LW_NANOSECONDS_PER_SECOND = 1000000000 };

static inline uint64_t lw_read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * LW_NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/* Nanoseconds on the one clock that host and device share. */
static inline uint64_t lw_now(void)
{
    return lw_read_clock(CLOCK_MONOTONIC);
}
