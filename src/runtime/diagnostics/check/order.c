#include "runtime/diagnostics/check/order.h"

#include "runtime/launch/tiling.h"

#include <string.h>

static const uint32_t END_OF_TIME = UINT32_MAX;

bool lw_timeline_open(struct lw_timeline *timeline, const struct lw_launch *launch, const struct lw_code *code,
                      struct lw_shadow *memory)
{
    *timeline =
        (struct lw_timeline){.launch = launch, .width = code->groupless ? 1 : (uint32_t)code->width, .memory = memory};
    for (int d = 0; d < 3; d++) {
        timeline->group_size[d] = code->groupless ? 1 : launch->local_size[d];
        timeline->group_count[d] = LW_DIVIDE_UP(launch->global_size[d], timeline->group_size[d]);
    }
    timeline->group_items = (uint32_t)LW_ROUND_UP(lw_volume(timeline->group_size), timeline->width);
    return lw_volume(timeline->group_count) <= UINT32_MAX / timeline->group_items;
}

bool lw_timeline_has_ended(const struct lw_timeline *timeline)
{
    return timeline->now == END_OF_TIME;
}

static uint32_t tick(struct lw_timeline *timeline)
{
    return timeline->now += timeline->now != END_OF_TIME;
}

/* The last group of a dimension may be smaller. */
static void find_box(const struct lw_timeline *timeline, int d, uint64_t group, uint64_t *start, uint64_t *size)
{
    uint64_t before = group * timeline->group_size[d];
    *start = timeline->launch->global_offset[d] + before;
    *size = LW_MIN(timeline->group_size[d], timeline->launch->global_size[d] - before);
}

static void begin_group(struct lw_timeline *timeline, struct lw_group_timeline *group, const uint64_t id[3])
{
    uint64_t index = 0;
    memset(group, 0, offsetof(struct lw_group_timeline, strands[timeline->group_items / timeline->width]));
    for (int d = 2; d >= 0; d--) {
        uint32_t position = (uint32_t)(id[d] - timeline->launch->global_offset[d]) / (uint32_t)timeline->group_size[d];
        find_box(timeline, d, position, &group->start[d], &group->size[d]);
        index = index * timeline->group_count[d] + position;
    }
    group->first_item = (uint32_t)index * timeline->group_items;
    group->began = tick(timeline);
}

uint32_t lw_timeline_enter(struct lw_timeline *timeline, struct lw_group_timeline *group, const uint64_t id[3])
{
    const uint64_t *start = group->start, *size = group->size;
    if (id[0] - start[0] >= size[0] || id[1] - start[1] >= size[1] || id[2] - start[2] >= size[2])
        begin_group(timeline, group, id);
    return group->first_item +
           (uint32_t)(((id[2] - start[2]) * size[1] + id[1] - start[1]) * size[0] + id[0] - start[0]);
}

void lw_timeline_id(const struct lw_timeline *timeline, uint32_t item, uint64_t id[3])
{
    uint64_t group = item / timeline->group_items, within = item % timeline->group_items, size;
    for (int d = 0; d < 3; d++) {
        find_box(timeline, d, group % timeline->group_count[d], &id[d], &size);
        id[d] += within % size;
        group /= timeline->group_count[d];
        within /= size;
    }
}

static uint32_t strand_of(const struct lw_timeline *timeline, uint32_t item)
{
    return item >> __builtin_ctz(timeline->width);
}

void lw_timeline_pass_barrier(struct lw_timeline *timeline, struct lw_group_timeline *group)
{
    group->barrier = tick(timeline);
    group->acquired_by_all = group->acquired_by_any[LW_SCOPE_LAUNCH];
}

void lw_timeline_meet(struct lw_timeline *timeline, struct lw_group_timeline *group, uint32_t item)
{
    group->strands[strand_of(timeline, item - group->first_item)].met = tick(timeline);
}

static bool has_room_for_releases(struct lw_timeline *timeline)
{
    uint64_t groups = lw_volume(timeline->group_count), strands = groups * (timeline->group_items / timeline->width);
    if (!timeline->groups_released && !lw_timeline_has_ended(timeline)) {
        timeline->groups_released = lw_shadow_take(timeline->memory, (groups + strands) * sizeof(uint32_t));
        if (timeline->groups_released)
            timeline->strands_released = timeline->groups_released + groups;
        else
            timeline->now = END_OF_TIME;
    }
    return timeline->groups_released;
}

/* A work-item passes on what a barrier or an atomic has shown it of the rest of its group. */
void lw_timeline_release(struct lw_timeline *timeline, struct lw_group_timeline *group, uint32_t item,
                         enum lw_scope scope)
{
    struct lw_strand *strand = &group->strands[strand_of(timeline, item - group->first_item)];
    strand->released = tick(timeline);
    if (scope == LW_SCOPE_GROUP || !has_room_for_releases(timeline))
        return;
    uint32_t *of_group = &timeline->groups_released[item / timeline->group_items];
    timeline->strands_released[strand_of(timeline, item)] = strand->released;
    *of_group = LW_MAX(*of_group, LW_MAX(group->barrier, strand->acquired[LW_SCOPE_GROUP]));
}

void lw_timeline_acquire(struct lw_timeline *timeline, struct lw_group_timeline *group, uint32_t item,
                         enum lw_scope scope)
{
    group->acquired_by_any[LW_SCOPE_GROUP] = group->acquired_by_any[scope] = tick(timeline);
    memcpy(group->strands[strand_of(timeline, item - group->first_item)].acquired, group->acquired_by_any,
           sizeof group->acquired_by_any);
}

bool lw_timeline_orders(const struct lw_timeline *timeline, const struct lw_group_timeline *group, uint32_t other,
                        uint32_t time, uint32_t item)
{
    const struct lw_strand *own = &group->strands[strand_of(timeline, item - group->first_item)];
    if (other - group->first_item < timeline->group_items) {
        const struct lw_strand *theirs = &group->strands[strand_of(timeline, other - group->first_item)];
        return other == item || time < group->barrier || (theirs == own && time < own->met) ||
               (time < theirs->released && time < own->acquired[LW_SCOPE_GROUP]);
    }
    return timeline->groups_released && time < LW_MAX(own->acquired[LW_SCOPE_LAUNCH], group->acquired_by_all) &&
           (time < timeline->strands_released[strand_of(timeline, other)] ||
            time < timeline->groups_released[other / timeline->group_items]);
}
