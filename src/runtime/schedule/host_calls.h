/* The commands that call a function of the application. */
#pragma once

#include "runtime/schedule/command.h"

typedef void(CL_CALLBACK *lw_free_callback)(cl_command_queue queue, cl_uint count, void *pointers[], void *user_data);

struct lw_native_call {
    void(CL_CALLBACK *function)(void *arguments);
    const void *arguments;
    size_t size;
    cl_uint buffer_count;
    const cl_mem *buffers; /* each may be NULL */
    const void **places;   /* in `arguments`, where the function finds each buffer's address */
};

/* Both copy what they are given. Without a callback, the pointers must come from lw_svm_allocate. */
cl_int lw_enqueue_native_call(const struct lw_order *order, const struct lw_native_call *call);
cl_int lw_enqueue_svm_free(const struct lw_order *order, cl_uint count, void *const *pointers,
                           lw_free_callback callback, void *user_data);
