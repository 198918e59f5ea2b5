/* The life of a worker's thread: it waits for mail, works, perhaps keeps watch, and ends when it has long been idle. */
#pragma once

#include "runtime/pool/slots.h"

/* Of a worker or a guest, else NULL. */
extern _Thread_local struct lw_slot *lw_own_slot;

void *lw_work(void *slot);
