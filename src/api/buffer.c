/* Buffers and sub-buffers, and the commands on a run of their bytes. */
#include "abi/launch.h"
#include "api/commands.h"
#include "api/memory_checks.h"

#include <string.h>

static cl_int check_size(size_t size, const unsigned char *used_memory)
{
    cl_ulong limit = lw_root_device()->max_allocation;
    if (size == 0 || size > limit)
        return lw_fail(CL_INVALID_BUFFER_SIZE, "a buffer has from 1 to %lu bytes, not %zu", limit, size);
    struct lw_svm_extent svm = used_memory ? lw_svm_find(used_memory) : (struct lw_svm_extent){0};
    if (svm.start && size > svm.size - (size_t)(used_memory - svm.start))
        return lw_fail(CL_INVALID_BUFFER_SIZE, "the buffer's %zu bytes reach past the end of their allocation", size);
    return CL_SUCCESS;
}

static cl_int check_properties(const cl_mem_properties *properties, size_t *length)
{
    for (const cl_mem_properties *property = properties; property && *property; property += 2) {
        if (*property != CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT)
            return lw_fail(CL_INVALID_PROPERTY, "0x%lx is not a property of buffers", *property);
        if (property[1] != CL_TRUE && property[1] != CL_FALSE)
            return lw_fail(CL_INVALID_PROPERTY, "CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT is neither CL_TRUE nor CL_FALSE");
    }
    return lw_check_property_names(properties, CL_INVALID_PROPERTY, length);
}

/* Launches look up the extent behind an address. Memory of the application's own may overlap other such. */
static bool keep_properties(cl_mem buffer, const cl_mem_properties *properties, size_t length)
{
    for (size_t i = 0; properties && i < length; i++)
        buffer->properties[i] = properties[i];
    buffer->property_length = length;
    buffer->has_address = buffer->properties[1];
    if (!buffer->has_address || !buffer->storage.data)
        return true;
    lw_memory_prepare(buffer, buffer->data, buffer->size, LW_MAY_NEED_MUCH);
    return buffer->is_listed = lw_svm_add_buffer((struct lw_svm_extent){buffer->data, buffer->size});
}

static cl_int create(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                     void *host_pointer, cl_mem *buffer)
{
    size_t length = 0;
    LW_TRY(lw_check_new_memory(context, flags, host_pointer));
    LW_TRY(check_properties(properties, &length));
    void *used_memory = flags & CL_MEM_USE_HOST_PTR ? host_pointer : NULL;
    LW_TRY(check_size(size, used_memory));
    *buffer = lw_memory_new(context, CL_MEM_OBJECT_BUFFER, flags, size, used_memory);
    if (!*buffer)
        return lw_out_of_storage(size);
    if (!keep_properties(*buffer, properties, length)) {
        lw_release(*buffer);
        return lw_out_of_memory();
    }
    if (flags & CL_MEM_COPY_HOST_PTR)
        lw_copy_now((struct lw_place){.start = (*buffer)->data, .memory = *buffer},
                    (struct lw_place){.start = host_pointer}, (struct lw_box){size, 1, 1});
    return CL_SUCCESS;
}

cl_mem lw_api_create_buffer_with_properties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                            size_t size, void *host_pointer, cl_int *status_out)
{
    cl_mem buffer = NULL;
    cl_int status = create(context, properties, flags, size, host_pointer, &buffer);
    return lw_created(buffer, status, status_out);
}

cl_mem lw_api_create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host_pointer, cl_int *status_out)
{
    return lw_api_create_buffer_with_properties(context, NULL, flags, size, host_pointer, status_out);
}

static cl_int create_part(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const cl_buffer_region *region,
                          cl_mem *part)
{
    if (!lw_is_buffer(parent) || parent->parent)
        return lw_fail(CL_INVALID_MEM_OBJECT, "%p is no buffer, or is a sub-buffer itself", (void *)parent);
    LW_TRY(lw_inherit_flags(parent, &flags));
    if (type != CL_BUFFER_CREATE_TYPE_REGION || !region)
        return lw_fail(CL_INVALID_VALUE, "a sub-buffer needs CL_BUFFER_CREATE_TYPE_REGION and a region");
    if (region->size == 0)
        return lw_fail(CL_INVALID_BUFFER_SIZE, "the sub-buffer's size is 0");
    struct lw_place place = {0};
    LW_TRY(lw_locate_range(parent, region->origin, region->size, &place));
    if (region->origin % LW_ALIGNMENT)
        return lw_fail(CL_MISALIGNED_SUB_BUFFER_OFFSET, "origin %zu is not a multiple of %d", region->origin,
                       LW_ALIGNMENT);
    *part = lw_memory_new(parent->object.context, CL_MEM_OBJECT_BUFFER, flags, region->size, place.start);
    if (!*part)
        return lw_out_of_memory();
    (*part)->parent = lw_retain(parent);
    (*part)->origin = region->origin;
    (*part)->has_address = parent->has_address;
    return CL_SUCCESS;
}

cl_mem lw_api_create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *region,
                                cl_int *status_out)
{
    cl_mem part = NULL;
    cl_int status = create_part(parent, flags, type, region, &part);
    return lw_created(part, status, status_out);
}

static cl_int locate(const struct lw_order *order, cl_mem buffer, size_t offset, size_t size, struct lw_place *place)
{
    LW_TRY(lw_check_order(order));
    LW_TRY(lw_check_buffer(order->queue, buffer));
    return lw_locate_range(buffer, offset, size, place);
}

cl_int lw_api_enqueue_read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                                  void *pointer, cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, blocking, NULL};
    struct lw_place place = {0}, host = {.start = pointer};
    LW_TRY(locate(&order, buffer, offset, size, &place));
    return lw_enqueue_host_transfer(&order, CL_COMMAND_READ_BUFFER, CL_MAP_READ, place, host,
                                    (struct lw_box){size, 1, 1});
}

cl_int lw_api_enqueue_write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                                   const void *pointer, cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, blocking, NULL};
    struct lw_place place = {0}, host = {.start = (unsigned char *)pointer};
    LW_TRY(locate(&order, buffer, offset, size, &place));
    return lw_enqueue_host_transfer(&order, CL_COMMAND_WRITE_BUFFER, CL_MAP_WRITE, place, host,
                                    (struct lw_box){size, 1, 1});
}

cl_int lw_copy_buffer(const struct lw_order *order, cl_mem source, cl_mem target, size_t source_offset,
                      size_t target_offset, size_t size)
{
    struct lw_place from = {0}, to = {0};
    struct lw_box box = {size, 1, 1};
    LW_TRY(locate(order, source, source_offset, size, &from));
    LW_TRY(locate(order, target, target_offset, size, &to));
    LW_TRY(lw_check_apart(to, from, box));
    return lw_enqueue_copy(order, CL_COMMAND_COPY_BUFFER, to, from, box);
}

cl_int lw_api_enqueue_copy_buffer(cl_command_queue queue, cl_mem source, cl_mem target, size_t source_offset,
                                  size_t target_offset, size_t size, cl_uint wait_count, const cl_event *wait_list,
                                  cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    return lw_copy_buffer(&order, source, target, source_offset, target_offset, size);
}

cl_int lw_fill_buffer(const struct lw_order *order, cl_mem buffer, const void *pattern, size_t pattern_size,
                      size_t offset, size_t size)
{
    struct lw_place place = {0};
    LW_TRY(locate(order, buffer, offset, size, &place));
    LW_TRY(lw_check_pattern(pattern, pattern_size, offset, size));
    return lw_enqueue_fill(order, CL_COMMAND_FILL_BUFFER, place, (struct lw_box){size, 1, 1}, pattern, pattern_size);
}

cl_int lw_api_enqueue_fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                                  size_t offset, size_t size, cl_uint wait_count, const cl_event *wait_list,
                                  cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    return lw_fill_buffer(&order, buffer, pattern, pattern_size, offset, size);
}

void *lw_api_enqueue_map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                                size_t offset, size_t size, cl_uint wait_count, const cl_event *wait_list,
                                cl_event *event, cl_int *status_out)
{
    struct lw_order order = {queue, wait_count, wait_list, event, blocking, NULL};
    struct lw_place place = {0};
    cl_int status = locate(&order, buffer, offset, size, &place);
    if (status == CL_SUCCESS)
        status = size ? lw_enqueue_map(&order, CL_COMMAND_MAP_BUFFER, flags, place, (struct lw_box){size, 1, 1})
                      : lw_fail(CL_INVALID_VALUE, "the size to map is 0");
    return lw_created(place.start, status, status_out);
}
