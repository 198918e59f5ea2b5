#include "runtime/pool/slots.h"

#include "runtime/base/thread.h"
#include "runtime/pool/layout.h"
#include "support/log.h"

#include <stdlib.h>
#include <string.h>

static _Atomic(struct lw_slot *) slots;
static void *(*_Atomic worker_main)(void *slot);
static atomic_int workers;

static void clear(struct lw_slot *all, unsigned count)
{
    for (unsigned unit = 0; unit < count; unit++)
        all[unit] = (struct lw_slot){.unit = unit};
}

bool lw_slots_open(void *(*worker)(void *slot))
{
    if (slots)
        return true;
    const struct lw_unit_layout *layout = lw_unit_layout();
    struct lw_slot *all = layout ? aligned_alloc(alignof(struct lw_slot), layout->count * sizeof *all) : NULL;
    if (!all)
        return false;
    clear(all, layout->count);
    worker_main = worker;
    if (!atomic_compare_exchange_strong(&slots, &(struct lw_slot *){NULL}, all))
        free(all);
    return true;
}

struct lw_slot *lw_slot(unsigned unit)
{
    return atomic_load(&slots) + unit;
}

struct lw_units lw_all_units(void)
{
    return (struct lw_units){0, lw_unit_layout()->count};
}

bool lw_slots_are_open(void)
{
    return slots;
}

bool lw_slots_have_workers(struct lw_units units)
{
    if (units.count == lw_unit_layout()->count)
        return workers > 0;
    for (unsigned unit = units.first; lw_units_hold(units, unit); unit++)
        if (lw_slot(unit)->mailbox != LW_ABSENT)
            return true;
    return false;
}

void lw_slots_forget(void)
{
    workers = 0;
    if (slots)
        clear(slots, lw_unit_layout()->count);
}

static void ring(struct lw_slot *slot)
{
    atomic_fetch_add(&slot->bell, 1);
    lw_wake_all(&slot->bell);
}

/* The slot is busy meanwhile, so nobody counts on a thread that may not come. */
static bool start(struct lw_slot *slot, uintptr_t mail)
{
    atomic_fetch_add(&workers, 1);
    int error = lw_thread_start(worker_main, slot);
    slot->mailbox = error ? LW_ABSENT : mail;
    if (error) {
        atomic_fetch_sub(&workers, 1);
        lw_log("cannot start a worker thread: %s", strerror(error));
    } else {
        ring(slot);
    }
    return !error;
}

void lw_slot_arrive(struct lw_slot *slot)
{
    for (int bell; (bell = slot->bell), slot->mailbox == LW_BUSY;)
        lw_sleep_on(&slot->bell, bell, 0);
}

enum lw_mail lw_slot_send(struct lw_slot *slot, uintptr_t mail)
{
    for (uintptr_t old = slot->mailbox; old < LW_BUSY;) {
        if (!atomic_compare_exchange_weak(&slot->mailbox, &old, old == LW_ABSENT ? LW_BUSY : mail))
            continue;
        if (old == LW_ABSENT && !start(slot, mail))
            break;
        if (old == LW_ASLEEP)
            ring(slot);
        return old == LW_CALLED ? LW_CALLED : LW_IDLE;
    }
    return LW_BUSY;
}

bool lw_slot_take_back(struct lw_slot *slot, uintptr_t mail, enum lw_mail replaced)
{
    return slot->mailbox == mail && atomic_compare_exchange_strong(&slot->mailbox, &mail, replaced);
}

/* The units in the order of `near ^ 1`, `near ^ 2` and so on, which leaves each power of two only when it is full. */
static bool call_first(struct lw_units units, unsigned near, bool shares, bool is_choosy)
{
    unsigned from = lw_units_hold(units, near) ? near - units.first : 0;
    for (unsigned step = 0; step < 2 * units.count; step++) {
        unsigned unit = units.first + (from ^ step);
        if (!lw_units_hold(units, unit) || (is_choosy && (unit == near || lw_slot(unit)->guests > 0)))
            continue;
        if (lw_slot(unit)->mailbox == LW_CALLED ? shares || !is_choosy
                                                : lw_slot_send(lw_slot(unit), LW_CALLED) != LW_BUSY)
            return true;
    }
    return false;
}

bool lw_call_one(struct lw_units units, unsigned near, bool shares)
{
    return call_first(units, near, shares, true) || call_first(units, near, shares, false);
}

uintptr_t lw_slot_receive(struct lw_slot *slot)
{
    uintptr_t mail = slot->mailbox;
    while (mail != LW_IDLE && !atomic_compare_exchange_weak(&slot->mailbox, &mail, LW_BUSY))
        continue;
    return mail;
}

bool lw_slot_sleep(struct lw_slot *slot, uint64_t nanoseconds, bool retires)
{
    int bell = slot->bell;
    if (!atomic_compare_exchange_strong(&slot->mailbox, &(uintptr_t){LW_IDLE}, LW_ASLEEP))
        return true;
    bool is_early = lw_sleep_on(&slot->bell, bell, nanoseconds);
    retires &= !is_early;
    if (!atomic_compare_exchange_strong(&slot->mailbox, &(uintptr_t){LW_ASLEEP}, retires ? LW_ABSENT : LW_IDLE))
        return true;
    if (retires)
        atomic_fetch_sub(&workers, 1);
    return is_early;
}
