#include "runtime/objects/svm.h"

#include "runtime/base/lock.h"
#include "runtime/objects/error.h"
#include "runtime/objects/storage.h"

#include <search.h>
#include <stdbool.h>
#include <stdlib.h>

struct allocation {
    struct lw_svm_extent extent;
    void *block; /* owned */
};

/* A search tree that owns its allocations; guarded by LW_LOCK_MEMORY. */
static void *allocations;

/* Extents that overlap count as equal. */
static int compare(const void *left, const void *right)
{
    const struct lw_svm_extent *a = left, *b = right;
    uintptr_t a_start = (uintptr_t)a->start, b_start = (uintptr_t)b->start;
    return a_start + a->size <= b_start ? -1 : b_start + b->size <= a_start;
}

static struct allocation *holder_of(const void *pointer)
{
    struct allocation **node = tfind(&(struct lw_svm_extent){(unsigned char *)pointer, 1}, &allocations, compare);
    return node ? *node : NULL;
}

static bool remember(struct allocation *allocation)
{
    lw_lock(LW_LOCK_MEMORY);
    bool remembered = tsearch(allocation, &allocations, compare);
    lw_unlock(LW_LOCK_MEMORY);
    return remembered;
}

static void discard(struct allocation *allocation)
{
    free(allocation->block);
    free(allocation);
}

void *lw_svm_allocate(size_t size, size_t alignment)
{
    struct allocation *allocation = malloc(sizeof *allocation);
    if (!allocation)
        return NULL;
    void *start = lw_storage_allocate(size, alignment, &allocation->block);
    allocation->extent = (struct lw_svm_extent){start, size};
    if (start && remember(allocation))
        return start;
    discard(allocation);
    return NULL;
}

cl_int lw_svm_free(void *pointer)
{
    if (!pointer)
        return CL_SUCCESS;
    lw_lock(LW_LOCK_MEMORY);
    struct allocation *allocation = holder_of(pointer);
    bool found = allocation && allocation->extent.start == pointer;
    if (found)
        tdelete(allocation, &allocations, compare);
    lw_unlock(LW_LOCK_MEMORY);
    if (!found)
        return lw_fail(CL_INVALID_VALUE, "%p does not come from clSVMAlloc, or has been freed", pointer);
    discard(allocation);
    return CL_SUCCESS;
}

struct lw_svm_extent lw_svm_find(const void *pointer)
{
    lw_lock(LW_LOCK_MEMORY);
    const struct allocation *allocation = holder_of(pointer);
    struct lw_svm_extent extent = allocation ? allocation->extent : (struct lw_svm_extent){0};
    lw_unlock(LW_LOCK_MEMORY);
    return extent;
}
