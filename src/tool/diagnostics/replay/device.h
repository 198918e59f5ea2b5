/* The device that a replay runs on, through the loader. */
#pragma once

#include "support/buffer.h"

#include <CL/cl.h>

struct lw_replay_device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue; /* with profiling */
    char platform_name[256], name[256];
    size_t alignment; /* of sub-buffers, in bytes */
    bool has_svm, takes_spirv, is_lanewise;
    char complaint[1024];     /* the last that the driver has told the context's callback */
    struct lw_buffer failure; /* why the launch at hand did not run */
};

/* `platform` is a number or a part of a name, or NULL for this Lanewise. False after a message. */
bool lw_open_device(struct lw_replay_device *device, const char *platform, unsigned long index);
void lw_close_device(struct lw_replay_device *device);

/* Adds to the failure, and returns false. */
bool lw_give_up(struct lw_replay_device *device, const char *format, ...) LW_PRINTF(2, 3);
/* Whether the call has succeeded. If not, the failure names it. */
bool lw_succeeded(struct lw_replay_device *device, const char *call, cl_int status);
#define LW_CALL(device, function, ...) lw_succeeded(device, #function, function(__VA_ARGS__))
