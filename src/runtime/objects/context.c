#include "runtime/objects/context.h"

#include "runtime/base/lock.h"

#include <stdlib.h>
#include <string.h>

/* Guarded by LW_LOCK_LISTENERS. */
static cl_context listeners;

static cl_context *link_to_listener(cl_context context)
{
    cl_context *link = &listeners;
    while (*link && *link != context)
        link = &(*link)->next_listener;
    return link;
}

static void destroy(void *object)
{
    cl_context context = object;
    if (context->notify) {
        lw_lock(LW_LOCK_LISTENERS);
        *link_to_listener(context) = context->next_listener;
        lw_unlock(LW_LOCK_LISTENERS);
    }
    lw_destructors_run(&context->destructors, context);
    for (cl_uint i = 0; i < context->device_count; i++)
        lw_release(context->devices[i]);
    free(context->devices);
    free(context->properties);
}

cl_context lw_context_new(const cl_device_id *devices, cl_uint device_count, const cl_context_properties *properties,
                          size_t property_length)
{
    cl_context context = lw_object_new(sizeof *context, LW_CONTEXT, NULL, destroy);
    if (!context || !(context->devices = calloc(device_count, sizeof *devices)) ||
        (property_length && !(context->properties = calloc(property_length, sizeof *properties)))) {
        lw_release(context);
        return NULL;
    }
    for (cl_uint i = 0; i < device_count; i++)
        if (!lw_context_has_device(context, devices[i]))
            context->devices[context->device_count++] = lw_retain(devices[i]);
    if (property_length)
        memcpy(context->properties, properties, property_length * sizeof *properties);
    context->property_length = property_length;
    return context;
}

bool lw_context_has_device(cl_context context, cl_device_id device)
{
    for (cl_uint i = 0; i < context->device_count; i++)
        if (context->devices[i] == device)
            return true;
    return false;
}

void lw_context_listen(cl_context context, lw_context_callback notify, void *user_data)
{
    context->notify = notify;
    context->user_data = user_data;
    lw_lock(LW_LOCK_LISTENERS);
    context->next_listener = listeners;
    listeners = context;
    lw_unlock(LW_LOCK_LISTENERS);
}

void lw_context_notify(cl_context context, const char *reason)
{
    lw_lock(LW_LOCK_LISTENERS);
    cl_context listener = *link_to_listener(context);
    lw_context_callback notify = listener ? listener->notify : NULL;
    void *user_data = listener ? listener->user_data : NULL;
    lw_unlock(LW_LOCK_LISTENERS);
    if (notify)
        notify(reason, NULL, 0, user_data);
}
