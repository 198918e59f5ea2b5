/* What the checks find that does not fail a launch. */
#pragma once

#include "abi/diagnostics/check.h"
#include "runtime/launch/launch.h"

enum lw_finding_kind {
    LW_FOUND_RACE,
    LW_FOUND_SAME_VALUE,
    LW_FOUND_UNSET,
    LW_FOUND_MISALIGNED,
    LW_FOUND_OVERFLOW,
    LW_FINDING_KINDS,
};

struct lw_check_finding {
    enum lw_finding_kind kind;
    /* The other site is a race's second access, or where an unset value is used. */
    const struct lw_check_site *site, *other_site;
    uint64_t id[3], other_id[3];
    const struct lw_check_object *object;
    int64_t offset;
    uintptr_t address;
    uint64_t bytes, alignment;
    int64_t operands[2];
};

enum { LW_MOST_FINDINGS = 64 }; /* of one kind in one launch */

/* All zeros is none. */
struct lw_findings {
    unsigned counts[LW_FINDING_KINDS];
    struct lw_check_finding items[LW_FINDING_KINDS][LW_MOST_FINDINGS];
};

/* Of those at the same lines, that of the lowest work-item is kept. */
void lw_findings_add(struct lw_findings *findings, const struct lw_check_finding *finding);
void lw_findings_merge(struct lw_findings *findings, const struct lw_findings *more);
void lw_findings_send(const struct lw_findings *findings, const struct lw_kernel_run *run);

/* The fields that faults have too. */
void lw_report_site(struct lw_buffer *report, const struct lw_check_site *site);
void lw_report_access(struct lw_buffer *report, const char *name, const struct lw_check_site *site);
void lw_report_object(struct lw_buffer *report, const struct lw_check_object *object);
/* For an address that no object is known of. */
void lw_report_nearest_buffer(struct lw_buffer *report, const struct lw_kernel_run *run, uint64_t address,
                              uint64_t reach);
