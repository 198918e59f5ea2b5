/* Questions about kernels, their arguments, groups and sub-groups. */
#include "abi/sub_group_size.h"
#include "api/program_checks.h"
#include "runtime/launch/as_gpu.h"

#include <string.h>

cl_int lw_api_get_kernel_info(cl_kernel kernel, cl_kernel_info name, size_t size, void *value, size_t *size_out)
{
    LW_TRY(lw_check(kernel, LW_KERNEL));
    struct lw_query query = {size, value, size_out};
    const struct lw_kernel_info *info = kernel->routine->info;
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME:
        return lw_answer_text(query, info->name);
    case CL_KERNEL_NUM_ARGS:
        return LW_ANSWER(query, cl_uint, info->argument_count);
    case CL_KERNEL_REFERENCE_COUNT:
        return LW_ANSWER(query, cl_uint, lw_references(kernel));
    case CL_KERNEL_CONTEXT:
        return lw_answer_handle(query, kernel->object.context);
    case CL_KERNEL_PROGRAM:
        return lw_answer_handle(query, kernel->program);
    case CL_KERNEL_ATTRIBUTES:
        return lw_answer_text(query, kernel->program->origin == LW_FROM_IL ? "" : info->attributes);
    default:
        return lw_unknown_query(name);
    }
}

cl_int lw_api_get_kernel_arg_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t size, void *value,
                                  size_t *size_out)
{
    static const cl_kernel_arg_address_qualifier address_spaces[] = {
        [LW_ARGUMENT_VALUE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,     [LW_ARGUMENT_GLOBAL] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        [LW_ARGUMENT_CONSTANT] = CL_KERNEL_ARG_ADDRESS_CONSTANT, [LW_ARGUMENT_LOCAL] = CL_KERNEL_ARG_ADDRESS_LOCAL,
        [LW_ARGUMENT_IMAGE] = CL_KERNEL_ARG_ADDRESS_GLOBAL,      [LW_ARGUMENT_SAMPLER] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
        [LW_ARGUMENT_QUEUE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
    };
    LW_TRY(lw_check_argument_index(kernel, index));
    struct lw_query query = {size, value, size_out};
    const struct lw_argument *argument = &kernel->routine->info->arguments[index];
    switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return LW_ANSWER(query, cl_kernel_arg_address_qualifier, address_spaces[argument->kind]);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return LW_ANSWER(query, cl_kernel_arg_access_qualifier, argument->access);
    case CL_KERNEL_ARG_TYPE_NAME:
        return lw_answer_text(query, argument->type_name);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return LW_ANSWER(query, cl_kernel_arg_type_qualifier, argument->type_qualifiers);
    case CL_KERNEL_ARG_NAME:
        return lw_answer_text(query, argument->name);
    default:
        return lw_unknown_query(name);
    }
}

cl_int lw_api_get_kernel_work_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                                         size_t size, void *value, size_t *size_out)
{
    LW_TRY(lw_check_kernel_device(kernel, &device));
    struct lw_query query = {size, value, size_out};
    const struct lw_kernel_info *info = kernel->routine->info;
    size_t required[] = {info->required_size[0], info->required_size[1], info->required_size[2]};
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return LW_ANSWER(query, size_t, lw_reported_group_size(info));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return lw_answer(query, required, sizeof required);
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return LW_ANSWER(query, cl_ulong, lw_kernel_local_bytes(kernel));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return LW_ANSWER(query, size_t, lw_preferred_multiple(info, device));
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return LW_ANSWER(query, cl_ulong, info->private_bytes);
    case CL_KERNEL_SPILL_MEM_SIZE_INTEL:
        /* Zero would promise that nothing spills, and there is no machine code before the launch. */
        return LW_ANSWER(query, cl_ulong, LW_MAX(info->private_bytes, 1));
    case CL_KERNEL_GLOBAL_WORK_SIZE:
        return lw_fail(CL_INVALID_VALUE, "only built-in kernels and custom devices have a CL_KERNEL_GLOBAL_WORK_SIZE");
    default:
        return lw_unknown_query(name);
    }
}

static bool is_size_list(size_t bytes)
{
    return bytes && bytes % sizeof(size_t) == 0 && bytes <= 3 * sizeof(size_t);
}

static cl_int count_items(size_t bytes, const size_t *local_size, size_t *items)
{
    if (!local_size || !is_size_list(bytes))
        return lw_fail(CL_INVALID_VALUE, "the input must be a local size of 1 to 3 dimensions");
    *items = 1;
    for (size_t d = 0; d < bytes / sizeof *local_size; d++)
        *items *= local_size[d];
    return CL_SUCCESS;
}

/* Zeros if no local size has that many sub-groups. */
static cl_int answer_local_size(const struct lw_kernel_info *info, size_t lanes, size_t count, struct lw_query query)
{
    if (query.value && !is_size_list(query.size))
        return lw_fail(CL_INVALID_VALUE, "the answer is a local size of 1 to 3 dimensions");
    size_t largest = lw_reported_group_size(info), dimensions = query.value ? query.size / sizeof(size_t) : 3;
    bool is_largest = count == LW_DIVIDE_UP(largest, lanes);
    size_t local[3] = {is_largest ? largest : count * lanes, 1, 1};
    bool possible = is_largest || (count && count <= largest / lanes && !info->required_size[0]);
    for (size_t d = 0; d < 3 && info->required_size[0]; d++) {
        local[d] = info->required_size[d];
        possible &= d < dimensions || local[d] == 1;
    }
    if (!possible)
        memset(local, 0, sizeof local);
    return lw_answer(query, local, dimensions * sizeof *local);
}

cl_int lw_api_get_kernel_sub_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
                                        size_t input_size, const void *input, size_t size, void *value,
                                        size_t *size_out)
{
    LW_TRY(lw_check_kernel_device(kernel, &device));
    struct lw_query query = {size, value, size_out};
    const struct lw_kernel_info *info = kernel->routine->info;
    size_t lanes = lw_sub_group_size(info, device->lanes), items = 0;
    switch (name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
        LW_TRY(count_items(input_size, input, &items));
        return LW_ANSWER(query, size_t, LW_MAX(lw_sub_group_size(info, 0), LW_MIN(lanes, items)));
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        LW_TRY(count_items(input_size, input, &items));
        return LW_ANSWER(query, size_t, LW_DIVIDE_UP(items, lanes));
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        if (!input || input_size != sizeof(size_t))
            return lw_fail(CL_INVALID_VALUE, "the input must be a count of sub-groups, as a size_t");
        return answer_local_size(info, lanes, *(const size_t *)input, query);
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
        return LW_ANSWER(query, size_t, LW_DIVIDE_UP(lw_reported_group_size(info), lanes));
    case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
        return LW_ANSWER(query, size_t, lw_sub_group_size(info, 0));
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
        return LW_ANSWER(query, size_t, lw_sub_group_count(info));
    default:
        return lw_unknown_query(name);
    }
}
