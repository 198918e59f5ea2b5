#include "tool/diagnostics/compile/captured.h"

#include "abi/program_info.h"
#include "tool/base/output.h"
#include "tool/diagnostics/compile/executable.h"
#include "tool/diagnostics/compile/launch.h"
#include "tool/diagnostics/replay/capture.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct program {
    struct program *next; /* owned */
    struct lw_cache_key hash;
    struct lw_response built;
    struct lw_program_info info;         /* empty if the build has failed */
    struct lw_buffer header_roots, seen; /* the second holds the keys of the codes that were handed out */
};

static struct program *program_of(const struct lw_capture_walk *walk, struct program **programs,
                                  struct lw_cache_key hash)
{
    for (struct program *known = *programs; known; known = known->next)
        if (memcmp(&known->hash, &hash, sizeof hash) == 0)
            return known;
    struct program *program = lw_need(calloc(1, sizeof *program));
    *program = (struct program){.next = *programs, .hash = hash, .built.reply.status = LW_STATUS_REJECTED};
    struct lw_program_file file = {0};
    if (lw_read_program(walk->directory, hash, &file))
        program->built = lw_build_steps(&file.steps, walk->flags, &program->header_roots, walk->log);
    lw_program_file_free(&file);
    if (program->built.reply.status == LW_STATUS_OK &&
        !lw_program_info_decode(program->built.reply.info, &program->info))
        lw_program_info_free(&program->info);
    return *programs = program;
}

static bool is_new(struct program *program, const struct lw_captured_code *code)
{
    struct lw_cache_key parts[] = {lw_cache_key_of((struct lw_bytes){code->kernel->name, strlen(code->kernel->name)}),
                                   lw_cache_key_of((struct lw_bytes){(const char *)&code->specialization,
                                                                     lw_specialization_size(&code->specialization)})};
    if (program->seen.size && memmem(program->seen.data, program->seen.size, parts, sizeof parts))
        return false;
    lw_buffer_append(&program->seen, parts, sizeof parts);
    return true;
}

static bool take_launch(const struct lw_capture_walk *walk, struct program *program, const struct lw_launch_file *file)
{
    struct lw_captured_code code = {.launch = file->number,
                                    .bitcode = program->built.reply.output,
                                    .header_roots = lw_bytes_of(&program->header_roots)};
    for (uint32_t i = 0; i < program->info.kernel_count; i++)
        if (strcmp(program->info.kernels[i].name, file->launch.kernel) == 0)
            code.kernel = &program->info.kernels[i];
    if (code.kernel && lw_specialize_saved(&file->launch, walk->variant, code.kernel, &code.specialization))
        return !is_new(program, &code) || walk->take(walk->state, &code);
    if (program->built.reply.status == LW_STATUS_OK)
        lw_buffer_printf(walk->log, "error: launch %" PRIu64 " does not fit its program\n", file->number);
    return false;
}

bool lw_walk_capture(const struct lw_capture_walk *walk)
{
    uint64_t *numbers = lw_list_launches(walk->directory);
    struct program *programs = NULL;
    bool succeeded = numbers;
    for (const uint64_t *number = numbers; number && *number; number++) {
        struct lw_launch_file file = {0};
        if (!lw_read_launch(walk->directory, *number, &file))
            succeeded = false;
        else if (!walk->kernel || strcmp(walk->kernel, file.launch.kernel) == 0)
            succeeded &= take_launch(walk, program_of(walk, &programs, file.launch.program), &file);
        lw_launch_file_free(&file);
    }
    if (succeeded && !programs)
        lw_buffer_printf(walk->log, "error: the capture has no launch of '%s'\n", walk->kernel);
    succeeded &= programs != NULL;
    for (struct program *next; programs; programs = next) {
        next = programs->next;
        lw_program_info_free(&programs->info);
        lw_buffer_free(&programs->built.storage);
        lw_buffer_free(&programs->header_roots);
        lw_buffer_free(&programs->seen);
        free(programs);
    }
    free(numbers);
    return succeeded;
}

const char *lw_path_as_captured(const struct lw_captured_code *code, const char *path)
{
    for (size_t at = 0, length; at < code->header_roots.size; at += length + 1) {
        length = strlen(code->header_roots.data + at);
        if (strncmp(path, code->header_roots.data + at, length) == 0)
            return path + length;
    }
    return path;
}
