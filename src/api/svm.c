/* Shared virtual memory. Host and device are one, so maps and migrations only take their place in the order. */
#include "api/commands.h"
#include "api/memory_checks.h"
#include "runtime/schedule/host_calls.h"

static cl_int check_allocation(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    LW_TRY(lw_check(context, LW_CONTEXT));
    if (flags & ~(LW_KERNEL_ACCESS_FLAGS | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS) ||
        (flags & CL_MEM_SVM_ATOMICS && !(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER)))
        return lw_fail(CL_INVALID_VALUE, "0x%lx is not a valid set of SVM flags", flags);
    LW_TRY(lw_check_memory_flags(flags & LW_KERNEL_ACCESS_FLAGS));
    return lw_check_allocation(size, alignment);
}

void *lw_api_svm_alloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    if (check_allocation(context, flags, size, alignment) != CL_SUCCESS)
        return NULL;
    void *pointer = lw_svm_allocate((struct lw_allocation){.extent.size = size, .allocator = LW_BY_SVM}, alignment);
    if (!pointer)
        lw_out_of_storage(size);
    return pointer;
}

void lw_api_svm_free(cl_context context, void *pointer)
{
    if (lw_check(context, LW_CONTEXT) == CL_SUCCESS)
        lw_svm_free(pointer, LW_BY_SVM);
}

cl_int lw_api_enqueue_svm_free(cl_command_queue queue, cl_uint count, void *pointers[], lw_free_callback callback,
                               void *user_data, cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    LW_TRY(lw_check_order(&order));
    LW_TRY(lw_check_list(pointers, count, CL_INVALID_VALUE, "list of pointers"));
    return lw_enqueue_svm_free(&order, count, pointers, callback, user_data);
}

cl_int lw_copy_pointers(const struct lw_order *order, cl_command_type type, void *target, const void *source,
                        size_t size)
{
    struct lw_place to = {.start = target}, from = {.start = (unsigned char *)source};
    struct lw_box box = {size, 1, 1};
    LW_TRY(lw_check_order(order));
    LW_TRY(lw_check_pointer(target, size));
    LW_TRY(lw_check_pointer(source, size));
    LW_TRY(lw_check_apart(to, from, box));
    return lw_enqueue_copy(order, type, to, from, box);
}

cl_int lw_api_enqueue_svm_memcpy(cl_command_queue queue, cl_bool blocking, void *target, const void *source,
                                 size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, blocking, NULL};
    return lw_copy_pointers(&order, CL_COMMAND_SVM_MEMCPY, target, source, size);
}

cl_int lw_fill_pointer(const struct lw_order *order, cl_command_type type, void *pointer, const void *pattern,
                       size_t pattern_size, size_t size)
{
    LW_TRY(lw_check_order(order));
    LW_TRY(lw_check_pointer(pointer, size));
    LW_TRY(lw_check_pattern(pattern, pattern_size, (uintptr_t)pointer, size));
    return lw_enqueue_fill(order, type, (struct lw_place){.start = pointer}, (struct lw_box){size, 1, 1}, pattern,
                           pattern_size);
}

cl_int lw_api_enqueue_svm_mem_fill(cl_command_queue queue, void *pointer, const void *pattern, size_t pattern_size,
                                   size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    return lw_fill_pointer(&order, CL_COMMAND_SVM_MEMFILL, pointer, pattern, pattern_size, size);
}

cl_int lw_api_enqueue_svm_map(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer, size_t size,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, blocking, NULL};
    LW_TRY(lw_check_order(&order));
    LW_TRY(lw_check_pointer(pointer, size));
    LW_TRY(lw_check_map_flags(flags));
    return size ? lw_enqueue_nothing(&order, CL_COMMAND_SVM_MAP) : lw_fail(CL_INVALID_VALUE, "the size to map is 0");
}

cl_int lw_api_enqueue_svm_unmap(cl_command_queue queue, void *pointer, cl_uint wait_count, const cl_event *wait_list,
                                cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    LW_TRY(lw_check_order(&order));
    LW_TRY(lw_check_pointer(pointer, 0));
    return lw_enqueue_nothing(&order, CL_COMMAND_SVM_UNMAP);
}

cl_int lw_api_enqueue_svm_migrate_mem(cl_command_queue queue, cl_uint count, const void **pointers, const size_t *sizes,
                                      cl_mem_migration_flags flags, cl_uint wait_count, const cl_event *wait_list,
                                      cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    LW_TRY(lw_check_order(&order));
    if (count == 0 || !pointers)
        return lw_fail(CL_INVALID_VALUE, "the list of pointers is empty");
    LW_TRY(lw_check_migration_flags(flags));
    for (cl_uint i = 0; i < count; i++)
        LW_TRY(lw_check_pointer(pointers[i], sizes ? sizes[i] : 0));
    return lw_enqueue_nothing(&order, CL_COMMAND_SVM_MIGRATE_MEM);
}
