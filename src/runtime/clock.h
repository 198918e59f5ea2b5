#pragma once

#include <stdint.h>
#include <time.h>

enum { LW_NANOSECONDS_PER_SECOND = 1000000000 };

/* Nanoseconds on the one clock that host and device share. */
static inline uint64_t lw_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * LW_NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
}
