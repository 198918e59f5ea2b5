#include "tool/diagnostics/replay/memory.h"

#include "abi/image.h"
#include "abi/launch.h"
#include "tool/base/output.h"

#include <stdlib.h>
#include <string.h>

enum { ACCESS_FLAGS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY };

static bool has_slices(const struct lw_saved_object *image)
{
    return image->type == CL_MEM_OBJECT_IMAGE3D || image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
           image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
}

/* The layers of a 1D array have one row each, and some drivers find them by its pitch. */
static size_t row_pitch_of(const struct lw_saved_object *image)
{
    return image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? image->slice_pitch : image->row_pitch;
}

static bool can_view_buffer(const struct lw_saved_object *object)
{
    return !has_slices(object) && object->type != CL_MEM_OBJECT_IMAGE1D;
}

static void plan_blocks(struct lw_placed_memory *memory)
{
    const struct lw_saved_launch *launch = memory->launch;
    for (uint32_t i = 0; i < launch->block_count; i++)
        memory->blocks[i].is_in_place = launch->blocks[i].is_svm || launch->blocks[i].address % LW_ALIGNMENT;
    for (uint32_t i = 0; i < launch->object_count; i++)
        memory->blocks[launch->objects[i].block].object_count++;
    for (uint32_t i = 0; i < launch->object_count; i++) {
        const struct lw_saved_object *object = &launch->objects[i];
        struct lw_placed_block *block = &memory->blocks[object->block];
        block->is_in_place |=
            object->offset % memory->device->alignment || (block->object_count > 1 && !can_view_buffer(object));
    }
}

static bool allocate(struct lw_placed_memory *memory, const struct lw_saved_block *saved, struct lw_placed_block *block)
{
    struct lw_replay_device *device = memory->device;
    block->storage = aligned_alloc(LW_ALIGNMENT, LW_ROUND_UP(saved->size, LW_ALIGNMENT) + LW_ALIGNMENT);
    if (!block->storage)
        return lw_give_up(device, "there is no memory for a copy of %llu bytes", (unsigned long long)saved->size);
    block->host = block->storage + saved->address % LW_ALIGNMENT;
    if (!saved->is_svm)
        return true;
    if (!device->has_svm)
        return lw_give_up(device, "it uses shared virtual memory, which this device lacks");
    block->svm = clSVMAlloc(device->context, CL_MEM_READ_WRITE, saved->size, 0);
    if (!block->svm)
        return lw_give_up(device, "clSVMAlloc has no %llu bytes", (unsigned long long)saved->size);
    lw_add_move(&memory->to_device, saved->address, (uintptr_t)block->svm, saved->size);
    lw_add_move(&memory->to_application, (uintptr_t)block->svm, saved->address, saved->size);
    return true;
}

static cl_mem_flags host_flag(const struct lw_placed_block *block)
{
    return block->is_in_place ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR;
}

static unsigned char *host_pointer(const struct lw_placed_block *block, uint64_t offset)
{
    return (block->svm ? block->svm : block->host) + offset;
}

static cl_mem create_buffer(struct lw_replay_device *device, const struct lw_placed_block *block, uint64_t offset,
                            uint64_t size)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(device->context, host_flag(block), size, host_pointer(block, offset), &status);
    return lw_succeeded(device, "clCreateBuffer", status) ? buffer : NULL;
}

static cl_mem make_buffer(struct lw_placed_memory *memory, const struct lw_saved_object *object)
{
    struct lw_placed_block *block = &memory->blocks[object->block];
    uint64_t whole = memory->launch->blocks[object->block].size;
    if (block->is_in_place)
        return create_buffer(memory->device, block, object->offset, object->size);
    if (!block->buffer && !(block->buffer = create_buffer(memory->device, block, 0, whole)))
        return NULL;
    if (object->size == whole)
        return LW_CALL(memory->device, clRetainMemObject, block->buffer) ? block->buffer : NULL;
    cl_int status;
    cl_buffer_region region = {object->offset, object->size};
    cl_mem part = clCreateSubBuffer(block->buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    return lw_succeeded(memory->device, "clCreateSubBuffer", status) ? part : NULL;
}

static cl_mem make_image(struct lw_placed_memory *memory, const struct lw_saved_object *image)
{
    const struct lw_placed_block *block = &memory->blocks[image->block];
    bool is_view = image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER || (block->object_count > 1 && !block->is_in_place);
    cl_image_format format = {LW_IMAGE_ORDER(image->format), LW_IMAGE_TYPE(image->format)};
    cl_image_desc description = {
        .image_type = image->type,
        .image_width = image->width,
        .image_height = image->height,
        .image_depth = image->depth,
        .image_array_size = image->depth,
        .image_row_pitch = image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? 0 : row_pitch_of(image),
        .image_slice_pitch = has_slices(image) ? image->slice_pitch : 0,
        .buffer = is_view ? make_buffer(memory, image) : NULL,
    };
    if (is_view && !description.buffer)
        return NULL;
    cl_int status;
    cl_mem made =
        clCreateImage(memory->device->context, (image->flags & ACCESS_FLAGS) | (is_view ? 0 : host_flag(block)),
                      &format, &description, is_view ? NULL : host_pointer(block, image->offset), &status);
    if (is_view)
        clReleaseMemObject(description.buffer);
    return lw_succeeded(memory->device, is_view ? "clCreateImage on a buffer" : "clCreateImage", status) ? made : NULL;
}

static bool copy_svm(struct lw_replay_device *device, void *to, const void *from, size_t size)
{
    return LW_CALL(device, clEnqueueSVMMemcpy, device->queue, CL_TRUE, to, from, size, 0, NULL, NULL);
}

bool lw_place_memory(struct lw_placed_memory *memory, struct lw_replay_device *device,
                     const struct lw_saved_launch *launch, const struct lw_buffer *before)
{
    *memory = (struct lw_placed_memory){
        .device = device,
        .launch = launch,
        .blocks = lw_need(calloc((size_t)launch->block_count + 1, sizeof *memory->blocks)),
        .objects = lw_need(calloc((size_t)launch->object_count + 1, sizeof(cl_mem))),
    };
    plan_blocks(memory);
    for (uint32_t i = 0; i < launch->block_count; i++)
        if (!allocate(memory, &launch->blocks[i], &memory->blocks[i]))
            return false;
    for (uint32_t i = 0; i < launch->block_count; i++) {
        struct lw_placed_block *block = &memory->blocks[i];
        lw_relocate(&memory->to_device, memcpy(block->host, before[i].data, before[i].size), before[i].size);
        if (block->svm && !copy_svm(device, block->svm, block->host, before[i].size))
            return false;
    }
    for (uint32_t i = 0; i < launch->object_count; i++) {
        const struct lw_saved_object *object = &launch->objects[i];
        memory->objects[i] = (object->type == CL_MEM_OBJECT_BUFFER ? make_buffer : make_image)(memory, object);
        if (!memory->objects[i])
            return false;
    }
    return true;
}

static bool fetch_object(struct lw_placed_memory *memory, const struct lw_saved_object *object, cl_mem handle)
{
    struct lw_replay_device *device = memory->device;
    unsigned char *host = memory->blocks[object->block].host + object->offset;
    if (object->type == CL_MEM_OBJECT_BUFFER)
        return LW_CALL(device, clEnqueueReadBuffer, device->queue, handle, CL_TRUE, 0, object->size, host, 0, NULL,
                       NULL);
    bool layers_are_rows = object->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    size_t origin[3] = {0};
    size_t region[3] = {object->width, layers_are_rows ? object->depth : object->height,
                        layers_are_rows ? 1 : object->depth};
    return LW_CALL(device, clEnqueueReadImage, device->queue, handle, CL_TRUE, origin, region, row_pitch_of(object),
                   has_slices(object) ? object->slice_pitch : 0, host, 0, NULL, NULL);
}

bool lw_fetch_memory(struct lw_placed_memory *memory)
{
    const struct lw_saved_launch *launch = memory->launch;
    for (uint32_t i = 0; i < launch->object_count; i++)
        if (!fetch_object(memory, &launch->objects[i], memory->objects[i]))
            return false;
    for (uint32_t i = 0; i < launch->block_count; i++) {
        struct lw_placed_block *block = &memory->blocks[i];
        if (block->svm && !copy_svm(memory->device, block->host, block->svm, launch->blocks[i].size))
            return false;
        lw_relocate(&memory->to_application, block->host, launch->blocks[i].size);
    }
    return true;
}

void lw_placed_memory_free(struct lw_placed_memory *memory)
{
    for (uint32_t i = 0; i < memory->launch->object_count && memory->objects[i]; i++)
        clReleaseMemObject(memory->objects[i]);
    for (struct lw_placed_block *block = memory->blocks; block < memory->blocks + memory->launch->block_count;
         block++) {
        if (block->buffer)
            clReleaseMemObject(block->buffer);
        if (block->svm)
            clSVMFree(memory->device->context, block->svm);
        free(block->storage);
    }
    free(memory->blocks);
    free(memory->objects);
    lw_buffer_free(&memory->to_device.moves);
    lw_buffer_free(&memory->to_application.moves);
}
