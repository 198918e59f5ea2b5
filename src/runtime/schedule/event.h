#pragma once

#include "runtime/base/lock.h"
#include "runtime/objects/object.h"

typedef void(CL_CALLBACK *lw_event_callback)(cl_event event, cl_int status, void *user_data);

struct _cl_event {
    struct lw_object object;
    cl_command_queue queue; /* retained; NULL in a user event, and every other event is a struct lw_command */
    cl_command_type type;
    atomic_int status;
    atomic_bool has_sleepers;
    atomic_bool claimed; /* a user event's status is being set, or has been */
    bool profiled;
    cl_ulong times[CL_QUEUED + 1]; /* when each status was reached, if profiled */

    /* Its lock guards changes of these. */
    struct lw_dependency *dependents;            /* each is part of the command that waits */
    _Atomic(struct lw_event_watcher *) watchers; /* owned */
};

/* That of its queue. User events have the first. */
enum lw_lock_id lw_event_lock(cl_event event);

/* NULL if memory runs out. */
cl_event lw_user_event_new(cl_context context);
/* False if it has been set before. */
bool lw_user_event_claim(cl_event event);
/* Whether any user event is still to be set. */
bool lw_user_events_pending(void);

/* Records a new status. Call lw_event_announce afterwards, with no lock held. */
void lw_event_set_status(cl_event event, cl_int status);
/* Wakes the threads and runs the callbacks that wait for the present status. */
void lw_event_announce(cl_event event);

/* Both return the status. The first works meanwhile on what the event needs; the second gives up after `seconds`. */
cl_int lw_event_wait(cl_event event);
cl_int lw_event_sleep(cl_event event, unsigned seconds);

/* Calls back when the event has reached `status`, which may be at once. */
cl_int lw_event_watch(cl_event event, cl_int status, lw_event_callback callback, void *user_data);
