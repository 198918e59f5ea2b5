#include "runtime/diagnostics/capture/record.h"

#include "abi/image.h"
#include "runtime/build/seal.h"
#include "runtime/objects/format.h"

#include <stdlib.h>
#include <string.h>

static const struct label {
    char magic[16];
    uint32_t version;
} label = {"Lanewise launch", 1};

/* One list of the fields serves both directions. */
struct stream {
    struct lw_buffer *out; /* NULL when reading */
    struct lw_reader in;
};

#define FIELD(stream, field) move_raw(stream, &(field), sizeof(field))

static void move_raw(struct stream *stream, void *field, size_t size)
{
    if (stream->out)
        lw_buffer_append(stream->out, field, size);
    else
        lw_get_raw(&stream->in, field, size);
}

static void move_flag(struct stream *stream, bool *flag)
{
    if (stream->out)
        lw_put_u32(stream->out, *flag);
    else
        *flag = lw_get_below(&stream->in, 2);
}

static void move_bytes(struct stream *stream, struct lw_bytes *bytes)
{
    if (stream->out)
        lw_put_bytes(stream->out, *bytes);
    else
        *bytes = lw_get_bytes(&stream->in);
}

static void move_text(struct stream *stream, const char **text)
{
    if (stream->out)
        lw_put_text(stream->out, *text);
    else
        *text = lw_get_text(&stream->in);
}

static void *move_array(struct stream *stream, void *items, uint32_t *count, size_t item_size)
{
    if (!stream->out)
        return lw_get_array(&stream->in, count, item_size);
    lw_put_u32(stream->out, *count);
    return items;
}

static void move_block(struct stream *stream, struct lw_saved_block *block)
{
    FIELD(stream, block->address);
    FIELD(stream, block->size);
    FIELD(stream, block->before);
    FIELD(stream, block->after);
    move_flag(stream, &block->is_svm);
}

static void move_object(struct stream *stream, struct lw_saved_object *object)
{
    FIELD(stream, object->block);
    FIELD(stream, object->type);
    FIELD(stream, object->offset);
    FIELD(stream, object->size);
    FIELD(stream, object->flags);
    FIELD(stream, object->format);
    FIELD(stream, object->width);
    FIELD(stream, object->height);
    FIELD(stream, object->depth);
    FIELD(stream, object->row_pitch);
    FIELD(stream, object->slice_pitch);
}

static void move_argument(struct stream *stream, struct lw_saved_argument *argument)
{
    FIELD(stream, argument->kind);
    move_text(stream, &argument->name);
    move_text(stream, &argument->type_name);
    FIELD(stream, argument->object);
    FIELD(stream, argument->number);
    move_bytes(stream, &argument->value);
}

static void move_launch(struct stream *stream, struct lw_saved_launch *launch)
{
    move_text(stream, &launch->kernel);
    move_text(stream, &launch->caveat);
    FIELD(stream, launch->program);
    FIELD(stream, launch->instance);
    FIELD(stream, launch->variables_before);
    FIELD(stream, launch->variables_after);
    FIELD(stream, launch->dimensions);
    FIELD(stream, launch->global_size);
    FIELD(stream, launch->global_offset);
    FIELD(stream, launch->local_size);
    move_flag(stream, &launch->has_ended);
    FIELD(stream, launch->nanoseconds);
    launch->blocks = move_array(stream, launch->blocks, &launch->block_count, sizeof *launch->blocks);
    for (uint32_t i = 0; i < launch->block_count; i++)
        move_block(stream, &launch->blocks[i]);
    launch->objects = move_array(stream, launch->objects, &launch->object_count, sizeof *launch->objects);
    for (uint32_t i = 0; i < launch->object_count; i++)
        move_object(stream, &launch->objects[i]);
    launch->arguments = move_array(stream, launch->arguments, &launch->argument_count, sizeof *launch->arguments);
    for (uint32_t i = 0; i < launch->argument_count; i++)
        move_argument(stream, &launch->arguments[i]);
}

void lw_saved_launch_encode(const struct lw_saved_launch *launch, struct lw_buffer *out)
{
    struct lw_saved_launch copy = *launch;
    lw_buffer_append(out, &label, sizeof label);
    move_launch(&(struct stream){.out = out}, &copy);
    lw_seal(out);
}

const struct lw_saved_block *lw_block_at(const struct lw_saved_launch *launch, uint64_t address)
{
    uint32_t low = 0;
    for (uint32_t high = launch->block_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (launch->blocks[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const struct lw_saved_block *block = low ? &launch->blocks[low - 1] : NULL;
    return block && address - block->address <= block->size ? block : NULL;
}

static bool fits(uint64_t count, uint64_t each, uint64_t room)
{
    return count && each && count <= room / each;
}

static bool is_sound_object(const struct lw_saved_launch *launch, const struct lw_saved_object *object)
{
    uint64_t room = object->block < launch->block_count ? launch->blocks[object->block].size : 0;
    if (!object->size || object->offset > room || object->size > room - object->offset)
        return false;
    size_t pixel = lw_pixel_size((cl_image_format){LW_IMAGE_ORDER(object->format), LW_IMAGE_TYPE(object->format)});
    return object->type == CL_MEM_OBJECT_BUFFER ||
           (object->type > CL_MEM_OBJECT_BUFFER && object->type <= CL_MEM_OBJECT_IMAGE1D_BUFFER &&
            fits(object->width, pixel, object->row_pitch) &&
            fits(object->height, object->row_pitch, object->slice_pitch) &&
            fits(object->depth, object->slice_pitch, object->size));
}

static bool is_sound_argument(const struct lw_saved_launch *launch, const struct lw_saved_argument *argument)
{
    bool is_pointer = argument->kind == LW_ARGUMENT_GLOBAL || argument->kind == LW_ARGUMENT_CONSTANT;
    const struct lw_saved_block *block = lw_block_at(launch, argument->number);
    return argument->kind <= LW_ARGUMENT_SAMPLER && argument->object <= launch->object_count &&
           (!is_pointer || !argument->number || (block && block->is_svm));
}

static bool is_sound(const struct lw_saved_launch *launch)
{
    bool sound = launch->dimensions >= 1 && launch->dimensions <= 3;
    uint64_t end = 0;
    for (uint32_t i = 0; i < launch->block_count; i++) {
        const struct lw_saved_block *block = &launch->blocks[i];
        sound &= block->size && block->address >= end && !__builtin_add_overflow(block->address, block->size, &end);
    }
    for (uint32_t i = 0; i < launch->object_count; i++)
        sound &= is_sound_object(launch, &launch->objects[i]);
    for (uint32_t i = 0; i < launch->argument_count; i++)
        sound &= is_sound_argument(launch, &launch->arguments[i]);
    return sound;
}

const char *lw_saved_launch_decode(struct lw_bytes bytes, struct lw_saved_launch *launch)
{
    *launch = (struct lw_saved_launch){0};
    if (bytes.size < sizeof label || memcmp(bytes.data, label.magic, sizeof label.magic) != 0)
        return "it is no launch that Lanewise has captured";
    if (memcmp(bytes.data, &label, sizeof label) != 0)
        return "its format is unknown to this release of Lanewise";
    struct stream stream = {0};
    if (!lw_unseal(bytes, (struct lw_bytes){(const char *)&label, sizeof label}, &stream.in.rest))
        return "it is damaged or cut short";
    move_launch(&stream, launch);
    return lw_read_whole(&stream.in) && is_sound(launch) ? NULL : "its parts do not add up";
}

void lw_saved_launch_free(struct lw_saved_launch *launch)
{
    free(launch->blocks);
    free(launch->objects);
    free(launch->arguments);
    *launch = (struct lw_saved_launch){0};
}
