/* A loop that threads may share. It lives on its leader's stack.
 *
 * The leader invites one thread in each branch beside its way down the team's tree, and each of those does the same
 * within its branch. Each thread reports back to the one that invited it. So no thread wakes, and no word of memory is
 * changed by, more threads than the tree is deep. An invitation that has not been taken up by the end is withdrawn,
 * so nobody waits for a thread that is slow to wake.
 *
 * A job that seems too short for that begins closed, with its leader taking steps from a counter. It opens when the
 * leader's clock or the watch finds it longer. An ordered job keeps to the counter when it is open. */
#pragma once

#include "runtime/pool/chunks.h"
#include "runtime/pool/slots.h"
#include "runtime/pool/workers.h"

/* One thread's membership. It holds its parent's until it and all whom it has invited are done. */
struct lw_ticket {
    alignas(LW_CACHE_LINE) atomic_int holders;
    _Atomic uint16_t round;       /* in which it has been given out */
    enum lw_mail replaced;        /* by the invitation */
    _Atomic uint64_t nanoseconds; /* that they have worked */
    struct lw_pool_job *job;
    struct lw_ticket *parent, *next; /* the next among those that one thread has given out */
    const struct lw_branch *branch;  /* in which it is to invite others */
};

enum lw_hands { LW_ENOUGH_HANDS, LW_SHORT_HANDED, LW_NO_MORE_HANDS };

struct lw_pool_job {
    const struct lw_task *task;
    const struct lw_loop *loop;
    const struct lw_branch *tree;
    unsigned unit; /* the leader's */
    uint64_t start;
    atomic_int kept_unit; /* the CPU that it leaves the application's thread for a while, or LW_NO_UNIT */

    /* Changed under LW_LOCK_WORKERS. */
    struct lw_pool_job *next;
    bool is_watched;
    bool needs_recruiter;             /* the next thread that joins is to invite others */
    _Atomic(struct lw_sheet *) sheet; /* see sheet.h; NULL while it is closed */
    atomic_uint threads;              /* that it wants */
    struct lw_chunks chunks;

    atomic_int hands;                                /* enum lw_hands: short if it has found a worker busy */
    atomic_bool has_begun;                           /* with step 0 */
    alignas(LW_CACHE_LINE) _Atomic uint64_t counter; /* the next step */
    struct lw_ticket ticket;                         /* the leader's, and of those who join uninvited */
};

/* A thread's part in a job. */
struct lw_job_member {
    struct lw_ticket *ticket, *invited;
    struct lw_slot *slot;
    bool is_worker;
};

static inline bool lw_job_has_counter(const struct lw_pool_job *job)
{
    return job->loop->is_ordered || job->loop->count >> LW_STEP_BITS;
}

/* Of an open job. */
bool lw_job_is_drained(const struct lw_pool_job *job);

/* Invites others if it `recruits`, and runs chunks until there are none, or until a guest wants this worker's CPU.
 * Returns the ticket. A worker is idle afterwards. */
void lw_job_take_part(struct lw_ticket *ticket, struct lw_slot *slot, bool is_worker, bool recruits);
/* Runs the loop from this slot, and returns when all its steps have ended. */
uint64_t lw_job_lead(const struct lw_task *task, const struct lw_loop *loop, struct lw_slot *slot, bool is_worker);

/* How many threads pay for so much work in so many steps. */
unsigned lw_threads_for(const struct lw_team *team, uint64_t steps, uint64_t nanoseconds);
