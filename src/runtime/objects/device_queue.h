/* Queues on the device. They hold nothing: children belong to the launch that made them (launch/family.h). */
#pragma once

#include "runtime/objects/device.h"

#include <sys/queue.h>

/* As reported. The real limit is the memory of a family of launches, whatever size a queue was given. */
enum {
    LW_PREFERRED_DEVICE_QUEUE_BYTES = 16 << 20,
    LW_MAX_DEVICE_QUEUE_BYTES = 256 << 20,
    LW_MAX_DEVICE_QUEUES = 1024,
    LW_MAX_DEVICE_EVENTS = 1 << 20,
};

struct lw_device_queue {
    struct lw_object object;
    cl_device_id device; /* retained */
    cl_command_queue_properties flags;
    cl_uint size;
    int64_t handle;                    /* by which kernels know it */
    cl_queue_properties properties[5]; /* as the application gave them */
    size_t property_length;
    /* LW_LOCK_RECORDINGS guards these. */
    bool is_default;
    LIST_ENTRY(lw_device_queue) link; /* among the default queues */
};

/* If the flags ask for the default queue and there is one, it is retained instead. NULL if memory runs out. */
struct lw_device_queue *lw_device_queue_new(cl_context context, const struct lw_device_queue *model);

/* Not retained; NULL if there is none. */
struct lw_device_queue *lw_default_queue(cl_context context, cl_device_id device);
/* Its handle, or 0. */
int64_t lw_default_queue_handle(cl_context context, cl_device_id device);
void lw_make_default_queue(struct lw_device_queue *queue);
