#include "tool/diagnostics/compile/launch.h"

#include "cpu/host.h"
#include "runtime/launch/specialize.h"
#include "runtime/launch/tiling.h"
#include "tool/base/output.h"

#include <stdlib.h>
#include <string.h>

/* In each dimension, so that whichever the kernel uses is long and has whole rows. */
enum { USUAL_GROUPS = 1024 };

bool lw_read_sizes(const char *text, uint64_t most, uint64_t sizes[3])
{
    for (int d = 0; d < 3; d++) {
        char *end = (char *)text;
        sizes[d] = *text || d == 0 ? strtoull(text, &end, 10) : 1;
        if (sizes[d] == 0 || sizes[d] > most)
            return false;
        most /= sizes[d];
        text = end + (d < 2 && (*end == ',' || *end == 'x'));
    }
    return *text == '\0';
}

static struct lw_launch range_of(const struct lw_assumed_launch *launch, const struct lw_kernel_info *kernel,
                                 cl_device_id device)
{
    struct lw_launch range = {0};
    for (int d = 0; d < 3; d++) {
        range.local_size[d] = kernel->required_size[0] ? kernel->required_size[d] : launch->local_size[d];
        range.global_size[d] =
            launch->global_size[0] ? launch->global_size[d] : USUAL_GROUPS * LW_MAX(range.local_size[d], 1);
    }
    if (launch->global_size[0] && !range.local_size[0])
        lw_choose_local_size(&range, kernel, device);
    return range;
}

static struct _cl_device_id device_of(const struct lw_variant *variant)
{
    cl_device_id root = lw_root_device();
    return (struct _cl_device_id){
        .variant = variant, .lanes = root->lanes > 1 ? variant->lanes : 1, .compute_units = root->compute_units};
}

json_object *lw_assume_launch(const struct lw_assumed_launch *launch, const struct lw_kernel_info *kernel,
                              struct lw_specialization *specialization)
{
    struct _cl_device_id device = device_of(launch->variant);
    struct lw_launch range = range_of(launch, kernel, &device);
    lw_specialize_range(specialization, &(struct lw_routine){.info = kernel}, &device, &range);
    specialization->flags |= LW_CODE_SMALL_BUFFERS | LW_CODE_DISTINCT_BUFFERS;
    if (launch->variant != lw_host()->variant)
        specialization->gathers = LW_GATHERS_UNKNOWN;

    json_object *notes = lw_json_array();
    if ((kernel->uses & LW_USES_GROUPS) && !range.local_size[0])
        lw_json_append(notes, lw_json_text("a launch gets other code, for its own work-group size: give --local-size"));
    bool has_images = false;
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        has_images |=
            kernel->arguments[i].kind == LW_ARGUMENT_IMAGE || kernel->arguments[i].kind == LW_ARGUMENT_SAMPLER;
    if (has_images)
        lw_json_append(notes, lw_json_text("a launch gets other code, for the formats of its images and for its "
                                           "samplers: 'lanewise profile' shows that"));
    return notes;
}

/* `memory` stands in for what the argument points to, at the address that the application had. Nothing reads there. */
static void bind_saved(cl_kernel kernel, const struct lw_saved_launch *saved, uint32_t index, cl_mem memory)
{
    const struct lw_saved_argument *argument = &saved->arguments[index];
    const struct lw_argument *parameter = &kernel->routine->info->arguments[index];
    struct lw_binding *binding = &kernel->bindings[index];
    bool is_pointer = argument->kind == LW_ARGUMENT_GLOBAL || argument->kind == LW_ARGUMENT_CONSTANT;
    const struct lw_saved_block *block = is_pointer ? lw_block_at(saved, argument->number) : NULL;
    if (argument->object) {
        const struct lw_saved_object *object = &saved->objects[argument->object - 1];
        *memory = (struct _cl_mem){.data = (unsigned char *)(saved->blocks[object->block].address + object->offset),
                                   .size = object->size,
                                   .image.format = object->format};
    } else if (block) {
        *memory = (struct _cl_mem){.data = (unsigned char *)block->address, .size = block->size};
    }
    binding->memory = memory->data || argument->kind == LW_ARGUMENT_IMAGE ? memory : NULL;
    binding->is_svm = is_pointer && !memory->data && argument->number;
    binding->address = binding->is_svm ? (void *)argument->number : memory->data;
    struct lw_bytes value = argument->kind == LW_ARGUMENT_VALUE
                                ? argument->value
                                : (struct lw_bytes){(const char *)&argument->number, sizeof argument->number};
    if (value.size)
        memcpy(kernel->arguments + parameter->offset, value.data, LW_MIN(value.size, parameter->size));
}

bool lw_specialize_saved(const struct lw_saved_launch *saved, const struct lw_variant *variant,
                         const struct lw_kernel_info *info, struct lw_specialization *specialization)
{
    bool fits = saved->argument_count == info->argument_count;
    for (uint32_t i = 0; fits && i < info->argument_count; i++)
        fits = saved->arguments[i].kind == info->arguments[i].kind;
    if (!fits)
        return false;
    struct _cl_device_id device = device_of(variant);
    struct lw_assumed_launch sizes = {0};
    memcpy(sizes.global_size, saved->global_size, sizeof sizes.global_size);
    memcpy(sizes.local_size, saved->local_size, sizeof sizes.local_size);
    struct lw_launch range = range_of(&sizes, info, &device);
    range.work_dim = saved->dimensions;
    memcpy(range.global_offset, saved->global_offset, sizeof range.global_offset);

    cl_kernel kernel = lw_need(calloc(1, sizeof *kernel + info->argument_count * sizeof *kernel->bindings));
    struct _cl_mem *memories = lw_need(calloc(info->argument_count + 1, sizeof *memories));
    kernel->routine = &(struct lw_routine){.info = info};
    kernel->arguments = lw_need(calloc(info->argument_bytes + 1, 1));
    for (uint32_t i = 0; i < info->argument_count; i++)
        bind_saved(kernel, saved, i, &memories[i]);
    lw_specialize(specialization, kernel, &device, &range);
    if (variant != lw_host()->variant)
        specialization->gathers = LW_GATHERS_UNKNOWN;
    free(kernel->arguments);
    free(kernel);
    free(memories);
    return true;
}
