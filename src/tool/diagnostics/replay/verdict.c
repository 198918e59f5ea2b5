#include "tool/diagnostics/replay/verdict.h"

#include "abi/image.h"
#include "runtime/diagnostics/verify/compare.h"
#include "tool/base/output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* OpenCL lets a driver round to either neighbour when it writes a normalized channel. */
static const struct channel {
    cl_channel_type type;
    const char *type_name;
    bool is_normalized;
} channels[] = {
    {CL_SNORM_INT8, "char", true},      {CL_SNORM_INT16, "short", true},    {CL_UNORM_INT8, "uchar", true},
    {CL_UNORM_INT16, "ushort", true},   {CL_SIGNED_INT8, "char", false},    {CL_SIGNED_INT16, "short", false},
    {CL_SIGNED_INT32, "int", false},    {CL_UNSIGNED_INT8, "uchar", false}, {CL_UNSIGNED_INT16, "ushort", false},
    {CL_UNSIGNED_INT32, "uint", false}, {CL_HALF_FLOAT, "half", false},     {CL_FLOAT, "float", false},
};

/* A part of a block, as an argument sees it. */
struct view {
    uint32_t block;
    uint64_t offset, size;
    struct channel values;
    const struct lw_saved_argument *argument; /* or NULL */
};

struct judging {
    const struct lw_placed_memory *memory;
    const struct lw_buffer *after;
    double tolerance;
    struct lw_difference worst;
    const struct lw_saved_argument *culprit;
};

static double relative_error(const struct lw_difference *difference)
{
    return difference->is_floating ? difference->error / difference->scale : 0;
}

static struct lw_difference compare_within(const struct judging *judging, struct view view, double allowance)
{
    return lw_compare_values(view.values.type_name, judging->memory->blocks[view.block].host + view.offset,
                             judging->after[view.block].data + view.offset, view.size, allowance);
}

/* Between two drivers most floating-point numbers may differ in their last bits, which would hide the few that matter.
 */
static struct lw_difference find_difference(const struct judging *judging, struct view view)
{
    struct lw_difference all = compare_within(judging, view, 0);
    if (!all.values || !(all.is_floating || view.values.is_normalized))
        return all;
    double allowance = !all.is_floating ? 1 : judging->tolerance > 0 ? judging->tolerance * all.scale : all.rounding;
    struct lw_difference beyond = compare_within(judging, view, nextafter(allowance, INFINITY));
    all.is_rounding = true;
    beyond.is_rounding = false;
    beyond.scale = all.scale;
    return beyond.values ? beyond : all;
}

/* The name of a typedef or a struct does not tell what it holds, so a tolerance tries both floating types. */
static struct lw_difference find_as_any_type(const struct judging *judging, struct view view)
{
    static const char *const guesses[] = {"float", "double"};
    struct lw_difference found = find_difference(judging, view);
    for (size_t i = 0; found.is_untyped && judging->tolerance > 0 && i < LW_COUNT(guesses); i++) {
        view.values.type_name = guesses[i];
        struct lw_difference guessed = find_difference(judging, view);
        if (guessed.values && guessed.is_rounding)
            return guessed;
    }
    return found;
}

static void compare(struct judging *judging, struct view view)
{
    struct lw_difference found = find_as_any_type(judging, view);
    const struct lw_difference *worst = &judging->worst;
    bool is_worse = worst->is_rounding && (!found.is_rounding || relative_error(&found) > relative_error(worst));
    if (found.values && (!worst->values || is_worse)) {
        judging->worst = found;
        judging->culprit = view.argument;
    }
}

/* Its size is 0 unless the argument is memory. A pointer into an allocation may reach all of it. */
static struct view view_of(const struct lw_saved_launch *launch, const struct lw_saved_argument *argument)
{
    struct view view = {.values.type_name = argument->type_name, .argument = argument};
    bool is_pointer = argument->kind == LW_ARGUMENT_GLOBAL || argument->kind == LW_ARGUMENT_CONSTANT;
    if (argument->object) {
        const struct lw_saved_object *object = &launch->objects[argument->object - 1];
        view.block = object->block;
        view.offset = object->offset;
        view.size = object->size;
        for (size_t i = 0; i < LW_COUNT(channels); i++)
            if (channels[i].type == LW_IMAGE_TYPE(object->format))
                view.values = channels[i];
    } else if (is_pointer && argument->number) {
        view.block = (uint32_t)(lw_block_at(launch, argument->number) - launch->blocks);
        view.size = launch->blocks[view.block].size;
    }
    return view;
}

static void describe(const struct judging *judging, json_object *outcome)
{
    const struct lw_difference *worst = &judging->worst;
    lw_json_set_text(outcome, "result", !worst->values ? "same" : worst->is_rounding ? "rounding" : "different");
    if (!worst->values)
        return;
    if (judging->culprit)
        lw_json_set_number(outcome, "argument", judging->culprit - judging->memory->launch->arguments);
    lw_json_set_text(outcome, "object", judging->culprit ? judging->culprit->name : "memory behind a pointer");
    lw_json_set_number(outcome, "offset", (int64_t)worst->offset);
    lw_json_set_number(outcome, "values", (int64_t)worst->values);
    lw_json_set_text(outcome, "replayed", worst->actual);
    lw_json_set_text(outcome, "captured", worst->expected);
    if (worst->is_untyped)
        lw_json_set_flag(outcome, "untyped", true);
    if (worst->is_floating && isfinite(relative_error(worst)))
        lw_json_set(outcome, "error", lw_need(json_object_new_double(relative_error(worst))));
}

void lw_judge(const struct lw_placed_memory *memory, const struct lw_buffer *after, double tolerance,
              json_object *outcome)
{
    const struct lw_saved_launch *launch = memory->launch;
    struct judging judging = {.memory = memory, .after = after, .tolerance = tolerance};
    uint64_t *seen = lw_need(calloc((size_t)launch->block_count + 1, sizeof *seen)); /* the largest view of each */
    for (uint32_t i = 0; i < launch->argument_count; i++) {
        struct view view = view_of(launch, &launch->arguments[i]);
        if (view.size)
            compare(&judging, view);
        seen[view.block] = LW_MAX(seen[view.block], view.size);
    }
    for (uint32_t i = 0; i < launch->block_count; i++)
        if (launch->blocks[i].is_svm && seen[i] < launch->blocks[i].size)
            compare(&judging, (struct view){.block = i, .size = launch->blocks[i].size, .values.type_name = ""});
    free(seen);
    describe(&judging, outcome);
}
