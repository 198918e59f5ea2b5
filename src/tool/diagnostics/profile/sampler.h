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
    int error; /* the last reason for which a thread could not be stopped */
};

/* Samples a few threads. `command` is the tool's child, whose end is left for the caller to wait for. */
void lw_sample(struct lw_sampler *sampler, pid_t command);
