/* The driver's shared locks. None is held across a fork, so a child finds all that they guard in order. */
#pragma once

/* Hold one briefly, and take no other meanwhile. */
enum lw_lock_id {
    LW_LOCK_EVENTS,     /* what waits for what, and the commands of each queue */
    LW_LOCK_WORKERS,    /* the pool's threads, tasks and jobs */
    LW_LOCK_MEMORY,     /* maps, and the allocations of shared virtual memory */
    LW_LOCK_LISTENERS,  /* the contexts that have a callback */
    LW_LOCK_PROGRAMS,   /* the state of builds */
    LW_LOCK_RECORDINGS, /* what command buffers hold, and the default queues on the device */
    LW_LOCK_COUNT,
};

void lw_lock(enum lw_lock_id id);
void lw_unlock(enum lw_lock_id id);
