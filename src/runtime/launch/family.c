#include "runtime/launch/family.h"

#include "runtime/base/clock.h"
#include "runtime/objects/device_queue.h"

#include <stdlib.h>
#include <string.h>

/* Above the size of any queue, since no child starts before its parent has ended. */
enum { MOST_FAMILY_BYTES = 4 * LW_MAX_DEVICE_QUEUE_BYTES, MOST_EVENTS = 16 * LW_MAX_DEVICE_EVENTS };

/* A handle holds the index plus 1, and above that the count of the slot's earlier events, so none is used again. */
struct event {
    int64_t handle;
    uint32_t references; /* of kernels, and one until it has ended; 0 in a free slot */
    uint32_t next_free;  /* an index plus 1, or 0 */
    cl_int status;
    bool is_user;
    struct lw_child_wait *waits;
    uint64_t times[2];
    void *profile; /* where the times go when it is complete, or NULL */
};

static size_t count_events(const struct lw_family *family)
{
    return family->events.size / sizeof(struct event);
}

static struct event *event_at(const struct lw_family *family, size_t index)
{
    return (struct event *)family->events.data + index;
}

static struct event *find_event(const struct lw_family *family, int64_t handle)
{
    uint32_t index = (uint32_t)handle - 1;
    struct event *event = index < count_events(family) ? event_at(family, index) : NULL;
    return event && event->references && event->handle == handle ? event : NULL;
}

/* Moves the other events. Returns 0 if there is no room. */
static int64_t add_event(struct lw_family *family, bool is_user)
{
    struct event *event = NULL;
    int64_t handle = (int64_t)count_events(family) + 1;
    if (family->first_free_event) {
        event = event_at(family, family->first_free_event - 1);
        family->first_free_event = event->next_free;
        handle = (int64_t)(((uint64_t)event->handle + (UINT64_C(1) << 32)) & INT64_MAX);
    } else if (handle <= MOST_EVENTS) {
        event = lw_buffer_extend(&family->events, sizeof *event);
        family->events.failed = false;
    }
    if (event)
        *event = (struct event){.handle = handle, .references = 2, .status = CL_SUBMITTED, .is_user = is_user};
    return event ? handle : 0;
}

static void release(struct lw_family *family, struct event *event)
{
    if (--event->references == 0) {
        event->next_free = family->first_free_event;
        family->first_free_event = (uint32_t)event->handle;
    }
}

static void note_failure(struct lw_member *member, cl_int status)
{
    if (member->status == CL_SUCCESS)
        member->status = status;
}

static void pass_obstacle(struct lw_member *member, cl_int status)
{
    note_failure(member, status < 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS);
    if (--member->obstacles == 0)
        STAILQ_INSERT_TAIL(&member->family->ready, member, link);
}

static void write_times(const struct event *event)
{
    if (event->profile && event->status == CL_COMPLETE)
        memcpy(event->profile, event->times, sizeof event->times);
}

static void end_event(struct lw_family *family, struct event *event, cl_int status)
{
    event->status = status;
    write_times(event);
    for (const struct lw_child_wait *wait = event->waits; wait; wait = wait->next)
        pass_obstacle(wait->member, status);
    event->waits = NULL;
    release(family, event);
}

void lw_family_open(struct lw_family *family, struct lw_member *root)
{
    pthread_mutex_init(&family->lock, NULL);
    STAILQ_INIT(&family->ready);
    *root = (struct lw_member){.family = family, .unfinished = 1};
}

void lw_family_close(struct lw_family *family)
{
    pthread_mutex_destroy(&family->lock);
    lw_buffer_free(&family->events);
}

static int64_t add(struct lw_member *child, uint32_t wait_count, const int64_t *wait_list, bool wants_event)
{
    struct lw_family *family = child->family;
    for (uint32_t i = 0; i < wait_count; i++)
        if (!find_event(family, wait_list[i]))
            return LW_BAD_WAIT_LIST;
    if (family->bytes + child->bytes > MOST_FAMILY_BYTES)
        return LW_QUEUE_IS_FULL;
    if (wants_event && !(child->event = add_event(family, false)))
        return LW_NO_ROOM_FOR_EVENT;
    family->bytes += child->bytes;
    child->parent->unfinished++;
    child->unfinished = 1;
    child->obstacles = wait_count + 1;
    for (uint32_t i = 0; i < wait_count; i++) {
        struct event *event = find_event(family, wait_list[i]);
        if (event && event->status > CL_COMPLETE) {
            child->waits[i] = (struct lw_child_wait){event->waits, child};
            event->waits = &child->waits[i];
        } else {
            pass_obstacle(child, event ? event->status : CL_INVALID_EVENT);
        }
    }
    pass_obstacle(child, CL_COMPLETE);
    return child->event;
}

int64_t lw_family_add(struct lw_member *parent, struct lw_member *child, uint32_t wait_count, const int64_t *wait_list,
                      bool wants_event)
{
    child->parent = parent;
    child->family = parent->family;
    pthread_mutex_lock(&parent->family->lock);
    int64_t result = add(child, wait_count, wait_list, wants_event);
    pthread_mutex_unlock(&parent->family->lock);
    if (result < 0)
        free(child);
    return result;
}

size_t lw_family_take(struct lw_family *family, struct lw_member **members, size_t room)
{
    size_t count = 0;
    pthread_mutex_lock(&family->lock);
    for (; count < room && (members[count] = STAILQ_FIRST(&family->ready)); count++)
        STAILQ_REMOVE_HEAD(&family->ready, link);
    pthread_mutex_unlock(&family->lock);
    return count;
}

void lw_family_end(struct lw_member *member, cl_int status)
{
    struct lw_family *family = member->family;
    pthread_mutex_lock(&family->lock);
    note_failure(member, status);
    for (struct lw_member *parent; --member->unfinished == 0 && (parent = member->parent); member = parent) {
        struct event *event = find_event(family, member->event);
        if (event) {
            event->times[0] = member->ended - member->started;
            event->times[1] = lw_now() - member->started;
            end_event(family, event, member->status);
        }
        note_failure(parent, member->status);
        family->bytes -= member->bytes;
        free(member);
    }
    pthread_mutex_unlock(&family->lock);
}

bool lw_family_fail_user_events(struct lw_family *family)
{
    bool found = false;
    pthread_mutex_lock(&family->lock);
    for (size_t i = 0; i < count_events(family); i++) {
        if (event_at(family, i)->is_user && event_at(family, i)->waits) {
            end_event(family, event_at(family, i), CL_INVALID_EVENT);
            found = true;
        }
    }
    pthread_mutex_unlock(&family->lock);
    return found;
}

/* A kernel that releases too often cannot take away the reference of an event that has not ended. */
static void change(struct lw_family *family, struct event *event, uint32_t question, cl_int status, void *pointer)
{
    bool is_open = event->status > CL_COMPLETE;
    if (question == LW_RETAIN_EVENT) {
        event->references++;
    } else if (question == LW_RELEASE_EVENT && event->references > is_open) {
        release(family, event);
    } else if (question == LW_SET_EVENT && event->is_user && is_open && status <= CL_COMPLETE) {
        end_event(family, event, status);
    } else if (question == LW_PROFILE_EVENT) {
        event->profile = pointer;
        write_times(event);
    }
}

int64_t lw_family_answer(struct lw_family *family, uint32_t question, int64_t handle, int64_t number, void *pointer)
{
    pthread_mutex_lock(&family->lock);
    struct event *event = find_event(family, handle);
    int64_t answer = event != NULL;
    if (question == LW_CREATE_EVENT) {
        answer = add_event(family, true);
        answer = answer ? answer : -1; /* CLK_NULL_EVENT */
    } else if (event) {
        change(family, event, question, (cl_int)number, pointer);
    }
    pthread_mutex_unlock(&family->lock);
    return answer;
}
