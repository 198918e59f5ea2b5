#include "runtime/objects/kernel.h"

#include "runtime/objects/error.h"

#include <string.h>

static void destroy(void *object)
{
    cl_kernel kernel = object;
    lw_forget_expected(&kernel->expected);
    if (kernel->program)
        lw_program_detach_kernel(kernel->program);
    lw_release(kernel->program);
}

/* Of the bindings and the argument block. */
static size_t tail_bytes(const struct lw_kernel_info *info)
{
    return info->argument_count * sizeof(struct lw_binding) + info->argument_bytes;
}

cl_int lw_kernel_new(cl_program program, struct lw_module *module, struct lw_routine *routine, cl_kernel *kernel)
{
    cl_kernel made =
        lw_object_new(sizeof *made + tail_bytes(routine->info), LW_KERNEL, program->object.context, destroy);
    if (!made)
        return lw_out_of_memory();
    if (!lw_program_attach_kernel(program, module)) {
        lw_release(made);
        return lw_fail(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");
    }
    made->program = lw_retain(program);
    made->module = module;
    made->routine = routine;
    made->reach = LW_REACH_SYSTEM;
    made->arguments = (char *)&made->bindings[routine->info->argument_count];
    lw_expect_launch(&made->expected, routine);
    *kernel = made;
    return CL_SUCCESS;
}

cl_int lw_kernel_clone(cl_kernel source, cl_kernel *clone)
{
    cl_int status = lw_kernel_new(source->program, source->module, source->routine, clone);
    if (status == CL_SUCCESS) {
        memcpy((*clone)->bindings, source->bindings, tail_bytes(source->routine->info));
        (*clone)->reach = source->reach;
    }
    return status;
}

void lw_kernel_bind(cl_kernel kernel, cl_uint index, struct lw_binding binding, const void *bytes)
{
    const struct lw_argument *argument = &kernel->routine->info->arguments[index];
    binding.is_set = true;
    kernel->bindings[index] = binding;
    memcpy(kernel->arguments + argument->offset, bytes, argument->size);
}

uint64_t lw_kernel_local_bytes(cl_kernel kernel)
{
    uint64_t total = kernel->routine->info->local_bytes;
    for (uint32_t i = 0; i < kernel->routine->info->argument_count; i++)
        if (__builtin_add_overflow(total, kernel->bindings[i].local_bytes, &total))
            return UINT64_MAX;
    return total;
}
