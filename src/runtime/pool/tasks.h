/* The tasks on the board, in the order of their coming. */
#pragma once

#include "runtime/pool/slots.h"
#include "runtime/pool/workers.h"

/* False, and the task is not on the board, if no worker will ever come. */
bool lw_add_task(struct lw_task *task, bool is_deferred);
/* Calls workers for the tasks that were deferred as `last` or earlier. */
void lw_hurry_tasks(uint64_t last);
/* Of those that are not deferred. */
void lw_call_for_first_task(void);
/* The first that the slot may run and that is of interest, or with `is_any_short` that is deferred and waits for no
 * thread of the application; or NULL. Called under LW_LOCK_WORKERS. */
struct lw_task *lw_take_task(const struct lw_slot *slot, const struct lw_interest *interest, bool is_any_short);
/* For the child of a fork. */
void lw_forget_tasks(void);
