#include "runtime/launch/child_calls.h"

#include "abi/sub_group_size.h"
#include "runtime/launch/as_gpu.h"
#include "runtime/launch/family.h"
#include "runtime/launch/launch.h"
#include "runtime/launch/tiling.h"

#include <stdlib.h>
#include <string.h>

/* NULL for any other index. */
static struct lw_routine *find_block(const struct lw_launch *launch, int64_t block)
{
    const struct lw_module *module = launch->member->family->origin->module;
    return (uint64_t)block < module->info.block_count ? module->routines + lw_named_kernel_count(&module->info) + block
                                                      : NULL;
}

struct lw_launch lw_range_of(const struct lw_ndrange *range)
{
    struct lw_launch launch = {.work_dim = range->dimensions};
    for (unsigned d = 0; d < 3; d++) {
        bool is_used = d < range->dimensions;
        launch.global_offset[d] = is_used ? range->offset[d] : 0;
        launch.global_size[d] = is_used ? range->global_size[d] : 1;
        launch.local_size[d] = !range->local_size[0] ? 0 : is_used ? range->local_size[d] : 1;
    }
    return launch;
}

static bool is_valid_range(const struct lw_kernel_info *info, const struct lw_ndrange *given)
{
    struct lw_launch range = lw_range_of(given);
    uint64_t items = 1;
    for (int d = 0; d < 3; d++) {
        uint64_t local = range.local_size[d];
        if (__builtin_mul_overflow(items, range.global_size[d], &items) ||
            range.global_offset[d] > UINT64_MAX - range.global_size[d])
            return false;
        if (range.local_size[0] &&
            (!local || local > LW_MAX_GROUP_SIZE || (info->uniform_groups && range.global_size[d] % local)))
            return false;
    }
    return range.work_dim >= 1 && range.work_dim <= 3 && lw_volume(range.local_size) <= lw_largest_group(info);
}

static int64_t check_block(const struct lw_kernel_info *info, const struct lw_ndrange *range, uint32_t local_count,
                           const uint64_t *local_bytes)
{
    if (!is_valid_range(info, range))
        return LW_BAD_RANGE;
    uint64_t total = info->local_bytes;
    for (uint32_t i = 0; i < local_count; i++) {
        if (!local_bytes[i])
            return LW_BAD_LOCAL_SIZE;
        total += LW_MIN(local_bytes[i], LW_LOCAL_MEMORY_BYTES + 1);
    }
    if (local_count + 1 != info->argument_count)
        return LW_BAD_LOCAL_SIZE;
    return total > LW_LOCAL_MEMORY_BYTES ? LW_NO_ROOM_FOR_LOCALS : 0;
}

static struct lw_member *make_member(uint32_t wait_count, uint32_t local_count, const uint64_t *local_bytes,
                                     const void *literal, uint32_t literal_bytes)
{
    size_t sizes_at = sizeof(struct lw_member) + wait_count * sizeof(struct lw_child_wait);
    size_t literal_at = sizes_at + local_count * sizeof *local_bytes;
    /* Nothing in it is aligned to more than its size. */
    size_t alignment = literal_bytes < LW_ALIGNMENT ? LW_ALIGNMENT / 2 : LW_ALIGNMENT;
    size_t bytes = literal_at + alignment + literal_bytes;
    struct lw_member *member = malloc(bytes);
    if (!member)
        return NULL;
    *member = (struct lw_member){.bytes = bytes, .local_bytes = (uint64_t *)((char *)member + sizes_at)};
    if (local_count)
        memcpy(member->local_bytes, local_bytes, local_count * sizeof *local_bytes);
    char *place = (char *)member + literal_at;
    member->literal = place + -(uintptr_t)place % alignment;
    if (literal)
        memcpy(member->literal, literal, member->literal_bytes = literal_bytes);
    return member;
}

/* Without -g the kernel sees one code for all, and most never look at it. No callback may run inside a kernel. */
static int64_t refuse(const struct lw_launch *launch, int64_t error)
{
    static const struct {
        enum lw_enqueue_error error;
        const char *reason;
    } reasons[] = {
        {LW_NO_ROOM_FOR_LOCALS, "the block needs too much local memory"},
        {LW_BAD_LOCAL_SIZE, "a local argument has no size"},
        {LW_BAD_WAIT_LIST, "the wait list is not valid"},
        {LW_NO_ROOM_FOR_EVENT, "there are too many events"},
        {LW_BAD_QUEUE, "it has no queue; the application must make one with CL_QUEUE_ON_DEVICE"},
        {LW_BAD_RANGE, "the range is not valid for the block"},
        {LW_QUEUE_IS_FULL, "there is no room for more children"},
    };
    for (size_t i = 0; i < LW_COUNT(reasons); i++)
        if (reasons[i].error == error)
            launch->member->family->refusal = reasons[i].reason;
    return error;
}

int64_t lw_enqueue_child(const struct lw_launch *launch, int64_t queue, int64_t block, const void *literal,
                         uint32_t literal_bytes, const struct lw_ndrange *range, uint32_t local_count,
                         const uint64_t *local_bytes, uint32_t wait_count, const int64_t *wait_list,
                         int32_t wants_event)
{
    struct lw_routine *routine = find_block(launch, block);
    int64_t error = queue <= 0                                               ? LW_BAD_QUEUE
                    : !wait_count != !wait_list || (!routine && !wait_count) ? LW_BAD_WAIT_LIST
                    : routine ? check_block(routine->info, range, local_count, local_bytes)
                              : 0;
    if (launch->member->is_rehearsal)
        return error ? error : wants_event;
    if (error)
        return refuse(launch, error);
    struct lw_member *child = make_member(wait_count, local_count, local_bytes, literal, literal_bytes);
    if (!child)
        return refuse(launch, LW_QUEUE_IS_FULL);
    child->routine = routine;
    if (routine)
        child->range = *range;
    if (wants_event)
        launch->member->has_seen_events = true;
    int64_t result = lw_family_add(launch->member, child, wait_count, wait_list, wants_event);
    return result < 0 ? refuse(launch, result) : result;
}

static uint64_t describe_block(const struct lw_kernel_info *info, cl_device_id device, uint32_t question,
                               uint64_t count, const struct lw_ndrange *given)
{
    if (question == LW_BLOCK_GROUP_SIZE)
        return lw_reported_group_size(info);
    if (question == LW_BLOCK_MULTIPLE)
        return lw_preferred_multiple(info, device);
    uint64_t lanes = lw_sub_group_size(info, device->lanes), most = lw_reported_group_size(info) / lanes;
    if (question == LW_BLOCK_MOST_SUB_GROUPS)
        return most;
    if (question == LW_BLOCK_SIZE_FOR)
        return count <= most ? count * lanes : 0;
    struct lw_launch range = lw_range_of(given);
    if (!is_valid_range(info, given) || !lw_volume(range.global_size))
        return 0;
    if (!range.local_size[0])
        lw_choose_local_size(&range, info, device);
    uint64_t items = lw_volume(range.local_size);
    return question == LW_BLOCK_SUB_GROUP ? LW_MIN(items, lanes) : LW_DIVIDE_UP(items, lanes);
}

int64_t lw_answer_kernel(const struct lw_launch *launch, uint32_t question, int64_t handle, int64_t number,
                         void *pointer)
{
    struct lw_family *family = launch->member->family;
    if (question == LW_DEFAULT_QUEUE)
        return family->default_queue;
    if (question >= LW_BLOCK_GROUP_SIZE) {
        const struct lw_routine *block = find_block(launch, handle);
        cl_device_id device = family->origin->command.event.queue->device;
        return block ? (int64_t)describe_block(block->info, device, question, (uint64_t)number, pointer) : 0;
    }
    if (launch->member->is_rehearsal)
        return 1;
    launch->member->has_seen_events = true;
    return lw_family_answer(family, question, handle, number, pointer);
}
