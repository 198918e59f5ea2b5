#pragma once

#include "runtime/build/module.h"
#include "runtime/objects/context.h"

enum lw_program_origin { LW_FROM_SOURCE, LW_FROM_IL, LW_FROM_BINARY, LW_FROM_LINK };

/* The outcome of the last build. All devices of a program share it, since they are the same CPU. */
struct lw_build_state {
    cl_build_status status;
    struct lw_buffer options, log;
    struct lw_module *module; /* retained, or NULL */
};

struct _cl_program {
    struct lw_object object;
    enum lw_program_origin origin;
    struct lw_buffer text; /* the source or the IL */
    cl_device_id *devices; /* owned; the context retains each */
    cl_uint device_count;

    /* LW_LOCK_PROGRAMS guards the rest. The module does not change while there are kernels. */
    struct lw_build_state build;
    struct lw_buffer constants; /* struct lw_constant, one for each id */
    unsigned kernel_count;
};

/* No devices stand for all those of the context. NULL if memory runs out. */
cl_program lw_program_new(cl_context context, enum lw_program_origin origin, const cl_device_id *devices,
                          cl_uint device_count);
bool lw_program_has_device(cl_program program, cl_device_id device);

cl_int lw_program_set_constant(cl_program program, struct lw_constant constant);
void lw_program_add_to_log(cl_program program, const char *text);

/* Retained, or NULL. */
struct lw_module *lw_program_module(cl_program program);
/* A copy. Its buffers have failed if memory ran out. */
struct lw_build_state lw_program_build_state(cl_program program);
void lw_build_state_free(struct lw_build_state *state);

/* Counts a kernel of `module`, which fails if the program is being built or has been built anew. */
bool lw_program_attach_kernel(cl_program program, const struct lw_module *module);
void lw_program_detach_kernel(cl_program program);
