#include "tool/diagnostics/compile/executable.h"

#include "abi/frame.h"
#include "runtime/build/binary.h"
#include "support/files.h"
#include "tool/base/output.h"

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
