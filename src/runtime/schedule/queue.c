#include "runtime/schedule/queue.h"

#include "runtime/base/lock.h"
#include "runtime/objects/error.h"
#include "runtime/schedule/command.h"
#include "support/buffer.h"

#include <pthread.h>

enum { ROOM = 1024, ROOM_MADE_AT_ONCE = ROOM / 4, PATIENCE_SECONDS = 1 };

/* Guarded by LW_LOCK_QUEUES. */
static LIST_HEAD(, _cl_command_queue) queues;
static unsigned queues_made;

/* A command that has ended keeps its place in memory and its link to the next. */
static void disown_commands(void)
{
    lw_workers_forget();
    for (cl_command_queue queue = LIST_FIRST(&queues); queue; queue = LIST_NEXT(queue, link))
        for (struct lw_command *command = queue->oldest; command; command = command->newer)
            if (command->obstacles == 0 && command->event.status > CL_COMPLETE)
                lw_command_disown(command);
}

__attribute__((constructor)) static void follow_forks(void)
{
    pthread_atfork(NULL, NULL, disown_commands);
}

static void destroy(void *object)
{
    cl_command_queue queue = object;
    lw_lock(LW_LOCK_QUEUES);
    LIST_REMOVE(queue, link);
    lw_unlock(LW_LOCK_QUEUES);
    lw_release(queue->device);
}

cl_command_queue lw_queue_new(cl_context context, cl_device_id device, cl_command_queue_properties flags)
{
    cl_command_queue queue = lw_object_new(sizeof *queue, LW_QUEUE, context, destroy);
    if (!queue)
        return NULL;
    queue->device = lw_retain(device);
    queue->flags = flags;
    lw_lock(LW_LOCK_QUEUES);
    queue->lock = LW_LOCK_EVENTS + queues_made++ % LW_EVENT_LOCKS;
    LIST_INSERT_HEAD(&queues, queue, link);
    lw_unlock(LW_LOCK_QUEUES);
    return queue;
}

bool lw_queues_have_work(void)
{
    lw_lock(LW_LOCK_QUEUES);
    cl_command_queue queue = LIST_FIRST(&queues);
    while (queue && queue->length == 0)
        queue = LIST_NEXT(queue, link);
    lw_unlock(LW_LOCK_QUEUES);
    return queue;
}

/* Retains a command up to the serial number `*last`, which is set if it is 0: if possible, one that ends after all. */
static struct lw_command *unfinished_command(cl_command_queue queue, uint64_t *last)
{
    lw_lock(queue->lock);
    if (!*last)
        *last = queue->serial;
    struct lw_command *command = queue->newest;
    if (command && (!command->awaits_turn || command->task.serial > *last))
        command = queue->oldest;
    command = command && command->task.serial <= *last ? lw_retain(command) : NULL;
    lw_unlock(queue->lock);
    return command;
}

cl_int lw_queue_finish(cl_command_queue queue)
{
    uint64_t last = 0;
    for (struct lw_command *command; queue->length > 0 && (command = unfinished_command(queue, &last));) {
        lw_event_wait(&command->event);
        lw_release(command);
    }
    return lw_queue_report_failure(queue);
}

static void gather_users(cl_command_queue queue, struct lw_svm_extent memory, struct lw_buffer *users)
{
    lw_lock(queue->lock);
    for (struct lw_command *command = queue->oldest; command; command = command->newer) {
        bool is_user = command->may_use && command->may_use(command, memory);
        cl_event *place = is_user ? lw_buffer_extend(users, sizeof *place) : NULL;
        if (place)
            *place = lw_retain(command);
    }
    lw_unlock(queue->lock);
}

cl_int lw_wait_for_users(cl_context context, struct lw_svm_extent memory)
{
    struct lw_buffer users = {0};
    lw_lock(LW_LOCK_QUEUES);
    for (cl_command_queue queue = LIST_FIRST(&queues); queue; queue = LIST_NEXT(queue, link))
        if (queue->object.context == context)
            gather_users(queue, memory, &users);
    lw_unlock(LW_LOCK_QUEUES);

    cl_event *events = (cl_event *)users.data;
    for (size_t i = 0; i < users.size / sizeof *events; i++) {
        lw_event_wait(events[i]);
        lw_release(events[i]);
    }
    bool is_complete = !users.failed;
    lw_buffer_free(&users);
    return is_complete ? CL_SUCCESS : lw_out_of_memory();
}

cl_int lw_queue_report_failure(cl_command_queue queue)
{
    cl_int failure = queue->failure ? atomic_exchange(&queue->failure, CL_SUCCESS) : CL_SUCCESS;
    if (failure == CL_SUCCESS)
        return CL_SUCCESS;
    return lw_fail(CL_OUT_OF_RESOURCES, "a command in this queue has failed with %s", lw_error_name(failure));
}

void lw_queue_make_room(cl_command_queue queue)
{
    size_t length = queue->length;
    if (length < ROOM + queue->extra_room || lw_user_events_pending() || lw_workers_is_working())
        return;
    lw_workers_hurry();
    lw_lock(queue->lock);
    struct lw_command *command = queue->oldest;
    for (int i = 0; command && i < ROOM_MADE_AT_ONCE; i++)
        command = command->newer;
    lw_retain(command);
    lw_unlock(queue->lock);
    if (!command)
        return;
    /* A queue that stands still may be waiting for this thread, through shared memory or a callback. */
    while (lw_event_sleep(&command->event, PATIENCE_SECONDS) > CL_COMPLETE) {
        if (queue->length >= length) {
            queue->extra_room = 2 * queue->extra_room + ROOM;
            break;
        }
        length = queue->length;
    }
    lw_release(command);
}
