/* The way of a command from a queue to the thread that runs it. */
#pragma once

#include "runtime/objects/svm.h"
#include "runtime/pool/workers.h"
#include "runtime/schedule/event.h"
#include "runtime/schedule/queue.h"

/* What every clEnqueue call is given. */
struct lw_order {
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
    bool blocking;
    struct lw_command **step; /* if set, the command is not enqueued but stored here, for sequence.h */
};

/* A command's wait for one event. */
struct lw_dependency {
    struct lw_dependency *next; /* on the same event */
    struct lw_command *command;
    bool inherits_failure;
};

/* The first member of each kind of command. */
struct lw_command {
    struct _cl_event event;

    /* The maker sets these; all may stay zero. */
    cl_int (*run)(struct lw_command *command); /* returns CL_SUCCESS, or the result of lw_fail */
    void (*clear)(struct lw_command *command); /* called once, even if it never ran, before the event ends */
    /* In a copy of a step, before it runs: takes in what earlier runs have taught, also for `nanoseconds`. */
    void (*refresh)(struct lw_command *command);
    /* Whether it may touch this memory. Called under its queue's lock, and perhaps after `clear`. */
    bool (*may_use)(const struct lw_command *command, struct lw_svm_extent memory);
    uint64_t nanoseconds; /* for one thread, or LW_UNKNOWN_COST; a short command may run in the caller */
    bool is_guess;        /* that time depends on the data, so it never runs in the call that enqueues it */

    size_t size; /* of the whole command */

    /* The rest is the scheduler's. Its queue's lock guards the links; the last three change under those of other
     * events. */
    struct lw_task task;
    struct lw_command *older, *newer; /* in its queue */
    struct lw_command *next_ready;
    struct lw_dependency *dependencies; /* owned */
    struct lw_dependency on_barrier;
    bool awaits_turn;      /* it starts when no command of its queue is older */
    atomic_uint obstacles; /* events to wait for, and its turn */
    atomic_int refusal;    /* why it must not run */
    atomic_bool faulted;   /* it fails, and not because the application has failed a user event */
};

bool lw_may_use_anything(const struct lw_command *command, struct lw_svm_extent memory);

/* A zeroed command of `size` bytes, or NULL. It must be given to lw_enqueue. */
void *lw_command_new(size_t size, cl_command_queue queue, cl_command_type type);

/* Takes the command over, even on failure. The order must have been checked. */
cl_int lw_enqueue(const struct lw_order *order, struct lw_command *command);

/* Enqueues a command that has nothing to do but to take its place in the order. */
cl_int lw_enqueue_nothing(const struct lw_order *order, cl_command_type type);

/* Ends a claimed user event, and starts the commands that waited only for it. */
void lw_end_user_event(cl_event event, cl_int status);

/* In the child of a fork: fails a command that is ready or running, and all that would follow from it unasked. They are
 * the parent's to run, so nothing of theirs is called or released. */
void lw_command_disown(struct lw_command *command);
