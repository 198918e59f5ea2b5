/* The tasks that wait for a thread, and the jobs that run. A worker looks here only when it has been called, or when
 * something is wanted that it has not seen, so the lock is taken a few times for each job and not for each thread.
 *
 * Deferred tasks and jobs that were guessed to be short wake nobody. While there are such, one idle worker has the
 * watch: it looks between short naps, and calls for help with what has been here too long. */
#pragma once

#include "runtime/pool/job.h"

enum lw_watch { LW_NO_WATCH, LW_WATCH_WANTED, LW_WATCH_KEPT };

/* What is read without the lock. */
struct lw_board {
    alignas(LW_CACHE_LINE) atomic_uint wants; /* changes whenever one of the next two rises */
    atomic_int urgent_tasks, short_handed_jobs;
    atomic_int watch;     /* enum lw_watch */
    atomic_int host_unit; /* where the application's thread last was, or LW_NO_UNIT while it sleeps */
    alignas(LW_CACHE_LINE) atomic_uint news; /* changes with each new task and open job */
    atomic_int deferred_tasks, open_jobs;
    atomic_int watched;            /* the deferred tasks, and the jobs that may need more threads */
    _Atomic uint64_t ever_watched; /* rises with each new one of those */
};

extern struct lw_board lw_board;

/* Under the lock, which saves an atomic instruction. */
#define LW_BOARD_ADD(count, more) atomic_store_explicit(&(count), (count) + (more), memory_order_release)

/* What a thread has found to do: a task, or else a ticket that it now holds. */
struct lw_find {
    struct lw_task *task;
    struct lw_ticket *ticket;
    bool recruits; /* it is to invite others */
};

/* For a guest with this interest, or for a worker with NULL. */
struct lw_find lw_board_look(const struct lw_slot *slot, const struct lw_interest *interest);

/* For a worker that was called, but does something else: calls another if one is still needed. */
void lw_board_pass_call_on(void);

/* Both return whether the job now wants `threads`, more than before. The caller is then to invite them. */
bool lw_board_list(struct lw_pool_job *job, unsigned threads);
bool lw_board_widen(struct lw_pool_job *job, unsigned threads);
/* Nobody joins uninvited afterwards. False, and nothing is done, if it is open and that is not expected. */
bool lw_board_unlist(struct lw_pool_job *job, bool may_be_open);
void lw_board_want_hands(struct lw_pool_job *job);
void lw_board_want_no_hands(struct lw_pool_job *job);

/* After adding something that is watched. */
void lw_board_want_watch(void);
/* Calls for help with what is late. */
void lw_board_keep_watch(void);
/* Gives the watch up, and finds another worker for it if it is needed. */
void lw_board_end_watch(void);

/* For the child of a fork. */
void lw_board_forget(void);
