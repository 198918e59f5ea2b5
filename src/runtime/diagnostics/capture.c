#include "runtime/diagnostics/capture.h"

#include "abi/diagnostics/ledger.h"
#include "abi/diagnostics/watcher.h"
#include "runtime/diagnostics/capture/recipe.h"
#include "runtime/diagnostics/capture/store.h"
#include "runtime/diagnostics/reach.h"
#include "runtime/diagnostics/watch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

struct lw_capture {
    const struct lw_kernel_run *run;
    struct lw_ledger *ledger;
    struct lw_saved_launch saved;
    struct lw_buffer recipe, caveat;
    uint64_t number;           /* 0 until it has a file */
    uint64_t reserved, stored; /* bytes of the ledger's limit */
};

static bool is_wanted(const struct lw_ledger *ledger, const char *kernel)
{
    for (const char *name = ledger->kernels; *name; name += strlen(name) + 1)
        if (strcmp(name, kernel) == 0)
            return true;
    return !*ledger->kernels;
}

static bool refuse(const struct lw_capture *capture, const char *cause, const char *reason)
{
    struct lw_buffer report = lw_kernel_report("uncaptured", capture->run);
    lw_report_text(&report, "cause", cause);
    lw_report_text(&report, "reason", reason);
    lw_report_number(&report, "bytes", (int64_t)capture->reserved);
    lw_watch_send(&report);
    return false;
}

static struct lw_saved_object describe_object(const struct lw_saved_launch *saved, cl_mem memory)
{
    const struct lw_saved_block *block = lw_block_at(saved, (uintptr_t)memory->data);
    return (struct lw_saved_object){
        .block = (uint32_t)(block - saved->blocks),
        .type = memory->type,
        .offset = (uintptr_t)memory->data - block->address,
        .size = memory->size,
        .flags = memory->flags,
        .format = memory->image.format,
        .width = (uint32_t)memory->image.width,
        .height = (uint32_t)memory->image.height,
        .depth = (uint32_t)memory->image.depth,
        .row_pitch = memory->image.row_pitch,
        .slice_pitch = memory->image.slice_pitch,
    };
}

/* Arguments that were given one object share it in the record. */
static uint32_t add_object(struct lw_saved_launch *saved, const struct lw_kernel_run *run, uint32_t index)
{
    for (uint32_t i = 0; i < index; i++)
        if (run->bindings[i].memory == run->bindings[index].memory)
            return saved->arguments[i].object;
    saved->objects[saved->object_count] = describe_object(saved, run->bindings[index].memory);
    return ++saved->object_count;
}

static void describe_argument(struct lw_saved_launch *saved, const struct lw_kernel_run *run, uint32_t index)
{
    const struct lw_argument *argument = &run->routine->info->arguments[index];
    struct lw_saved_argument *copy = &saved->arguments[index];
    *copy = (struct lw_saved_argument){argument->kind, argument->name, argument->type_name, .object = 0};
    if (argument->kind == LW_ARGUMENT_VALUE)
        copy->value = (struct lw_bytes){(const char *)run->launch.arguments + argument->offset, argument->size};
    else if (argument->kind == LW_ARGUMENT_LOCAL)
        copy->number = run->bindings[index].local_bytes;
    else if (run->bindings[index].memory)
        copy->object = add_object(saved, run, index);
    else
        copy->number = (uintptr_t)lw_pointer_argument(run, index);
}

static void describe_range(struct lw_saved_launch *saved, const struct lw_kernel_run *run)
{
    const struct lw_kernel_info *info = run->routine->info;
    const uint64_t *local = run->launch.local_size;
    saved->dimensions = (uint32_t)run->launch.work_dim;
    memcpy(saved->global_size, run->launch.global_size, sizeof saved->global_size);
    memcpy(saved->global_offset, run->launch.global_offset, sizeof saved->global_offset);
    /* Groupless code gets groups of one if the application leaves it open, which would cripple another driver. */
    if ((info->uses & (LW_USES_GROUPS | LW_USES_SUB_GROUPS)) || info->required_size[0] ||
        local[0] * local[1] * local[2] > 1)
        memcpy(saved->local_size, local, sizeof saved->local_size);
}

static bool takes_pipe_or_queue(const struct lw_kernel_info *info)
{
    bool found = false;
    for (uint32_t i = 0; i < info->argument_count; i++)
        found |= info->arguments[i].kind == LW_ARGUMENT_QUEUE ||
                 info->arguments[i].type_qualifiers & CL_KERNEL_ARG_TYPE_PIPE;
    return found;
}

static bool describe(struct lw_capture *capture)
{
    const struct lw_kernel_run *run = capture->run;
    const struct lw_kernel_info *info = run->routine->info;
    struct lw_saved_launch *saved = &capture->saved;
    if (run->origin || info->uses & (LW_USES_PIPES | LW_USES_CHILDREN) || takes_pipe_or_queue(info))
        return refuse(capture, "memory", "no call of OpenCL could restore a pipe or a queue on the device");
    if (!lw_find_blocks(run, saved, &capture->caveat))
        return refuse(capture, "memory", lw_buffer_text(&capture->caveat));
    lw_append_recipe(run->module, &capture->recipe);
    saved->objects = calloc(info->argument_count + 1, sizeof *saved->objects);
    saved->arguments = calloc(info->argument_count + 1, sizeof *saved->arguments);
    if (!saved->objects || !saved->arguments || capture->recipe.failed)
        return refuse(capture, "error", strerrordesc_np(ENOMEM));
    saved->kernel = info->name;
    saved->caveat = lw_buffer_text(&capture->caveat);
    saved->instance = run->launch.variables ? XXH3_64bits_withSeed(&run->launch.variables, 8, (uint64_t)getpid()) : 0;
    describe_range(saved, run);
    for (; saved->argument_count < info->argument_count; saved->argument_count++)
        describe_argument(saved, run, saved->argument_count);
    return true;
}

/* Takes as much as the launch could need, so that the limit holds whatever it writes. */
static bool reserve(struct lw_capture *capture)
{
    struct lw_buffer record = {0};
    lw_saved_launch_encode(&capture->saved, &record);
    capture->stored = lw_stored_size(record.size);
    lw_buffer_free(&record);
    capture->reserved = capture->stored + lw_stored_size(capture->recipe.size);
    for (uint32_t i = 0; i < capture->saved.block_count; i++)
        capture->reserved += 2 * lw_stored_size(capture->saved.blocks[i].size);
    for (uint64_t used = capture->ledger->bytes; used + capture->reserved <= capture->ledger->limit;)
        if (atomic_compare_exchange_weak(&capture->ledger->bytes, &used, used + capture->reserved))
            return true;
    refuse(capture, "limit", "the capture has no room for it");
    capture->reserved = capture->stored = 0;
    return false;
}

static const void *place_of(const struct lw_replica *copy, uintptr_t address)
{
    const void *place = copy && address ? lw_replica_address(copy, address) : NULL;
    return place ? place : (const void *)address;
}

/* Saves the memory, from the copy if there is one, and then the record. */
static bool save(struct lw_capture *capture, const struct lw_replica *copy)
{
    struct lw_saved_launch *saved = &capture->saved;
    const struct lw_module *module = capture->run->module;
    const char *directory = capture->ledger->directory;
    const void *variables = place_of(copy, (uintptr_t)capture->run->launch.variables);
    *(saved->has_ended ? &saved->variables_after : &saved->variables_before) =
        variables ? XXH3_64bits(variables, module->info.variable_bytes) ^ module->first_variables : 0;

    int error = saved->has_ended ? 0
                                 : lw_store_contents(directory, lw_bytes_of(&capture->recipe), LW_PROGRAM_SUFFIX,
                                                     &saved->program, &capture->stored);
    for (struct lw_saved_block *block = saved->blocks; !error && block < saved->blocks + saved->block_count; block++)
        error =
            lw_store_contents(directory, (struct lw_bytes){place_of(copy, block->address), block->size},
                              LW_MEMORY_SUFFIX, saved->has_ended ? &block->after : &block->before, &capture->stored);
    if (!error && !capture->number)
        capture->number = ++capture->ledger->launches;
    struct lw_buffer record = {0};
    lw_saved_launch_encode(saved, &record);
    if (!error)
        error = record.failed ? ENOMEM : lw_store_launch(directory, capture->number, lw_bytes_of(&record));
    lw_buffer_free(&record);
    return !error || refuse(capture, "error", strerrordesc_np(error));
}

static bool holds_binary(struct lw_bytes recipe)
{
    struct lw_steps steps;
    bool found = false;
    lw_recipe_decode(recipe, &steps);
    for (size_t i = 0; i < steps.count; i++)
        found |= steps.items[i].kind == LW_STEP_BINARY;
    lw_steps_free(&steps);
    return found;
}

struct lw_capture *lw_begin_capture(const struct lw_kernel_run *run, const struct lw_replica *before)
{
    struct lw_capture first = {.run = run, .ledger = lw_ledger()};
    if (!first.ledger || !is_wanted(first.ledger, run->routine->info->name))
        return NULL;
    struct lw_capture *capture = malloc(sizeof *capture);
    if (!capture) {
        refuse(&first, "error", strerrordesc_np(ENOMEM));
        return NULL;
    }
    *capture = first;
    if (!describe(capture) || !reserve(capture) || !save(capture, before)) {
        lw_end_capture(capture, false, 0);
        return NULL;
    }
    struct lw_buffer report = lw_kernel_report("captured", run);
    if (capture->caveat.size)
        lw_report_text(&report, "reason", capture->saved.caveat);
    else if (holds_binary(lw_bytes_of(&capture->recipe)))
        lw_report_text(&report, "reason",
                       "the application gave a program binary, which only Lanewise can replay. If it keeps a cache of "
                       "them, clear that");
    lw_watch_send(&report);
    return capture;
}

void lw_end_capture(struct lw_capture *capture, bool has_ended, uint64_t nanoseconds)
{
    if (!capture)
        return;
    capture->saved.has_ended = has_ended;
    capture->saved.nanoseconds = nanoseconds;
    if (has_ended)
        save(capture, NULL);
    capture->ledger->bytes -= capture->reserved - capture->stored;
    lw_saved_launch_free(&capture->saved);
    lw_buffer_free(&capture->recipe);
    lw_buffer_free(&capture->caveat);
    free(capture);
}
