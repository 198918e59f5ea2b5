#pragma once

#include "runtime/build/ahead.h"
#include "runtime/objects/memory.h"
#include "runtime/objects/program.h"

/* What an argument is set to, beside its bytes in the argument block. */
struct lw_binding {
    cl_mem memory;       /* a buffer or an image, or NULL; launches retain it, kernels do not */
    size_t local_bytes;  /* of a local argument */
    const void *address; /* of the object's memory, or the pointer that was given */
    bool is_set, is_svm; /* the second: it was given as a pointer, which is not NULL */
};

/* Where clSetKernelExecInfo says that pointers in memory may lead. Each of its names sets or clears one bit. */
enum lw_reach {
    LW_REACH_SYSTEM = 1 << 0,
    LW_REACH_LISTED_SVM = 1 << 1,
    LW_REACH_LISTED_USM = 1 << 2,
    LW_REACH_LISTED_BUFFERS = 1 << 3,
    LW_REACH_HOST_USM = 1 << 4,
    LW_REACH_DEVICE_USM = 1 << 5,
    LW_REACH_SHARED_USM = 1 << 6,
};

struct _cl_kernel {
    struct lw_object object;
    cl_program program;       /* retained */
    struct lw_module *module; /* the program keeps it */
    struct lw_routine *routine;
    struct lw_expected expected;
    unsigned reach;  /* enum lw_reach */
    char *arguments; /* the argument block, after the bindings */
    struct lw_binding bindings[];
};

cl_int lw_kernel_new(cl_program program, struct lw_module *module, struct lw_routine *routine, cl_kernel *kernel);
cl_int lw_kernel_clone(cl_kernel source, cl_kernel *clone);

/* `bytes` has the size of the argument in the block. */
void lw_kernel_bind(cl_kernel kernel, cl_uint index, struct lw_binding binding, const void *bytes);

/* Of its local variables and of its local arguments as they are set. Saturates. */
uint64_t lw_kernel_local_bytes(cl_kernel kernel);
