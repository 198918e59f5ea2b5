/* A command counts its obstacles: the events that it waits for and, in most cases, its turn in the queue. Whoever
 * removes the last one runs the command or gives it to a worker. */
#include "runtime/schedule/command.h"

#include "runtime/base/lock.h"
#include "runtime/base/thread.h"
#include "runtime/objects/error.h"
#include "runtime/schedule/heir.h"

#include <stdlib.h>

/* Handing a command to another thread would take about as long as running it. */
enum { SHORT_NANOSECONDS = 10000 };

static const struct lw_interest no_interest;

static void run_task(struct lw_task *task, const struct lw_interest *interest);

static void destroy(void *object)
{
    struct lw_command *command = object;
    if (command->clear)
        command->clear(command);
    free(command->dependencies);
    command->event.object.context = NULL;
    lw_release(command->event.queue);
}

void *lw_command_new(size_t size, cl_command_queue queue, cl_command_type type)
{
    struct lw_command *command = lw_object_new(size, LW_EVENT, NULL, destroy);
    if (!command)
        return NULL;
    command->event.object.context = queue->object.context;
    command->event.queue = lw_retain(queue);
    command->event.type = type;
    command->size = size;
    command->event.profiled = queue->flags & CL_QUEUE_PROFILING_ENABLE;
    lw_event_set_status(&command->event, CL_QUEUED);
    command->task = (struct lw_task){.run = run_task, .stream = queue, .team = &queue->device->team};
    return command;
}

bool lw_may_use_anything(const struct lw_command *command, struct lw_svm_extent memory)
{
    (void)command, (void)memory;
    return true;
}

static bool can_run_here(const struct lw_command *command)
{
    cl_command_type type = command->event.type;
    bool runs_kernels =
        type == CL_COMMAND_NDRANGE_KERNEL || type == CL_COMMAND_TASK || type == CL_COMMAND_COMMAND_BUFFER_KHR;
    return !runs_kernels || lw_thread_has_stack();
}

static void remove_obstacle(struct lw_command *command, struct lw_command **ready)
{
    /* Whoever has the last one has the command alone. */
    if (command->obstacles > 1 && atomic_fetch_sub(&command->obstacles, 1) > 1)
        return;
    atomic_store_explicit(&command->obstacles, 0, memory_order_relaxed);
    lw_event_set_status(&command->event, CL_SUBMITTED);
    command->next_ready = *ready;
    *ready = command;
}

static void leave_queue(struct lw_command *command, struct lw_command **ready)
{
    cl_command_queue queue = command->event.queue;
    *(command->older ? &command->older->newer : &queue->oldest) = command->newer;
    *(command->newer ? &command->newer->older : &queue->newest) = command->older;
    queue->length--;
    if (queue->barrier == command)
        queue->barrier = NULL;
    if (!command->older && command->newer && command->newer->awaits_turn)
        remove_obstacle(command->newer, ready);
}

static void inherit_failure(struct lw_command *command, cl_event failed)
{
    command->refusal = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    if (failed->queue && ((struct lw_command *)failed)->faulted)
        command->faulted = true;
}

/* Returns the commands that have become ready. */
static struct lw_command *end_event(cl_event event, cl_int status)
{
    struct lw_command *ready = NULL;
    /* It has been disowned, because this very thread has forked. */
    if (event->status <= CL_COMPLETE)
        return NULL;
    enum lw_lock_id lock = lw_event_lock(event);
    lw_lock(lock);
    lw_event_set_status(event, status);
    for (struct lw_dependency *dependency = event->dependents, *next; dependency; dependency = next) {
        next = dependency->next;
        if (status < 0 && dependency->inherits_failure)
            inherit_failure(dependency->command, event);
        remove_obstacle(dependency->command, &ready);
    }
    event->dependents = NULL;
    if (event->queue)
        leave_queue((struct lw_command *)event, &ready);
    lw_unlock(lock);
    return ready;
}

static cl_int execute(struct lw_command *command)
{
    cl_int status = command->refusal;
    if (status == CL_SUCCESS) {
        lw_report_to(command->event.object.context);
        lw_event_set_status(&command->event, CL_RUNNING);
        lw_event_announce(&command->event);
        status = command->run ? command->run(command) : CL_SUCCESS;
    }
    if (status != CL_SUCCESS && status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        command->faulted = true;
    if (command->faulted)
        atomic_compare_exchange_strong(&command->event.queue->failure, &(int){CL_SUCCESS}, status);
    /* Whoever sees the command end may count on its objects being released. */
    void (*clear)(struct lw_command *) = command->clear;
    command->clear = NULL;
    if (clear)
        clear(command);
    return status;
}

/* Adds one ready command of this interest and team to `kept` if that is empty, and any that no worker can take. If this
 * thread `comes_back` for short ones, they wake nobody. */
static struct lw_command *hand_out(struct lw_command *ready, struct lw_command *kept,
                                   const struct lw_interest *interest, const struct lw_team *team, bool comes_back)
{
    for (struct lw_command *command = ready, *next; command; command = next) {
        next = command->next_ready;
        if (kept || !lw_is_of_interest(interest, &command->task) || command->task.team != team) {
            if (lw_workers_post(&command->task, comes_back && command->nanoseconds <= SHORT_NANOSECONDS))
                continue;
            if (!can_run_here(command))
                command->refusal =
                    lw_fail(CL_OUT_OF_RESOURCES,
                            "no worker thread can be started, and this thread has too little stack for a kernel");
        }
        command->next_ready = kept;
        kept = command;
    }
    return kept;
}

/* Runs a list of ready commands, and goes on with those of interest that follow from them. */
static void drive(struct lw_command *kept, const struct lw_interest *interest)
{
    while (kept) {
        struct lw_command *command = kept;
        kept = command->next_ready;
        struct lw_command *ready = end_event(&command->event, execute(command));
        /* A callback may take long, so nothing is kept waiting for this thread then. */
        bool has_watchers = command->event.watchers;
        if (ready)
            kept = hand_out(ready, kept, has_watchers ? &no_interest : interest, command->task.team,
                            !has_watchers && interest != &no_interest && !lw_is_of_interest(interest, &command->task));
        lw_event_announce(&command->event);
        lw_release(command);
    }
}

static void run_task(struct lw_task *task, const struct lw_interest *interest)
{
    struct lw_command *command = (struct lw_command *)((char *)task - offsetof(struct lw_command, task));
    command->next_ready = NULL;
    drive(command, interest);
}

static void depend(struct lw_command *command, struct lw_dependency *dependency, cl_event event, bool inherits_failure)
{
    if (event->status > CL_COMPLETE) {
        *dependency = (struct lw_dependency){event->dependents, command, inherits_failure};
        event->dependents = dependency;
        command->obstacles++;
    } else if (event->status < 0 && inherits_failure) {
        inherit_failure(command, event);
    }
}

/* Returns the command if it is ready. */
static struct lw_command *enter_queue(const struct lw_order *order, struct lw_command *command)
{
    cl_command_queue queue = order->queue;
    cl_command_type type = command->event.type;
    bool waits_for_all = (type == CL_COMMAND_MARKER || type == CL_COMMAND_BARRIER) && order->wait_count == 0;
    command->awaits_turn = waits_for_all || !(queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);

    atomic_store_explicit(&command->obstacles, 1, memory_order_relaxed);
    for (cl_uint i = 0; i < order->wait_count; i++) {
        lw_lock(lw_event_lock(order->wait_list[i]));
        depend(command, &command->dependencies[i], order->wait_list[i], true);
        lw_unlock(lw_event_lock(order->wait_list[i]));
    }

    lw_lock(queue->lock);
    command->task.serial = ++queue->serial;
    if (command->awaits_turn && queue->newest)
        command->obstacles++;
    if (!command->awaits_turn && queue->barrier)
        depend(command, &command->on_barrier, &queue->barrier->event, false);
    if (type == CL_COMMAND_BARRIER)
        queue->barrier = command;
    command->older = queue->newest;
    *(queue->newest ? &queue->newest->newer : &queue->oldest) = command;
    queue->newest = command;
    queue->length++;
    struct lw_command *ready = NULL;
    remove_obstacle(command, &ready);
    lw_unlock(queue->lock);
    return ready;
}

static bool runs_at_once(const struct lw_order *order, const struct lw_command *command)
{
    /* Applications reuse their memory right after a write that does not block, though they must not. */
    cl_command_type type = command->event.type;
    bool is_write =
        type == CL_COMMAND_WRITE_BUFFER || type == CL_COMMAND_WRITE_BUFFER_RECT || type == CL_COMMAND_WRITE_IMAGE;
    return (order->blocking || is_write || (command->nanoseconds <= SHORT_NANOSECONDS && !command->is_guess)) &&
           can_run_here(command);
}

static cl_int block(struct lw_command *command)
{
    cl_int status = lw_event_wait(&command->event);
    if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        return lw_fail(status, "the command did not run, since an event that it waits for has failed");
    return lw_queue_report_failure(command->event.queue);
}

cl_int lw_enqueue(const struct lw_order *order, struct lw_command *command)
{
    if (order->step) {
        *order->step = command;
        return CL_SUCCESS;
    }
    if (order->wait_count && !(command->dependencies = calloc(order->wait_count, sizeof *command->dependencies))) {
        lw_release(command);
        return lw_out_of_memory();
    }
    lw_name_heir();
    lw_queue_make_room(order->queue);

    /* The first reference is the scheduler's. */
    struct lw_command *held = order->event || order->blocking ? lw_retain(command) : NULL;
    bool is_long = command->nanoseconds > SHORT_NANOSECONDS;
    struct lw_command *ready = enter_queue(order, command);
    if (ready)
        drive(runs_at_once(order, ready) ? ready : hand_out(ready, NULL, &no_interest, NULL, !lw_workers_is_working()),
              &no_interest);
    else if (is_long && !order->blocking)
        lw_workers_hurry();

    cl_int status = held && order->blocking ? block(held) : CL_SUCCESS;
    if (order->event && status == CL_SUCCESS)
        *order->event = (cl_event)held;
    else
        lw_release(held);
    return status;
}

cl_int lw_enqueue_nothing(const struct lw_order *order, cl_command_type type)
{
    struct lw_command *command = lw_command_new(sizeof *command, order->queue, type);
    return command ? lw_enqueue(order, command) : lw_out_of_memory();
}

void lw_end_user_event(cl_event event, cl_int status)
{
    lw_retain(event);
    struct lw_command *kept = hand_out(end_event(event, status), NULL, &no_interest, NULL, false);
    lw_event_announce(event);
    lw_release(event);
    drive(kept, &no_interest);
}

void lw_command_disown(struct lw_command *command)
{
    for (struct lw_command *rest = NULL; command; command = rest, rest = rest ? rest->next_ready : NULL) {
        command->refusal = command->event.queue->failure = CL_OUT_OF_RESOURCES;
        command->faulted = true;
        command->event.watchers = NULL;
        for (struct lw_command *ready = end_event(&command->event, CL_OUT_OF_RESOURCES), *next; ready; ready = next) {
            next = ready->next_ready;
            ready->next_ready = rest;
            rest = ready;
        }
    }
}
