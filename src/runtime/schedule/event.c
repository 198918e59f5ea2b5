#include "runtime/schedule/event.h"

#include "runtime/base/clock.h"
#include "runtime/base/lock.h"
#include "runtime/base/waiting.h"
#include "runtime/objects/error.h"
#include "runtime/schedule/command.h"

#include <stdlib.h>

struct lw_event_watcher {
    struct lw_event_watcher *next; /* owned; waits for the same status or a later one */
    cl_int status;
    lw_event_callback callback;
    void *user_data;
    cl_event event; /* retained while the call is postponed */
};

/* A callback may cause the next one, for ever. From this depth on, that one waits until the running one returns. */
enum { DEEPEST_CALLBACK = 8 };

static _Thread_local struct {
    unsigned depth;
    struct lw_event_watcher *first_postponed, *last_postponed; /* owned */
} callbacks;

static atomic_size_t pending_user_events;

enum lw_lock_id lw_event_lock(cl_event event)
{
    return event->queue ? event->queue->lock : LW_LOCK_EVENTS;
}

static void destroy_user_event(void *object)
{
    cl_event event = object;
    lw_user_event_claim(event);
    for (struct lw_event_watcher *watcher = event->watchers, *next; watcher; watcher = next) {
        next = watcher->next;
        free(watcher);
    }
}

cl_event lw_user_event_new(cl_context context)
{
    cl_event event = lw_object_new(sizeof *event, LW_EVENT, context, destroy_user_event);
    if (!event)
        return NULL;
    event->type = CL_COMMAND_USER;
    event->status = CL_SUBMITTED;
    pending_user_events++;
    return event;
}

bool lw_user_event_claim(cl_event event)
{
    if (atomic_exchange(&event->claimed, true))
        return false;
    pending_user_events--;
    return true;
}

bool lw_user_events_pending(void)
{
    return pending_user_events > 0;
}

void lw_event_set_status(cl_event event, cl_int status)
{
    if (event->profiled && status >= CL_COMPLETE)
        event->times[status] = lw_now();
    /* A status that is announced must be seen before this thread looks for sleepers and callbacks. Only those
     * who have a reference beside the scheduler's can add any. */
    if (status > CL_RUNNING || (event->queue && event->object.references == 1))
        atomic_store_explicit(&event->status, status, memory_order_release);
    else
        event->status = status;
}

static struct lw_event_watcher *take_due_watcher(cl_event event)
{
    if (!event->watchers)
        return NULL;
    lw_lock(lw_event_lock(event));
    struct lw_event_watcher *watcher = event->watchers;
    if (watcher && watcher->status >= event->status)
        event->watchers = watcher->next;
    else
        watcher = NULL;
    lw_unlock(lw_event_lock(event));
    return watcher;
}

static void call_back(struct lw_event_watcher *watcher)
{
    cl_int status = watcher->event->status;
    callbacks.depth++;
    watcher->callback(watcher->event, status < 0 ? status : watcher->status, watcher->user_data);
    callbacks.depth--;
    free(watcher);
}

static void postpone(struct lw_event_watcher *watcher)
{
    lw_retain(watcher->event);
    watcher->next = NULL;
    *(callbacks.first_postponed ? &callbacks.last_postponed->next : &callbacks.first_postponed) = watcher;
    callbacks.last_postponed = watcher;
}

static void run_postponed_watchers(void)
{
    for (struct lw_event_watcher *watcher; (watcher = callbacks.first_postponed);) {
        callbacks.first_postponed = watcher->next;
        cl_event event = watcher->event;
        call_back(watcher);
        lw_release(event);
    }
}

static void run_due_watchers(cl_event event)
{
    for (struct lw_event_watcher *watcher; (watcher = take_due_watcher(event));) {
        if (callbacks.depth == DEEPEST_CALLBACK) {
            postpone(watcher);
        } else {
            call_back(watcher);
            run_postponed_watchers();
        }
    }
}

void lw_event_announce(cl_event event)
{
    if (event->status <= CL_COMPLETE && event->has_sleepers)
        lw_wake_all(&event->status);
    run_due_watchers(event);
}

static void add_watcher(cl_event event, struct lw_event_watcher *watcher)
{
    struct lw_event_watcher *before = NULL;
    watcher->next = event->watchers;
    while (watcher->next && watcher->next->status > watcher->status) {
        before = watcher->next;
        watcher->next = before->next;
    }
    if (before)
        before->next = watcher;
    else
        event->watchers = watcher;
}

cl_int lw_event_watch(cl_event event, cl_int status, lw_event_callback callback, void *user_data)
{
    struct lw_event_watcher *watcher = malloc(sizeof *watcher);
    if (!watcher)
        return lw_out_of_memory();
    *watcher = (struct lw_event_watcher){NULL, status, callback, user_data, event};
    /* The callback may release the application's reference. */
    lw_retain(event);
    lw_lock(lw_event_lock(event));
    add_watcher(event, watcher);
    lw_unlock(lw_event_lock(event));
    run_due_watchers(event);
    if (event->status > CL_COMPLETE)
        lw_workers_hurry();
    lw_release(event);
    return CL_SUCCESS;
}

cl_int lw_event_sleep(cl_event event, unsigned seconds)
{
    cl_int status = event->status;
    if (status <= CL_COMPLETE)
        return status;
    event->has_sleepers = true;
    lw_workers_note_sleep(true);
    while ((status = event->status) > CL_COMPLETE &&
           lw_sleep_on(&event->status, status, (uint64_t)seconds * LW_NANOSECONDS_PER_SECOND))
        continue;
    lw_workers_note_sleep(false);
    return status;
}

cl_int lw_event_wait(cl_event event)
{
    cl_int status = event->status;
    if (status <= CL_COMPLETE)
        return status;
    if (event->queue) {
        /* Any other command might run long, or wait for this very thread. */
        const struct lw_command *command = (const struct lw_command *)event;
        uint64_t serial = command->task.serial;
        lw_workers_assist(&(struct lw_interest){event->queue, command->awaits_turn ? 0 : serial, serial},
                          command->task.team, &event->status);
    } else {
        lw_workers_hurry();
    }
    return lw_event_sleep(event, 0);
}
