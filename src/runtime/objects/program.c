#include "runtime/objects/program.h"

#include "runtime/base/lock.h"
#include "runtime/objects/error.h"

#include <stdlib.h>
#include <string.h>

static void destroy(void *object)
{
    cl_program program = object;
    lw_build_state_free(&program->build);
    lw_buffer_free(&program->text);
    lw_buffer_free(&program->constants);
    free(program->devices);
}

cl_program lw_program_new(cl_context context, enum lw_program_origin origin, const cl_device_id *devices,
                          cl_uint device_count)
{
    cl_program program = lw_object_new(sizeof *program, LW_PROGRAM, context, destroy);
    if (!program)
        return NULL;
    program->origin = origin;
    program->build.status = CL_BUILD_NONE;
    program->device_count = device_count ? device_count : context->device_count;
    program->devices = calloc(program->device_count, sizeof(cl_device_id));
    if (!program->devices) {
        lw_release(program);
        return NULL;
    }
    memcpy(program->devices, device_count ? devices : context->devices, program->device_count * sizeof(cl_device_id));
    return program;
}

bool lw_program_has_device(cl_program program, cl_device_id device)
{
    for (cl_uint i = 0; i < program->device_count; i++)
        if (program->devices[i] == device)
            return true;
    return false;
}

cl_int lw_program_set_constant(cl_program program, struct lw_constant constant)
{
    lw_lock(LW_LOCK_PROGRAMS);
    struct lw_constant *constants = (struct lw_constant *)program->constants.data, *place = NULL;
    for (size_t i = 0; i < program->constants.size / sizeof constant; i++)
        if (constants[i].id == constant.id)
            place = &constants[i];
    if (!place)
        place = lw_buffer_extend(&program->constants, sizeof constant);
    if (place)
        *place = constant;
    lw_unlock(LW_LOCK_PROGRAMS);
    return place ? CL_SUCCESS : lw_out_of_memory();
}

void lw_program_add_to_log(cl_program program, const char *text)
{
    lw_lock(LW_LOCK_PROGRAMS);
    /* An application may try a kernel that cannot be compiled again and again. */
    if (!strstr(lw_buffer_text(&program->build.log), text))
        lw_buffer_append(&program->build.log, text, strlen(text));
    lw_unlock(LW_LOCK_PROGRAMS);
}

struct lw_module *lw_program_module(cl_program program)
{
    lw_lock(LW_LOCK_PROGRAMS);
    struct lw_module *module = lw_module_retain(program->build.module);
    lw_unlock(LW_LOCK_PROGRAMS);
    return module;
}

struct lw_build_state lw_program_build_state(cl_program program)
{
    lw_lock(LW_LOCK_PROGRAMS);
    const struct lw_build_state *state = &program->build;
    struct lw_build_state copy = {.status = state->status, .module = lw_module_retain(state->module)};
    lw_buffer_append(&copy.options, lw_buffer_text(&state->options), state->options.size);
    lw_buffer_append(&copy.log, lw_buffer_text(&state->log), state->log.size);
    copy.options.failed |= state->options.failed;
    copy.log.failed |= state->log.failed;
    lw_unlock(LW_LOCK_PROGRAMS);
    return copy;
}

void lw_build_state_free(struct lw_build_state *state)
{
    lw_buffer_free(&state->options);
    lw_buffer_free(&state->log);
    lw_module_release(state->module);
}

bool lw_program_attach_kernel(cl_program program, const struct lw_module *module)
{
    lw_lock(LW_LOCK_PROGRAMS);
    bool current = program->build.status == CL_BUILD_SUCCESS && program->build.module == module;
    program->kernel_count += current;
    lw_unlock(LW_LOCK_PROGRAMS);
    return current;
}

void lw_program_detach_kernel(cl_program program)
{
    lw_lock(LW_LOCK_PROGRAMS);
    program->kernel_count--;
    lw_unlock(LW_LOCK_PROGRAMS);
}
