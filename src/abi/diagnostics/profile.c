#include "abi/diagnostics/profile.h"

#include "abi/diagnostics/shared_memory.h"
#include "abi/diagnostics/watcher.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

/* Past this, the tool is taken to have died. */
enum { PATIENCE_NANOSECONDS = LW_NANOSECONDS_PER_SECOND, NAP_MICROSECONDS = 10 };

struct lw_profile *lw_profile;

static _Thread_local pid_t own_id; /* 0 if not yet known, and -1 in another namespace */

static void forget_own_id(void)
{
    own_id = 0;
}

void lw_profile_begin(void)
{
    if (!lw_watch_mode)
        lw_profile = lw_accept_memory(LW_PROFILE_VARIABLE, sizeof *lw_profile);
    if (lw_profile)
        pthread_atfork(NULL, NULL, forget_own_id);
}

uint64_t lw_pid_namespace(void)
{
    struct stat status;
    return stat("/proc/self/ns/pid", &status) == 0 ? status.st_ino : 0;
}

struct lw_seat *lw_take_seat(uint32_t account)
{
    if (!own_id)
        own_id = lw_pid_namespace() == lw_profile->pid_namespace ? gettid() : -1;
    uint64_t word = (uint64_t)own_id << LW_SEAT_THREAD_SHIFT | (uint64_t)account << LW_SEAT_ACCOUNT_SHIFT;
    for (int tried = 0; own_id > 0 && tried < LW_SEATS; tried++) {
        struct lw_seat *seat = &lw_profile->seats[(own_id + tried) % LW_SEATS];
        if (atomic_compare_exchange_strong(&seat->word, &(uint64_t){0}, word))
            return seat;
    }
    return NULL;
}

void lw_leave_seat(struct lw_seat *seat)
{
    if (atomic_fetch_or(&seat->word, LW_SEAT_LEAVING) & LW_SEAT_HELD)
        for (uint64_t start = lw_now(); (seat->word & LW_SEAT_HELD) && lw_now() - start < PATIENCE_NANOSECONDS;)
            usleep(NAP_MICROSECONDS);
    atomic_store_explicit(&seat->word, 0, memory_order_release);
}
