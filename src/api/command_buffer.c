/* Making, finalizing and enqueueing command buffers. */
#include "api/recording.h"

#include <string.h>

static cl_int create(cl_uint queue_count, const cl_command_queue *queues, const cl_properties *properties,
                     cl_command_buffer_khr *made)
{
    if (queue_count != 1 || !queues)
        return lw_fail(CL_INVALID_VALUE, "a command buffer has one queue, not %u", queues ? queue_count : 0);
    LW_TRY(lw_check(queues[0], LW_QUEUE));
    cl_bitfield flags = 0, asserts = 0;
    size_t length = 0;
    const struct lw_bits_property known[] = {
        {CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR | CL_COMMAND_BUFFER_MUTABLE_KHR, &flags},
        {CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR, CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR,
         &asserts},
    };
    LW_TRY(lw_read_bits_properties(properties, known, &length));

    cl_command_buffer_khr commands = *made = lw_command_buffer_new(queues[0]);
    if (!commands)
        return lw_out_of_memory();
    commands->flags = flags;
    commands->asserts = asserts;
    commands->property_length = length;
    if (properties)
        memcpy(commands->properties, properties, length * sizeof *properties);
    return CL_SUCCESS;
}

cl_command_buffer_khr lw_api_create_command_buffer(cl_uint queue_count, const cl_command_queue *queues,
                                                   const cl_properties *properties, cl_int *status_out)
{
    cl_command_buffer_khr commands = NULL;
    cl_int status = create(queue_count, queues, properties, &commands);
    return lw_created(commands, status, status_out);
}

cl_int lw_api_retain_command_buffer(cl_command_buffer_khr commands)
{
    return lw_check_and_retain(commands, LW_COMMAND_BUFFER);
}

cl_int lw_api_release_command_buffer(cl_command_buffer_khr commands)
{
    return lw_check_and_release(commands, LW_COMMAND_BUFFER);
}

cl_int lw_api_finalize_command_buffer(cl_command_buffer_khr commands)
{
    LW_TRY(lw_check(commands, LW_COMMAND_BUFFER));
    if (!lw_command_buffer_finalize(commands))
        return lw_fail(CL_INVALID_OPERATION, "the command buffer has been finalized before");
    return CL_SUCCESS;
}

static cl_int check_substitute(cl_command_buffer_khr commands, cl_uint queue_count, const cl_command_queue *queues)
{
    if (queue_count != 1)
        return lw_fail(CL_INVALID_VALUE, "a command buffer runs on one queue, not on %u", queue_count);
    LW_TRY(lw_check(queues[0], LW_QUEUE));
    if (queues[0]->device != commands->queue->device)
        return lw_fail(CL_INVALID_DEVICE, "the command buffer was recorded for another device than the queue's");
    return lw_check_same_context(queues[0], commands);
}

cl_int lw_api_enqueue_command_buffer(cl_uint queue_count, cl_command_queue *queues, cl_command_buffer_khr commands,
                                     cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    LW_TRY(lw_check(commands, LW_COMMAND_BUFFER));
    if (!commands->is_final)
        return lw_fail(CL_INVALID_OPERATION, "the command buffer has not been finalized");
    if (commands->missing)
        return lw_fail(CL_INVALID_OPERATION, "%u launches of the command buffer have arguments that are not set",
                       commands->missing);
    LW_TRY(lw_check_list(queues, queue_count, CL_INVALID_VALUE, "list of queues"));
    if (queues)
        LW_TRY(check_substitute(commands, queue_count, queues));
    struct lw_order order = {queues ? queues[0] : commands->queue, wait_count, wait_list, event, false, NULL};
    LW_TRY(lw_check_order(&order));
    return lw_enqueue_command_buffer(&order, commands);
}

static cl_command_buffer_state_khr state_of(cl_command_buffer_khr commands)
{
    if (!commands->is_final)
        return CL_COMMAND_BUFFER_STATE_RECORDING_KHR;
    return commands->missing ? CL_COMMAND_BUFFER_STATE_FINALIZED_KHR : CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR;
}

cl_int lw_api_get_command_buffer_info(cl_command_buffer_khr commands, cl_uint name, size_t size, void *value,
                                      size_t *size_out)
{
    LW_TRY(lw_check(commands, LW_COMMAND_BUFFER));
    struct lw_query query = {size, value, size_out};
    switch (name) {
    case CL_COMMAND_BUFFER_NUM_QUEUES_KHR:
        return LW_ANSWER(query, cl_uint, 1);
    case CL_COMMAND_BUFFER_QUEUES_KHR:
        return lw_answer_handle(query, commands->queue);
    case CL_COMMAND_BUFFER_CONTEXT_KHR:
        return lw_answer_handle(query, commands->object.context);
    case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR:
        return LW_ANSWER(query, cl_uint, lw_references(commands));
    case CL_COMMAND_BUFFER_STATE_KHR:
        return LW_ANSWER(query, cl_command_buffer_state_khr, state_of(commands));
    case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:
        return lw_answer(query, commands->properties, commands->property_length * sizeof *commands->properties);
    default:
        return lw_unknown_query(name);
    }
}
