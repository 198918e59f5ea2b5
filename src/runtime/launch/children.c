#include "runtime/launch/children.h"

#include "runtime/base/clock.h"
#include "runtime/launch/child_calls.h"
#include "runtime/launch/family.h"
#include "runtime/launch/tiling.h"
#include "runtime/objects/device_queue.h"
#include "runtime/objects/error.h"

#include <stdlib.h>

enum { ROUND = 256 }; /* the most children that are planned at once */

struct child {
    struct lw_member *member;
    struct lw_command *command; /* NULL if there is nothing to run */
    cl_int status;
};

/* The literal is a buffer, so that the checks know its bounds. Its pointers may lead wherever the origin's do. */
static void bind_arguments(cl_kernel kernel, const struct lw_member *member, cl_mem literal)
{
    const struct lw_kernel_run *origin = member->family->origin;
    const struct lw_kernel_info *info = member->routine->info;
    kernel->module = origin->module;
    kernel->routine = member->routine;
    kernel->reach = LW_REACH_SYSTEM;
    kernel->arguments = (char *)&kernel->bindings[info->argument_count];
    lw_kernel_bind(kernel, 0, (struct lw_binding){.memory = literal, .address = literal->data}, &literal->data);
    for (uint32_t i = 1; i < info->argument_count; i++)
        lw_kernel_bind(kernel, i, (struct lw_binding){.local_bytes = member->local_bytes[i - 1]}, &(uint64_t){0});
}

/* As a step of a command buffer is: see sequence.h. */
static cl_int plan(struct lw_member *member, struct lw_command **command)
{
    const struct lw_kernel_run *origin = member->family->origin;
    const struct lw_kernel_info *info = member->routine->info;
    struct lw_order order = {.queue = origin->command.event.queue, .step = command};
    struct lw_launch range = lw_range_of(&member->range);
    if (!lw_volume(range.global_size))
        return CL_SUCCESS;
    cl_kernel kernel =
        calloc(1, sizeof *kernel + info->argument_count * sizeof(struct lw_binding) + info->argument_bytes);
    cl_mem literal = lw_memory_new(order.queue->object.context, CL_MEM_OBJECT_BUFFER, CL_MEM_READ_ONLY,
                                   member->literal_bytes, member->literal);
    if (kernel && literal)
        bind_arguments(kernel, member, literal);
    cl_int status =
        kernel && literal ? lw_enqueue_kernel(&order, CL_COMMAND_NDRANGE_KERNEL, kernel, &range) : lw_out_of_memory();
    lw_release(literal);
    free(kernel);
    struct lw_kernel_run *run = (struct lw_kernel_run *)*command;
    if (run) {
        run->command.task = origin->command.task;
        run->launch.member = member;
        run->origin = origin;
        run->follows_svm_pointers = origin->follows_svm_pointers;
    }
    return status;
}

static void run_children(void *data, uint64_t first, uint64_t end)
{
    for (struct child *child = (struct child *)data + first; first < end; first++, child++) {
        struct lw_kernel_run *run = (struct lw_kernel_run *)child->command;
        child->member->started = lw_now();
        if (run)
            child->status = (run->run_alone ? run->run_alone : run->command.run)(child->command);
        child->member->ended = lw_now();
    }
}

/* A child of several tiles has all threads to itself. Those of one tile run side by side, unless they are watched. */
static void run_round(const struct lw_task *task, struct lw_member **members, size_t count)
{
    struct child children[ROUND];
    size_t small = 0, large = count;
    for (size_t i = 0; i < count; i++) {
        struct child child = {.member = members[i]};
        if (child.member->routine && child.member->status == CL_SUCCESS)
            child.status = plan(child.member, &child.command);
        bool is_small = child.command && !lw_launch_supervisor &&
                        lw_volume(((struct lw_kernel_run *)child.command)->launch.tile_count) == 1;
        children[is_small ? small++ : --large] = child;
    }
    if (small)
        lw_workers_share(
            task,
            &(struct lw_loop){.run = run_children, .data = children, .count = small, .nanoseconds = LW_UNKNOWN_COST});
    for (size_t i = count; i > large; i--)
        run_children(children, i - 1, i);
    for (size_t i = 0; i < count; i++) {
        lw_release(children[i].command);
        lw_family_end(children[i].member, children[i].status);
    }
}

static void run_descendants(struct lw_family *family)
{
    struct lw_member *members[ROUND];
    for (size_t count; (count = lw_family_take(family, members, ROUND));)
        run_round(&family->origin->command.task, members, count);
}

static cl_int run_family(struct lw_command *command)
{
    struct lw_kernel_run *run = (struct lw_kernel_run *)command;
    const char *name = run->routine->info->name;
    struct lw_family family = {.origin = run, .default_queue = run->default_queue};
    struct lw_member root;
    lw_family_open(&family, &root);
    run->launch.member = &root;
    lw_family_end(&root, run->run_alone(command));
    run->launch.member = NULL;
    run_descendants(&family);
    bool is_stuck = false;
    for (; lw_family_fail_user_events(&family); is_stuck = true)
        run_descendants(&family);
    lw_family_close(&family);
    if (family.refusal)
        lw_fail(CL_OUT_OF_RESOURCES, "kernel %s or a child of it could not enqueue: %s", name, family.refusal);
    if (is_stuck || root.status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        return lw_fail(CL_OUT_OF_RESOURCES, "a child of kernel %s waits for a user event that %s", name,
                       is_stuck ? "no kernel has set" : "has failed");
    return root.status;
}

void lw_allow_children(struct lw_kernel_run *run, cl_kernel kernel)
{
    cl_command_queue queue = run->command.event.queue;
    run->launch.enqueue = lw_enqueue_child;
    run->launch.ask = lw_answer_kernel;
    run->default_queue = lw_default_queue_handle(queue->object.context, queue->device);
    run->follows_svm_pointers |= (kernel->reach & ~LW_REACH_SYSTEM) != 0; /* its children may */
    run->run_alone = run->command.run;
    run->command.run = run_family;
    /* Its own cost says nothing of its children's, so it must not run inside the call that enqueues it. */
    run->command.nanoseconds = LW_UNKNOWN_COST;
    run->command.refresh = NULL;
}

void lw_rehearse(struct lw_launch *launch, struct lw_member *stand_in)
{
    if (launch->member) {
        *stand_in = (struct lw_member){.family = launch->member->family, .is_rehearsal = true};
        launch->member = stand_in;
    }
}
