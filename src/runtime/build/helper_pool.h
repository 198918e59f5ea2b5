/* The helpers of this process: one for each thread that is building, up to one more than there are cores. */
#pragma once

#include "runtime/build/helper_process.h"

unsigned lw_helper_places(void);
/* Waits for a place of the caller's own. Its helper may be running or not. */
struct lw_helper *lw_helpers_take(void);
/* For a thread that has a place: starts the helper that the next thread would get, and does not wait for it. */
void lw_helpers_start_spare(void);
void lw_helpers_return(struct lw_helper *helper);
/* Ends those that are not at work. */
void lw_helpers_stop_idle(void);
