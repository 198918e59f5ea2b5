#include "tool/diagnostics/replay/session.h"

#include "tool/base/output.h"
#include "tool/diagnostics/replay/launch.h"
#include "tool/diagnostics/replay/program.h"
#include "tool/diagnostics/replay/verdict.h"

#include <stdlib.h>
#include <string.h>

struct lw_built_program {
    struct lw_built_program *next;
    struct lw_cache_key recipe;
    uint64_t instance, variables; /* as in struct lw_saved_launch */
    cl_program program;           /* owned; NULL if it cannot be built */
    struct lw_buffer failure;
};

/* A launch that found its variables as they are at first can always have a new program. */
static bool serves(const struct lw_built_program *built, const struct lw_saved_launch *launch)
{
    return memcmp(&built->recipe, &launch->program, sizeof built->recipe) == 0 && built->instance == launch->instance &&
           (launch->variables_before || !built->variables);
}

/* NULL if the capture is damaged. */
static struct lw_built_program *find_program(struct lw_session *session, const struct lw_saved_launch *launch)
{
    struct lw_built_program *built = session->programs;
    while (built && !serves(built, launch))
        built = built->next;
    if (built)
        return built;
    struct lw_program_file file;
    if (lw_read_program(session->directory, launch->program, &file)) {
        built = lw_need(malloc(sizeof *built));
        *built = (struct lw_built_program){session->programs, launch->program, launch->instance, .variables = 0};
        built->program = lw_rebuild(&session->device, &file.steps);
        built->failure = session->device.failure;
        session->device.failure = (struct lw_buffer){0};
        session->programs = built;
    }
    lw_program_file_free(&file);
    return built;
}

/* `contents` has room for each block before the launch, and then for each after it. */
static bool read_blocks(const char *directory, const struct lw_saved_launch *launch, struct lw_buffer *contents)
{
    for (uint32_t i = 0; i < launch->block_count; i++) {
        const struct lw_saved_block *block = &launch->blocks[i];
        if (!lw_read_memory(directory, block->before, block->size, &contents[i]) ||
            (launch->has_ended &&
             !lw_read_memory(directory, block->after, block->size, &contents[launch->block_count + i])))
            return false;
    }
    return true;
}

/* Only the first run is judged. */
static bool run_once(struct lw_session *session, const struct lw_saved_launch *launch, cl_program program,
                     const struct lw_buffer *contents, json_object *outcome)
{
    struct lw_placed_memory memory;
    uint64_t nanoseconds = 0;
    json_object *best = json_object_object_get(outcome, "nanoseconds");
    bool is_judged = !best && launch->has_ended;
    bool ran = lw_place_memory(&memory, &session->device, launch, contents) &&
               lw_run_launch(&memory, program, &nanoseconds) && (!is_judged || lw_fetch_memory(&memory));
    if (ran && is_judged)
        lw_judge(&memory, contents + launch->block_count, session->tolerance, outcome);
    if (ran && (!best || nanoseconds < json_object_get_uint64(best)))
        lw_json_set_number(outcome, "nanoseconds", (int64_t)nanoseconds);
    lw_placed_memory_free(&memory);
    return ran;
}

static bool run(struct lw_session *session, const struct lw_saved_launch *launch, struct lw_built_program *built,
                const struct lw_buffer *contents, json_object *outcome)
{
    if (!built->program)
        return lw_give_up(&session->device, "%s", lw_buffer_text(&built->failure));
    if (built->variables != launch->variables_before)
        return lw_give_up(&session->device, "it needs the program's variables as another launch left them, which "
                                            "has not been replayed");
    bool ran = true, can_repeat = launch->variables_before == launch->variables_after;
    for (unsigned long i = 0; ran && i < (can_repeat ? session->repeats : 1); i++)
        ran = run_once(session, launch, built->program, contents, outcome);
    if (ran)
        built->variables = launch->variables_after;
    return ran;
}

bool lw_replay_launch(struct lw_session *session, const struct lw_launch_file *file, json_object *outcome)
{
    const struct lw_saved_launch *launch = &file->launch;
    lw_json_set_number(outcome, "launch", (int64_t)file->number);
    lw_json_set_text(outcome, "kernel", launch->kernel);
    lw_json_set_text(outcome, "result", "unknown");
    if (launch->nanoseconds)
        lw_json_set_number(outcome, "captured_nanoseconds", (int64_t)launch->nanoseconds);
    if (*launch->caveat)
        lw_json_set_text(outcome, "caveat", launch->caveat);

    size_t count = 2 * (size_t)launch->block_count;
    struct lw_buffer *contents = lw_need(calloc(count + 1, sizeof *contents));
    struct lw_built_program *built =
        read_blocks(session->directory, launch, contents) ? find_program(session, launch) : NULL;
    if (built && !run(session, launch, built, contents, outcome)) {
        lw_json_set_text(outcome, "result", "failed");
        lw_json_set_text(outcome, "reason", lw_buffer_text(&session->device.failure));
    }
    lw_buffer_free(&session->device.failure);
    for (size_t i = 0; i < count; i++)
        lw_buffer_free(&contents[i]);
    free(contents);
    return built;
}

void lw_session_free(struct lw_session *session)
{
    for (struct lw_built_program *built = session->programs, *next; built; built = next) {
        next = built->next;
        if (built->program)
            clReleaseProgram(built->program);
        lw_buffer_free(&built->failure);
        free(built);
    }
    lw_close_device(&session->device);
}
