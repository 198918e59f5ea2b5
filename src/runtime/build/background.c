#include "runtime/build/background.h"

#include "cpu/host.h"
#include "runtime/base/lock.h"
#include "runtime/base/thread.h"
#include "runtime/base/waiting.h"
#include "runtime/build/helper_pool.h"
#include "runtime/build/module.h"
#include "support/clock.h"
#include "support/files.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_THREADS = 8,  /* each has a compiler of 100 MiB or more */
    MOST_QUEUED = 256, /* of those that are not urgent, since each keeps a program in memory */
    /* Nanoseconds. The kernel adds up the time of running threads only at its ticks. */
    SHORTEST_LOOK = 8000000,
    LONGEST_LOOK = 128000000,
    LINGERING = 500000000,
    LONGEST_AWAIT = 250000000,
    AWAIT_STEP = 200000,
};

/* Under LW_LOCK_BACKGROUND. */
static struct {
    struct lw_chore *queues[LW_URGENCIES]; /* the last holds those that run */
    unsigned queued, threads, running;
    atomic_uint lent;
} board;

static struct {
    atomic_uint begun, ended;
} needs;

static atomic_int news;
static _Thread_local bool is_in_background;
static _Thread_local const struct lw_chore *own_chore; /* while it runs */

/* The chores' modules stay retained. */
static void forget_chores(void)
{
    for (int urgency = 0; urgency < LW_URGENCIES; urgency++)
        for (struct lw_chore *chore = board.queues[urgency]; chore; chore = chore->next)
            chore->urgency = LW_NOT_POSTED;
    memset(&board, 0, sizeof board);
    needs.ended = needs.begun;
}

__attribute__((constructor)) static void follow_forks(void)
{
    pthread_atfork(NULL, NULL, forget_chores);
}

static struct lw_chore **link_to(const struct lw_chore *chore, int urgency)
{
    struct lw_chore **link = &board.queues[urgency - 1];
    while (*link != chore)
        link = &(*link)->next;
    return link;
}

static void move(struct lw_chore *chore, int to)
{
    int from = chore->urgency;
    if (from)
        *link_to(chore, from) = chore->next;
    chore->next = NULL;
    if (to)
        *link_to(NULL, to) = chore;
    board.running += (to == LW_URGENCIES) - (from == LW_URGENCIES);
    board.queued += (to && to < LW_URGENCIES) - (from && from < LW_URGENCIES);
    chore->urgency = to;
}

/* One core is the application's, and its compiler's. */
static struct lw_chore *next_chore(double used_cores, unsigned *seen)
{
    unsigned cores = lw_host()->cores;
    if (board.queues[LW_AT_ONCE - 1])
        return board.queues[LW_AT_ONCE - 1];
    if (board.running + 1 >= cores + (board.lent > 0) || cores == 1)
        return NULL;
    if (board.queues[LW_AHEAD - 1])
        return lw_must_give_way(seen) ? NULL : board.queues[LW_AHEAD - 1];
    return used_cores + board.running + 0.5 < cores ? board.queues[LW_WHEN_IDLE - 1] : NULL;
}

/* Its fourth field counts the threads that can run now, the reader among them. */
static bool is_machine_busy(void)
{
    struct lw_buffer file = {0};
    lw_read_file("/proc/loadavg", PATH_MAX, &file);
    const char *field = lw_buffer_text(&file);
    for (int i = 0; i < 3; i++)
        field += strcspn(field, " ") + (strchr(field, ' ') != NULL);
    bool is_busy = strtol(field, NULL, 10) > sysconf(_SC_NPROCESSORS_ONLN);
    lw_buffer_free(&file);
    return is_busy;
}

/* Sleeps until there is news, and returns how many cores were at work meanwhile, or all if that is not known. */
static double look(int seen, uint64_t nanoseconds)
{
    uint64_t start = lw_now(), used = lw_read_clock(CLOCK_PROCESS_CPUTIME_ID);
    lw_sleep_on(&news, seen, nanoseconds);
    uint64_t passed = lw_now() - start;
    if (passed < SHORTEST_LOOK || is_machine_busy())
        return lw_host()->cores;
    return (double)(lw_read_clock(CLOCK_PROCESS_CPUTIME_ID) - used) / (double)passed;
}

static void *serve(void *unused);

/* With the lock held, which it lets go. */
static void call_thread(void)
{
    unsigned most = LW_MIN(lw_helper_places() - 1, MOST_THREADS);
    bool starts = board.queued && board.threads == board.running && board.threads < most;
    board.threads += starts;
    news++;
    lw_unlock(LW_LOCK_BACKGROUND);
    if (!starts) {
        lw_wake_all(&news);
    } else if (lw_thread_start(serve, NULL) != 0) {
        lw_lock(LW_LOCK_BACKGROUND);
        board.threads--;
        lw_unlock(LW_LOCK_BACKGROUND);
    }
}

/* With the lock held, which it lets go meanwhile. */
static void perform(struct lw_chore *chore)
{
    enum lw_urgency urgency = chore->urgency;
    struct lw_module *module = chore->module;
    chore->is_pressing = urgency == LW_AT_ONCE;
    move(chore, LW_URGENCIES);
    call_thread();
    own_chore = chore;
    urgency = chore->run(chore, urgency);
    own_chore = NULL;
    lw_lock(LW_LOCK_BACKGROUND);
    move(chore, urgency);
    lw_unlock(LW_LOCK_BACKGROUND);
    if (!urgency)
        lw_module_release(module);
    lw_lock(LW_LOCK_BACKGROUND);
}

static void *serve(void *unused)
{
    pthread_setname_np(pthread_self(), "lanewise-tuner");
    is_in_background = true;
    uint64_t pause = SHORTEST_LOOK, last_work = lw_now();
    double used_cores = lw_host()->cores;
    unsigned seen_needs = needs.ended;
    lw_lock(LW_LOCK_BACKGROUND);
    while (board.queued || lw_now() - last_work < LINGERING) {
        struct lw_chore *chore = next_chore(used_cores, &seen_needs);
        if (chore) {
            perform(chore);
            used_cores = lw_host()->cores;
            pause = SHORTEST_LOOK;
            last_work = lw_now();
            continue;
        }
        int seen = news;
        uint64_t nanoseconds = board.queued ? pause : LINGERING;
        lw_unlock(LW_LOCK_BACKGROUND);
        used_cores = look(seen, nanoseconds);
        pause = LW_MIN(2 * pause, LONGEST_LOOK);
        lw_lock(LW_LOCK_BACKGROUND);
    }
    board.threads--;
    lw_unlock(LW_LOCK_BACKGROUND);
    return unused;
}

void lw_post_chore(struct lw_chore *chore, enum lw_urgency urgency)
{
    if (urgency == LW_AT_ONCE && !chore->is_pressing)
        chore->is_pressing = true;
    if (chore->urgency >= (int)urgency)
        return;
    lw_lock(LW_LOCK_BACKGROUND);
    if (chore->urgency < (int)urgency && (urgency == LW_AT_ONCE || board.queued < MOST_QUEUED)) {
        if (!chore->urgency)
            lw_module_retain(chore->module);
        move(chore, urgency);
    }
    call_thread();
}

void lw_lend_core(bool begins)
{
    lw_lock(LW_LOCK_BACKGROUND);
    board.lent += begins ? 1 : -1;
    call_thread();
}

void lw_need_cores(bool begins)
{
    atomic_fetch_add_explicit(begins ? &needs.begun : &needs.ended, 1, memory_order_relaxed);
}

bool lw_is_in_background(void)
{
    return is_in_background;
}

bool lw_may_give_way(void)
{
    return own_chore && !own_chore->is_pressing;
}

bool lw_must_give_way(unsigned *seen)
{
    bool were_needed = needs.begun != *seen;
    *seen = needs.ended;
    return were_needed && !board.lent;
}

void lw_await_free_cores(void)
{
    uint64_t end = lw_now() + LONGEST_AWAIT;
    unsigned seen = needs.ended;
    do
        nanosleep(&(struct timespec){.tv_nsec = AWAIT_STEP}, NULL);
    while (lw_must_give_way(&seen) && lw_now() < end);
}
