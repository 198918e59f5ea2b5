#pragma once

#include "runtime/base/lock.h"
#include "runtime/objects/device.h"
#include "runtime/objects/svm.h"

#include <sys/queue.h>

enum { LW_QUEUE_FLAGS = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE };

/* CL_QUEUE_PROPERTIES, its value, and the final 0. */
enum { LW_MAX_QUEUE_PROPERTIES = 3 };

struct _cl_command_queue {
    struct lw_object object;
    cl_device_id device; /* retained */
    _Atomic cl_command_queue_properties flags;
    cl_queue_properties properties[LW_MAX_QUEUE_PROPERTIES]; /* as the application gave them */
    size_t property_length;
    atomic_int failure; /* of the first faulted command, until a call that waits has reported it */

    LIST_ENTRY(_cl_command_queue) link; /* among all queues */

    enum lw_lock_id lock;               /* guards the rest */
    struct lw_command *oldest, *newest; /* of the unfinished commands */
    struct lw_command *barrier;         /* the newest unfinished one */
    uint64_t serial;                    /* of the last command enqueued */
    atomic_size_t length, extra_room;
};

/* NULL if memory runs out. */
cl_command_queue lw_queue_new(cl_context context, cl_device_id device, cl_command_queue_properties flags);
/* Whether any queue has an unfinished command. */
bool lw_queues_have_work(void);
cl_int lw_queue_finish(cl_command_queue queue);
/* Waits for the commands, in all queues of the context, that may touch this memory. */
cl_int lw_wait_for_users(cl_context context, struct lw_svm_extent memory);

/* Fails, once, if a command has failed since the last call: most applications never look at its event. */
cl_int lw_queue_report_failure(cl_command_queue queue);

/* Holds back an application that enqueues faster than commands run, unless that could deadlock. */
void lw_queue_make_room(cl_command_queue queue);
