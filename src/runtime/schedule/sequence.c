/* A step never enters a queue and never changes. Each run works on a copy of it, so runs may overlap. */
#include "runtime/schedule/sequence.h"

#include "runtime/objects/error.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

struct replay {
    struct lw_command command;
    struct lw_sequence *sequence;     /* retained */
    alignas(max_align_t) char room[]; /* for the running step */
};

static struct lw_command **steps_of(const struct lw_sequence *sequence)
{
    return (struct lw_command **)sequence->steps.data;
}

size_t lw_sequence_length(const struct lw_sequence *sequence)
{
    return sequence->steps.size / sizeof(struct lw_command *);
}

struct lw_sequence *lw_sequence_new(const struct lw_sequence *model)
{
    struct lw_sequence *sequence = calloc(1, sizeof *sequence);
    if (!sequence)
        return NULL;
    sequence->references = 1;
    if (!model)
        return sequence;
    lw_buffer_append(&sequence->steps, model->steps.data, model->steps.size);
    if (sequence->steps.failed) {
        free(sequence);
        return NULL;
    }
    for (size_t i = 0; i < lw_sequence_length(sequence); i++)
        lw_retain(steps_of(sequence)[i]);
    sequence->largest = model->largest;
    sequence->nanoseconds = model->nanoseconds;
    sequence->is_guess = model->is_guess;
    sequence->may_wait = model->may_wait;
    return sequence;
}

void lw_sequence_release(struct lw_sequence *sequence)
{
    if (!sequence || atomic_fetch_sub(&sequence->references, 1) != 1)
        return;
    for (size_t i = 0; i < lw_sequence_length(sequence); i++)
        lw_release(steps_of(sequence)[i]);
    lw_buffer_free(&sequence->steps);
    free(sequence);
}

bool lw_sequence_lengthen(struct lw_sequence *sequence)
{
    struct lw_command **place = lw_buffer_extend(&sequence->steps, sizeof *place);
    sequence->steps.failed = false;
    if (place)
        *place = NULL;
    return place;
}

struct lw_command *lw_sequence_exchange(struct lw_sequence *sequence, size_t index, struct lw_command *step)
{
    struct lw_command *old = steps_of(sequence)[index];
    steps_of(sequence)[index] = step;
    if (step) {
        sequence->largest = LW_MAX(sequence->largest, step->size);
        sequence->nanoseconds = LW_MAX(sequence->nanoseconds, step->nanoseconds);
        sequence->is_guess |= step->is_guess;
        sequence->may_wait |= step->task.may_wait;
    }
    return old;
}

/* The event is left out: it counts references, and a step's run looks only at its queue. */
static struct lw_command *copy_step(struct replay *replay, const struct lw_command *step)
{
    struct lw_command *copy = (struct lw_command *)replay->room;
    memcpy(replay->room + sizeof step->event, (const char *)step + sizeof step->event, step->size - sizeof step->event);
    copy->event.queue = replay->command.event.queue;
    copy->task = replay->command.task;
    return copy;
}

static cl_int run(struct lw_command *command)
{
    struct replay *replay = (struct replay *)command;
    struct lw_sequence *sequence = replay->sequence;
    cl_int first_failure = CL_SUCCESS;
    uint64_t longest = 0;
    for (size_t i = 0; i < lw_sequence_length(sequence); i++) {
        const struct lw_command *step = steps_of(sequence)[i];
        if (!step || !step->run)
            continue;
        struct lw_command *copy = copy_step(replay, step);
        if (copy->refresh)
            copy->refresh(copy);
        longest = LW_MAX(longest, copy->nanoseconds);
        cl_int status = copy->run(copy);
        first_failure = first_failure == CL_SUCCESS ? status : first_failure;
    }
    atomic_store_explicit(&sequence->nanoseconds, longest, memory_order_relaxed);
    return first_failure;
}

static void clear(struct lw_command *command)
{
    lw_sequence_release(((struct replay *)command)->sequence);
}

cl_int lw_enqueue_sequence(const struct lw_order *order, struct lw_sequence *sequence)
{
    struct replay *replay =
        lw_command_new(sizeof *replay + sequence->largest, order->queue, CL_COMMAND_COMMAND_BUFFER_KHR);
    if (!replay) {
        lw_sequence_release(sequence);
        return lw_out_of_memory();
    }
    replay->sequence = sequence;
    replay->command.run = run;
    replay->command.clear = clear;
    replay->command.may_use = lw_may_use_anything;
    /* So it runs in the caller just if each of its steps would have. */
    replay->command.nanoseconds = atomic_load_explicit(&sequence->nanoseconds, memory_order_relaxed);
    replay->command.is_guess = sequence->is_guess;
    replay->command.task.may_wait = sequence->may_wait;
    return lw_enqueue(order, &replay->command);
}
