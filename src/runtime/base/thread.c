#include "runtime/base/thread.h"

#include "cpu/resources.h"
#include "support/macros.h"

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <unistd.h>

enum { WORKER_STACK_BYTES = 8 << 20 };

/* A fault that is blocked ends the process without calling the application's handler. */
static void block_all_but_faults(sigset_t *previous)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < LW_COUNT(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, previous);
}

/* The thread that started this one may be pinned to one core. A thread widens its own mask, since seccomp filters such
 * as snapd's let none set another's. */
static void *run(void *main)
{
    cpu_set_t cores[LW_MOST_CORES / CPU_SETSIZE];
    if (sched_getaffinity(getpid(), sizeof cores, cores) == 0)
        sched_setaffinity(0, sizeof cores, cores);
    return ((void *(*)(void *))main)(NULL);
}

int lw_thread_start(void *(*main)(void *))
{
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);
    if (error)
        return error;
    pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);

    sigset_t previous;
    pthread_t thread;
    block_all_but_faults(&previous);
    error = pthread_create(&thread, &attributes, run, (void *)main);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return error;
}

/* A coroutine runs outside its thread's stack, and so counts as having none. */
bool lw_thread_has_stack(void)
{
    static _Thread_local struct {
        void *bottom;
        size_t size;
        bool known;
    } stack;
    if (!stack.known) {
        stack.known = true;
        pthread_attr_t attributes;
        if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
            pthread_attr_getstack(&attributes, &stack.bottom, &stack.size);
            pthread_attr_destroy(&attributes);
        }
    }
    uintptr_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack.bottom;
    return left >= 2 * LW_KERNEL_STACK_BYTES && left <= stack.size;
}
