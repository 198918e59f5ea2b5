/* One run of a launch, through whichever codes its version has by then and gets meanwhile. */
#pragma once

#include "runtime/launch/launch.h"
#include "runtime/tiers/version.h"

enum { LW_MOST_SWITCHED = 3 };

struct lw_execution {
    struct lw_kernel_run *run;
    struct lw_code layout;  /* what the launch is laid out for */
    _Atomic uint64_t slice; /* tiles: see contest.h */
    _Atomic uint64_t booked_nanoseconds;

    /* Quick code takes its tiles in order, so that what it has done is a number when tuned code takes over. */
    struct {
        const struct lw_loaded_code *loaded;
        struct lw_launch launch;
        _Atomic uint64_t taken;
        uint64_t most;
    } quick;

    /* The whole launch may be one bout of a duel. */
    struct {
        struct lw_duel *duel;
        int side;
        _Atomic uint64_t nanoseconds;
    } bout;

    /* See switches.h. */
    struct {
        struct lw_loaded_code *codes[LW_MOST_SWITCHED];
        struct lw_sample *sample;
        uint64_t count, seed;
    } switches;
};

/* Runs all the launch's tiles as they are laid out, on the pool. Returns the nanoseconds of all threads, or a guess. */
typedef uint64_t lw_sharer(struct lw_kernel_run *run, void (*tiles)(void *data, uint64_t first, uint64_t end),
                           void *data);

/* The code with which a launch of the run's version and arguments would begin now. */
struct lw_loaded_code *lw_leading_code(const struct lw_kernel_run *run);
/* May change run->loaded and the layout. Returns the nanoseconds that run->loaded has had for the whole launch, or 0.
 */
uint64_t lw_execute_launch(struct lw_kernel_run *run, lw_sharer *share);
