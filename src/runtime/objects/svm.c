#include "runtime/objects/svm.h"

#include "abi/launch.h"
#include "runtime/base/lock.h"
#include "runtime/objects/device.h"
#include "runtime/objects/error.h"
#include "runtime/objects/object.h"

#include <search.h>
#include <stdlib.h>

struct allocation {
    struct lw_allocation facts;
    struct lw_storage storage; /* none where a buffer owns the memory */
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
    cl_context context = allocation->facts.context;
    lw_storage_free(&allocation->storage);
    free(allocation);
    lw_release(context);
}

void *lw_svm_allocate(struct lw_allocation wanted, size_t alignment)
{
    struct allocation *allocation = calloc(1, sizeof *allocation);
    if (!allocation)
        return NULL;
    if (lw_storage_allocate(&allocation->storage, wanted.extent.size, alignment))
        lw_storage_prepare_all(&allocation->storage, &(struct lw_task){.team = &lw_root_device()->team},
                               LW_MAY_NEED_MUCH);
    wanted.extent.start = allocation->storage.data;
    allocation->facts = wanted;
    lw_retain(wanted.context);
    if (wanted.extent.start && remember(allocation))
        return wanted.extent.start;
    discard(allocation);
    return NULL;
}

bool lw_svm_add_buffer(struct lw_svm_extent extent)
{
    struct allocation *allocation = malloc(sizeof *allocation);
    if (!allocation)
        return false;
    *allocation = (struct allocation){.facts = {.extent = extent, .allocator = LW_BY_BUFFER}};
    if (remember(allocation))
        return true;
    discard(allocation);
    return false;
}

cl_int lw_svm_free(void *pointer, enum lw_allocator allocator)
{
    if (!pointer)
        return CL_SUCCESS;
    lw_lock(LW_LOCK_MEMORY);
    struct allocation *allocation = holder_of(pointer);
    bool found = allocation && allocation->facts.extent.start == pointer && allocation->facts.allocator == allocator;
    if (found)
        tdelete(allocation, &allocations, compare);
    lw_unlock(LW_LOCK_MEMORY);
    if (!found)
        return lw_fail(CL_INVALID_VALUE, "%p does not come from %s, or has been freed", pointer,
                       allocator == LW_BY_SVM ? "clSVMAlloc" : "an allocation of unified shared memory");
    discard(allocation);
    return CL_SUCCESS;
}

struct lw_allocation lw_allocation_of(const void *pointer)
{
    lw_lock(LW_LOCK_MEMORY);
    const struct allocation *allocation = holder_of(pointer);
    struct lw_allocation facts = allocation ? allocation->facts : (struct lw_allocation){0};
    lw_unlock(LW_LOCK_MEMORY);
    return facts;
}

struct lw_storage *lw_svm_storage(const void *pointer)
{
    lw_lock(LW_LOCK_MEMORY);
    struct allocation *allocation = holder_of(pointer);
    lw_unlock(LW_LOCK_MEMORY);
    return allocation ? &allocation->storage : NULL;
}

struct lw_svm_extent lw_svm_find(const void *pointer)
{
    return lw_allocation_of(pointer).extent;
}

struct lw_svm_extent lw_svm_find_near(const void *pointer, size_t size)
{
    struct lw_svm_extent wider = {(unsigned char *)((uintptr_t)pointer - LW_ALIGNMENT), size + LW_ALIGNMENT};
    lw_lock(LW_LOCK_MEMORY);
    struct allocation **node = tfind(&wider, &allocations, compare);
    struct lw_svm_extent extent = node ? (*node)->facts.extent : (struct lw_svm_extent){0};
    lw_unlock(LW_LOCK_MEMORY);
    return extent;
}
