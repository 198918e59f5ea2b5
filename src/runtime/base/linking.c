#include "runtime/base/linking.h"

#include <pthread.h>
#include <stdbool.h>
#include <time.h>

enum { FORK_PATIENCE_SECONDS = 2 };

/* Those who link read it, and a fork writes it. */
static pthread_rwlock_t linking = PTHREAD_RWLOCK_INITIALIZER;
static _Thread_local bool has_stopped_linking;

/* The wait has an end, since a library's constructor may fork while a reader waits for that library's dlopen. */
static void stop_linking(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += FORK_PATIENCE_SECONDS;
    has_stopped_linking = pthread_rwlock_timedwrlock(&linking, &deadline) == 0;
}

static void resume_linking(void)
{
    if (has_stopped_linking)
        pthread_rwlock_unlock(&linking);
}

static void resume_linking_in_child(void)
{
    pthread_rwlock_init(&linking, NULL);
}

__attribute__((constructor)) static void guard_forks(void)
{
    pthread_atfork(stop_linking, resume_linking, resume_linking_in_child);
}

void lw_begin_linking(void)
{
    pthread_rwlock_rdlock(&linking);
}

void lw_end_linking(void)
{
    pthread_rwlock_unlock(&linking);
}
