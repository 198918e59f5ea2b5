#include "runtime/schedule/heir.h"

#include "runtime/base/thread.h"
#include "runtime/schedule/queue.h"
#include "support/files.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LOOK_EVERY_MICROSECONDS = 50000 };

static pthread_key_t at_thread_exit;
static bool has_key;
static _Atomic pid_t heir_of; /* the process that has one */
static sigset_t inherited;    /* belongs to whoever has set `heir_of` */

/* A main thread that has ended stays, as a zombie. */
static bool is_application_gone(void)
{
    struct lw_buffer status = {0};
    lw_read_file("/proc/self/status", 1 << 16, &status);
    const char *text = lw_buffer_text(&status), *threads = strstr(text, "\nThreads:");
    bool is_gone = threads && strstr(text, "\nState:\tZ") &&
                   strtol(threads + strlen("\nThreads:"), NULL, 10) == lw_thread_count() + 1;
    lw_buffer_free(&status);
    return is_gone;
}

static void *inherit(void *unused)
{
    pthread_setname_np(pthread_self(), "lanewise-heir");
    for (bool is_gone = false; lw_thread_count() > 1; usleep(LOOK_EVERY_MICROSECONDS))
        if (!is_gone && (is_gone = is_application_gone()))
            pthread_sigmask(SIG_SETMASK, &inherited, NULL);
    heir_of = 0;
    return unused;
}

static void leave_heir(void *unused)
{
    (void)unused;
    pid_t process = getpid();
    if (lw_thread_count() == 0 || (gettid() != process && !lw_queues_have_work()) ||
        atomic_exchange(&heir_of, process) == process)
        return;
    pthread_sigmask(SIG_SETMASK, NULL, &inherited);
    if (lw_thread_start(inherit, NULL) != 0)
        heir_of = 0;
}

static void create_key(void)
{
    has_key = pthread_key_create(&at_thread_exit, leave_heir) == 0;
}

void lw_name_heir(void)
{
    static _Thread_local bool is_named;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (is_named)
        return;
    is_named = true;
    pthread_once(&once, create_key);
    if (has_key && !lw_is_driver_thread())
        pthread_setspecific(at_thread_exit, &at_thread_exit);
}
