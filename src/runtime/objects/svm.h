/* Shared virtual memory. Kernels can use any pointer of the process; these are the ones that the driver allocates. */
#pragma once

#include <CL/cl.h>

struct lw_svm_extent {
    unsigned char *start; /* NULL for none */
    size_t size;
};

/* NULL if memory runs out. */
void *lw_svm_allocate(size_t size, size_t alignment);
/* Accepts NULL. Fails if no allocation starts there. */
cl_int lw_svm_free(void *pointer);
/* The allocation that holds the pointer. */
struct lw_svm_extent lw_svm_find(const void *pointer);
