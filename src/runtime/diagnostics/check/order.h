/* Whether one work-item's access must come before another's. A clock ticks at each barrier and atomic operation, and
 * every access has its time. Barriers are exact. Atomics are judged without vector clocks, and generously: an access is
 * before another if its work-item has released since, and the other's has acquired since, on whatever objects. */
#pragma once

#include "abi/diagnostics/check.h"
#include "runtime/diagnostics/check/shadow.h"
#include "runtime/objects/device.h"

/* Work-items are numbered group by group. A strand is a sub-group, which at width 1 is one work-item. */
struct lw_timeline {
    const struct lw_launch *launch;
    uint64_t group_size[3], group_count[3]; /* in groupless code, each work-item is a group */
    uint32_t group_items, width;            /* the former is a multiple of the latter */
    uint32_t now;
    /* Of each strand and each group: its accesses before this time are released to all. NULL until needed. */
    uint32_t *strands_released, *groups_released;
    struct lw_shadow *memory; /* that holds these */
};

enum lw_scope { LW_SCOPE_GROUP, LW_SCOPE_LAUNCH, LW_SCOPES };

/* Each member is the time of the last such event, or 0. */
struct lw_strand {
    uint32_t met, released, acquired[LW_SCOPES];
};

/* The group that a thread is running. All zeros is none. */
struct lw_group_timeline {
    uint64_t start[3], size[3];
    uint32_t first_item, began, barrier;
    uint32_t acquired_by_any[LW_SCOPES], acquired_by_all; /* the latter in the launch's scope */
    struct lw_strand strands[LW_MAX_GROUP_SIZE];
};

/* False if the launch has too many work-items to number. */
bool lw_timeline_open(struct lw_timeline *timeline, const struct lw_launch *launch, const struct lw_code *code,
                      struct lw_shadow *memory);
/* Whether the clock has come to its end, or a release was lost for want of memory. Then nothing can be judged. */
bool lw_timeline_has_ended(const struct lw_timeline *timeline);

/* The number of a work-item, whose group the thread is then in. */
uint32_t lw_timeline_enter(struct lw_timeline *timeline, struct lw_group_timeline *group, const uint64_t id[3]);
void lw_timeline_id(const struct lw_timeline *timeline, uint32_t item, uint64_t id[3]);

void lw_timeline_pass_barrier(struct lw_timeline *timeline, struct lw_group_timeline *group);
void lw_timeline_meet(struct lw_timeline *timeline, struct lw_group_timeline *group, uint32_t item);
void lw_timeline_release(struct lw_timeline *timeline, struct lw_group_timeline *group, uint32_t item,
                         enum lw_scope scope);
void lw_timeline_acquire(struct lw_timeline *timeline, struct lw_group_timeline *group, uint32_t item,
                         enum lw_scope scope);

/* Whether what `other` did at `time` comes before what `item` does now. */
bool lw_timeline_orders(const struct lw_timeline *timeline, const struct lw_group_timeline *group, uint32_t other,
                        uint32_t time, uint32_t item);
