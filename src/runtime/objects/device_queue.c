#include "runtime/objects/device_queue.h"

#include "runtime/base/lock.h"

#include <string.h>

static LIST_HEAD(, lw_device_queue) defaults;

static struct lw_device_queue *find_default(cl_context context, cl_device_id device)
{
    struct lw_device_queue *queue = LIST_FIRST(&defaults);
    while (queue && (queue->object.context != context || queue->device != device))
        queue = LIST_NEXT(queue, link);
    return queue;
}

static void depose(struct lw_device_queue *queue)
{
    if (queue && queue->is_default) {
        LIST_REMOVE(queue, link);
        queue->is_default = false;
    }
}

static void appoint(struct lw_device_queue *queue)
{
    depose(find_default(queue->object.context, queue->device));
    LIST_INSERT_HEAD(&defaults, queue, link);
    queue->is_default = true;
}

static void destroy(void *object)
{
    struct lw_device_queue *queue = object;
    lw_lock(LW_LOCK_RECORDINGS);
    depose(queue);
    lw_unlock(LW_LOCK_RECORDINGS);
    lw_release(queue->device);
}

/* Another thread may just have released it for the last time. */
static bool try_retain(struct lw_device_queue *queue)
{
    for (unsigned count = queue->object.references; count;)
        if (atomic_compare_exchange_weak(&queue->object.references, &count, count + 1))
            return true;
    return false;
}

struct lw_device_queue *lw_device_queue_new(cl_context context, const struct lw_device_queue *model)
{
    static _Atomic int64_t count;
    struct lw_device_queue *queue = lw_object_new(sizeof *queue, LW_DEVICE_QUEUE, context, destroy);
    if (!queue)
        return NULL;
    size_t start = offsetof(struct lw_device_queue, device);
    memcpy((char *)queue + start, (const char *)model + start, sizeof *queue - start);
    lw_retain(queue->device);
    queue->handle = ++count;
    if (!(queue->flags & CL_QUEUE_ON_DEVICE_DEFAULT))
        return queue;
    lw_lock(LW_LOCK_RECORDINGS);
    struct lw_device_queue *earlier = find_default(context, queue->device);
    bool is_shared = earlier && try_retain(earlier);
    if (!is_shared)
        appoint(queue);
    lw_unlock(LW_LOCK_RECORDINGS);
    if (is_shared)
        lw_release(queue);
    return is_shared ? earlier : queue;
}

struct lw_device_queue *lw_default_queue(cl_context context, cl_device_id device)
{
    lw_lock(LW_LOCK_RECORDINGS);
    struct lw_device_queue *queue = find_default(context, device);
    lw_unlock(LW_LOCK_RECORDINGS);
    return queue;
}

int64_t lw_default_queue_handle(cl_context context, cl_device_id device)
{
    lw_lock(LW_LOCK_RECORDINGS);
    const struct lw_device_queue *queue = find_default(context, device);
    int64_t handle = queue ? queue->handle : 0;
    lw_unlock(LW_LOCK_RECORDINGS);
    return handle;
}

void lw_make_default_queue(struct lw_device_queue *queue)
{
    lw_lock(LW_LOCK_RECORDINGS);
    appoint(queue);
    lw_unlock(LW_LOCK_RECORDINGS);
}
