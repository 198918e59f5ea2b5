/* The pool's entrances, and what a thread of the application does as a guest. */
#include "runtime/pool/workers.h"

#include "runtime/base/clock.h"
#include "runtime/base/thread.h"
#include "runtime/pool/board.h"
#include "runtime/pool/layout.h"
#include "runtime/pool/tasks.h"
#include "runtime/pool/worker.h"

static unsigned note_host(void)
{
    int unit = (int)lw_unit_here(lw_unit_layout());
    if (lw_board.host_unit != unit)
        lw_board.host_unit = unit;
    return unit;
}

/* In the slot of this CPU, or else in the next of the team that has no other guest and no task. */
static void sit_down(const struct lw_team *team)
{
    unsigned here = note_host(), unit = here;
    struct lw_units units = team->units;
    for (unsigned i = 0; lw_units_hold(units, here) && i <= units.count; i++) {
        unit = i ? units.first + (here - units.first + i) % units.count : here;
        if (lw_slot(unit)->guests == 0 && !lw_slot(unit)->leads)
            break;
    }
    lw_own_slot = lw_slot(unit);
    atomic_fetch_add(&lw_own_slot->guests, 1);
}

/* The jobs that run have left this slot's worker out. */
static void stand_up(void)
{
    if (atomic_fetch_sub(&lw_own_slot->guests, 1) == 1 && lw_board.open_jobs > 0)
        lw_slot_send(lw_own_slot, LW_CALLED);
    lw_own_slot = NULL;
}

static uint64_t run_alone(const struct lw_loop *loop)
{
    uint64_t start = loop->is_guess ? lw_now() : 0;
    if (loop->count > 0)
        loop->run(loop->data, 0, loop->count);
    return loop->is_guess ? lw_now() - start : 0;
}

static uint64_t share(const struct lw_task *task, const struct lw_loop *loop)
{
    if (!lw_slots_open(lw_work) || !lw_team_tree(task->team))
        return run_alone(loop);
    bool is_new_guest = !lw_own_slot;
    if (is_new_guest)
        sit_down(task->team);
    uint64_t nanoseconds = lw_job_lead(task, loop, lw_own_slot, lw_is_driver_thread());
    if (is_new_guest)
        stand_up();
    return nanoseconds;
}

uint64_t lw_workers_share(const struct lw_task *task, const struct lw_loop *loop)
{
    bool may_pay = !task->is_solitary &&
                   lw_threads_for(task->team, loop->count, loop->is_guess ? LW_UNKNOWN_COST : loop->nanoseconds) > 1;
    unsigned float_state = lw_float_state_reset();
    uint64_t nanoseconds = may_pay ? share(task, loop) : run_alone(loop);
    lw_float_state_restore(float_state);
    return nanoseconds;
}

bool lw_workers_post(struct lw_task *task, bool is_short)
{
    if (!lw_slots_open(lw_work))
        return false;
    if (!lw_own_slot)
        note_host();
    return lw_add_task(task, is_short);
}

void lw_workers_hurry(void)
{
    lw_hurry_tasks(UINT64_MAX);
}

/* False if there was none for a long time. */
static bool spin_for_news(unsigned news, const atomic_int *status)
{
    struct lw_spinner spinner = {0};
    while (lw_board.news == news && *status > 0)
        if (!lw_spin(&spinner))
            return false;
    return true;
}

static void work_as_guest(const struct lw_interest *interest, const atomic_int *status)
{
    bool has_run_others = false;
    while (*status > 0) {
        unsigned news = lw_board.news;
        struct lw_find find = lw_board_look(lw_own_slot, interest);
        if (find.task) {
            has_run_others |= !lw_is_of_interest(interest, find.task);
            find.task->run(find.task, interest);
        } else if (find.ticket) {
            lw_job_take_part(find.ticket, lw_own_slot, false, find.recruits);
        } else {
            lw_workers_hurry();
            if (!spin_for_news(news, status))
                break;
        }
    }
    if (has_run_others)
        lw_workers_hurry();
}

void lw_workers_assist(const struct lw_interest *interest, const struct lw_team *team, const atomic_int *status)
{
    bool is_new_guest = !lw_own_slot;
    if (!lw_thread_has_stack() || !lw_slots_open(lw_work)) {
        lw_workers_hurry();
        return;
    }
    if (is_new_guest)
        sit_down(team);
    work_as_guest(interest, status);
    if (is_new_guest)
        stand_up();
}

void lw_workers_note_sleep(bool begins)
{
    if (lw_own_slot || !lw_slots_are_open())
        return;
    if (begins)
        lw_board.host_unit = LW_NO_UNIT;
    else
        note_host();
}

bool lw_workers_is_working(void)
{
    return lw_own_slot;
}

void lw_workers_forget(void)
{
    lw_board_forget();
    lw_slots_forget();
    if (lw_own_slot && lw_is_driver_thread())
        lw_own_slot->mailbox = LW_BUSY;
    else if (lw_own_slot)
        lw_own_slot->guests = 1;
}
