/* Device-side enqueue, partly under the names that Clang calls. Where Clang passes a block's kernel, the compiler has
 * put its index. The flags need no heed: no child starts before its parent has ended. */
#include "abi/children.h"
#include "builtins/builtin.h"

typedef private struct ocl_queue *queue;
typedef private struct ocl_clkevent *event;
typedef private const ndrange_t *range;
typedef private const size_t *sizes;

LW_HELPER ndrange_t make_range(uint dimensions, sizes offset, sizes global_size, sizes local_size)
{
    ndrange_t made = {.workDimension = dimensions};
#pragma unroll
    for (uint d = 0; d < 3; d++) {
        made.globalWorkOffset[d] = d < dimensions ? offset[d] : 0;
        made.globalWorkSize[d] = d < dimensions ? global_size[d] : 0;
        made.localWorkSize[d] = d < dimensions ? local_size[d] : 0;
    }
    return made;
}

#define RANGES(name, dimensions, type, at) \
    LW_BUILTIN ndrange_t name(type global_size) \
    { \
        size_t zeros[3] = {0}; \
        return make_range(dimensions, zeros, at global_size, zeros); \
    } \
    LW_BUILTIN ndrange_t name(type global_size, type local_size) \
    { \
        size_t zeros[3] = {0}; \
        return make_range(dimensions, zeros, at global_size, at local_size); \
    } \
    LW_BUILTIN ndrange_t name(type offset, type global_size, type local_size) \
    { \
        return make_range(dimensions, at offset, at global_size, at local_size); \
    }

RANGES(ndrange_1D, 1, size_t, &)
RANGES(ndrange_2D, 2, sizes, )
RANGES(ndrange_3D, 3, sizes, )

/* SPIR-V gives the size of the literal. */
int __enqueue_kernel_sized(queue to, range items, uint wait_count, const void *wait_list, void *done, void *block,
                           void *literal, uint literal_bytes, uint local_count, sizes local_bytes)
{
    long result = lw_enqueue((long)to, (long)block, literal, literal_bytes, items, local_count, local_bytes, wait_count,
                             wait_list, done != 0);
    if (result < 0)
        return lw_is_debugged() ? result : CLK_ENQUEUE_FAILURE;
    if (done)
        *(long *)done = result;
    return CLK_SUCCESS;
}

/* Clang's literals begin with their size. */
int __enqueue_kernel_events_varargs(queue to, int, range items, uint wait_count, const void *wait_list, void *done,
                                    void *block, void *literal, uint local_count, sizes local_bytes)
{
    return __enqueue_kernel_sized(to, items, wait_count, wait_list, done, block, literal, *(uint *)literal, local_count,
                                  local_bytes);
}

int __enqueue_kernel_basic_events(queue to, int flags, range items, uint wait_count, const void *wait_list, void *done,
                                  void *block, void *literal)
{
    return __enqueue_kernel_events_varargs(to, flags, items, wait_count, wait_list, done, block, literal, 0, 0);
}

int __enqueue_kernel_varargs(queue to, int flags, range items, void *block, void *literal, uint local_count,
                             sizes local_bytes)
{
    return __enqueue_kernel_events_varargs(to, flags, items, 0, 0, 0, block, literal, local_count, local_bytes);
}

int __enqueue_kernel_basic(queue to, int flags, range items, void *block, void *literal)
{
    return __enqueue_kernel_events_varargs(to, flags, items, 0, 0, 0, block, literal, 0, 0);
}

LW_BUILTIN int enqueue_marker(queue to, uint wait_count, const void *wait_list, void *done)
{
    return __enqueue_kernel_sized(to, 0, wait_count, wait_list, done, (void *)(long)LW_NO_BLOCK, 0, 0, 0, 0);
}

uint __get_kernel_work_group_size_impl(void *block, void *)
{
    return lw_ask(LW_BLOCK_GROUP_SIZE, (long)block, 0, 0);
}

uint __get_kernel_preferred_work_group_size_multiple_impl(void *block, void *)
{
    return lw_ask(LW_BLOCK_MULTIPLE, (long)block, 0, 0);
}

uint __get_kernel_max_sub_group_size_for_ndrange_impl(range items, void *block, void *)
{
    return lw_ask(LW_BLOCK_SUB_GROUP, (long)block, 0, items);
}

uint __get_kernel_sub_group_count_for_ndrange_impl(range items, void *block, void *)
{
    return lw_ask(LW_BLOCK_SUB_GROUPS, (long)block, 0, items);
}

/* Only SPIR-V has these two. */
uint __get_kernel_max_num_sub_groups(void *block, void *)
{
    return lw_ask(LW_BLOCK_MOST_SUB_GROUPS, (long)block, 0, 0);
}

uint __get_kernel_local_size_for_sub_group_count(uint count, void *block, void *)
{
    return lw_ask(LW_BLOCK_SIZE_FOR, (long)block, count, 0);
}

/* The header has declared these two with results of Clang's own types. */
queue default_queue(void) __asm("_Z17get_default_queuev");
event user_event(void) __asm("_Z17create_user_eventv");

queue default_queue(void)
{
    return (queue)lw_ask(LW_DEFAULT_QUEUE, 0, 0, 0);
}

event user_event(void)
{
    return (event)lw_ask(LW_CREATE_EVENT, 0, 0, 0);
}

LW_BUILTIN bool is_valid_event(event handle)
{
    return lw_ask(LW_IS_EVENT, (long)handle, 0, 0);
}

LW_BUILTIN void retain_event(event handle)
{
    lw_ask(LW_RETAIN_EVENT, (long)handle, 0, 0);
}

LW_BUILTIN void release_event(event handle)
{
    lw_ask(LW_RELEASE_EVENT, (long)handle, 0, 0);
}

LW_BUILTIN void set_user_event_status(event handle, int status)
{
    lw_ask(LW_SET_EVENT, (long)handle, status, 0);
}

/* The stores show `lanewise check` where the runtime will write. */
LW_BUILTIN void capture_event_profiling_info(event handle, int, global void *times)
{
    ((global ulong *)times)[0] = ((global ulong *)times)[1] = 0;
    lw_ask(LW_PROFILE_EVENT, (long)handle, 0, times);
}
