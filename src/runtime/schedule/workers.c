/* The pool has one seat for each compute unit. A seat is taken by a worker that is awake, or by a guest: a thread of
 * the application that waits for a command. The thread that runs a task leads its loops, and offers each as a job. */
#include "runtime/schedule/workers.h"

#include "cpu/host.h"
#include "cpu/resources.h"
#include "runtime/base/clock.h"
#include "runtime/base/lock.h"
#include "runtime/base/thread.h"
#include "runtime/schedule/chunks.h"
#include "support/log.h"
#include "support/macros.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>

enum {
    NANOSECONDS_PER_THREAD = 5000, /* less work than this does not pay for one more thread */
    NANOSECONDS_PER_CHUNK = 1000,
    GUEST_GRACE_NANOSECONDS = 50000, /* for so long a job keeps a seat for the thread that enqueued it */
    STEPS_PER_THREAD_FOR_GRACE = 16, /* with fewer, its threads may not look up in time to give that seat away */
    FAN_OUT = 4,                     /* one thread wakes at most so many; each of them wakes more if work is left */
    IDLE_SECONDS = 1,                /* after which a worker ends */
    LEADER_SLEEPS = 1 << 30,
};

struct sleeper {
    struct sleeper *next;
    sem_t bell;
};

/* Lives on its leader's stack. Changes are made under LW_LOCK_WORKERS, unless a field says otherwise. */
struct job {
    struct job *next;
    const struct lw_task *task;
    const struct lw_loop *loop;
    uint64_t start;
    unsigned threads;
    bool keeps_seat;
    atomic_int vacancies;
    atomic_int helpers;  /* they leave without the lock; may have LEADER_SLEEPS added */
    atomic_bool drained; /* set without the lock */
    struct lw_chunks chunks;
};

/* Guarded by LW_LOCK_WORKERS. The atomic fields are also read without it, and guests count themselves without it. */
static struct pool {
    struct lw_task *first_task, *last_task;
    struct job *jobs;
    struct sleeper *sleepers;
    int searching; /* workers that spin, or are on their way */
    alignas(LW_CACHE_LINE) atomic_int awake, guests;
    alignas(LW_CACHE_LINE) atomic_uint news; /* changes with each new task and job */
} pool;

static _Thread_local bool seated;

static void *work(void *unused);

static int seat_count(void)
{
    return (int)lw_host()->threads;
}

static int free_seats(void)
{
    return seat_count() - pool.awake - pool.guests;
}

static bool is_open(const struct job *job)
{
    return job->vacancies > 0 && !job->drained;
}

static int workers_wanted(void)
{
    int wanted = pool.first_task && pool.searching == 0 && pool.awake < seat_count();
    for (const struct job *job = pool.jobs; job; job = job->next) {
        if (!is_open(job))
            continue;
        int seats = free_seats() - (job->keeps_seat && pool.guests == 0);
        int helpers = LW_MIN(job->vacancies - pool.searching, seats);
        wanted = LW_MAX(wanted, helpers);
    }
    return LW_MIN(wanted, FAN_OUT);
}

/* Starts the workers that are wanted, and returns those that only need waking. */
static struct sleeper *recruit(void)
{
    struct sleeper *chosen = NULL;
    for (int wanted = workers_wanted(); wanted > 0; wanted--) {
        struct sleeper *sleeper = pool.sleepers;
        int error = sleeper ? 0 : lw_thread_start(work, NULL);
        if (error) {
            lw_log("cannot start a worker thread: %s", strerror(error));
            break;
        }
        if (sleeper) {
            pool.sleepers = sleeper->next;
            sleeper->next = chosen;
            chosen = sleeper;
        }
        pool.awake++;
        pool.searching++;
    }
    return chosen;
}

static void unlock_and_wake(struct sleeper *sleeper)
{
    lw_unlock(LW_LOCK_WORKERS);
    while (sleeper) {
        struct sleeper *next = sleeper->next;
        sem_post(&sleeper->bell);
        sleeper = next;
    }
}

static void give_kept_seat_away(struct job *job)
{
    lw_lock(LW_LOCK_WORKERS);
    job->keeps_seat = false;
    unlock_and_wake(recruit());
}

/* False if the thread left early, to give its seat to a guest. */
static bool run_chunks(struct job *job, bool yields_seat)
{
    const struct lw_loop *loop = job->loop;
    struct lw_taker taker = lw_chunks_taker(&job->chunks);
    while (lw_chunks_take(&job->chunks, &taker)) {
        loop->run(loop->data, taker.first, taker.end);
        int seats = free_seats();
        if (seats < 0 && yields_seat)
            return false;
        if (seats > 0 && is_open(job) && lw_now() - job->start > GUEST_GRACE_NANOSECONDS)
            give_kept_seat_away(job);
    }
    job->drained = true;
    return true;
}

static void help(struct job *job, bool is_worker)
{
    unsigned float_state = lw_float_state_reset();
    if (!run_chunks(job, is_worker)) {
        lw_lock(LW_LOCK_WORKERS);
        job->vacancies++;
        lw_unlock(LW_LOCK_WORKERS);
    }
    lw_float_state_restore(float_state);
    if (atomic_fetch_sub(&job->helpers, 1) == LEADER_SLEEPS + 1)
        lw_wake_all(&job->helpers);
}

static void wait_for_helpers(struct job *job)
{
    struct lw_spinner spinner = {0};
    do {
        if (job->helpers == 0)
            return;
    } while (lw_spin(&spinner));
    job->helpers += LEADER_SLEEPS;
    for (int helpers; (helpers = job->helpers) != LEADER_SLEEPS;)
        lw_sleep_on(&job->helpers, helpers, 0);
}

static void lead(struct job *job)
{
    lw_lock(LW_LOCK_WORKERS);
    job->next = pool.jobs;
    pool.jobs = job;
    pool.news++;
    unlock_and_wake(recruit());

    if (job->loop->leads_with_first && !job->loop->ends_first_alone)
        job->loop->run(job->loop->data, 0, 1);
    run_chunks(job, false);

    lw_lock(LW_LOCK_WORKERS);
    struct job **link = &pool.jobs;
    while (*link != job)
        link = &(*link)->next;
    *link = job->next;
    lw_unlock(LW_LOCK_WORKERS);
    wait_for_helpers(job);
}

/* Returns whether the thread had no seat before. */
static bool sit_down(void)
{
    if (seated)
        return false;
    seated = true;
    pool.guests++;
    return true;
}

static void stand_up(void)
{
    seated = false;
    pool.guests--;
}

static void share(const struct lw_task *task, const struct lw_loop *loop, unsigned threads)
{
    /* No initializer: it would clear all the ranges. */
    struct job job;
    job.task = task;
    job.loop = loop;
    job.start = lw_now();
    job.threads = threads;
    job.keeps_seat = loop->count / threads >= STEPS_PER_THREAD_FOR_GRACE;
    atomic_init(&job.vacancies, (int)threads - 1);
    atomic_init(&job.helpers, 0);
    atomic_init(&job.drained, false);
    uint64_t least = loop->count / (loop->nanoseconds / NANOSECONDS_PER_CHUNK);
    if (loop->ends_first_alone)
        loop->run(loop->data, 0, 1);
    lw_chunks_init(&job.chunks, loop->leads_with_first || loop->ends_first_alone, loop->count, LW_MAX(least, 1),
                   loop->is_ordered ? 1 : threads, loop->is_backwards);

    bool is_new_guest = sit_down();
    lead(&job);
    if (is_new_guest)
        stand_up();
}

void lw_workers_share(const struct lw_task *task, const struct lw_loop *loop)
{
    uint64_t threads = LW_MIN(loop->count, loop->nanoseconds / NANOSECONDS_PER_THREAD);
    threads = LW_MIN(threads, task->threads);
    unsigned float_state = lw_float_state_reset();
    if (threads > 1)
        share(task, loop, (unsigned)threads);
    else if (loop->count > 0)
        loop->run(loop->data, 0, loop->count);
    lw_float_state_restore(float_state);
}

static struct lw_task *take_task(const struct lw_interest *interest)
{
    struct lw_task *previous = NULL;
    for (struct lw_task **link = &pool.first_task; *link; previous = *link, link = &previous->next) {
        struct lw_task *task = *link;
        if (!lw_is_of_interest(interest, task))
            continue;
        *link = task->next;
        if (pool.last_task == task)
            pool.last_task = previous;
        return task;
    }
    return NULL;
}

/* A guest also joins a job that has all the seats: a worker then leaves, and nobody has to wake the guest. */
static struct job *join_job(const struct lw_interest *interest)
{
    for (struct job *job = pool.jobs; job; job = job->next) {
        bool displaces = interest && !job->drained && (int)job->threads == seat_count();
        if ((is_open(job) || displaces) && lw_is_of_interest(interest, job->task)) {
            job->vacancies--;
            job->helpers++;
            return job;
        }
    }
    return NULL;
}

/* Called with the lock. If it finds something to do, it unlocks, does it and returns true. */
static bool do_something(const struct lw_interest *interest)
{
    struct lw_task *task = take_task(interest);
    struct job *job = task || (!interest && free_seats() < 0) ? NULL : join_job(interest);
    if (!task && !job)
        return false;
    unlock_and_wake(recruit());
    if (task)
        task->run(task, interest);
    else
        help(job, !interest);
    return true;
}

/* Called with the lock, which it gives up. False if there was no news for a long time. */
static bool spin_for_news(const atomic_int *status)
{
    unsigned news = pool.news;
    lw_unlock(LW_LOCK_WORKERS);
    struct lw_spinner spinner = {0};
    while (pool.news == news && (!status || *status > 0))
        if (!lw_spin(&spinner))
            return false;
    return true;
}

/* False if it has just been recruited. */
static bool retire(struct sleeper *self)
{
    lw_lock(LW_LOCK_WORKERS);
    struct sleeper **link = &pool.sleepers;
    while (*link && *link != self)
        link = &(*link)->next;
    bool retires = *link;
    if (retires)
        *link = self->next;
    lw_unlock(LW_LOCK_WORKERS);
    return retires;
}

/* False if the worker is to end. */
static bool sleep_until_recruited(struct sleeper *self)
{
    pool.awake--;
    self->next = pool.sleepers;
    pool.sleepers = self;
    lw_unlock(LW_LOCK_WORKERS);
    struct timespec limit;
    clock_gettime(CLOCK_MONOTONIC, &limit);
    limit.tv_sec += IDLE_SECONDS;
    while (sem_clockwait(&self->bell, CLOCK_MONOTONIC, &limit) != 0)
        if (errno == ETIMEDOUT && retire(self))
            return false;
    return true;
}

static void *work(void *unused)
{
    pthread_setname_np(pthread_self(), "lanewise");
    /* The thread that started this one may be pinned to one core. A thread widens its own mask, since seccomp filters
     * such as snapd's let none set another's. */
    struct lw_core_set cores = lw_allowed_cores();
    sched_setaffinity(0, sizeof cores.mask, cores.mask);
    seated = true;
    struct sleeper self;
    sem_init(&self.bell, 0, 0);
    for (bool searching = true, patient = true;;) {
        lw_lock(LW_LOCK_WORKERS);
        pool.searching -= searching;
        searching = !do_something(NULL);
        /* One core is left for the application while workers have nothing to do. */
        if (searching && patient && pool.awake < seat_count() && free_seats() >= 0) {
            pool.searching++;
            patient = spin_for_news(NULL);
            continue;
        }
        if (searching && !sleep_until_recruited(&self))
            return unused;
        patient = true;
    }
}

static void add_task(struct lw_task *task)
{
    task->next = NULL;
    *(pool.last_task ? &pool.last_task->next : &pool.first_task) = task;
    pool.last_task = task;
}

bool lw_workers_post(struct lw_task *task)
{
    lw_lock(LW_LOCK_WORKERS);
    add_task(task);
    pool.news++;
    struct sleeper *chosen = recruit();
    bool posted = pool.awake > 0;
    if (!posted)
        take_task(&(struct lw_interest){task->stream, task->serial, task->serial});
    unlock_and_wake(chosen);
    return posted;
}

void lw_workers_assist(const struct lw_interest *interest, const atomic_int *status)
{
    if (!lw_thread_has_stack())
        return;
    bool is_new_guest = sit_down();
    while (*status > 0) {
        lw_lock(LW_LOCK_WORKERS);
        if (!do_something(interest) && !spin_for_news(status))
            break;
    }
    if (is_new_guest)
        stand_up();
}

bool lw_workers_is_working(void)
{
    return seated;
}

void lw_workers_forget(void)
{
    pool = (struct pool){0};
}
