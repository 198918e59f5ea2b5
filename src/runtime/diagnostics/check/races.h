/* Finds races in local and global memory. Each word, or each byte where need be, remembers its last plain write and
 * two other accesses. That is enough, since a work-item is at most one of the two. */
#pragma once

#include "runtime/diagnostics/check/findings.h"
#include "runtime/diagnostics/check/order.h"

struct lw_races {
    struct lw_timeline timeline;
    struct lw_shadow shadow;
    intptr_t anchor; /* in the kernel's shared object, as its sites are */
};

/* The arguments of lw_checks.touch. */
struct lw_touch {
    const struct lw_check_site *site;
    const struct lw_check_object *object;
    int64_t offset;
    uintptr_t address;
    uint64_t bytes;
    const unsigned char *value;
    uint32_t memory, traits;
    uint32_t item; /* from lw_timeline_enter */
};

void lw_races_touch(struct lw_races *races, const struct lw_group_timeline *group, const struct lw_touch *touch,
                    struct lw_findings *findings);
