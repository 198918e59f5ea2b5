#include "api/checks.h"

#include <string.h>

static const struct {
    cl_int code;
    const char *name;
} kinds[] = {
    [0] = {CL_INVALID_PLATFORM, "platform"},
    [LW_DEVICE - LW_PLATFORM] = {CL_INVALID_DEVICE, "device"},
    [LW_CONTEXT - LW_PLATFORM] = {CL_INVALID_CONTEXT, "context"},
    [LW_QUEUE - LW_PLATFORM] = {CL_INVALID_COMMAND_QUEUE, "command queue"},
    [LW_EVENT - LW_PLATFORM] = {CL_INVALID_EVENT, "event"},
    [LW_MEMORY - LW_PLATFORM] = {CL_INVALID_MEM_OBJECT, "memory object"},
    [LW_SAMPLER - LW_PLATFORM] = {CL_INVALID_SAMPLER, "sampler"},
    [LW_PROGRAM - LW_PLATFORM] = {CL_INVALID_PROGRAM, "program"},
    [LW_KERNEL - LW_PLATFORM] = {CL_INVALID_KERNEL, "kernel"},
    [LW_COMMAND_BUFFER - LW_PLATFORM] = {CL_INVALID_COMMAND_BUFFER_KHR, "command buffer"},
    [LW_MUTABLE_COMMAND - LW_PLATFORM] = {CL_INVALID_MUTABLE_COMMAND_KHR, "mutable command"},
    [LW_DEVICE_QUEUE - LW_PLATFORM] = {CL_INVALID_COMMAND_QUEUE, "queue on the device"},
};

cl_int lw_check(const void *handle, enum lw_kind kind)
{
    if (lw_is(handle, kind))
        return CL_SUCCESS;
    if (kind == LW_QUEUE && lw_is(handle, LW_DEVICE_QUEUE))
        return lw_fail(CL_INVALID_COMMAND_QUEUE, "only kernels can use a queue on the device");
    return lw_fail(kinds[kind - LW_PLATFORM].code, "%p is no %s of Lanewise, or has been released", handle,
                   kinds[kind - LW_PLATFORM].name);
}

cl_int lw_check_and_retain(void *handle, enum lw_kind kind)
{
    LW_TRY(lw_check(handle, kind));
    lw_retain(handle);
    return CL_SUCCESS;
}

cl_int lw_check_and_release(void *handle, enum lw_kind kind)
{
    LW_TRY(lw_check(handle, kind));
    lw_release(handle);
    return CL_SUCCESS;
}

cl_int lw_check_list(const void *list, cl_uint length, cl_int code, const char *name)
{
    if ((length == 0) == (list == NULL))
        return CL_SUCCESS;
    return lw_fail(code, "the %s is %sNULL, but its length is %u", name, list ? "not " : "", length);
}

cl_int lw_check_order(const struct lw_order *order)
{
    LW_TRY(lw_check(order->queue, LW_QUEUE));
    LW_TRY(lw_check_list(order->wait_list, order->wait_count, CL_INVALID_EVENT_WAIT_LIST, "wait list"));
    for (cl_uint i = 0; i < order->wait_count; i++) {
        if (!lw_is(order->wait_list[i], LW_EVENT))
            return lw_fail(CL_INVALID_EVENT_WAIT_LIST, "entry %u of the wait list is no event", i);
        LW_TRY(lw_check_same_context(order->queue, order->wait_list[i]));
    }
    return CL_SUCCESS;
}

cl_int lw_check_same_context(cl_command_queue queue, const void *object)
{
    const struct lw_object *header = object;
    if (header->context == queue->object.context)
        return CL_SUCCESS;
    lw_report_to(queue->object.context);
    return lw_fail(CL_INVALID_CONTEXT, "the %s and the queue belong to different contexts",
                   kinds[header->kind - LW_PLATFORM].name);
}

cl_int lw_check_property_names(const cl_properties *properties, cl_int code, size_t *length)
{
    size_t end = 0;
    for (; properties && properties[end]; end += 2)
        for (size_t earlier = 0; earlier < end; earlier += 2)
            if (properties[earlier] == properties[end])
                return lw_fail(code, "property 0x%lx is given twice", properties[end]);
    *length = properties ? end + 1 : 0;
    return CL_SUCCESS;
}

void *lw_created(void *result, cl_int status, cl_int *status_out)
{
    if (status_out)
        *status_out = status;
    return status == CL_SUCCESS ? result : NULL;
}

cl_int lw_answer(struct lw_query query, const void *value, size_t size)
{
    if (query.value && query.size < size)
        return lw_fail(CL_INVALID_VALUE, "the answer has %zu bytes, but there is room for %zu", size, query.size);
    if (query.value && size)
        memcpy(query.value, value, size);
    if (query.size_out)
        *query.size_out = size;
    return CL_SUCCESS;
}

cl_int lw_answer_text(struct lw_query query, const char *text)
{
    return lw_answer(query, text, strlen(text) + 1);
}

cl_int lw_answer_handle(struct lw_query query, const void *handle)
{
    return lw_answer(query, &handle, sizeof handle);
}

cl_int lw_answer_buffer(struct lw_query query, struct lw_buffer *buffer)
{
    cl_int status = buffer->failed ? lw_out_of_memory() : lw_answer(query, buffer->data, buffer->size);
    lw_buffer_free(buffer);
    return status;
}

cl_int lw_unknown_query(cl_uint name)
{
    return lw_fail(CL_INVALID_VALUE, "0x%x is not a query that this object answers", name);
}
