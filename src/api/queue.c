#include "api/checks.h"
#include "runtime/objects/context.h"
#include "runtime/objects/device_queue.h"

#include <string.h>

static cl_int check_flags(cl_command_queue_properties flags)
{
    if (flags & ~(LW_QUEUE_FLAGS | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT))
        return lw_fail(CL_INVALID_VALUE, "0x%lx has bits that are not properties of queues", flags);
    if ((flags & CL_QUEUE_ON_DEVICE_DEFAULT && !(flags & CL_QUEUE_ON_DEVICE)) ||
        (flags & CL_QUEUE_ON_DEVICE && !(flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)))
        return lw_fail(CL_INVALID_VALUE, "a queue on the device needs CL_QUEUE_ON_DEVICE and out-of-order execution");
    return CL_SUCCESS;
}

static cl_int create_on_device(cl_context context, struct lw_device_queue model, const cl_queue_properties *size,
                               const cl_queue_properties *properties, cl_command_queue *queue)
{
    if (size && *size > LW_MAX_DEVICE_QUEUE_BYTES)
        return lw_fail(CL_INVALID_VALUE, "a queue has at most %d bytes, not %lu", LW_MAX_DEVICE_QUEUE_BYTES, *size);
    model.size = size && *size ? (cl_uint)*size : LW_PREFERRED_DEVICE_QUEUE_BYTES;
    memcpy(model.properties, properties, model.property_length * sizeof *properties);
    *queue = (cl_command_queue)lw_device_queue_new(context, &model);
    return *queue ? CL_SUCCESS : lw_out_of_memory();
}

static cl_int create(cl_context context, cl_device_id device, const cl_queue_properties *properties,
                     cl_command_queue *queue)
{
    LW_TRY(lw_check(context, LW_CONTEXT));
    if (!lw_context_has_device(context, device))
        return lw_fail(CL_INVALID_DEVICE, "%p is not a device of the context", (void *)device);
    cl_command_queue_properties flags = 0;
    const cl_queue_properties *size = NULL;
    for (const cl_queue_properties *property = properties; property && *property; property += 2) {
        if (*property == CL_QUEUE_PROPERTIES)
            flags = property[1];
        else if (*property == CL_QUEUE_SIZE)
            size = &property[1];
        else
            return lw_fail(CL_INVALID_VALUE, "0x%lx is not a property of queues", *property);
    }
    size_t length = 0;
    LW_TRY(lw_check_property_names(properties, CL_INVALID_VALUE, &length));
    LW_TRY(check_flags(flags));
    if (properties && flags & CL_QUEUE_ON_DEVICE)
        return create_on_device(context,
                                (struct lw_device_queue){.device = device, .flags = flags, .property_length = length},
                                size, properties, queue);
    if (size)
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
    if (flags & CL_QUEUE_ON_DEVICE)
        return lw_created(
            NULL, lw_fail(CL_INVALID_VALUE, "only clCreateCommandQueueWithProperties makes queues on the device"),
            status_out);
    cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
    cl_command_queue queue = lw_api_create_command_queue_with_properties(context, device, properties, status_out);
    if (queue)
        queue->property_length = 0;
    return queue;
}

static enum lw_kind kind_of(cl_command_queue queue)
{
    return lw_is(queue, LW_DEVICE_QUEUE) ? LW_DEVICE_QUEUE : LW_QUEUE;
}

cl_int lw_api_retain_command_queue(cl_command_queue queue)
{
    return lw_check_and_retain(queue, kind_of(queue));
}

cl_int lw_api_release_command_queue(cl_command_queue queue)
{
    return lw_check_and_release(queue, kind_of(queue));
}

cl_int lw_api_get_command_queue_info(cl_command_queue queue, cl_command_queue_info name, size_t size, void *value,
                                     size_t *size_out)
{
    LW_TRY(lw_check(queue, kind_of(queue)));
    struct lw_query query = {size, value, size_out};
    const struct lw_object *object = (const void *)queue;
    cl_context context = object->context;
    const struct lw_device_queue *other = object->kind == LW_DEVICE_QUEUE ? (const void *)queue : NULL;
    cl_device_id device = other ? other->device : queue->device;
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return lw_answer_handle(query, context);
    case CL_QUEUE_DEVICE:
        return lw_answer_handle(query, device);
    case CL_QUEUE_REFERENCE_COUNT:
        return LW_ANSWER(query, cl_uint, lw_references(queue));
    case CL_QUEUE_PROPERTIES:
        return LW_ANSWER(query, cl_command_queue_properties, other ? other->flags : queue->flags);
    case CL_QUEUE_PROPERTIES_ARRAY:
        return lw_answer(query, other ? other->properties : queue->properties,
                         (other ? other->property_length : queue->property_length) * sizeof(cl_queue_properties));
    case CL_QUEUE_DEVICE_DEFAULT:
        return lw_answer_handle(query, lw_default_queue(context, device));
    case CL_QUEUE_SIZE:
        return other ? LW_ANSWER(query, cl_uint, other->size)
                     : lw_fail(CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size");
    default:
        return lw_unknown_query(name);
    }
}

cl_int lw_api_set_default_device_command_queue(cl_context context, cl_device_id device, cl_command_queue queue)
{
    LW_TRY(lw_check(context, LW_CONTEXT));
    if (!lw_context_has_device(context, device))
        return lw_fail(CL_INVALID_DEVICE, "%p is not a device of the context", (void *)device);
    LW_TRY(lw_check(queue, LW_DEVICE_QUEUE));
    struct lw_device_queue *chosen = (void *)queue;
    if (chosen->object.context != context || chosen->device != device)
        return lw_fail(CL_INVALID_COMMAND_QUEUE, "the queue is for another context or device");
    lw_make_default_queue(chosen);
    return CL_SUCCESS;
}

cl_int lw_api_set_command_queue_property(cl_command_queue queue, cl_command_queue_properties flags, cl_bool enable,
                                         cl_command_queue_properties *old_flags)
{
    LW_TRY(lw_check(queue, LW_QUEUE));
    LW_TRY(check_flags(flags));
    if (flags & CL_QUEUE_ON_DEVICE)
        return lw_fail(CL_INVALID_QUEUE_PROPERTIES, "a queue cannot move to the device");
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
