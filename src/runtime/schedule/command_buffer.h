/* A command buffer is a sequence. Its order of recording satisfies every sync point, since those only look back. */
#pragma once

#include "runtime/objects/kernel.h"
#include "runtime/schedule/sequence.h"

/* Two names with their values, and the final 0. */
enum { LW_MAX_RECORDING_PROPERTIES = 5 };

/* What an update can change of a launch. */
struct lw_launch_settings {
    cl_kernel clone; /* retained, or NULL if nothing can change; it has the arguments, and never changes itself */
    size_t offset[3], global[3], local[3]; /* the last is zeros if the choice is free */
};

struct _cl_mutable_command_khr {
    struct lw_object object; /* the buffer has the only reference */
    cl_command_buffer_khr buffer;
    cl_mutable_command_khr next;
    size_t index;     /* of its step, which is NULL while an argument is not set */
    cl_kernel kernel; /* retained */
    cl_uint dimensions;
    cl_mutable_dispatch_fields_khr fields;
    cl_properties properties[LW_MAX_RECORDING_PROPERTIES]; /* as the application gave them */
    size_t property_length;
    struct lw_launch_settings settings; /* guarded by LW_LOCK_RECORDINGS */
};

struct _cl_command_buffer_khr {
    struct lw_object object;
    cl_command_queue queue; /* retained */
    cl_bitfield flags, asserts;
    cl_properties properties[LW_MAX_RECORDING_PROPERTIES]; /* as the application gave them */
    size_t property_length;

    /* LW_LOCK_RECORDINGS guards changes of the rest. */
    atomic_bool is_final;
    atomic_uint length;           /* the sync points are 1 to this */
    atomic_uint missing;          /* steps that are NULL */
    struct lw_sequence *sequence; /* retained; replaced if it must change while it is enqueued */
    cl_mutable_command_khr mutable_commands;
};

/* A command's next settings and step. After lw_command_buffer_update, its earlier ones. */
struct lw_update {
    cl_mutable_command_khr command;
    struct lw_launch_settings settings;
    struct lw_command *step; /* retained */
};

/* Both give NULL if memory runs out. */
cl_command_buffer_khr lw_command_buffer_new(cl_command_queue queue);
cl_mutable_command_khr lw_mutable_command_new(cl_command_buffer_khr buffer, cl_kernel kernel);

/* Takes over the step and the mutable command, even on failure. Either may be NULL. */
cl_int lw_command_buffer_add(cl_command_buffer_khr buffer, struct lw_command *step, cl_mutable_command_khr command,
                             cl_sync_point_khr *point);
/* False if it was final before. */
bool lw_command_buffer_finalize(cl_command_buffer_khr buffer);

/* Retains the clone. */
struct lw_launch_settings lw_mutable_command_settings(cl_mutable_command_khr command);
/* Makes all the updates or none. What has been enqueued stays as it was. */
cl_int lw_command_buffer_update(cl_command_buffer_khr buffer, struct lw_update *updates, size_t count);

cl_int lw_enqueue_command_buffer(const struct lw_order *order, cl_command_buffer_khr buffer);
