#include "runtime/schedule/host_calls.h"

#include "abi/launch.h"
#include "runtime/objects/error.h"
#include "runtime/objects/memory.h"
#include "runtime/objects/svm.h"

#include <stdlib.h>
#include <string.h>

struct native_command {
    struct lw_command command;
    void(CL_CALLBACK *function)(void *arguments);
    unsigned char *arguments; /* owned */
    cl_uint buffer_count;
    cl_mem buffers[]; /* retained */
};

static cl_int call_native(struct lw_command *command)
{
    struct native_command *native = (struct native_command *)command;
    for (cl_uint i = 0; i < native->buffer_count; i++)
        if (native->buffers[i])
            lw_storage_prepare_all(lw_storage_of(native->buffers[i]), &command->task, LW_MAY_NEED_MUCH);
    native->function(native->arguments);
    return CL_SUCCESS;
}

static void clear_native(struct lw_command *command)
{
    struct native_command *native = (struct native_command *)command;
    for (cl_uint i = 0; i < native->buffer_count; i++)
        lw_release(native->buffers[i]);
    free(native->arguments);
}

static bool copy_arguments(struct native_command *native, const struct lw_native_call *call)
{
    native->arguments = aligned_alloc(LW_ALIGNMENT, LW_ROUND_UP(call->size, LW_ALIGNMENT));
    if (!native->arguments)
        return false;
    memcpy(native->arguments, call->arguments, call->size);
    native->buffer_count = call->buffer_count;
    for (cl_uint i = 0; i < call->buffer_count; i++) {
        native->buffers[i] = lw_retain(call->buffers[i]);
        void *address = call->buffers[i] ? call->buffers[i]->data : NULL;
        size_t offset = (const char *)call->places[i] - (const char *)call->arguments;
        memcpy(native->arguments + offset, &address, sizeof address);
    }
    return true;
}

cl_int lw_enqueue_native_call(const struct lw_order *order, const struct lw_native_call *call)
{
    size_t size = sizeof(struct native_command) + call->buffer_count * sizeof(cl_mem);
    struct native_command *native = lw_command_new(size, order->queue, CL_COMMAND_NATIVE_KERNEL);
    if (!native || (call->arguments && !copy_arguments(native, call))) {
        lw_release(native);
        return lw_out_of_memory();
    }
    native->function = call->function;
    native->command.run = call_native;
    native->command.clear = clear_native;
    native->command.may_use = lw_may_use_anything;
    native->command.nanoseconds = LW_UNKNOWN_COST;
    return lw_enqueue(order, &native->command);
}

struct free_command {
    struct lw_command command;
    lw_free_callback callback;
    void *user_data;
    cl_uint count;
    void *pointers[];
};

static cl_int free_pointers(struct lw_command *command)
{
    struct free_command *freeing = (struct free_command *)command;
    if (freeing->callback) {
        freeing->callback(command->event.queue, freeing->count, freeing->pointers, freeing->user_data);
        return CL_SUCCESS;
    }
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < freeing->count; i++)
        if (lw_svm_free(freeing->pointers[i], LW_BY_SVM) != CL_SUCCESS)
            status = CL_INVALID_VALUE;
    return status;
}

cl_int lw_enqueue_svm_free(const struct lw_order *order, cl_uint count, void *const *pointers,
                           lw_free_callback callback, void *user_data)
{
    struct free_command *freeing =
        lw_command_new(sizeof *freeing + count * sizeof *pointers, order->queue, CL_COMMAND_SVM_FREE);
    if (!freeing)
        return lw_out_of_memory();
    for (cl_uint i = 0; i < count; i++)
        freeing->pointers[i] = pointers[i];
    freeing->count = count;
    freeing->callback = callback;
    freeing->user_data = user_data;
    freeing->command.run = free_pointers;
    /* The callback may want a lock that the enqueuing thread holds. */
    freeing->command.nanoseconds = callback ? LW_UNKNOWN_COST : 0;
    return lw_enqueue(order, &freeing->command);
}
