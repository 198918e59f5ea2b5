/* Whether lanes pay in an irregular loop depends on the data. So once a doubtful kernel has run for a while, its vector
 * code and its code at width 1 take tiles in turn, and the faster one gets the later launches. The cache keeps the
 * verdict for later processes. */
#pragma once

#include "runtime/build/code.h"

/* `chosen` is the code that the compiler gives unasked, and `used` one that lw_contest_choose has returned for it. */

/* The code that a new launch is to be laid out for. May compile the rival. */
struct lw_loaded_code *lw_contest_choose(struct lw_routine *routine, struct lw_loaded_code *chosen);
/* lw_run_with_scratch, which also holds the contest. */
bool lw_contest_run(struct lw_loaded_code *chosen, const struct lw_loaded_code *used, const struct lw_launch *launch,
                    uint64_t first, uint64_t end);
/* Counts the time of a finished launch, summed over its threads. */
void lw_contest_add_time(const struct lw_routine *routine, struct lw_loaded_code *chosen, uint64_t nanoseconds);
