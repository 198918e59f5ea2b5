/* What an open job needs for each unit. A sheet serves one job after another, each in a round of its own. */
#pragma once

#include "runtime/pool/job.h"

struct lw_sheet {
    struct lw_sheet *next; /* among the spare ones */
    uint16_t round;
    struct lw_ticket *tickets;
    struct lw_mark marks[];
};

/* Opens the job for `threads`, with the steps that its counter has left. False if there are none, or no memory. Called
 * under LW_LOCK_WORKERS. */
bool lw_open_job(struct lw_pool_job *job, unsigned threads);
/* When nobody has a ticket any more. */
void lw_spare_sheet(struct lw_sheet *sheet);
