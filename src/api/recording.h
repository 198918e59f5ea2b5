/* What the calls that record a command have in common. */
#pragma once

#include "api/commands.h"
#include "runtime/schedule/command_buffer.h"

struct lw_recording {
    struct lw_order order; /* give this to the command, which then ends up in `step` */
    struct lw_command *step;
};

/* Checks all but the properties and the mutable handle. */
cl_int lw_begin_recording(struct lw_recording *recording, cl_command_buffer_khr commands, cl_command_queue queue,
                          cl_uint wait_count, const cl_sync_point_khr *wait_list);

/* Reads a list in which each of two names may come once, with no other bits in its value than those allowed. */
struct lw_bits_property {
    cl_properties name;
    cl_bitfield allowed, *value;
};
cl_int lw_read_bits_properties(const cl_properties *properties, const struct lw_bits_property known[2], size_t *length);
