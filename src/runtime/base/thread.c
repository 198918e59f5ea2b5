#include "runtime/base/thread.h"

#include "support/macros.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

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

struct start {
    void *(*main)(void *);
    void *argument;
};

static atomic_int living;
static _Thread_local bool is_ours;

static void *run(void *owned)
{
    struct start start = *(struct start *)owned;
    free(owned);
    is_ours = true;
    start.main(start.argument);
    living--;
    return NULL;
}

static void forget_threads(void)
{
    living = is_ours;
}

__attribute__((constructor)) static void follow_forks(void)
{
    pthread_atfork(NULL, NULL, forget_threads);
}

int lw_thread_count(void)
{
    return living;
}

bool lw_is_driver_thread(void)
{
    return is_ours;
}

int lw_thread_start(void *(*main)(void *), void *argument)
{
    pthread_attr_t attributes;
    struct start *start = malloc(sizeof *start);
    int error = start ? pthread_attr_init(&attributes) : ENOMEM;
    if (error) {
        free(start);
        return error;
    }
    *start = (struct start){main, argument};
    pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);

    sigset_t previous;
    pthread_t thread;
    block_all_but_faults(&previous);
    living++;
    error = pthread_create(&thread, &attributes, run, start);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    if (error) {
        living--;
        free(start);
    }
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
