#include "runtime/pool/worker.h"

#include "runtime/pool/board.h"
#include "runtime/pool/home.h"

#include <pthread.h>

_Thread_local struct lw_slot *lw_own_slot;

enum {
    /* The watch's naps grow while nothing new comes, and after the longest it ends. */
    SHORTEST_NAP_NANOSECONDS = 200000,
    LONGEST_NAP_NANOSECONDS = 800000,
    IDLE_NANOSECONDS = 1000000000, /* after which a worker ends */
};

struct worker {
    struct lw_slot *slot;
    struct lw_homing homing;
    unsigned wants_seen;
    uint64_t watched_seen;
    uint64_t nap; /* 0 unless it has the watch */
};

static void begin_work(struct worker *worker, struct lw_units units)
{
    if (worker->nap)
        lw_board_end_watch();
    worker->nap = 0;
    lw_go_home(&worker->homing, units);
}

static void accept(struct worker *worker, struct lw_ticket *ticket)
{
    begin_work(worker, ticket->job->tree->units);
    lw_job_take_part(ticket, worker->slot, true, true);
}

static void answer_call(struct worker *worker)
{
    struct lw_slot *slot = worker->slot;
    unsigned wants = lw_board.wants;
    struct lw_find find = lw_board_look(slot, NULL);
    if (find.task || find.ticket)
        lw_board_pass_call_on();
    if (find.ticket) {
        begin_work(worker, find.ticket->job->tree->units);
        lw_job_take_part(find.ticket, slot, true, find.recruits);
        return;
    }
    if (find.task) {
        slot->leads = find.task->team;
        begin_work(worker, find.task->team->units);
        find.task->run(find.task, NULL);
        slot->leads = NULL;
    } else {
        worker->wants_seen = wants;
    }
    slot->mailbox = LW_IDLE;
}

/* What was wanted while this worker was busy could not be sent to it. */
static void catch_up(struct worker *worker)
{
    if (lw_board.wants != worker->wants_seen && (lw_board.urgent_tasks > 0 || lw_board.short_handed_jobs > 0)) {
        lw_slot_send(worker->slot, LW_CALLED);
    } else if (lw_board.watch == LW_WATCH_WANTED &&
               atomic_compare_exchange_strong(&lw_board.watch, &(int){LW_WATCH_WANTED}, LW_WATCH_KEPT)) {
        worker->nap = SHORTEST_NAP_NANOSECONDS;
    }
}

static void keep_watch(struct worker *worker)
{
    uint64_t watched = lw_board.ever_watched;
    bool is_quiet = watched == worker->watched_seen && lw_board.watched == 0;
    worker->watched_seen = watched;
    worker->nap = is_quiet ? 2 * worker->nap : SHORTEST_NAP_NANOSECONDS;
    if (worker->nap > LONGEST_NAP_NANOSECONDS) {
        worker->nap = 0;
        lw_board_end_watch();
    } else {
        lw_board_keep_watch();
    }
}

/* A spin would hold up the application's thread on its CPU. */
static bool may_spin(const struct lw_slot *slot)
{
    return slot->guests == 0 && (int)slot->unit != lw_board.host_unit;
}

/* LW_ABSENT if the worker is to end. */
static uintptr_t wait_for_mail(struct worker *worker)
{
    struct lw_spinner spinner = {0};
    for (bool spins = true;;) {
        uintptr_t mail = lw_slot_receive(worker->slot);
        if (mail != LW_IDLE)
            return mail;
        if (spins && may_spin(worker->slot) && lw_spin(&spinner))
            continue;
        spins = lw_slot_sleep(worker->slot, worker->nap ? worker->nap : IDLE_NANOSECONDS, !worker->nap);
        spinner = (struct lw_spinner){0};
        if (!spins && !worker->nap)
            return LW_ABSENT;
        if (!spins)
            keep_watch(worker);
    }
}

void *lw_work(void *slot)
{
    pthread_setname_np(pthread_self(), "lanewise");
    struct worker worker = {.slot = lw_own_slot = slot, .wants_seen = lw_board.wants - 1};
    lw_homing_begin(&worker.homing, lw_unit_layout(), worker.slot->unit);
    lw_slot_arrive(slot);
    for (uintptr_t mail; (mail = wait_for_mail(&worker)) != LW_ABSENT; catch_up(&worker)) {
        if (mail == LW_CALLED)
            answer_call(&worker);
        else
            accept(&worker, (struct lw_ticket *)mail);
    }
    return NULL;
}
