/* Making images, and asking about them. */
#include "api/image_shape.h"
#include "runtime/objects/format.h"

#include <string.h>

/* An image in the making. */
struct plan {
    const struct lw_image_shape *shape;
    cl_image_format format;
    cl_mem_flags flags;
    size_t pixel_size;
    struct lw_box box;
    struct lw_place source; /* the host's memory or the parent's, if there is any */
};

static cl_int plan_size(struct plan *plan, const cl_image_desc *description)
{
    const struct lw_image_shape *shape = plan->shape;
    size_t width = description->image_width, height = shape->has_rows ? description->image_height : 1;
    size_t depth = shape->has_depth ? description->image_depth : 1;
    size_t layers = shape->has_layers ? description->image_array_size : 1;
    if (!width || !height || !depth || !layers)
        return lw_fail(CL_INVALID_IMAGE_DESCRIPTOR, "a size of the image is 0");
    if (width > shape->max_size || height > shape->max_size || depth > shape->max_size || layers > LW_MAX_IMAGE_LAYERS)
        return lw_fail(CL_INVALID_IMAGE_SIZE, "%zu x %zu x %zu pixels in %zu layers: the limits are %zu and %d", width,
                       height, depth, layers, shape->max_size, LW_MAX_IMAGE_LAYERS);
    plan->box = (struct lw_box){width * plan->pixel_size, height, depth * layers};
    return CL_SUCCESS;
}

static cl_int plan_pitches(struct plan *plan, const cl_image_desc *description)
{
    struct lw_place *source = &plan->source;
    bool has_slices = plan->shape->has_depth || plan->shape->has_layers;
    source->row_pitch = description->image_row_pitch;
    source->slice_pitch = has_slices ? description->image_slice_pitch : 0;
    if (!source->start && (source->row_pitch || source->slice_pitch))
        return lw_fail(CL_INVALID_IMAGE_DESCRIPTOR, "without a host pointer, the pitches must be 0");
    LW_TRY(lw_complete_pitches(plan->shape, plan->box, CL_INVALID_IMAGE_DESCRIPTOR, source));
    if (source->row_pitch % plan->pixel_size || source->slice_pitch % source->row_pitch)
        return lw_fail(CL_INVALID_IMAGE_DESCRIPTOR,
                       "the row pitch must be whole pixels, and the slice pitch whole rows");
    return CL_SUCCESS;
}

static cl_int plan_view_of_buffer(struct plan *plan, const cl_image_desc *description, cl_mem buffer)
{
    LW_TRY(plan_pitches(plan, description));
    size_t needed = plan->shape->has_rows ? plan->source.slice_pitch : plan->box.width;
    if (needed > buffer->size)
        return lw_fail(CL_INVALID_IMAGE_SIZE, "the image needs %zu bytes, and the buffer has %zu", needed,
                       buffer->size);
    return CL_SUCCESS;
}

static cl_int plan_view_of_image(struct plan *plan, const cl_image_desc *description, cl_mem image)
{
    const struct lw_image *layout = &image->image;
    if (!lw_formats_are_compatible(plan->format, lw_format_of(image)))
        return lw_fail(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format does not match that of the other image");
    if (description->image_width != (size_t)layout->width || description->image_height != (size_t)layout->height ||
        (description->image_row_pitch && description->image_row_pitch != layout->row_pitch))
        return lw_fail(CL_INVALID_IMAGE_DESCRIPTOR, "the size or the pitch differs from that of the other image");
    plan->source.row_pitch = layout->row_pitch;
    plan->source.slice_pitch = layout->slice_pitch;
    return CL_SUCCESS;
}

static cl_int plan_view(struct plan *plan, cl_context context, const cl_image_desc *description)
{
    cl_mem parent = description->mem_object;
    cl_mem_object_type type = plan->shape->type;
    if (type != CL_MEM_OBJECT_IMAGE1D_BUFFER && type != CL_MEM_OBJECT_IMAGE2D)
        return lw_fail(CL_INVALID_IMAGE_DESCRIPTOR, "this type of image cannot be made from another object");
    if (!lw_is(parent, LW_MEMORY) || parent->object.context != context ||
        (parent->type != CL_MEM_OBJECT_BUFFER && (parent->type != type || type != CL_MEM_OBJECT_IMAGE2D)))
        return lw_fail(CL_INVALID_IMAGE_DESCRIPTOR, "%p is no object that this image can be made from", (void *)parent);
    LW_TRY(lw_inherit_flags(parent, &plan->flags));
    plan->source = (struct lw_place){.start = parent->data, .memory = parent};
    if (parent->type == CL_MEM_OBJECT_BUFFER)
        return plan_view_of_buffer(plan, description, parent);
    return plan_view_of_image(plan, description, parent);
}

static cl_int make_plan(struct plan *plan, cl_context context, const cl_image_format *format,
                        const cl_image_desc *description)
{
    if (!format || !(plan->pixel_size = lw_pixel_size(*format)))
        return lw_fail(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format is NULL, or is not one of OpenCL's");
    if (!description || !(plan->shape = lw_image_shape(description->image_type)))
        return lw_fail(CL_INVALID_IMAGE_DESCRIPTOR, "the description is NULL, or its type is not an image's");
    if (description->num_mip_levels || description->num_samples)
        return lw_fail(CL_INVALID_IMAGE_DESCRIPTOR, "Lanewise has no mipmapped or multisampled images");
    plan->format = *format;
    LW_TRY(plan_size(plan, description));
    if (description->mem_object || description->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        LW_TRY(plan_view(plan, context, description));
    else
        LW_TRY(plan_pitches(plan, description));
    if (!lw_format_is_supported(*format, description->image_type, plan->flags))
        return lw_fail(CL_IMAGE_FORMAT_NOT_SUPPORTED,
                       "order 0x%x with type 0x%x is not supported for this kind of image", format->image_channel_order,
                       format->image_channel_data_type);
    return CL_SUCCESS;
}

static cl_int build(const struct plan *plan, cl_context context, cl_mem *result)
{
    struct lw_box box = plan->box;
    bool in_place = plan->source.memory || plan->flags & CL_MEM_USE_HOST_PTR;
    struct lw_place place = in_place ? plan->source : (struct lw_place){NULL, box.width, box.width * box.rows, NULL};
    size_t size;
    if (__builtin_mul_overflow(place.slice_pitch, box.slices, &size) || size > lw_root_device()->max_allocation)
        return lw_fail(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the image is larger than CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    cl_mem image = lw_memory_new(context, plan->shape->type, plan->flags, size, place.start);
    if (!image)
        return lw_out_of_storage(size);
    image->parent = lw_retain(place.memory);
    image->image = (struct lw_image){
        .data = image->data,
        .row_pitch = place.row_pitch,
        .slice_pitch = place.slice_pitch,
        .width = (int)(box.width / plan->pixel_size),
        .height = (int)box.rows,
        .depth = (int)box.slices,
        .format = LW_IMAGE_FORMAT(plan->format.image_channel_order, plan->format.image_channel_data_type),
    };
    place.start = image->data;
    place.memory = image;
    if (!in_place && plan->source.start)
        lw_copy_now(place, plan->source, box);
    *result = image;
    return CL_SUCCESS;
}

cl_mem lw_api_create_image_with_properties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                           const cl_image_format *format, const cl_image_desc *description,
                                           void *host_pointer, cl_int *status_out)
{
    struct plan plan = {.flags = flags, .source.start = host_pointer};
    cl_mem image = NULL;
    cl_int status = lw_check_new_memory(context, flags, host_pointer);
    if (status == CL_SUCCESS && properties && properties[0])
        status = lw_fail(CL_INVALID_PROPERTY, "0x%lx is not a property of images", properties[0]);
    if (status == CL_SUCCESS)
        status = make_plan(&plan, context, format, description);
    if (status == CL_SUCCESS)
        status = build(&plan, context, &image);
    if (image)
        image->property_length = properties ? 1 : 0;
    return lw_created(image, status, status_out);
}

cl_mem lw_api_create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *description, void *host_pointer, cl_int *status_out)
{
    return lw_api_create_image_with_properties(context, NULL, flags, format, description, host_pointer, status_out);
}

/* OpenCL 1.1 has no descriptions, and so another code for wrong sizes and pitches. */
static cl_mem create_as_in_1_1(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                               const cl_image_desc *description, void *host_pointer, cl_int *status_out)
{
    cl_int status;
    cl_mem image = lw_api_create_image(context, flags, format, description, host_pointer, &status);
    return lw_created(image, status == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : status, status_out);
}

cl_mem lw_api_create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                              size_t height, size_t row_pitch, void *host_pointer, cl_int *status_out)
{
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, width, height, .image_row_pitch = row_pitch};
    return create_as_in_1_1(context, flags, format, &description, host_pointer, status_out);
}

cl_mem lw_api_create_image_3d(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width,
                              size_t height, size_t depth, size_t row_pitch, size_t slice_pitch, void *host_pointer,
                              cl_int *status_out)
{
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE3D,           width, height, depth, .image_row_pitch = row_pitch,
                                 .image_slice_pitch = slice_pitch};
    return create_as_in_1_1(context, flags, format, &description, host_pointer, status_out);
}

cl_int lw_api_get_supported_image_formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                          cl_uint capacity, cl_image_format *formats, cl_uint *count)
{
    LW_TRY(lw_check(context, LW_CONTEXT));
    LW_TRY(lw_check_memory_flags(flags));
    if (!lw_image_shape(type))
        return lw_fail(CL_INVALID_VALUE, "0x%x is not a type of image", type);
    if (formats && capacity == 0)
        return lw_fail(CL_INVALID_VALUE, "the list has room for no entries");
    cl_image_format all[LW_MAX_FORMATS];
    size_t total = lw_supported_formats(type, flags, all);
    if (formats)
        memcpy(formats, all, LW_MIN(total, capacity) * sizeof *all);
    if (count)
        *count = total;
    return CL_SUCCESS;
}

cl_int lw_api_get_image_info(cl_mem image, cl_image_info name, size_t size, void *value, size_t *size_out)
{
    if (!lw_is_image(image))
        return lw_fail(CL_INVALID_MEM_OBJECT, "%p is no image, or has been released", (void *)image);
    struct lw_query query = {size, value, size_out};
    const struct lw_image_shape *shape = lw_image_shape(image->type);
    const struct lw_image *layout = &image->image;
    cl_image_format format = lw_format_of(image);
    switch (name) {
    case CL_IMAGE_FORMAT:
        return lw_answer(query, &format, sizeof format);
    case CL_IMAGE_ELEMENT_SIZE:
        return LW_ANSWER(query, size_t, lw_pixel_size(format));
    case CL_IMAGE_ROW_PITCH:
        return LW_ANSWER(query, size_t, layout->row_pitch);
    case CL_IMAGE_SLICE_PITCH:
        return LW_ANSWER(query, size_t, shape->has_depth || shape->has_layers ? layout->slice_pitch : 0);
    case CL_IMAGE_WIDTH:
        return LW_ANSWER(query, size_t, layout->width);
    case CL_IMAGE_HEIGHT:
        return LW_ANSWER(query, size_t, shape->has_rows ? layout->height : 0);
    case CL_IMAGE_DEPTH:
        return LW_ANSWER(query, size_t, shape->has_depth ? layout->depth : 0);
    case CL_IMAGE_ARRAY_SIZE:
        return LW_ANSWER(query, size_t, shape->has_layers ? layout->depth : 0);
    case CL_IMAGE_BUFFER:
        return lw_answer_handle(query, lw_is_buffer(image->parent) ? image->parent : NULL);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
        return LW_ANSWER(query, cl_uint, 0);
    default:
        return lw_unknown_query(name);
    }
}
