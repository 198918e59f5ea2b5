#include "api/checks.h"
#include "runtime/objects/context.h"

#include <string.h>

static cl_int check_flags(cl_command_queue_properties flags)
{
    if (flags & ~(LW_QUEUE_FLAGS | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT))
        return lw_fail(CL_INVALID_VALUE, "0x%lx has bits that are not properties of queues", flags);
    if ((flags & CL_QUEUE_ON_DEVICE_DEFAULT && !(flags & CL_QUEUE_ON_DEVICE)) ||
        (flags & CL_QUEUE_ON_DEVICE && !(flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)))
        return lw_fail(CL_INVALID_VALUE, "a queue on the device needs CL_QUEUE_ON_DEVICE and out-of-order execution");
    if (flags & CL_QUEUE_ON_DEVICE)
        return lw_fail(CL_INVALID_QUEUE_PROPERTIES, "Lanewise has no queues on the device");
    return CL_SUCCESS;
}

static cl_int create(cl_context context, cl_device_id device, const cl_queue_properties *properties,
                     cl_command_queue *queue)
{
    LW_TRY(lw_check(context, LW_CONTEXT));
    if (!lw_context_has_device(context, device))
        return lw_fail(CL_INVALID_DEVICE, "%p is not a device of the context", (void *)device);
    cl_command_queue_properties flags = 0;
    bool sized = false;
    for (const cl_queue_properties *property = properties; property && *property; property += 2) {
        if (*property == CL_QUEUE_PROPERTIES)
            flags = property[1];
        else if (*property == CL_QUEUE_SIZE)
            sized = true;
        else
            return lw_fail(CL_INVALID_VALUE, "0x%lx is not a property of queues", *property);
    }
    size_t length = 0;
    LW_TRY(lw_check_property_names(properties, CL_INVALID_VALUE, &length));
    LW_TRY(check_flags(flags));
    if (sized)
        return lw_fail(CL_INVALID_VALUE, "only a queue on the device has a size");

    *queue = lw_queue_new(context, device, flags);
    if (!*queue)
        return lw_out_of_memory();
    if (properties)
        memcpy((*queue)->properties, properties, length * sizeof *properties);
    (*queue)->property_length = length;
    return CL_SUCCESS;
}

cl_command_queue lw_api_create_command_queue_with_properties(cl_context context, cl_device_id device,
                                                             const cl_queue_properties *properties, cl_int *status_out)
{
    cl_command_queue queue = NULL;
    cl_int status = create(context, device, properties, &queue);
    return lw_created(queue, status, status_out);
}

cl_command_queue lw_api_create_command_queue(cl_context context, cl_device_id device, cl_command_queue_properties flags,
                                             cl_int *status_out)
{
    cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
    cl_command_queue queue = lw_api_create_command_queue_with_properties(context, device, properties, status_out);
    if (queue)
        queue->property_length = 0;
    return queue;
}

cl_int lw_api_retain_command_queue(cl_command_queue queue)
{
    return lw_check_and_retain(queue, LW_QUEUE);
}

cl_int lw_api_release_command_queue(cl_command_queue queue)
{
    return lw_check_and_release(queue, LW_QUEUE);
}

cl_int lw_api_get_command_queue_info(cl_command_queue queue, cl_command_queue_info name, size_t size, void *value,
                                     size_t *size_out)
{
    LW_TRY(lw_check(queue, LW_QUEUE));
    struct lw_query query = {size, value, size_out};
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return lw_answer_handle(query, queue->object.context);
    case CL_QUEUE_DEVICE:
        return lw_answer_handle(query, queue->device);
    case CL_QUEUE_REFERENCE_COUNT:
        return LW_ANSWER(query, cl_uint, lw_references(queue));
    case CL_QUEUE_PROPERTIES:
        return LW_ANSWER(query, cl_command_queue_properties, queue->flags);
    case CL_QUEUE_PROPERTIES_ARRAY:
        return lw_answer(query, queue->properties, queue->property_length * sizeof *queue->properties);
    case CL_QUEUE_DEVICE_DEFAULT:
        return lw_answer_handle(query, NULL);
    case CL_QUEUE_SIZE:
        return lw_fail(CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size");
    default:
        return lw_unknown_query(name);
    }
}

cl_int lw_api_set_command_queue_property(cl_command_queue queue, cl_command_queue_properties flags, cl_bool enable,
                                         cl_command_queue_properties *old_flags)
{
    LW_TRY(lw_check(queue, LW_QUEUE));
    LW_TRY(check_flags(flags));
    cl_command_queue_properties before = queue->flags, after = enable ? before | flags : before & ~flags;
    if ((before ^ after) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        LW_TRY(lw_queue_finish(queue));
    queue->flags = after;
    if (old_flags)
        *old_flags = before;
    return CL_SUCCESS;
}

/* Commands start without being asked to. */
cl_int lw_api_flush(cl_command_queue queue)
{
    LW_TRY(lw_check(queue, LW_QUEUE));
    return CL_SUCCESS;
}

cl_int lw_api_finish(cl_command_queue queue)
{
    LW_TRY(lw_check(queue, LW_QUEUE));
    return lw_queue_finish(queue);
}
