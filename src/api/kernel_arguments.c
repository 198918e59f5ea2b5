/* Setting a kernel's arguments. */
#include "api/program_checks.h"
#include "runtime/objects/device_queue.h"
#include "runtime/objects/pipe.h"
#include "runtime/objects/sampler.h"

#include <string.h>

/* One call of clSetKernelArg. */
struct setting {
    cl_kernel kernel;
    cl_uint index;
    const struct lw_argument *argument;
    size_t size;
    const void *value;
};

static cl_int refuse(const struct setting *setting, cl_int code, const char *reason)
{
    return lw_fail(code, "argument %u (%s %s) of kernel %s: %s", setting->index, setting->argument->type_name,
                   setting->argument->name, setting->kernel->routine->info->name, reason);
}

static cl_int bind(const struct setting *setting, struct lw_binding binding, uint64_t bits)
{
    lw_kernel_bind(setting->kernel, setting->index, binding, &bits);
    return CL_SUCCESS;
}

/* The application's pointer need not be aligned. */
static void *handle_in(const struct setting *setting)
{
    void *handle = NULL;
    if (setting->value)
        memcpy(&handle, setting->value, sizeof handle);
    return handle;
}

static cl_int check_context(const struct setting *setting, const struct lw_object *object)
{
    if (object->context == setting->kernel->object.context)
        return CL_SUCCESS;
    lw_report_to(setting->kernel->object.context);
    return refuse(setting, CL_INVALID_CONTEXT, "the object and the kernel belong to different contexts");
}

static cl_int set_value(const struct setting *setting)
{
    if (!setting->value)
        return refuse(setting, CL_INVALID_ARG_VALUE, "the value is NULL");
    lw_kernel_bind(setting->kernel, setting->index, (struct lw_binding){0}, setting->value);
    return CL_SUCCESS;
}

static cl_int set_buffer(const struct setting *setting)
{
    cl_mem buffer = handle_in(setting);
    bool takes_pipe = setting->argument->type_qualifiers & CL_KERNEL_ARG_TYPE_PIPE;
    if (!buffer && !takes_pipe)
        return bind(setting, (struct lw_binding){0}, 0);
    if (!(takes_pipe ? lw_is_pipe(buffer) : lw_is_buffer(buffer)))
        return refuse(setting, CL_INVALID_MEM_OBJECT, takes_pipe ? "not a pipe" : "not a buffer");
    LW_TRY(check_context(setting, &buffer->object));
    return bind(setting, (struct lw_binding){.memory = buffer, .address = buffer->data}, (uintptr_t)buffer->data);
}

static cl_int set_local(const struct setting *setting)
{
    if (setting->value)
        return refuse(setting, CL_INVALID_ARG_VALUE, "local memory takes a size and a NULL value");
    return bind(setting, (struct lw_binding){.local_bytes = setting->size}, 0);
}

static cl_int set_image(const struct setting *setting)
{
    cl_mem image = handle_in(setting);
    if (!lw_is_image(image))
        return refuse(setting, CL_INVALID_MEM_OBJECT, "not an image");
    LW_TRY(check_context(setting, &image->object));
    if (image->type != setting->argument->image_type)
        return refuse(setting, CL_INVALID_MEM_OBJECT, "the image is of another type");
    if (setting->argument->access == CL_KERNEL_ARG_ACCESS_READ_ONLY && (image->flags & CL_MEM_WRITE_ONLY))
        return refuse(setting, CL_INVALID_ARG_VALUE, "it is read_only, but the image is CL_MEM_WRITE_ONLY");
    if (setting->argument->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY && (image->flags & CL_MEM_READ_ONLY))
        return refuse(setting, CL_INVALID_ARG_VALUE, "it is write_only, but the image is CL_MEM_READ_ONLY");
    return bind(setting, (struct lw_binding){.memory = image, .address = image->data}, (uintptr_t)&image->image);
}

static cl_int set_sampler(const struct setting *setting)
{
    cl_sampler sampler = handle_in(setting);
    if (!lw_is(sampler, LW_SAMPLER))
        return refuse(setting, CL_INVALID_SAMPLER, "not a sampler");
    LW_TRY(check_context(setting, &sampler->object));
    return bind(setting, (struct lw_binding){0}, sampler->bits);
}

static cl_int set_queue(const struct setting *setting)
{
    const struct lw_device_queue *queue = handle_in(setting);
    if (!lw_is(queue, LW_DEVICE_QUEUE))
        return refuse(setting, CL_INVALID_DEVICE_QUEUE, "not a queue on the device");
    LW_TRY(check_context(setting, &queue->object));
    return bind(setting, (struct lw_binding){0}, (uint64_t)queue->handle);
}

static cl_int (*const setters[])(const struct setting *setting) = {
    [LW_ARGUMENT_VALUE] = set_value, [LW_ARGUMENT_GLOBAL] = set_buffer, [LW_ARGUMENT_CONSTANT] = set_buffer,
    [LW_ARGUMENT_LOCAL] = set_local, [LW_ARGUMENT_IMAGE] = set_image,   [LW_ARGUMENT_SAMPLER] = set_sampler,
    [LW_ARGUMENT_QUEUE] = set_queue,
};

cl_int lw_api_set_kernel_arg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    LW_TRY(lw_check_argument_index(kernel, index));
    const struct lw_argument *argument = &kernel->routine->info->arguments[index];
    if (argument->kind != LW_ARGUMENT_LOCAL && size != argument->size)
        return lw_fail(CL_INVALID_ARG_SIZE, "argument %u (%s %s) of kernel %s takes %u bytes, not %zu", index,
                       argument->type_name, argument->name, kernel->routine->info->name, argument->size, size);
    return setters[argument->kind](&(struct setting){kernel, index, argument, size, value});
}

cl_int lw_api_set_kernel_arg_svm_pointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    LW_TRY(lw_check_argument_index(kernel, index));
    struct setting setting = {.kernel = kernel, .index = index, .argument = &kernel->routine->info->arguments[index]};
    if ((setting.argument->kind != LW_ARGUMENT_GLOBAL && setting.argument->kind != LW_ARGUMENT_CONSTANT) ||
        setting.argument->type_qualifiers & CL_KERNEL_ARG_TYPE_PIPE)
        return refuse(&setting, CL_INVALID_ARG_VALUE, "not a pointer to global or constant memory");
    return bind(&setting, (struct lw_binding){.address = pointer, .is_svm = pointer}, (uintptr_t)pointer);
}

cl_int lw_api_set_kernel_arg_device_pointer(cl_kernel kernel, cl_uint index, cl_ulong address)
{
    LW_TRY(lw_check_argument_index(kernel, index));
    struct setting setting = {.kernel = kernel, .index = index, .argument = &kernel->routine->info->arguments[index]};
    if (setting.argument->kind != LW_ARGUMENT_GLOBAL)
        return refuse(&setting, CL_INVALID_ARG_INDEX, "not a pointer to global memory");
    return lw_api_set_kernel_arg_svm_pointer(kernel, index, (const void *)address);
}

static const struct {
    cl_kernel_exec_info name;
    enum lw_reach reach;
    bool is_list; /* of addresses; or else a cl_bool */
} reaches[] = {
    {CL_KERNEL_EXEC_INFO_SVM_PTRS, LW_REACH_LISTED_SVM, true},
    {CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, LW_REACH_LISTED_USM, true},
    {CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, LW_REACH_LISTED_BUFFERS, true},
    {CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, LW_REACH_SYSTEM, false},
    {CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, LW_REACH_HOST_USM, false},
    {CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, LW_REACH_DEVICE_USM, false},
    {CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL, LW_REACH_SHARED_USM, false},
};

/* Kernels reach all of the host's memory anyway, so it only matters whether a list is empty. */
cl_int lw_api_set_kernel_exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value)
{
    LW_TRY(lw_check(kernel, LW_KERNEL));
    for (size_t i = 0; i < LW_COUNT(reaches); i++) {
        if (reaches[i].name != name)
            continue;
        bool fits = reaches[i].is_list ? size % sizeof(void *) == 0 : size == sizeof(cl_bool);
        if (!fits || (size && !value))
            return lw_fail(CL_INVALID_VALUE, "the value is NULL, or %zu bytes do not suit it", size);
        bool is_on = size && (reaches[i].is_list || memcmp(value, &(cl_bool){CL_FALSE}, size) != 0);
        kernel->reach = is_on ? kernel->reach | reaches[i].reach : kernel->reach & ~reaches[i].reach;
        return CL_SUCCESS;
    }
    return lw_fail(CL_INVALID_VALUE, "0x%x is no kind of execution information", name);
}
