#include "runtime/pool/tasks.h"

#include "runtime/base/lock.h"
#include "runtime/pool/board.h"

#include <stddef.h>

/* Guarded by LW_LOCK_WORKERS, like their counts on the board. */
static struct waiting {
    alignas(LW_CACHE_LINE) struct lw_task *first_task, *last_task;
} waiting;

static void count_task(const struct lw_task *task, int change)
{
    if (task->deferred_as) {
        LW_BOARD_ADD(lw_board.deferred_tasks, change);
        LW_BOARD_ADD(lw_board.watched, change);
        LW_BOARD_ADD(lw_board.ever_watched, 1);
    } else {
        atomic_fetch_add(&lw_board.urgent_tasks, change);
        if (change > 0)
            atomic_fetch_add(&lw_board.wants, 1);
    }
}

/* Another device's tasks may hold all of a sub-device's workers, and wait for this one. */
static bool is_shut_out(const struct lw_team *team)
{
    for (unsigned unit = team->units.first; lw_units_hold(team->units, unit); unit++) {
        const struct lw_team *leads = lw_slot(unit)->leads;
        if (!leads || leads == team)
            return false;
    }
    return true;
}

static struct lw_units units_for(const struct lw_task *task)
{
    return task->is_stray ? lw_all_units() : task->team->units;
}

/* A worker that is called for a sub-device may be the only one that can serve it. */
static void call_for_task(struct lw_units units)
{
    lw_call_one(units, lw_board.host_unit, units.count == lw_all_units().count);
}

static struct lw_task *unlink_task(struct lw_task *previous, struct lw_task *task)
{
    *(previous ? &previous->next : &waiting.first_task) = task->next;
    if (waiting.last_task == task)
        waiting.last_task = previous;
    count_task(task, -1);
    return task;
}

/* By its address alone: another thread may have run it and freed it. */
static bool withdraw_task(const struct lw_task *wanted)
{
    lw_lock(LW_LOCK_WORKERS);
    struct lw_task *previous = NULL, *task = waiting.first_task;
    for (; task && task != wanted; task = task->next)
        previous = task;
    if (task)
        unlink_task(previous, task);
    lw_unlock(LW_LOCK_WORKERS);
    return task;
}

bool lw_add_task(struct lw_task *task, bool is_deferred)
{
    is_deferred &= task->team->units.count == lw_all_units().count || lw_slots_have_workers(task->team->units);
    task->next = NULL;
    task->is_stray = is_shut_out(task->team);
    struct lw_units units = units_for(task);
    lw_lock(LW_LOCK_WORKERS);
    *(waiting.last_task ? &waiting.last_task->next : &waiting.first_task) = task;
    waiting.last_task = task;
    task->deferred_as = is_deferred ? lw_board.ever_watched + 1 : 0;
    count_task(task, 1);
    LW_BOARD_ADD(lw_board.news, 1);
    lw_unlock(LW_LOCK_WORKERS);
    if (is_deferred)
        lw_board_want_watch();
    else
        call_for_task(units);
    return lw_slots_have_workers(units) || !withdraw_task(task);
}

void lw_hurry_tasks(uint64_t last)
{
    while (lw_board.deferred_tasks > 0) {
        const struct lw_team *team = NULL;
        struct lw_units units = {0};
        lw_lock(LW_LOCK_WORKERS);
        for (struct lw_task *task = waiting.first_task; task; task = task->next) {
            if (!task->deferred_as || task->deferred_as > last || (team && task->team != team))
                continue;
            count_task(task, -1);
            task->deferred_as = 0;
            count_task(task, 1);
            team = task->team;
            units = units_for(task);
        }
        lw_unlock(LW_LOCK_WORKERS);
        if (!team)
            return;
        call_for_task(units);
    }
}

void lw_call_for_first_task(void)
{
    if (lw_board.urgent_tasks == 0)
        return;
    lw_lock(LW_LOCK_WORKERS);
    const struct lw_task *task = waiting.first_task;
    while (task && task->deferred_as)
        task = task->next;
    struct lw_units units = task ? units_for(task) : (struct lw_units){0};
    lw_unlock(LW_LOCK_WORKERS);
    lw_call_one(units, lw_board.host_unit, true);
}

/* A guest with nothing of its own to do takes a short task of another's: its own may well be waiting for that. */
struct lw_task *lw_take_task(const struct lw_slot *slot, const struct lw_interest *interest, bool is_any_short)
{
    for (struct lw_task *previous = NULL, *task = waiting.first_task; task; previous = task, task = task->next)
        if (lw_units_hold(units_for(task), slot->unit) &&
            (is_any_short ? task->deferred_as && !task->may_wait : lw_is_of_interest(interest, task)))
            return unlink_task(previous, task);
    return NULL;
}

void lw_forget_tasks(void)
{
    waiting = (struct waiting){0};
}
