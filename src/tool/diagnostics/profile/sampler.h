/* Looks where the threads that are in kernels stand. */
#pragma once

#include "abi/diagnostics/profile.h"

#include <sys/types.h>

/* What a sample is handed to. It says whether the address lies in the code of the account. A thread that has called a
 * library is offered again with what lies on its stack. */
typedef bool lw_sample_taker(void *state, uint32_t account, uint64_t address, bool is_caller);

struct lw_sampler {
    struct lw_profile *profile;
    lw_sample_taker *take;
    void *state;
    unsigned next_seat;
    uint64_t hurries_until, next_period;
    uint8_t first_samples[LW_ACCOUNTS]; /* of each account, while it has few */
    int error;                          /* the last reason for which a thread could not be stopped */
};

/* Samples a few threads. `command` is the tool's child, whose end is left for the caller to wait for. Returns
 * the nanoseconds until it should be called again. */
long lw_sample(struct lw_sampler *sampler, pid_t command);
/* The command has been started, and code that has no samples is about to run. */
void lw_expect_new_code(struct lw_sampler *sampler);
