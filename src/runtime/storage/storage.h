/* The memory behind buffers, images and shared virtual memory. It reads as zeros at first: OpenCL promises none, but
 * GPUs mostly give them, and some programs take an index from a buffer that they never wrote.
 *
 * Memory that has been used before is cleared only when it is needed, since much of it is overwritten first. So
 * nothing may touch a byte, or tell the application its address, before lw_storage_prepare has covered it. */
#pragma once

#include "runtime/storage/pages.h"

/* All zeros is none. */
struct lw_storage {
    unsigned char *data;
    size_t size;
    atomic_bool is_stale, is_unfetched, is_untouched, is_advised; /* whether lw_storage_prepare has anything to do */

    atomic_int holder;          /* of the lock that guards the rest: its process's id, negative if others wait, or 0 */
    struct lw_page_block block; /* owned; from malloc if its size is 0 */
    struct lw_byte_range stale; /* it is still to be cleared */
    struct lw_byte_range unfetched;
};

enum lw_need {
    LW_NEEDS_LITTLE,  /* a few of the bytes are touched, or they are only read */
    LW_MAY_NEED_MUCH, /* nobody knows how many */
    LW_NEEDS_ALL,     /* most are written */
    LW_OVERWRITES,    /* each is written before anything reads it */
};

/* Makes `size` bytes, aligned to LW_ALIGNMENT or to a larger `alignment`. At least LW_ALIGNMENT bytes of padding
 * follow. False if memory runs out. */
bool lw_storage_allocate(struct lw_storage *storage, size_t size, size_t alignment);
void lw_storage_free(struct lw_storage *storage);

void lw_storage_prepare_slowly(struct lw_storage *storage, const struct lw_task *task, struct lw_byte_range bytes,
                               enum lw_need need);

/* On the threads of the task, which is this thread's. */
static inline void lw_storage_prepare(struct lw_storage *storage, const struct lw_task *task,
                                      struct lw_byte_range bytes, enum lw_need need)
{
    bool wants_pages = need >= LW_NEEDS_ALL || (need == LW_MAY_NEED_MUCH && !storage->is_advised);
    if (storage->is_stale || storage->is_untouched || (storage->is_unfetched && wants_pages))
        lw_storage_prepare_slowly(storage, task, bytes, need);
}

static inline void lw_storage_prepare_all(struct lw_storage *storage, const struct lw_task *task, enum lw_need need)
{
    lw_storage_prepare(storage, task, (struct lw_byte_range){storage->data, storage->data + storage->size}, need);
}
