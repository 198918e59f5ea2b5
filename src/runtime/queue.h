#pragma once

#include "runtime/device.h"

/* Four properties with their values, and the final 0. */
enum { LW_MAX_QUEUE_PROPERTIES = 9 };

struct _cl_command_queue {
    struct lw_object object;
    cl_device_id device; /* retained */
    _Atomic cl_command_queue_properties flags;
    cl_queue_properties properties[LW_MAX_QUEUE_PROPERTIES]; /* as the application gave them */
    size_t property_length;
    atomic_int failure; /* of a command that ran, until a call that waits has reported it */

    /* LW_LOCK_EVENTS guards the rest. */
    struct lw_command *oldest, *newest; /* of the unfinished commands */
    struct lw_command *barrier;         /* the newest unfinished one */
    uint64_t serial;                    /* of the last command enqueued */
    size_t length, extra_room;
};

/* NULL if memory runs out. */
cl_command_queue lw_queue_new(cl_context context, cl_device_id device, cl_command_queue_properties flags);
cl_int lw_queue_finish(cl_command_queue queue);
