#include "tool/diagnostics/compile/executable.h"

#include "abi/frame.h"
#include "runtime/build/binary.h"
#include "support/files.h"
#include "tool/base/output.h"
#include "tool/diagnostics/replay/headers.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = LW_MAX_FRAME_BYTES / 4 };

static struct lw_response ask(struct lw_request request, struct lw_buffer *log)
{
    struct lw_response response = lw_ask_compiler(request);
    lw_buffer_append(log, response.reply.log.data, response.reply.log.size);
    return response;
}

static struct lw_response refuse(const char *path, const char *reason, struct lw_buffer *log)
{
    lw_buffer_printf(log, "%s: error: %s\n", path, reason);
    return (struct lw_response){.reply.status = LW_STATUS_REJECTED};
}

static bool begins_with(const struct lw_buffer *file, const char *magic)
{
    return strncmp(lw_buffer_text(file), magic, strlen(magic)) == 0;
}

/* A source may begin with the same word, but not with the zeros of a version after it. */
static bool is_binary(const struct lw_buffer *file)
{
    return begins_with(file, "LANEWISE") &&
           strlen(file->data) < LW_MIN(file->size, strlen("LANEWISE") + sizeof(uint32_t));
}

/* Takes over `file`. */
static struct lw_response take_binary(const char *path, struct lw_buffer *file, struct lw_buffer *log)
{
    struct lw_binary binary;
    const char *fault = lw_binary_decode(lw_bytes_of(file), &binary);
    if (fault)
        return refuse(path, fault, log);
    struct lw_response response = {.reply = {.product = binary.product, .output = binary.bitcode, .info = binary.info},
                                   .storage = *file};
    *file = (struct lw_buffer){0};
    return response;
}

static struct lw_response build_file(const char *path, struct lw_request request, struct lw_buffer *log)
{
    struct lw_buffer file = {0};
    int error = lw_read_file(path, LARGEST_FILE, &file);
    bool is_spirv = begins_with(&file, "\x03\x02\x23\x07") || begins_with(&file, "\x07\x23\x02\x03");
    request.kind = is_spirv ? LW_REQUEST_TRANSLATE : LW_REQUEST_COMPILE;
    request.inputs = &(struct lw_input){path, lw_bytes_of(&file)};
    request.input_count = 1;
    struct lw_response response = error              ? refuse(path, strerror(error), log)
                                  : is_binary(&file) ? take_binary(path, &file, log)
                                                     : ask(request, log);
    lw_buffer_free(&file);
    return response;
}

struct lw_response lw_build_files(char *const paths[], int count, struct lw_request model, struct lw_buffer *log)
{
    struct lw_response *objects = lw_need(calloc((size_t)count, sizeof *objects));
    struct lw_input *inputs = lw_need(calloc((size_t)count, sizeof *inputs));
    struct lw_response program = {0};
    model.flags |= count == 1 ? LW_REQUEST_EXECUTABLE : 0;
    for (int i = 0; i < count && program.reply.status != LW_STATUS_BAD_OPTIONS; i++) {
        objects[i] = build_file(paths[i], model, log);
        inputs[i] = (struct lw_input){paths[i], objects[i].reply.output};
        if (objects[i].reply.status != LW_STATUS_OK)
            program.reply.status = objects[i].reply.status;
    }
    if (count == 1 && objects[0].reply.product == LW_PRODUCT_EXECUTABLE) {
        program = objects[0];
        objects[0].storage = (struct lw_buffer){0};
    } else if (program.reply.status == LW_STATUS_OK) {
        program = ask((struct lw_request){.kind = LW_REQUEST_LINK, .inputs = inputs, .input_count = count}, log);
    }
    for (int i = 0; i < count; i++)
        lw_buffer_free(&objects[i].storage);
    free(inputs);
    free(objects);
    return program;
}

static struct lw_response compile_step(const struct lw_step *step, struct lw_request request, struct lw_buffer *roots,
                                       struct lw_buffer *log)
{
    struct lw_header_tree tree;
    int error = lw_plant_headers(&tree, step);
    struct lw_input *inputs = lw_need(calloc(step->header_count + 1, sizeof *inputs));
    inputs[0].contents = (struct lw_bytes){lw_buffer_text(&tree.source), tree.source.size};
    for (uint32_t i = 0; i < step->header_count; i++)
        inputs[i + 1] = step->headers[i];
    request.options = lw_buffer_text(&tree.options);
    request.inputs = inputs;
    request.input_count = step->header_count + 1;
    struct lw_response response = error ? refuse("a temporary directory", strerror(error), log) : ask(request, log);
    if (*tree.root)
        lw_buffer_append(roots, tree.root, strlen(tree.root) + 1);
    lw_remove_headers(&tree);
    free(inputs);
    return response;
}

/* `linked` are the programs that the step takes. */
static struct lw_response follow(const struct lw_step *step, uint32_t flags, const struct lw_response *linked,
                                 struct lw_buffer *roots, struct lw_buffer *log)
{
    struct lw_request request = {.kind = LW_REQUEST_COMPILE,
                                 .flags = flags | (step->is_executable ? LW_REQUEST_EXECUTABLE : 0),
                                 .options = step->options,
                                 .constants = step->constants,
                                 .constant_count = step->constant_count};
    if (step->kind == LW_STEP_SOURCE)
        return compile_step(step, request, roots, log);
    if (step->kind == LW_STEP_BINARY) {
        struct lw_buffer file = {0};
        lw_buffer_append(&file, step->text.data, step->text.size);
        struct lw_response response = take_binary("the captured binary", &file, log);
        lw_buffer_free(&file);
        return response;
    }
    request.kind = step->kind == LW_STEP_LINK ? LW_REQUEST_LINK : LW_REQUEST_TRANSLATE;
    request.input_count = LW_MAX(step->link_count, 1);
    request.inputs = lw_need(calloc(request.input_count, sizeof *request.inputs));
    for (uint32_t i = 0; i < request.input_count; i++)
        request.inputs[i].contents = step->link_count ? linked[i].reply.output : step->text;
    struct lw_response response = ask(request, log);
    free(request.inputs);
    return response;
}

struct lw_response lw_build_steps(const struct lw_steps *steps, uint32_t flags, struct lw_buffer *roots,
                                  struct lw_buffer *log)
{
    struct lw_response *stack = lw_need(calloc(steps->count, sizeof *stack)), last = {0};
    size_t depth = 0;
    for (size_t i = 0; i < steps->count && last.reply.status == LW_STATUS_OK; i++) {
        size_t first = depth - steps->items[i].link_count;
        last = follow(&steps->items[i], flags, stack + first, roots, log);
        while (depth > first)
            lw_buffer_free(&stack[--depth].storage);
        stack[depth++] = last;
    }
    for (size_t i = 0; i + 1 < depth; i++)
        lw_buffer_free(&stack[i].storage);
    free(stack);
    return last;
}
