/* Memory that applications give to kernels by its address. Kernels can use any pointer of the process; these are the
 * ones whose extent the driver knows. */
#pragma once

#include "runtime/storage/storage.h"

#include <CL/cl.h>
#include <stdbool.h>
#include <stdint.h>

enum { LW_MAX_SVM_ALIGNMENT = 2 << 20 };

struct lw_svm_extent {
    unsigned char *start; /* NULL for none */
    size_t size;
};

static inline bool lw_extent_holds(struct lw_svm_extent extent, const void *pointer)
{
    return (uintptr_t)pointer - (uintptr_t)extent.start < extent.size;
}

enum lw_allocator { LW_BY_SYSTEM, LW_BY_SVM, LW_BY_USM, LW_BY_BUFFER };

struct lw_allocation {
    struct lw_svm_extent extent;
    enum lw_allocator allocator;
    /* Of unified shared memory only. */
    cl_context context;  /* retained until the memory is freed */
    cl_device_id device; /* of that context, or NULL */
    cl_uint type;
    cl_bitfield flags;
};

/* Allocates the extent's size, and returns its start, or NULL if memory runs out. */
void *lw_svm_allocate(struct lw_allocation wanted, size_t alignment);
/* Accepts NULL. Fails unless an allocation of this allocator starts there. */
cl_int lw_svm_free(void *pointer, enum lw_allocator allocator);
/* Makes a buffer's own storage known, until lw_svm_free with LW_BY_BUFFER. False if memory runs out. */
bool lw_svm_add_buffer(struct lw_svm_extent extent);

/* The allocation that holds the pointer, or zeros. */
struct lw_allocation lw_allocation_of(const void *pointer);
struct lw_svm_extent lw_svm_find(const void *pointer);
/* Or NULL. It is gone when the application frees the memory. */
struct lw_storage *lw_svm_storage(const void *pointer);
/* The allocation that the bytes touch, or whose padding they do. */
struct lw_svm_extent lw_svm_find_near(const void *pointer, size_t size);
