/* The threads that run commands. They start when first needed, and an application's thread that waits works too. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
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
    unsigned threads; /* the most that may share its loops */
};

/* A loop whose `count` steps may run in any order, on any threads. */
struct lw_loop {
    void (*run)(void *data, uint64_t first, uint64_t end);
    void *data;
    uint64_t count;
    uint64_t nanoseconds;  /* a guess for all steps on one thread, or LW_UNKNOWN_COST */
    bool is_backwards;     /* each thread takes its share from the end */
    bool leads_with_first; /* step 0 begins before other threads have had time to come */
    bool ends_first_alone; /* step 0 runs to its end before any other begins: for a value that it prepares for all */
    bool is_ordered;       /* no step may begin before all earlier ones have been given to a thread */
};

#define LW_UNKNOWN_COST UINT64_MAX

/* Runs a loop of a running task, on this thread and as many others as pay, with the default MXCSR. */
void lw_workers_share(const struct lw_task *task, const struct lw_loop *loop);

/* Has a worker run the task. False if there is none and none can be started. */
bool lw_workers_post(struct lw_task *task);

/* Works on what is of interest while `*status` is positive. Returns early when there has long been nothing to do. */
void lw_workers_assist(const struct lw_interest *interest, const atomic_int *status);

/* Whether this thread is a worker, or is assisting. */
bool lw_workers_is_working(void);

/* For the child of a fork, which has no workers: forgets them with all their work. */
void lw_workers_forget(void);

static inline bool lw_is_of_interest(const struct lw_interest *interest, const struct lw_task *task)
{
    return !interest ||
           (interest->stream == task->stream && interest->first <= task->serial && task->serial <= interest->last);
}
