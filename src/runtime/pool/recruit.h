/* How threads enter and leave a job: see job.h. */
#pragma once

#include "runtime/pool/job.h"

/* Invites the threads that the job wants within the branch, or with NULL around the member. */
void lw_recruit(struct lw_job_member *member, const struct lw_branch *branch);
/* Withdraws the member's invitations that nobody has taken up. */
void lw_withdraw_invitations(struct lw_job_member *member);
/* Adds the member's time to the job's. The job may be gone afterwards. */
void lw_return_ticket(struct lw_ticket *ticket, uint64_t nanoseconds);
/* For the leader, who has returned no ticket. */
void lw_wait_for_helpers(struct lw_pool_job *job);
