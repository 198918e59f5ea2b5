/* The machine code that the driver has loaded, and the samples that have fallen into it. */
#pragma once

#include "abi/diagnostics/explanation.h"
#include "abi/diagnostics/profile.h"

#include <json.h>

/* Instructions of one line that follow each other. */
struct lw_stretch {
    struct lw_remark place;
    long long samples, library_samples;
};

struct lw_profiled_code {
    json_object *report; /* owned */
    char *explanation;   /* owned; the remarks point into it */
    uint64_t base;
    struct lw_stretch *stretches; /* owned; by address, and the last only ends the others */
    struct lw_remark *remarks;    /* owned; on what is slow */
    size_t stretch_count, remark_count;
    struct lw_profiled_code *younger; /* the next of the same kernel and process */
};

struct lw_codes {
    struct lw_profiled_code *by_account[LW_ACCOUNTS]; /* owned */
    json_object *newest;                              /* by kernel and process: an account */
    json_object *sources;                             /* by program: its texts, by their names */
};

struct lw_codes *lw_codes_new(void);
void lw_codes_free(struct lw_codes *codes);
/* Takes note of a report of type "code" or "sources". */
void lw_add_report(struct lw_codes *codes, json_object *report);
/* An lw_sample_taker. */
bool lw_add_sample(void *codes, uint32_t account, uint64_t address, bool is_caller);
