#pragma once

#include "runtime/objects/memory.h"
#include "runtime/objects/program.h"

/* What an argument is set to, beside its bytes in the argument block. */
struct lw_binding {
    cl_mem memory;      /* a buffer or an image, or NULL; launches retain it, kernels do not */
    size_t local_bytes; /* of a local argument */
    bool is_set, is_svm;
};

struct _cl_kernel {
    struct lw_object object;
    cl_program program;       /* retained */
    struct lw_module *module; /* the program keeps it */
    struct lw_routine *routine;
    bool follows_svm_pointers; /* clSetKernelExecInfo has said so */
    char *arguments;           /* the argument block, after the bindings */
    struct lw_binding bindings[];
};

cl_int lw_kernel_new(cl_program program, struct lw_module *module, struct lw_routine *routine, cl_kernel *kernel);
cl_int lw_kernel_clone(cl_kernel source, cl_kernel *clone);

/* `bytes` has the size of the argument in the block. */
void lw_kernel_bind(cl_kernel kernel, cl_uint index, struct lw_binding binding, const void *bytes);

/* Of its local variables and of its local arguments as they are set. Saturates. */
uint64_t lw_kernel_local_bytes(cl_kernel kernel);
