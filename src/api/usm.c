/* cl_intel_unified_shared_memory. Host, device and shared allocations differ only in what the queries say of them. */
#include "api/commands.h"
#include "api/memory_checks.h"
#include "runtime/objects/context.h"

enum { PLACEMENTS = CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL };

static cl_int read_properties(const cl_mem_properties_intel *properties, struct lw_allocation *wanted)
{
    for (const cl_mem_properties_intel *property = properties; property && *property; property += 2) {
        if (*property != CL_MEM_ALLOC_FLAGS_INTEL)
            return lw_fail(CL_INVALID_PROPERTY, "0x%lx is not a property of unified shared memory", *property);
        wanted->flags = property[1];
    }
    if (wanted->flags & ~(PLACEMENTS | CL_MEM_ALLOC_WRITE_COMBINED_INTEL))
        return lw_fail(CL_INVALID_PROPERTY, "0x%lx has bits that are not flags of allocations", wanted->flags);
    cl_bitfield placement = wanted->flags & PLACEMENTS;
    if (placement && (placement == PLACEMENTS || wanted->type != CL_MEM_TYPE_SHARED_INTEL))
        return lw_fail(CL_INVALID_PROPERTY, "only a shared allocation has an initial placement, and only one");
    return lw_check_property_names(properties, CL_INVALID_PROPERTY, &(size_t){0});
}

static cl_int check_wish(struct lw_allocation *wanted, const cl_mem_properties_intel *properties, cl_uint alignment)
{
    LW_TRY(lw_check(wanted->context, LW_CONTEXT));
    if ((wanted->device || wanted->type == CL_MEM_TYPE_DEVICE_INTEL) &&
        !lw_context_has_device(wanted->context, wanted->device))
        return lw_fail(CL_INVALID_DEVICE, "%p is not a device of the context", (void *)wanted->device);
    LW_TRY(read_properties(properties, wanted));
    return lw_check_allocation(wanted->extent.size, alignment);
}

static void *allocate(cl_uint type, cl_context context, cl_device_id device, const cl_mem_properties_intel *properties,
                      size_t size, cl_uint alignment, cl_int *status_out)
{
    struct lw_allocation wanted = {{NULL, size}, LW_BY_USM, context, device, type, 0};
    void *pointer = NULL;
    cl_int status = check_wish(&wanted, properties, alignment);
    if (status == CL_SUCCESS && !(pointer = lw_svm_allocate(wanted, alignment)))
        status = lw_fail(CL_OUT_OF_RESOURCES, "the system has no room for an allocation of %zu bytes", size);
    return lw_created(pointer, status, status_out);
}

void *lw_api_host_mem_alloc(cl_context context, const cl_mem_properties_intel *properties, size_t size,
                            cl_uint alignment, cl_int *status_out)
{
    return allocate(CL_MEM_TYPE_HOST_INTEL, context, NULL, properties, size, alignment, status_out);
}

void *lw_api_device_mem_alloc(cl_context context, cl_device_id device, const cl_mem_properties_intel *properties,
                              size_t size, cl_uint alignment, cl_int *status_out)
{
    return allocate(CL_MEM_TYPE_DEVICE_INTEL, context, device, properties, size, alignment, status_out);
}

void *lw_api_shared_mem_alloc(cl_context context, cl_device_id device, const cl_mem_properties_intel *properties,
                              size_t size, cl_uint alignment, cl_int *status_out)
{
    return allocate(CL_MEM_TYPE_SHARED_INTEL, context, device, properties, size, alignment, status_out);
}

/* Memory of any other kind, or of another context, is of unknown type. */
static struct lw_allocation find(cl_context context, const void *pointer)
{
    struct lw_allocation allocation = lw_allocation_of(pointer);
    return allocation.context == context ? allocation : (struct lw_allocation){.type = CL_MEM_TYPE_UNKNOWN_INTEL};
}

static cl_int free_allocation(cl_context context, void *pointer, bool blocking)
{
    LW_TRY(lw_check(context, LW_CONTEXT));
    struct lw_svm_extent extent = find(context, pointer).extent;
    if (extent.start != pointer)
        return lw_fail(CL_INVALID_VALUE, "no unified shared memory of this context starts at %p", pointer);
    if (pointer && blocking)
        LW_TRY(lw_wait_for_users(context, extent));
    return lw_svm_free(pointer, LW_BY_USM);
}

cl_int lw_api_mem_free(cl_context context, void *pointer)
{
    return free_allocation(context, pointer, false);
}

cl_int lw_api_mem_blocking_free(cl_context context, void *pointer)
{
    return free_allocation(context, pointer, true);
}

cl_int lw_api_get_mem_alloc_info(cl_context context, const void *pointer, cl_mem_info_intel name, size_t size,
                                 void *value, size_t *size_out)
{
    LW_TRY(lw_check(context, LW_CONTEXT));
    struct lw_query query = {size, value, size_out};
    struct lw_allocation allocation = find(context, pointer);
    switch (name) {
    case CL_MEM_ALLOC_TYPE_INTEL:
        return LW_ANSWER(query, cl_unified_shared_memory_type_intel, allocation.type);
    case CL_MEM_ALLOC_BASE_PTR_INTEL:
        return lw_answer_handle(query, allocation.extent.start);
    case CL_MEM_ALLOC_SIZE_INTEL:
        return LW_ANSWER(query, size_t, allocation.extent.size);
    case CL_MEM_ALLOC_DEVICE_INTEL:
        return lw_answer_handle(query, allocation.device);
    case CL_MEM_ALLOC_FLAGS_INTEL:
        return LW_ANSWER(query, cl_mem_alloc_flags_intel, allocation.flags);
    default:
        return lw_unknown_query(name);
    }
}

cl_int lw_api_set_kernel_arg_mem_pointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    return lw_api_set_kernel_arg_svm_pointer(kernel, index, pointer);
}

cl_int lw_api_enqueue_mem_fill(cl_command_queue queue, void *pointer, const void *pattern, size_t pattern_size,
                               size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    return lw_fill_pointer(&order, CL_COMMAND_MEMFILL_INTEL, pointer, pattern, pattern_size, size);
}

cl_int lw_api_enqueue_memset(cl_command_queue queue, void *pointer, cl_int value, size_t size, cl_uint wait_count,
                             const cl_event *wait_list, cl_event *event)
{
    return lw_api_enqueue_mem_fill(queue, pointer, &(cl_uchar){(cl_uchar)value}, 1, size, wait_count, wait_list, event);
}

cl_int lw_api_enqueue_memcpy(cl_command_queue queue, cl_bool blocking, void *target, const void *source, size_t size,
                             cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, blocking, NULL};
    return lw_copy_pointers(&order, CL_COMMAND_MEMCPY_INTEL, target, source, size);
}

cl_int lw_api_enqueue_migrate_mem(cl_command_queue queue, const void *pointer, size_t size,
                                  cl_mem_migration_flags flags, cl_uint wait_count, const cl_event *wait_list,
                                  cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    LW_TRY(lw_check_order(&order));
    LW_TRY(lw_check_pointer(pointer, size));
    LW_TRY(lw_check_migration_flags(flags));
    return lw_enqueue_nothing(&order, CL_COMMAND_MIGRATEMEM_INTEL);
}

cl_int lw_api_enqueue_mem_advise(cl_command_queue queue, const void *pointer, size_t size, cl_mem_advice_intel advice,
                                 cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    LW_TRY(lw_check_order(&order));
    LW_TRY(lw_check_pointer(pointer, size));
    if (advice)
        return lw_fail(CL_INVALID_VALUE, "0x%x is no advice: the extension defines none but 0", advice);
    return lw_enqueue_nothing(&order, CL_COMMAND_MEMADVISE_INTEL);
}
