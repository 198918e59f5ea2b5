/* The entry points that take a buffer or an image alike. */
#include "api/memory_checks.h"
#include "runtime/objects/context.h"

cl_int lw_api_retain_mem_object(cl_mem memory)
{
    return lw_check_and_retain(memory, LW_MEMORY);
}

cl_int lw_api_release_mem_object(cl_mem memory)
{
    return lw_check_and_release(memory, LW_MEMORY);
}

cl_int lw_api_set_mem_object_destructor_callback(cl_mem memory, void(CL_CALLBACK *callback)(cl_mem, void *),
                                                 void *user_data)
{
    LW_TRY(lw_check(memory, LW_MEMORY));
    if (!callback)
        return lw_fail(CL_INVALID_VALUE, "the callback is NULL");
    return lw_destructors_add(&memory->destructors,
                              (struct lw_destructor){.of_memory = callback, .user_data = user_data});
}

/* One for each device of the context. */
static cl_int answer_addresses(struct lw_query query, cl_mem memory)
{
    if (!memory->has_address)
        return lw_fail(CL_INVALID_OPERATION, "the object was not made with CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT");
    struct lw_buffer addresses = {0};
    for (cl_uint i = 0; i < memory->object.context->device_count; i++)
        lw_buffer_append(&addresses, &(cl_ulong){(uintptr_t)memory->data}, sizeof(cl_ulong));
    return lw_answer_buffer(query, &addresses);
}

cl_int lw_api_get_mem_object_info(cl_mem memory, cl_mem_info name, size_t size, void *value, size_t *size_out)
{
    LW_TRY(lw_check(memory, LW_MEMORY));
    struct lw_query query = {size, value, size_out};
    void *host_pointer = memory->flags & CL_MEM_USE_HOST_PTR ? memory->data : NULL;
    switch (name) {
    case CL_MEM_TYPE:
        return LW_ANSWER(query, cl_mem_object_type, memory->type);
    case CL_MEM_FLAGS:
        return LW_ANSWER(query, cl_mem_flags, memory->flags);
    case CL_MEM_SIZE:
        return LW_ANSWER(query, size_t, memory->size);
    case CL_MEM_HOST_PTR:
        return lw_answer_handle(query, host_pointer);
    case CL_MEM_MAP_COUNT:
        return LW_ANSWER(query, cl_uint, lw_memory_map_count(memory));
    case CL_MEM_REFERENCE_COUNT:
        return LW_ANSWER(query, cl_uint, lw_references(memory));
    case CL_MEM_CONTEXT:
        return lw_answer_handle(query, memory->object.context);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return lw_answer_handle(query, memory->parent);
    case CL_MEM_OFFSET:
        return LW_ANSWER(query, size_t, memory->origin);
    case CL_MEM_USES_SVM_POINTER:
        return LW_ANSWER(query, cl_bool, host_pointer && lw_allocation_of(host_pointer).allocator == LW_BY_SVM);
    case CL_MEM_PROPERTIES:
        return lw_answer(query, memory->properties, memory->property_length * sizeof *memory->properties);
    case CL_MEM_DEVICE_ADDRESS_EXT:
        return answer_addresses(query, memory);
    default:
        return lw_unknown_query(name);
    }
}

cl_int lw_api_enqueue_unmap_mem_object(cl_command_queue queue, cl_mem memory, void *pointer, cl_uint wait_count,
                                       const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    LW_TRY(lw_check_order(&order));
    LW_TRY(lw_check(memory, LW_MEMORY));
    LW_TRY(lw_check_same_context(queue, memory));
    if (!lw_memory_remove_map(memory, pointer))
        return lw_fail(CL_INVALID_VALUE, "%p does not come from a map of this object, or has been unmapped", pointer);
    cl_int status = lw_enqueue_nothing(&order, CL_COMMAND_UNMAP_MEM_OBJECT);
    if (status != CL_SUCCESS)
        lw_memory_add_map(memory, pointer);
    return status;
}

cl_int lw_api_enqueue_migrate_mem_objects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                          cl_mem_migration_flags flags, cl_uint wait_count, const cl_event *wait_list,
                                          cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    LW_TRY(lw_check_order(&order));
    if (count == 0 || !objects)
        return lw_fail(CL_INVALID_VALUE, "the list of memory objects is empty");
    LW_TRY(lw_check_migration_flags(flags));
    for (cl_uint i = 0; i < count; i++) {
        LW_TRY(lw_check(objects[i], LW_MEMORY));
        LW_TRY(lw_check_same_context(queue, objects[i]));
    }
    return lw_enqueue_nothing(&order, CL_COMMAND_MIGRATE_MEM_OBJECTS);
}
