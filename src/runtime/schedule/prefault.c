#include "runtime/schedule/prefault.h"

#include "cpu/host.h"
#include "runtime/schedule/workers.h"
#include "support/macros.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    SMALLEST = 1 << 20,
    PIECE = 2 << 20, /* a huge page; commands wait no longer for the worker than one takes */
    PAGE = 4096,
    MEMORY_SHARE = 8, /* an application may never touch what it creates, so only a part of memory is given out early */
};

/* It takes the buffer's storage over, so that the buffer can go at any time. */
struct prefault {
    struct lw_task task;
    void *storage; /* owned */
    char *next, *end;
    size_t size;
    atomic_int owners; /* the buffer and the task */
};

static _Atomic uint64_t given_bytes;

static void release(struct prefault *prefault)
{
    if (atomic_fetch_sub(&prefault->owners, 1) != 1)
        return;
    given_bytes -= prefault->size;
    free(prefault->storage);
    free(prefault);
}

static void CL_CALLBACK forget_buffer(cl_mem buffer, void *prefault)
{
    (void)buffer;
    release(prefault);
}

/* The contents stay as they are, whoever writes meanwhile. Linux has this from 5.14 on. */
static void populate(struct lw_task *task, const struct lw_interest *interest)
{
    (void)interest;
    struct prefault *prefault = (struct prefault *)task;
    size_t bytes = LW_MIN(PIECE, (size_t)(prefault->end - prefault->next));
    bool goes_on = prefault->owners == 2 && madvise(prefault->next, bytes, MADV_POPULATE_WRITE) == 0;
    prefault->next += bytes;
    if (!goes_on || prefault->next == prefault->end || !lw_workers_post(task))
        release(prefault);
}

void lw_prefault(cl_mem buffer)
{
    if (!buffer->storage || buffer->size < SMALLEST || lw_host()->threads < 2 ||
        given_bytes + buffer->size > lw_host()->memory / MEMORY_SHARE)
        return;
    struct prefault *prefault = malloc(sizeof *prefault);
    if (!prefault || lw_destructors_add(&buffer->destructors,
                                        (struct lw_destructor){.of_memory = forget_buffer, .user_data = prefault})) {
        free(prefault);
        return;
    }
    char *data = (char *)buffer->data;
    *prefault = (struct prefault){.task = {.run = populate, .stream = prefault, .threads = 1},
                                  .storage = buffer->storage,
                                  .next = data - (uintptr_t)data % PAGE,
                                  .end = data + buffer->size,
                                  .size = buffer->size,
                                  .owners = 2};
    buffer->storage = NULL;
    given_bytes += buffer->size;
    if (!lw_workers_post(&prefault->task))
        release(prefault);
}
