#include "api/memory_checks.h"
#include "runtime/schedule/host_calls.h"

static cl_int check_call(cl_command_queue queue, const struct lw_native_call *call)
{
    if (!call->function)
        return lw_fail(CL_INVALID_VALUE, "the function is NULL");
    if ((call->size == 0) != (call->arguments == NULL) || call->size > lw_root_device()->max_allocation)
        return lw_fail(CL_INVALID_VALUE, "the arguments at %p cannot have %zu bytes", call->arguments, call->size);
    if (call->buffer_count ? !call->buffers || !call->places : call->buffers || call->places)
        return lw_fail(CL_INVALID_VALUE, "the lists of buffers and places do not match their length, %u",
                       call->buffer_count);
    for (cl_uint i = 0; i < call->buffer_count; i++) {
        size_t offset = (uintptr_t)call->places[i] - (uintptr_t)call->arguments;
        if (offset > call->size || call->size - offset < sizeof(void *))
            return lw_fail(CL_INVALID_VALUE, "the place of buffer %u lies outside the arguments", i);
        if (call->buffers[i])
            LW_TRY(lw_check_buffer(queue, call->buffers[i]));
    }
    return CL_SUCCESS;
}

cl_int lw_api_enqueue_native_kernel(cl_command_queue queue, void(CL_CALLBACK *function)(void *), void *arguments,
                                    size_t size, cl_uint buffer_count, const cl_mem *buffers, const void **places,
                                    cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    struct lw_native_call call = {function, arguments, size, buffer_count, buffers, places};
    LW_TRY(lw_check_order(&order));
    LW_TRY(check_call(queue, &call));
    return lw_enqueue_native_call(&order, &call);
}
