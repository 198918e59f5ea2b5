#include "runtime/diagnostics/capture/recipe.h"

#include "abi/dependencies.h"
#include "abi/limits.h"
#include "support/files.h"

#include <stdlib.h>
#include <unistd.h>

static void put_input(struct lw_buffer *recipe, const char *name, struct lw_bytes contents)
{
    lw_put_text(recipe, name);
    lw_put_bytes(recipe, contents);
}

/* A file that has gone since it was compiled is left out, and the replay's compiler will name it. */
static void put_files(struct lw_buffer *recipe, struct lw_bytes dependencies)
{
    struct lw_buffer files = {0};
    uint32_t count = 0;
    struct lw_reader reader = {.rest = dependencies};
    for (const char *path; (path = lw_next_file_read(&reader));) {
        struct lw_buffer contents = {0};
        if (lw_read_file(path, LW_MAX_SOURCE_BYTES, &contents) == 0) {
            put_input(&files, path, lw_bytes_of(&contents));
            count++;
        }
        lw_buffer_free(&contents);
    }
    lw_put_u32(recipe, count);
    lw_buffer_append(recipe, files.data, files.size);
    recipe->failed |= files.failed;
    lw_buffer_free(&files);
}

static void put_step(struct lw_buffer *recipe, const struct lw_step *step, struct lw_bytes dependencies)
{
    lw_put_u32(recipe, step->kind);
    lw_put_u32(recipe, step->is_executable);
    lw_put_u32(recipe, step->link_count);
    lw_put_text(recipe, step->options);
    lw_put_text(recipe, step->directory);
    lw_put_bytes(recipe, step->text);
    lw_put_u32(recipe, step->header_count);
    for (uint32_t i = 0; i < step->header_count; i++)
        put_input(recipe, step->headers[i].name, step->headers[i].contents);
    put_files(recipe, dependencies);
    lw_put_u32(recipe, step->constant_count);
    for (uint32_t i = 0; i < step->constant_count; i++) {
        lw_put_u32(recipe, step->constants[i].id);
        lw_put_u64(recipe, step->constants[i].value);
    }
}

void lw_record_recipe(struct lw_module *module, const struct lw_request *request, struct lw_bytes dependencies,
                      struct lw_module *const *linked)
{
    char directory[PATH_MAX];
    struct lw_step step = {.is_executable = lw_module_is_executable(module), .options = request->options};
    if (request->kind == LW_REQUEST_LINK) {
        step.kind = LW_STEP_LINK;
        for (; step.link_count < request->input_count; step.link_count++)
            lw_append_recipe(linked[step.link_count], &module->recipe);
    } else {
        step.kind = request->kind == LW_REQUEST_TRANSLATE ? LW_STEP_SPIRV : LW_STEP_SOURCE;
        step.directory = getcwd(directory, sizeof directory);
        step.text = request->inputs[0].contents;
        step.headers = request->inputs + 1;
        step.header_count = request->input_count - 1;
        step.constants = request->constants;
        step.constant_count = request->constant_count;
    }
    put_step(&module->recipe, &step, dependencies);
    /* Applications keep the binary, and bring only that the next time. */
    if (!module->recipe.failed)
        lw_cache_write(lw_cache_key_of(lw_bytes_of(&module->bytes)), lw_bytes_of(&module->recipe));
}

void lw_append_recipe(const struct lw_module *module, struct lw_buffer *recipe)
{
    struct lw_buffer file = {0};
    struct lw_bytes known = lw_bytes_of(&module->recipe), binary = lw_bytes_of(&module->bytes);
    struct lw_step step = {.kind = LW_STEP_BINARY, .is_executable = lw_module_is_executable(module), .text = binary};
    if (known.size || lw_cache_read(lw_cache_key_of(binary), &file, &known))
        lw_buffer_append(recipe, known.data, known.size);
    else
        put_step(recipe, &step, (struct lw_bytes){0});
    recipe->failed |= module->recipe.failed;
    lw_buffer_free(&file);
}

static struct lw_input *get_inputs(struct lw_reader *reader, uint32_t *count)
{
    struct lw_input *inputs = lw_get_array(reader, count, sizeof *inputs);
    for (uint32_t i = 0; i < *count; i++) {
        inputs[i].name = lw_get_text(reader);
        inputs[i].contents = lw_get_bytes(reader);
    }
    return inputs;
}

static void get_step(struct lw_reader *reader, struct lw_step *step)
{
    step->kind = lw_get_below(reader, LW_STEP_KINDS);
    step->is_executable = lw_get_below(reader, 2);
    step->link_count = lw_get_u32(reader);
    step->options = lw_get_text(reader);
    step->directory = lw_get_text(reader);
    step->text = lw_get_bytes(reader);
    step->headers = get_inputs(reader, &step->header_count);
    step->files = get_inputs(reader, &step->file_count);
    step->constants = lw_get_array(reader, &step->constant_count, sizeof *step->constants);
    for (uint32_t i = 0; i < step->constant_count; i++) {
        step->constants[i].id = lw_get_u32(reader);
        step->constants[i].value = lw_get_u64(reader);
    }
}

bool lw_recipe_decode(struct lw_bytes recipe, struct lw_steps *steps)
{
    struct lw_reader reader = {.rest = recipe};
    struct lw_buffer items = {0};
    size_t programs = 0;
    for (struct lw_step *step; reader.rest.size && !reader.failed && (step = lw_buffer_extend(&items, sizeof *step));) {
        get_step(&reader, step);
        reader.failed |= step->link_count > programs || (step->kind == LW_STEP_LINK) != (step->link_count > 0);
        programs = programs + 1 - step->link_count;
    }
    *steps = (struct lw_steps){(struct lw_step *)items.data, items.size / sizeof *steps->items};
    return lw_read_whole(&reader) && programs == 1;
}

void lw_steps_free(struct lw_steps *steps)
{
    for (size_t i = 0; i < steps->count; i++) {
        free(steps->items[i].headers);
        free(steps->items[i].files);
        free(steps->items[i].constants);
    }
    free(steps->items);
    *steps = (struct lw_steps){0};
}
