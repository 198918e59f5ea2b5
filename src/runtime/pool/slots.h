/* Each compute unit has a slot, through which its worker is started, woken and given work, with no lock and no memory
 * that it shares with other workers. A thread of the application that works while it waits is a guest in a slot. */
#pragma once

#include "runtime/base/waiting.h"
#include "runtime/pool/team.h"

#include <stdalign.h>

/* What a mailbox holds, unless that is the address of an invitation. Only a worker's own thread takes its mail. */
enum lw_mail {
    LW_ABSENT, /* there is no thread */
    LW_ASLEEP,
    LW_IDLE,   /* it spins, or is on its way */
    LW_CALLED, /* it is to look at the board */
    LW_BUSY,
};

struct lw_slot {
    alignas(LW_CACHE_LINE) _Atomic uintptr_t mailbox;
    atomic_int bell;
    atomic_int guests;                     /* while there is one, the worker leaves it the CPU */
    _Atomic(const struct lw_team *) leads; /* of the task that the worker runs; only compared */
    unsigned unit;
};

enum { LW_NO_UNIT = -1 };

/* False if memory runs out. Nothing else here may be called before it has succeeded. */
bool lw_slots_open(void *(*worker)(void *slot));
struct lw_slot *lw_slot(unsigned unit);
struct lw_units lw_all_units(void);
bool lw_slots_are_open(void);
bool lw_slots_have_workers(struct lw_units units);
/* For the child of a fork. */
void lw_slots_forget(void);

/* Leaves the mail unless the worker is busy, has an invitation or cannot be started. Returns what it has replaced:
 * LW_CALLED, or else LW_IDLE. Returns LW_BUSY if it was not left. */
enum lw_mail lw_slot_send(struct lw_slot *slot, uintptr_t mail);
/* Undoes that, unless the worker has taken the mail. */
bool lw_slot_take_back(struct lw_slot *slot, uintptr_t mail, enum lw_mail replaced);

/* Calls one of the workers, as near as can be to the unit `near`, but that unit's own or a guest's only if no other is
 * free. If `shares`, one that somebody else has just called will do. False if all are busy. */
bool lw_call_one(struct lw_units units, unsigned near, bool shares);

/* The rest is for the slot's worker. */

/* Returns the mail and makes the worker busy, or returns LW_IDLE. */
uintptr_t lw_slot_receive(struct lw_slot *slot);
/* Of an idle worker. False if the time has run out with no mail. If it then `retires`, the thread must end. */
bool lw_slot_sleep(struct lw_slot *slot, uint64_t nanoseconds, bool retires);
/* Waits until whoever has started this thread has left its first mail. */
void lw_slot_arrive(struct lw_slot *slot);
