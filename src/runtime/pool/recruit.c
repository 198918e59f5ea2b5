#include "runtime/pool/recruit.h"

#include "runtime/pool/board.h"
#include "runtime/pool/sheet.h"

enum { LEADER_SLEEPS = 1 << 30 };

enum outcome { INVITED, NOT_WANTED, BUSY };

static enum outcome invite(struct lw_job_member *member, unsigned unit, const struct lw_branch *branch)
{
    struct lw_pool_job *job = member->ticket->job;
    struct lw_sheet *sheet = job->sheet;
    struct lw_slot *slot = lw_slot(unit);
    struct lw_ticket *ticket = &sheet->tickets[unit];
    uint16_t round = ticket->round;
    if (slot == member->slot || unit == job->unit || round == sheet->round || slot->guests > 0 ||
        ((int)unit == job->kept_unit && slot->mailbox != LW_IDLE))
        return NOT_WANTED;
    if (slot->mailbox >= LW_BUSY)
        return BUSY;
    if (!atomic_compare_exchange_strong(&ticket->round, &round, sheet->round))
        return NOT_WANTED;
    ticket->job = job;
    ticket->parent = member->ticket;
    ticket->branch = branch;
    atomic_store_explicit(&ticket->holders, 1, memory_order_relaxed);
    atomic_store_explicit(&ticket->nanoseconds, 0, memory_order_relaxed);
    atomic_fetch_add(&member->ticket->holders, 1);
    enum lw_mail replaced = lw_slot_send(slot, (uintptr_t)ticket);
    if (replaced == LW_BUSY) {
        atomic_fetch_sub(&member->ticket->holders, 1);
        ticket->round = round;
        return BUSY;
    }
    ticket->replaced = replaced;
    ticket->next = member->invited;
    member->invited = ticket;
    /* The worker may have been called for a task, which must not wait for this job. */
    if (replaced == LW_CALLED)
        lw_board_pass_call_on();
    return INVITED;
}

/* A worker that becomes idle looks whether a job is short-handed. One that has just done so is found by a second try.
 */
static bool try_twice(struct lw_job_member *member, unsigned unit, const struct lw_branch *branch)
{
    enum outcome outcome = invite(member, unit, branch);
    if (outcome != BUSY)
        return outcome == INVITED;
    lw_board_want_hands(member->ticket->job);
    return invite(member, unit, branch) == INVITED;
}

static void invite_one(struct lw_job_member *member, const struct lw_branch *branch, bool uses_siblings)
{
    for (unsigned unit = branch->units.first; lw_units_hold(branch->units, unit);) {
        if (try_twice(member, unit, branch))
            return;
        unit += uses_siblings ? 1 : lw_branch_around(branch, unit, 1)->units.count;
    }
}

void lw_recruit(struct lw_job_member *member, const struct lw_branch *branch)
{
    const struct lw_pool_job *job = member->ticket->job;
    unsigned unit = lw_units_hold(job->tree->units, member->slot->unit) ? member->slot->unit : job->unit;
    unsigned threads = job->threads;
    /* A core's second thread adds little, so it comes only when every core works. */
    bool uses_siblings = threads > job->tree->cores;
    if (!branch)
        branch = lw_branch_around(job->tree, unit, threads);
    for (unsigned side; branch->cores > 1; branch = branch->children[side]) {
        side = lw_side_of(branch, unit);
        invite_one(member, branch->children[!side], uses_siblings);
    }
    for (unit = branch->units.first; uses_siblings && lw_units_hold(branch->units, unit); unit++)
        try_twice(member, unit, branch);
}

void lw_withdraw_invitations(struct lw_job_member *member)
{
    for (struct lw_ticket *ticket = member->invited; ticket; ticket = ticket->next) {
        struct lw_slot *slot = lw_slot(ticket - atomic_load(&member->ticket->job->sheet)->tickets);
        if (lw_slot_take_back(slot, (uintptr_t)ticket, ticket->replaced))
            atomic_fetch_sub(&member->ticket->holders, 1);
    }
}

void lw_return_ticket(struct lw_ticket *ticket, uint64_t nanoseconds)
{
    for (;;) {
        struct lw_ticket *parent = ticket->parent;
        atomic_fetch_add(&ticket->nanoseconds, nanoseconds);
        int holders = atomic_fetch_sub(&ticket->holders, 1) - 1;
        if (holders == LEADER_SLEEPS + 1)
            lw_wake_all(&ticket->holders);
        if (holders > 0)
            return;
        nanoseconds = ticket->nanoseconds;
        ticket = parent;
    }
}

void lw_wait_for_helpers(struct lw_pool_job *job)
{
    struct lw_spinner spinner = {0};
    do {
        if (job->ticket.holders == 1)
            return;
    } while (lw_spin(&spinner));
    atomic_fetch_add(&job->ticket.holders, LEADER_SLEEPS);
    for (int holders; (holders = job->ticket.holders) != LEADER_SLEEPS + 1;)
        lw_sleep_on(&job->ticket.holders, holders, 0);
}
