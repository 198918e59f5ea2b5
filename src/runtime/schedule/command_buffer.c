#include "runtime/schedule/command_buffer.h"

#include "runtime/base/lock.h"
#include "runtime/objects/error.h"

static void destroy_buffer(void *object)
{
    cl_command_buffer_khr buffer = object;
    for (cl_mutable_command_khr command = buffer->mutable_commands, next; command; command = next) {
        next = command->next;
        lw_release(command);
    }
    lw_sequence_release(buffer->sequence);
    lw_release(buffer->queue);
}

cl_command_buffer_khr lw_command_buffer_new(cl_command_queue queue)
{
    cl_command_buffer_khr buffer =
        lw_object_new(sizeof *buffer, LW_COMMAND_BUFFER, queue->object.context, destroy_buffer);
    if (!buffer || !(buffer->sequence = lw_sequence_new(NULL))) {
        lw_release(buffer);
        return NULL;
    }
    buffer->queue = lw_retain(queue);
    return buffer;
}

static void destroy_command(void *object)
{
    cl_mutable_command_khr command = object;
    lw_release(command->settings.clone);
    lw_release(command->kernel);
}

cl_mutable_command_khr lw_mutable_command_new(cl_command_buffer_khr buffer, cl_kernel kernel)
{
    cl_mutable_command_khr command =
        lw_object_new(sizeof *command, LW_MUTABLE_COMMAND, buffer->object.context, destroy_command);
    if (command) {
        command->buffer = buffer;
        command->kernel = lw_retain(kernel);
    }
    return command;
}

cl_int lw_command_buffer_add(cl_command_buffer_khr buffer, struct lw_command *step, cl_mutable_command_khr command,
                             cl_sync_point_khr *point)
{
    lw_lock(LW_LOCK_RECORDINGS);
    bool was_final = buffer->is_final, added = !was_final && lw_sequence_lengthen(buffer->sequence);
    cl_uint index = buffer->length;
    if (added) {
        lw_sequence_exchange(buffer->sequence, index, step);
        buffer->length++;
        buffer->missing += !step;
    }
    if (added && command) {
        command->index = index;
        command->next = buffer->mutable_commands;
        buffer->mutable_commands = command;
    }
    lw_unlock(LW_LOCK_RECORDINGS);
    if (added) {
        if (point)
            *point = index + 1;
        return CL_SUCCESS;
    }
    lw_release(step);
    lw_release(command);
    return was_final ? lw_fail(CL_INVALID_OPERATION, "another thread has finalized the command buffer")
                     : lw_out_of_memory();
}

bool lw_command_buffer_finalize(cl_command_buffer_khr buffer)
{
    lw_lock(LW_LOCK_RECORDINGS);
    bool was_final = atomic_exchange(&buffer->is_final, true);
    lw_unlock(LW_LOCK_RECORDINGS);
    return !was_final;
}

struct lw_launch_settings lw_mutable_command_settings(cl_mutable_command_khr command)
{
    lw_lock(LW_LOCK_RECORDINGS);
    struct lw_launch_settings settings = command->settings;
    lw_retain(settings.clone);
    lw_unlock(LW_LOCK_RECORDINGS);
    return settings;
}

static void exchange(cl_command_buffer_khr buffer, struct lw_update *update)
{
    struct lw_launch_settings old = update->command->settings;
    update->command->settings = update->settings;
    update->settings = old;
    buffer->missing += !update->step;
    update->step = lw_sequence_exchange(buffer->sequence, update->command->index, update->step);
    buffer->missing -= !update->step;
}

cl_int lw_command_buffer_update(cl_command_buffer_khr buffer, struct lw_update *updates, size_t count)
{
    lw_lock(LW_LOCK_RECORDINGS);
    struct lw_sequence *old = buffer->sequence, *own = old->references == 1 ? old : lw_sequence_new(old);
    if (own)
        buffer->sequence = own;
    for (size_t i = 0; own && i < count; i++)
        exchange(buffer, &updates[i]);
    lw_unlock(LW_LOCK_RECORDINGS);
    if (!own)
        return lw_out_of_memory();
    if (own != old)
        lw_sequence_release(old);
    return CL_SUCCESS;
}

cl_int lw_enqueue_command_buffer(const struct lw_order *order, cl_command_buffer_khr buffer)
{
    lw_lock(LW_LOCK_RECORDINGS);
    struct lw_sequence *sequence = buffer->sequence;
    sequence->references++;
    lw_unlock(LW_LOCK_RECORDINGS);
    return lw_enqueue_sequence(order, sequence);
}
