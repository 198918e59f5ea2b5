#pragma once

#include "runtime/objects/destructors.h"
#include "runtime/objects/device.h"

typedef void(CL_CALLBACK *lw_context_callback)(const char *reason, const void *details, size_t size, void *user_data);

struct _cl_context {
    struct lw_object object;
    cl_device_id *devices; /* owned, and each retained; no duplicates */
    cl_uint device_count;
    cl_context_properties *properties; /* owned; as the application gave them */
    size_t property_length;
    lw_context_callback notify;
    void *user_data;
    cl_context next_listener; /* among the contexts that have a callback */
    lw_destructors destructors;
};

/* Both lists are copied. NULL if memory runs out. */
cl_context lw_context_new(const cl_device_id *devices, cl_uint device_count, const cl_context_properties *properties,
                          size_t property_length);
bool lw_context_has_device(cl_context context, cl_device_id device);

/* The threads for work that belongs to no queue. */
static inline struct lw_team *lw_context_team(cl_context context)
{
    return &(context->device_count == 1 ? context->devices[0] : lw_root_device())->team;
}

void lw_context_listen(cl_context context, lw_context_callback notify, void *user_data);
/* Calls the context's callback, if it has one and still exists. */
void lw_context_notify(cl_context context, const char *reason);
