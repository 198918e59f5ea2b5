/* What the driver counts under `lanewise profile`, in memory that it shares with the tool. Launches run as ever. The
 * tool samples them from outside, with ptrace, so that the application gets no signal and no handler. */
#pragma once

#include "support/clock.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Names it, for abi/diagnostics/shared_memory.h. */
#define LW_PROFILE_VARIABLE "LANEWISE_PROFILE"

/* Each loaded code gets an account after these, until there are none left. */
enum lw_account { LW_BUILDING, LW_COMPILING, LW_TUNING, LW_COPYING, LW_OTHER_KERNELS, LW_FIRST_CODE };
enum { LW_ACCOUNTS = 1 << 16 };

/* A thread in a kernel takes a seat, which is otherwise 0. The tool stops it only while it has set LW_SEAT_HELD, and
 * until then the thread stays: no system call of the application is ever interrupted. */
enum { LW_SEATS = 512, LW_SEAT_HELD = 1, LW_SEAT_LEAVING = 2, LW_SEAT_ACCOUNT_SHIFT = 16, LW_SEAT_THREAD_SHIFT = 32 };

struct lw_profile {
    uint64_t pid_namespace; /* the tool's, outside which the ids of threads would mislead it */
    _Atomic uint32_t code_count;
    struct lw_seat {
        alignas(64) _Atomic uint64_t word;
    } seats[LW_SEATS];
    struct {
        _Atomic uint64_t count, nanoseconds, amount; /* bytes copied, answers from the cache, or launches' threads */
    } accounts[LW_ACCOUNTS];
};

/* NULL unless the tool is profiling. Set by lw_profile_begin, and constant from then on. */
extern struct lw_profile *lw_profile;

/* Called once, before the platform is handed out. */
void lw_profile_begin(void);
/* What tells this process's namespace of ids from others. */
uint64_t lw_pid_namespace(void);

/* 0 unless the tool is profiling. */
static inline uint64_t lw_profile_time(void)
{
    return lw_profile ? lw_now() : 0;
}

/* Books the time since `start`, which is from lw_profile_time. */
static inline void lw_profile_add(uint32_t account, uint64_t start, uint64_t amount)
{
    if (!start)
        return;
    lw_profile->accounts[account].nanoseconds += lw_now() - start;
    lw_profile->accounts[account].amount += amount;
    lw_profile->accounts[account].count++;
}

/* Only while the tool is profiling. NULL if this thread cannot be sampled. */
struct lw_seat *lw_take_seat(uint32_t account);
void lw_leave_seat(struct lw_seat *seat);
