#include "runtime/base/lock.h"

#include "runtime/base/waiting.h"

#include <pthread.h>
#include <stdalign.h>

static struct {
    alignas(LW_CACHE_LINE) pthread_mutex_t mutex;
} locks[LW_LOCK_COUNT] = {[0 ... LW_LOCK_COUNT - 1] = {PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP}};

void lw_lock(enum lw_lock_id id)
{
    pthread_mutex_lock(&locks[id].mutex);
}

void lw_unlock(enum lw_lock_id id)
{
    pthread_mutex_unlock(&locks[id].mutex);
}

static void lock_all(void)
{
    for (int id = 0; id < LW_LOCK_COUNT; id++)
        lw_lock(id);
}

static void unlock_all(void)
{
    for (int id = 0; id < LW_LOCK_COUNT; id++)
        lw_unlock(id);
}

/* Registered first, so that the child's other handlers find the locks free. */
__attribute__((constructor(101))) static void guard_forks(void)
{
    pthread_atfork(lock_all, unlock_all, unlock_all);
}
