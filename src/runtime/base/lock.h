/* The driver's shared locks. None is held across a fork, so a child finds all that they guard in order. */
#pragma once

/* Hold one briefly, and take no other meanwhile, except a queue's under LW_LOCK_QUEUES. */
enum lw_lock_id {
    LW_LOCK_QUEUES,     /* the list of all queues */
    LW_LOCK_WORKERS,    /* the pool's tasks and jobs */
    LW_LOCK_MEMORY,     /* maps, and the allocations of shared virtual memory */
    LW_LOCK_LISTENERS,  /* the contexts that have a callback */
    LW_LOCK_PROGRAMS,   /* the state of builds */
    LW_LOCK_RECORDINGS, /* what command buffers hold, and the default queues on the device */
    LW_LOCK_BACKGROUND, /* chores, claims, and the kernels that may be compiled ahead */
    LW_LOCK_CONTESTS,   /* their times */
    /* The first of those that queues get in turn. It guards a queue's commands, and what waits for each. */
    LW_LOCK_EVENTS,
};

enum { LW_EVENT_LOCKS = 32, LW_LOCK_COUNT = LW_LOCK_EVENTS + LW_EVENT_LOCKS };

void lw_lock(enum lw_lock_id id);
void lw_unlock(enum lw_lock_id id);
