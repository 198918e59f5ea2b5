/* The calls by which DPC++ reads and writes a device_global: a variable with SPIR-V's decoration HostAccessINTEL.
 * No extension defines them, so their events are those of a buffer's transfers. */
#include "api/commands.h"
#include "api/memory_checks.h"
#include "api/program_checks.h"
#include "runtime/launch/variables.h"

#include <string.h>

struct part {
    const char *name;
    size_t offset, size;
};

static cl_int locate(struct lw_module *module, cl_device_id device, struct part part, unsigned char **start)
{
    const struct lw_host_variable *variable = NULL;
    for (uint32_t i = 0; i < module->info.host_variable_count && !variable; i++)
        if (strcmp(module->info.host_variables[i].name, part.name) == 0)
            variable = &module->info.host_variables[i];
    if (!variable)
        return lw_fail(CL_INVALID_ARG_VALUE, "the program has no variable '%s' for the host", part.name);
    if (part.offset > variable->size || part.size > variable->size - part.offset)
        return lw_fail(CL_INVALID_VALUE, "%zu bytes at %zu lie outside '%s', which has %lu", part.size, part.offset,
                       part.name, variable->size);
    struct lw_buffer log = {0};
    cl_int status = CL_SUCCESS;
    if (lw_prepare_variables(module, device, &log))
        *start = (unsigned char *)module->variables + variable->offset + part.offset;
    else
        status = lw_fail(CL_OUT_OF_RESOURCES, "%s", lw_buffer_text(&log));
    lw_buffer_free(&log);
    return status;
}

static void CL_CALLBACK let_go(cl_mem holder, void *module)
{
    (void)holder;
    lw_module_release(module);
}

/* The copy retains a buffer over the variable, and that retains the module. */
static cl_int copy(const struct lw_order *order, cl_command_type type, struct lw_module *module, struct part part,
                   struct lw_place host)
{
    struct lw_place inside = {0};
    LW_TRY(locate(module, order->queue->device, part, &inside.start));
    inside.memory = lw_memory_new(order->queue->object.context, CL_MEM_OBJECT_BUFFER, 0, part.size, inside.start);
    if (!inside.memory)
        return lw_out_of_memory();
    cl_int status = lw_destructors_add(&inside.memory->destructors,
                                       (struct lw_destructor){.of_memory = let_go, .user_data = module});
    if (status == CL_SUCCESS) {
        lw_module_retain(module);
        bool reads = type == CL_COMMAND_READ_BUFFER;
        status = lw_enqueue_copy(order, type, reads ? host : inside, reads ? inside : host,
                                 (struct lw_box){part.size, 1, 1});
    }
    lw_release(inside.memory);
    return status;
}

static cl_int transfer(const struct lw_order *order, cl_command_type type, cl_program program, struct part part,
                       const void *pointer)
{
    LW_TRY(lw_check_order(order));
    LW_TRY(lw_check(program, LW_PROGRAM));
    if (program->object.context != order->queue->object.context)
        return lw_fail(CL_INVALID_CONTEXT, "the program and the queue belong to different contexts");
    if (!part.name || !pointer)
        return lw_fail(CL_INVALID_VALUE, "%s is NULL", pointer ? "name" : "ptr");
    struct lw_module *module;
    LW_TRY(lw_check_executable(program, &module));
    cl_int status = copy(order, type, module, part, (struct lw_place){.start = (unsigned char *)pointer});
    lw_module_release(module);
    return status;
}

cl_int lw_api_enqueue_read_global_variable(cl_command_queue queue, cl_program program, const char *name,
                                           cl_bool blocking, size_t size, size_t offset, void *pointer,
                                           cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, blocking, NULL};
    return transfer(&order, CL_COMMAND_READ_BUFFER, program, (struct part){name, offset, size}, pointer);
}

cl_int lw_api_enqueue_write_global_variable(cl_command_queue queue, cl_program program, const char *name,
                                            cl_bool blocking, size_t size, size_t offset, const void *pointer,
                                            cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, blocking, NULL};
    return transfer(&order, CL_COMMAND_WRITE_BUFFER, program, (struct part){name, offset, size}, pointer);
}
