#include "tool/diagnostics/replay/program.h"

#include "abi/spirv.h"
#include "tool/base/output.h"
#include "tool/diagnostics/replay/headers.h"

#include <stdlib.h>
#include <string.h>

static void release_all(cl_program *programs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (programs[i])
            clReleaseProgram(programs[i]);
}

/* Returns the program, or after a failure NULL. */
static cl_program judge(struct lw_replay_device *device, const char *call, cl_program program, cl_int status)
{
    device->complaint[0] = '\0'; /* the log says more */
    if (lw_succeeded(device, call, status))
        return program;
    size_t size = 0;
    struct lw_buffer log = {0};
    if (program && clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) == CL_SUCCESS &&
        size > 1 && lw_buffer_extend(&log, size) &&
        clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log.data, NULL) == CL_SUCCESS)
        lw_give_up(device, "\n%s", log.data);
    lw_buffer_free(&log);
    release_all(&program, 1);
    return NULL;
}

static cl_program create_with_source(struct lw_replay_device *device, const char *source)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
    return judge(device, "clCreateProgramWithSource", program, status);
}

/* Takes the program over, and accepts NULL. */
static cl_program compile(struct lw_replay_device *device, cl_program program, const struct lw_step *step,
                          const char *options)
{
    if (!program)
        return NULL;
    if (step->is_executable)
        return judge(device, "clBuildProgram", program, clBuildProgram(program, 1, &device->id, options, NULL, NULL));
    uint32_t count = step->header_count;
    cl_program *headers = count ? lw_need(calloc(count, sizeof(cl_program))) : NULL;
    const char **names = count ? lw_need(calloc(count, sizeof *names)) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        headers[i] = create_with_source(device, step->headers[i].contents.data);
        names[i] = step->headers[i].name;
    }
    cl_int status = clCompileProgram(program, 1, &device->id, options, count, headers, names, NULL, NULL);
    release_all(headers, count);
    free(headers);
    free(names);
    return judge(device, "clCompileProgram", program, status);
}

static cl_program from_source(struct lw_replay_device *device, const struct lw_step *step)
{
    struct lw_header_tree tree;
    cl_program program = NULL;
    int error = lw_plant_headers(&tree, step);
    if (error)
        lw_give_up(device, "its headers cannot be written to a temporary directory: %s", strerror(error));
    else
        program = create_with_source(device, lw_buffer_text(&tree.source));
    program = compile(device, program, step, lw_buffer_text(&tree.options));
    lw_remove_headers(&tree);
    return program;
}

static cl_program from_spirv(struct lw_replay_device *device, const struct lw_step *step)
{
    if (!device->takes_spirv) {
        lw_give_up(device, "its program is SPIR-V, which this device does not take");
        return NULL;
    }
    cl_int status;
    cl_program program = clCreateProgramWithIL(device->context, step->text.data, step->text.size, &status);
    program = judge(device, "clCreateProgramWithIL", program, status);
    for (uint32_t i = 0; program && i < step->constant_count; i++) {
        const struct lw_constant *constant = &step->constants[i];
        size_t size = LW_MIN(lw_spirv_constant_size(step->text, constant->id), sizeof constant->value);
        status = clSetProgramSpecializationConstant(program, constant->id, size, &constant->value);
        program = judge(device, "clSetProgramSpecializationConstant", program, status);
    }
    return compile(device, program, step, step->options);
}

static cl_program from_binary(struct lw_replay_device *device, const struct lw_step *step)
{
    if (!device->is_lanewise) {
        lw_give_up(device, "the application gave a program binary, which only Lanewise can load");
        return NULL;
    }
    cl_int status;
    const unsigned char *bytes = (const unsigned char *)step->text.data;
    cl_program program =
        clCreateProgramWithBinary(device->context, 1, &device->id, &step->text.size, &bytes, NULL, &status);
    program = judge(device, "clCreateProgramWithBinary", program, status);
    return step->is_executable ? compile(device, program, step, "") : program;
}

static cl_program from_link(struct lw_replay_device *device, const struct lw_step *step, cl_program *inputs)
{
    cl_int status;
    cl_program program =
        clLinkProgram(device->context, 1, &device->id, step->options, step->link_count, inputs, NULL, NULL, &status);
    release_all(inputs, step->link_count);
    return judge(device, "clLinkProgram", program, status);
}

cl_program lw_rebuild(struct lw_replay_device *device, const struct lw_steps *steps)
{
    cl_program *stack = lw_need(calloc(steps->count, sizeof(cl_program))), last = NULL;
    size_t depth = 0;
    for (const struct lw_step *step = steps->items; step < steps->items + steps->count; step++) {
        depth -= step->link_count;
        last = step->kind == LW_STEP_SOURCE   ? from_source(device, step)
               : step->kind == LW_STEP_SPIRV  ? from_spirv(device, step)
               : step->kind == LW_STEP_BINARY ? from_binary(device, step)
                                              : from_link(device, step, stack + depth);
        if (!last) {
            release_all(stack, depth);
            break;
        }
        stack[depth++] = last;
    }
    free(stack);
    return last;
}

static void print_text(FILE *out, const char *kind, const char *name, struct lw_bytes text)
{
    fprintf(out, "// %s %s\n%s%s", kind, name, text.data, text.size && text.data[text.size - 1] == '\n' ? "" : "\n");
}

void lw_print_steps(FILE *out, const struct lw_steps *steps)
{
    static const char *const kinds[LW_STEP_KINDS] = {"source", "SPIR-V", "binary", "link"};
    for (const struct lw_step *step = steps->items; step < steps->items + steps->count; step++) {
        print_text(out, kinds[step->kind], step->options,
                   step->kind == LW_STEP_SOURCE ? step->text : (struct lw_bytes){"", 0});
        for (uint32_t i = 0; i < step->header_count; i++)
            print_text(out, "header", step->headers[i].name, step->headers[i].contents);
        for (uint32_t i = 0; i < step->file_count; i++)
            print_text(out, "file", step->files[i].name, step->files[i].contents);
    }
}
