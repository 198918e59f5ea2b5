/* Making pipes, and questions about them. */
#include "runtime/objects/pipe.h"

#include "api/memory_checks.h"

static cl_int create(cl_context context, cl_mem_flags flags, struct lw_pipe_shape shape,
                     const cl_pipe_properties *properties, cl_mem *pipe)
{
    const cl_mem_flags allowed = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
    LW_TRY(lw_check(context, LW_CONTEXT));
    if (flags & ~allowed)
        return lw_fail(CL_INVALID_VALUE, "a pipe takes only CL_MEM_READ_WRITE and CL_MEM_HOST_NO_ACCESS");
    if (properties && *properties)
        return lw_fail(CL_INVALID_VALUE, "0x%lx is not a property of pipes", *properties);
    if (!shape.capacity || !shape.packet_bytes || shape.packet_bytes > LW_MAX_PACKET_BYTES)
        return lw_fail(CL_INVALID_PIPE_SIZE, "a pipe has at least one packet of 1 to %d bytes, not %u of %u",
                       LW_MAX_PACKET_BYTES, shape.capacity, shape.packet_bytes);
    uint64_t bytes = lw_pipe_bytes(shape);
    *pipe = bytes <= lw_root_device()->max_allocation ? lw_pipe_new(context, flags ? flags : allowed, shape) : NULL;
    if (!*pipe)
        return lw_out_of_storage(bytes);
    (*pipe)->property_length = properties != NULL;
    return CL_SUCCESS;
}

cl_mem lw_api_create_pipe(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint packets,
                          const cl_pipe_properties *properties, cl_int *status_out)
{
    cl_mem pipe = NULL;
    cl_int status = create(context, flags, (struct lw_pipe_shape){packet_size, packets}, properties, &pipe);
    return lw_created(pipe, status, status_out);
}

cl_int lw_api_get_pipe_info(cl_mem pipe, cl_pipe_info name, size_t size, void *value, size_t *size_out)
{
    if (!lw_is_pipe(pipe))
        return lw_fail(CL_INVALID_MEM_OBJECT, "%p is not a pipe", (void *)pipe);
    struct lw_query query = {size, value, size_out};
    const struct lw_pipe_shape *shape = (const void *)pipe->data;
    switch (name) {
    case CL_PIPE_PACKET_SIZE:
        return LW_ANSWER(query, cl_uint, shape->packet_bytes);
    case CL_PIPE_MAX_PACKETS:
        return LW_ANSWER(query, cl_uint, shape->capacity);
    case CL_PIPE_PROPERTIES:
        return lw_answer(query, pipe->properties, pipe->property_length * sizeof(cl_pipe_properties));
    default:
        return lw_unknown_query(name);
    }
}
