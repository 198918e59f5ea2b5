#include "runtime/objects/object.h"

#include "runtime/objects/error.h"

#include <stdlib.h>
#include <string.h>

union lw_dispatch lw_dispatch;
_Atomic(void *) lw_dispatch_data;

void *lw_object_new(size_t size, enum lw_kind kind, cl_context context, void (*destroy)(void *object))
{
    /* glibc's calloc goes past the thread's own cache of blocks. */
    struct lw_object *object = malloc(size);
    if (!object)
        return NULL;
    *object = (struct lw_object){&lw_dispatch, lw_dispatch_data, kind, 1, lw_retain(context), destroy};
    memset(object + 1, 0, size - sizeof *object);
    return object;
}

bool lw_is(const void *handle, enum lw_kind kind)
{
    const struct lw_object *object = handle;
    if (!object || object->dispatch != &lw_dispatch || object->kind != kind)
        return false;
    lw_report_to(kind == LW_CONTEXT ? (cl_context)handle : object->context);
    return true;
}

void *lw_retain(void *object)
{
    if (object)
        atomic_fetch_add_explicit(&((struct lw_object *)object)->references, 1, memory_order_relaxed);
    return object;
}

/* PyOpenCL 2022 releases the program of a failed link twice, and the loader reads the handle before we can refuse it.
 * So the last few programs are freed late. */
static void free_object(struct lw_object *header)
{
    static _Atomic(struct lw_object *) late[16];
    static atomic_uint next;
    bool is_program = header->kind == LW_PROGRAM;
    /* Until the memory is used again, a stale handle is refused. */
    *(volatile enum lw_kind *)&header->kind = 0;
    free(is_program ? atomic_exchange(&late[next++ % LW_COUNT(late)], header) : header);
}

void lw_release(void *object)
{
    struct lw_object *header = object;
    while (header && atomic_fetch_sub(&header->references, 1) == 1) {
        if (header->destroy)
            header->destroy(header);
        cl_context context = header->context;
        free_object(header);
        header = (struct lw_object *)context;
    }
}

cl_uint lw_references(const void *object)
{
    return atomic_load(&((const struct lw_object *)object)->references);
}
