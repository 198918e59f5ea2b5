/* How threads wait: a short spin, since waking a sleeper takes a hundred times as long, and then sleep. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { LW_CACHE_LINE = 64 };

/* All zeros begins a spin. */
struct lw_spinner {
    uint64_t deadline;
    unsigned rounds;
};

/* Pauses for a moment. False when it is time to sleep instead. */
bool lw_spin(struct lw_spinner *spinner);

/* Sleeps if `*word` is `value`, for at most `nanoseconds` unless that is 0. May return early; false means timed out. */
bool lw_sleep_on(const atomic_int *word, int value, uint64_t nanoseconds);
/* The word need not exist any more. */
void lw_wake_all(const atomic_int *word);
