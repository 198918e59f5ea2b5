/* The threads that run commands. They start when first needed, and an application's thread that waits works too.
 *
 * A task is a command, and the thread that runs it leads its loops. A loop begins on as many threads as its cost seems
 * to pay for, and gets more as its measured time does: see job.h. While some work is only guessed to be short, one idle
 * worker keeps watch, and calls for help if it is not: see board.h. */
#pragma once

#include "runtime/pool/team.h"

#include <stdint.h>

/* The tasks of one stream with serial numbers from `first` to `last`. */
struct lw_interest {
    const void *stream;
    uint64_t first, last;
};

/* Work that one thread begins and ends. */
struct lw_task {
    struct lw_task *next; /* among the tasks that wait for a thread */
    /* `interest` is that of the application's thread that runs it, or NULL on a worker. */
    void (*run)(struct lw_task *task, const struct lw_interest *interest);
    const void *stream;
    uint64_t serial;
    struct lw_team *team; /* whose units run it and its loops */
    bool is_solitary;     /* no other thread shares its loops */
    bool may_wait;        /* for a thread of the application, which therefore runs it only if it waits for it */

    /* The board's. */
    bool is_stray;        /* any worker may take it */
    uint64_t deferred_as; /* its number among all that has been watched, or 0 */
};

/* A loop whose `count` steps may run in any order, on any threads. A step that has been given to a thread runs to its
 * end there. */
struct lw_loop {
    void (*run)(void *data, uint64_t first, uint64_t end);
    void *data;
    uint64_t count;
    uint64_t nanoseconds;  /* for all steps on one thread, or LW_UNKNOWN_COST */
    bool is_guess;         /* it may take any time, since that depends on the data */
    bool is_backwards;     /* each thread takes its share from the end */
    bool leads_with_first; /* step 0 begins before other threads have had time to come */
    bool ends_first_alone; /* step 0 runs to its end before any other begins: for a value that it prepares for all */
    bool places_pages;     /* its steps are alike, and where they run counts for more than when they end */
    bool is_ordered;       /* no step may begin before all earlier ones have been given to a thread */
};

#define LW_UNKNOWN_COST UINT64_MAX

/* Runs a loop of a running task, on this thread and as many others as pay, with the default MXCSR. For a guess,
 * returns the nanoseconds that they have worked together. */
uint64_t lw_workers_share(const struct lw_task *task, const struct lw_loop *loop);

/* Has a worker run the task. False if there is none and none can be started. A task that `is_short` wakes nobody at
 * first, since its maker will most likely wait for it and run it. It starts within about a millisecond otherwise. */
bool lw_workers_post(struct lw_task *task, bool is_short);
/* Calls workers for such tasks now. */
void lw_workers_hurry(void);

/* Works on what is of interest, on a unit of the team, while `*status` is positive. Returns early when there has long
 * been nothing to do. */
void lw_workers_assist(const struct lw_interest *interest, const struct lw_team *team, const atomic_int *status);
/* Around a sleep of the application's thread, during which its CPU need not be kept for it. */
void lw_workers_note_sleep(bool begins);

/* Whether this thread is a worker, or is assisting. */
bool lw_workers_is_working(void);

/* For the child of a fork, which has no workers: forgets them with all their work. */
void lw_workers_forget(void);

static inline bool lw_is_of_interest(const struct lw_interest *interest, const struct lw_task *task)
{
    return !interest ||
           (interest->stream == task->stream && interest->first <= task->serial && task->serial <= interest->last);
}
