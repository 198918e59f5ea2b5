#pragma once

#include "runtime/object.h"

typedef void(CL_CALLBACK *lw_event_callback)(cl_event event, cl_int status, void *user_data);

struct _cl_event {
    struct lw_object object;
    cl_command_queue queue; /* retained; NULL in a user event, and every other event is a struct lw_command */
    cl_command_type type;
    atomic_int status;
    atomic_bool has_sleepers;
    bool profiled;
    cl_ulong times[CL_QUEUED + 1]; /* when each status was reached, if profiled */

    /* LW_LOCK_EVENTS guards changes of these. */
    struct lw_dependency *dependents;      /* each is part of the command that waits */
    _Atomic(struct lw_watcher *) watchers; /* owned */
};

/* Calls back when the event has reached `status`, which may be at once. */
cl_int lw_event_watch(cl_event event, cl_int status, lw_event_callback callback, void *user_data);
