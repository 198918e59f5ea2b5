#include "runtime/pool/board.h"

#include "runtime/base/clock.h"
#include "runtime/base/lock.h"
#include "runtime/pool/layout.h"
#include "runtime/pool/sheet.h"
#include "runtime/pool/tasks.h"

/* What was guessed to be short has ended by then. */
enum { LATE_NANOSECONDS = 30000, GRACE_NANOSECONDS = 5000 };

struct lw_board lw_board;

/* Guarded by LW_LOCK_WORKERS, like their counts on the board. */
static alignas(LW_CACHE_LINE) struct lw_pool_job *jobs;

/* The last unit is the one that a job is least likely to want. */
void lw_board_want_watch(void)
{
    if (lw_board.watch == LW_NO_WATCH &&
        atomic_compare_exchange_strong(&lw_board.watch, &(int){LW_NO_WATCH}, LW_WATCH_WANTED)) {
        struct lw_units all = lw_all_units();
        unsigned here = lw_unit_here(lw_unit_layout());
        if (!lw_call_one(all, here < all.count / 2 && all.count > 2 ? all.count - 1 : here, true) &&
            !lw_slots_have_workers(all))
            lw_board.watch = LW_NO_WATCH;
    }
}

void lw_board_end_watch(void)
{
    lw_board.watch = LW_NO_WATCH;
    /* Whoever has added something without seeing that has done so under the lock. */
    lw_lock(LW_LOCK_WORKERS);
    bool is_needed = lw_board.watched > 0;
    lw_unlock(LW_LOCK_WORKERS);
    if (is_needed)
        lw_board_want_watch();
}

void lw_board_pass_call_on(void)
{
    if (lw_board.watch == LW_WATCH_WANTED &&
        atomic_compare_exchange_strong(&lw_board.watch, &(int){LW_WATCH_WANTED}, LW_WATCH_KEPT))
        lw_board_end_watch();
    lw_call_for_first_task();
}

static bool may_join(const struct lw_pool_job *job, const struct lw_slot *slot, const struct lw_interest *interest)
{
    if (!job->sheet || !lw_units_hold(job->tree->units, slot->unit) || lw_job_is_drained(job))
        return false;
    if (interest)
        return lw_is_of_interest(interest, job->task);
    return slot->guests == 0 &&
           (job->hands == LW_SHORT_HANDED ||
            lw_units_hold(lw_branch_around(job->tree, job->unit, job->threads)->units, slot->unit));
}

struct lw_find lw_board_look(const struct lw_slot *slot, const struct lw_interest *interest)
{
    lw_lock(LW_LOCK_WORKERS);
    struct lw_find find = {.task = lw_take_task(slot, interest, false)};
    for (struct lw_pool_job *job = jobs; job && !find.task && !find.ticket; job = job->next)
        if (may_join(job, slot, interest)) {
            atomic_fetch_add(&job->ticket.holders, 1);
            find = (struct lw_find){.ticket = &job->ticket, .recruits = job->needs_recruiter};
            job->needs_recruiter = false;
        }
    if (!find.task && !find.ticket && interest && lw_board.deferred_tasks > 0)
        find.task = lw_take_task(slot, interest, true);
    lw_unlock(LW_LOCK_WORKERS);
    return find;
}

static void set_watched(struct lw_pool_job *job, bool is_watched)
{
    if (job->is_watched == is_watched)
        return;
    LW_BOARD_ADD(lw_board.watched, is_watched ? 1 : -1);
    LW_BOARD_ADD(lw_board.ever_watched, 1);
    job->is_watched = is_watched;
}

static bool widen(struct lw_pool_job *job, unsigned threads)
{
    if (threads <= job->threads)
        return false;
    if (!job->sheet) {
        if (!lw_open_job(job, threads))
            return false;
        LW_BOARD_ADD(lw_board.open_jobs, 1);
        LW_BOARD_ADD(lw_board.news, 1);
    }
    job->threads = threads;
    return true;
}

static unsigned most_threads(const struct lw_pool_job *job)
{
    return lw_threads_for(job->task->team, job->loop->count, LW_UNKNOWN_COST);
}

bool lw_board_list(struct lw_pool_job *job, unsigned threads)
{
    bool is_watched = job->loop->is_guess && threads < most_threads(job);
    lw_lock(LW_LOCK_WORKERS);
    job->next = jobs;
    jobs = job;
    bool is_open = widen(job, threads);
    set_watched(job, is_watched);
    lw_unlock(LW_LOCK_WORKERS);
    if (is_watched)
        lw_board_want_watch();
    return is_open;
}

bool lw_board_widen(struct lw_pool_job *job, unsigned threads)
{
    lw_lock(LW_LOCK_WORKERS);
    bool is_wider = widen(job, threads);
    lw_unlock(LW_LOCK_WORKERS);
    return is_wider;
}

bool lw_board_unlist(struct lw_pool_job *job, bool may_be_open)
{
    lw_lock(LW_LOCK_WORKERS);
    bool unlists = may_be_open || !job->sheet;
    if (unlists) {
        struct lw_pool_job **link = &jobs;
        while (*link != job)
            link = &(*link)->next;
        *link = job->next;
        set_watched(job, false);
        LW_BOARD_ADD(lw_board.open_jobs, job->sheet ? -1 : 0);
    }
    lw_unlock(LW_LOCK_WORKERS);
    return unlists;
}

void lw_board_want_hands(struct lw_pool_job *job)
{
    if (job->hands == LW_ENOUGH_HANDS &&
        atomic_compare_exchange_strong(&job->hands, &(int){LW_ENOUGH_HANDS}, LW_SHORT_HANDED)) {
        atomic_fetch_add(&lw_board.short_handed_jobs, 1);
        atomic_fetch_add(&lw_board.wants, 1);
    }
}

void lw_board_want_no_hands(struct lw_pool_job *job)
{
    if (job->hands != LW_NO_MORE_HANDS && atomic_exchange(&job->hands, LW_NO_MORE_HANDS) == LW_SHORT_HANDED)
        atomic_fetch_sub(&lw_board.short_handed_jobs, 1);
}

void lw_board_keep_watch(void)
{
    uint64_t now = lw_now(), late = now - LATE_NANOSECONDS, last = lw_board.ever_watched;
    /* A task has no time, to spare its maker the clock. So the watch gives it a moment to be taken. */
    if (lw_board.deferred_tasks > 0) {
        for (struct lw_spinner spinner = {0}; lw_now() < now + GRACE_NANOSECONDS && lw_spin(&spinner);)
            continue;
        lw_hurry_tasks(last);
    }
    while (lw_board.watched > lw_board.deferred_tasks) {
        lw_lock(LW_LOCK_WORKERS);
        struct lw_pool_job *job = jobs;
        while (job && !(job->is_watched && job->start < late))
            job = job->next;
        bool calls = job && widen(job, most_threads(job));
        struct lw_units units = calls ? job->tree->units : (struct lw_units){0};
        unsigned near = calls ? job->unit : 0;
        if (calls) {
            job->needs_recruiter = true;
            lw_board_want_hands(job);
        }
        if (job)
            set_watched(job, false);
        lw_unlock(LW_LOCK_WORKERS);
        if (!job)
            return;
        lw_call_one(units, near, false);
    }
}

void lw_board_forget(void)
{
    lw_board = (struct lw_board){0};
    jobs = NULL;
    lw_forget_tasks();
}
