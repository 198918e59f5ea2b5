#include "tool/diagnostics/replay/launch.h"

#include "abi/image.h"
#include "runtime/objects/error.h"
#include "tool/base/output.h"

#include <stdlib.h>
#include <string.h>

static cl_sampler make_sampler(cl_context context, uint64_t bits, cl_int *status)
{
    static const cl_addressing_mode modes[LW_SAMPLER_ADDRESS_MASK + 1] = {
        [LW_SAMPLER_ADDRESS_NONE] = CL_ADDRESS_NONE,
        [LW_SAMPLER_CLAMP_TO_EDGE] = CL_ADDRESS_CLAMP_TO_EDGE,
        [LW_SAMPLER_CLAMP] = CL_ADDRESS_CLAMP,
        [LW_SAMPLER_REPEAT] = CL_ADDRESS_REPEAT,
        [LW_SAMPLER_MIRRORED_REPEAT] = CL_ADDRESS_MIRRORED_REPEAT,
    };
    return clCreateSampler(context, bits & LW_SAMPLER_NORMALIZED, modes[bits & LW_SAMPLER_ADDRESS_MASK],
                           bits & LW_SAMPLER_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, status);
}

static cl_int set_value(struct lw_placed_memory *memory, cl_kernel kernel, cl_uint index, struct lw_bytes value)
{
    void *copy = memcpy(lw_need(malloc(value.size + 1)), value.data, value.size);
    lw_relocate(&memory->to_device, copy, value.size);
    cl_int status = clSetKernelArg(kernel, index, value.size, copy);
    free(copy);
    return status;
}

static cl_int set_argument(struct lw_placed_memory *memory, cl_kernel kernel, cl_uint index, cl_sampler *sampler)
{
    const struct lw_saved_argument *argument = &memory->launch->arguments[index];
    uint64_t pointer = argument->number;
    cl_int status;
    switch (argument->kind) {
    case LW_ARGUMENT_VALUE:
        return set_value(memory, kernel, index, argument->value);
    case LW_ARGUMENT_LOCAL:
        return clSetKernelArg(kernel, index, argument->number, NULL);
    case LW_ARGUMENT_SAMPLER:
        *sampler = make_sampler(memory->device->context, argument->number, &status);
        return *sampler ? clSetKernelArg(kernel, index, sizeof(cl_sampler), sampler) : status;
    default:
        if (argument->object || !pointer || !memory->device->has_svm)
            return clSetKernelArg(kernel, index, sizeof(cl_mem),
                                  argument->object ? &memory->objects[argument->object - 1] : NULL);
        lw_relocate(&memory->to_device, &pointer, sizeof pointer);
        return clSetKernelArgSVMPointer(kernel, index, (void *)pointer);
    }
}

static bool set_arguments(struct lw_placed_memory *memory, cl_kernel kernel, cl_sampler *samplers)
{
    const struct lw_saved_launch *launch = memory->launch;
    for (cl_uint i = 0; i < launch->argument_count; i++) {
        cl_int status = set_argument(memory, kernel, i, &samplers[i]);
        if (status != CL_SUCCESS)
            return lw_give_up(memory->device, "argument %u (%s): %s", i, launch->arguments[i].name,
                              lw_error_name(status));
    }
    struct lw_buffer pointers = {0};
    for (uint32_t i = 0; i < launch->block_count; i++)
        if (memory->blocks[i].svm)
            lw_put_u64(&pointers, (uintptr_t)memory->blocks[i].svm);
    bool is_set = !pointers.size || LW_CALL(memory->device, clSetKernelExecInfo, kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                            pointers.size, pointers.data);
    lw_buffer_free(&pointers);
    return is_set;
}

static bool time_kernel(struct lw_replay_device *device, const struct lw_saved_launch *launch, cl_kernel kernel,
                        uint64_t *nanoseconds)
{
    const uint64_t *offset = launch->global_offset;
    cl_event event;
    if (!LW_CALL(device, clEnqueueNDRangeKernel, device->queue, kernel, launch->dimensions,
                 offset[0] | offset[1] | offset[2] ? offset : NULL, launch->global_size,
                 launch->local_size[0] ? launch->local_size : NULL, 0, NULL, &event))
        return false;
    cl_int status = clFinish(device->queue);
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    cl_ulong start = 0, end = 0;
    bool ran =
        lw_succeeded(device, "the kernel failed", status) &&
        LW_CALL(device, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) &&
        LW_CALL(device, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    clReleaseEvent(event);
    *nanoseconds = end - start;
    return ran;
}

bool lw_run_launch(struct lw_placed_memory *memory, cl_program program, uint64_t *nanoseconds)
{
    const struct lw_saved_launch *launch = memory->launch;
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, launch->kernel, &status);
    if (!lw_succeeded(memory->device, "clCreateKernel", status))
        return false;
    cl_sampler *samplers = lw_need(calloc((size_t)launch->argument_count + 1, sizeof(cl_sampler)));
    bool ran = set_arguments(memory, kernel, samplers) && time_kernel(memory->device, launch, kernel, nanoseconds);
    for (uint32_t i = 0; i < launch->argument_count; i++)
        if (samplers[i])
            clReleaseSampler(samplers[i]);
    free(samplers);
    clReleaseKernel(kernel);
    return ran;
}
