/* The machine as this process may use it. */
#pragma once

#include "cpu/identity.h"
#include "cpu/record.h"

#include <stdint.h>

enum lw_variant_source { LW_CHOSEN_BY_CPU, LW_CHOSEN_BY_RECORD, LW_CHOSEN_BY_SETTING };

struct lw_host {
    struct lw_cpu cpu;
    const struct lw_variant *variant; /* the CPU's best, lowered by a matching record and by the setting; not NULL */
    enum lw_variant_source chosen_by;
    enum lw_record_state record_state;
    enum lw_tuning_id tuning; /* the setting, or else the CPU's own */
    enum lw_gathers gathers;  /* from a matching record; unknown in a variant that has none */
    unsigned cores;           /* usable under the affinity mask and cgroup limits */
    unsigned threads;         /* to run kernels on: the setting, or else `cores` */
    uint64_t memory;          /* usable bytes */
    uint64_t cache_size;      /* bytes in the last-level caches that the threads use */
    unsigned cache_line;
};

/* Found at the first call, and constant from then on. */
const struct lw_host *lw_host(void);

/* In MHz, or 0 if unknown. Slower than lw_host(): ask only when the application does. */
unsigned lw_host_clock(void);
