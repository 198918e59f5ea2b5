/* Launching kernels. */
#include "runtime/launch/launch.h"
#include "abi/sub_group_size.h"
#include "api/commands.h"
#include "api/program_checks.h"
#include "runtime/launch/tiling.h"

static cl_int check_arguments(cl_kernel kernel)
{
    const struct lw_kernel_info *info = kernel->routine->info;
    for (uint32_t i = 0; i < info->argument_count; i++) {
        const struct lw_binding *binding = &kernel->bindings[i];
        if (!binding->is_set || (binding->memory && !lw_is(binding->memory, LW_MEMORY)))
            return lw_fail(CL_INVALID_KERNEL_ARGS, "argument %u (%s) of kernel %s %s", i, info->arguments[i].name,
                           info->name, binding->is_set ? "has been released" : "is not set");
    }
    uint64_t local_bytes = lw_kernel_local_bytes(kernel);
    if (local_bytes > LW_LOCAL_MEMORY_BYTES)
        return lw_fail(CL_OUT_OF_RESOURCES, "kernel %s needs %zu bytes of local memory, and the limit is %d",
                       info->name, local_bytes, LW_LOCAL_MEMORY_BYTES);
    return CL_SUCCESS;
}

static cl_int check_kernel(cl_command_queue queue, cl_kernel kernel)
{
    LW_TRY(lw_check(kernel, LW_KERNEL));
    LW_TRY(lw_check_same_context(queue, kernel));
    for (cl_device_id device = queue->device; device; device = device->parent)
        if (lw_program_has_device(kernel->program, device))
            return CL_SUCCESS;
    return lw_fail(CL_INVALID_PROGRAM_EXECUTABLE, "the program is not for the queue's device");
}

/* Fills in the dimensions that are used. No global size is an empty range. */
static cl_int read_range(cl_uint dimensions, const size_t *offset, const size_t *global, struct lw_launch *range)
{
    if (dimensions < 1 || dimensions > 3)
        return lw_fail(CL_INVALID_WORK_DIMENSION, "work_dim is %u, not 1, 2 or 3", dimensions);
    range->work_dim = dimensions;
    uint64_t items = 1;
    for (cl_uint d = 0; d < dimensions; d++) {
        range->global_size[d] = global ? global[d] : 0;
        range->global_offset[d] = offset ? offset[d] : 0;
        if (__builtin_mul_overflow(items, range->global_size[d], &items))
            return lw_fail(CL_INVALID_GLOBAL_WORK_SIZE, "the range has more work-items than a size_t can count");
        if (range->global_offset[d] > UINT64_MAX - range->global_size[d])
            return lw_fail(CL_INVALID_GLOBAL_OFFSET, "offset and size of dimension %u overflow a size_t", d);
    }
    return CL_SUCCESS;
}

static cl_int check_local_size(const struct lw_kernel_info *info, const struct lw_launch *range)
{
    const uint64_t *local = range->local_size;
    const uint32_t *required = info->required_size;
    for (int d = 0; d < 3; d++) {
        if (!local[d])
            return lw_fail(CL_INVALID_WORK_GROUP_SIZE, "the local size of dimension %d is 0", d);
        if (local[d] > LW_MAX_GROUP_SIZE)
            return lw_fail(CL_INVALID_WORK_ITEM_SIZE, "the local size of dimension %d is %zu, and the limit is %d", d,
                           local[d], LW_MAX_GROUP_SIZE);
        if (required[0] && local[d] != required[d])
            return lw_fail(CL_INVALID_WORK_GROUP_SIZE, "kernel %s requires groups of %u x %u x %u", info->name,
                           required[0], required[1], required[2]);
        if (info->uniform_groups && range->global_size[d] % local[d])
            return lw_fail(CL_INVALID_WORK_GROUP_SIZE,
                           "local size %zu does not divide global size %zu in dimension %d, and kernel %s was built "
                           "for uniform groups (-cl-std=CL3.0 allows others)",
                           local[d], range->global_size[d], d, info->name);
    }
    if (lw_volume(local) > lw_largest_group(info))
        return lw_fail(CL_INVALID_WORK_GROUP_SIZE, "a group of %zu work-items, but kernel %s takes at most %zu",
                       lw_volume(local), info->name, lw_largest_group(info));
    return CL_SUCCESS;
}

/* Leaves zeros where the choice is free. */
static cl_int read_local_size(const struct lw_kernel_info *info, cl_device_id device, const size_t *local,
                              struct lw_launch *range)
{
    unsigned sub_groups = lw_sub_group_count(info);
    if ((!local && !info->required_size[0] && !sub_groups) || !lw_volume(range->global_size))
        return CL_SUCCESS;
    if (!local)
        lw_choose_local_size(range, info, device);
    for (cl_uint d = 0; d < 3; d++)
        range->local_size[d] = d >= range->work_dim ? 1 : local ? local[d] : range->local_size[d];
    LW_TRY(check_local_size(info, range));
    uint64_t lanes = sub_groups ? lw_sub_group_size(info, device->lanes) : 0;
    if (sub_groups && LW_DIVIDE_UP(lw_volume(range->local_size), lanes) != sub_groups)
        return lw_fail(CL_INVALID_WORK_GROUP_SIZE, "kernel %s requires groups of %u sub-groups of %zu work-items",
                       info->name, sub_groups, lanes);
    return CL_SUCCESS;
}

cl_int lw_check_launch(cl_command_queue queue, cl_kernel kernel, struct lw_given_range given)
{
    struct lw_launch range = {.global_size = {1, 1, 1}};
    LW_TRY(check_kernel(queue, kernel));
    LW_TRY(read_range(given.dimensions, given.offset, given.global, &range));
    return read_local_size(kernel->routine->info, queue->device, given.local, &range);
}

cl_int lw_launch_kernel(const struct lw_order *order, cl_command_type type, cl_kernel kernel,
                        struct lw_given_range given)
{
    struct lw_launch range = {.global_size = {1, 1, 1}};
    LW_TRY(lw_check_order(order));
    LW_TRY(check_kernel(order->queue, kernel));
    LW_TRY(check_arguments(kernel));
    LW_TRY(read_range(given.dimensions, given.offset, given.global, &range));
    LW_TRY(read_local_size(kernel->routine->info, order->queue->device, given.local, &range));
    return lw_enqueue_kernel(order, type, kernel, &range);
}

cl_int lw_api_enqueue_nd_range_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                      const size_t *offset, const size_t *global, const size_t *local,
                                      cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    return lw_launch_kernel(&order, CL_COMMAND_NDRANGE_KERNEL, kernel,
                            (struct lw_given_range){dimensions, offset, global, local});
}

cl_int lw_api_enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count, const cl_event *wait_list,
                           cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    size_t one = 1;
    return lw_launch_kernel(&order, CL_COMMAND_TASK, kernel, (struct lw_given_range){1, NULL, &one, &one});
}

cl_int lw_api_get_kernel_suggested_local_work_size(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                                   const size_t *offset, const size_t *global, size_t *suggested)
{
    struct lw_launch range = {.global_size = {1, 1, 1}};
    LW_TRY(lw_check(queue, LW_QUEUE));
    LW_TRY(check_kernel(queue, kernel));
    LW_TRY(check_arguments(kernel));
    LW_TRY(read_range(dimensions, offset, global, &range));
    if (!lw_volume(range.global_size))
        return lw_fail(CL_INVALID_GLOBAL_WORK_SIZE, "the global size is NULL or holds a 0");
    if (!suggested)
        return lw_fail(CL_INVALID_VALUE, "no place for the local size");
    lw_choose_local_size(&range, kernel->routine->info, queue->device);
    for (cl_uint d = 0; d < dimensions; d++)
        suggested[d] = range.local_size[d];
    return CL_SUCCESS;
}
