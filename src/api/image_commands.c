/* Reading, writing, copying, filling and mapping images. */
#include "api/commands.h"
#include "api/image_shape.h"
#include "runtime/objects/format.h"

static cl_int locate(const struct lw_order *order, cl_mem image, const size_t *origin, const size_t *region,
                     struct lw_place *place, struct lw_box *box)
{
    LW_TRY(lw_check_order(order));
    LW_TRY(lw_check_image(order->queue, image));
    return lw_locate_in_image(image, origin, region, place, box);
}

static cl_int transfer(const struct lw_order *order, cl_map_flags use, cl_mem image, const size_t *origin,
                       const size_t *region, struct lw_place host)
{
    struct lw_place place = {0};
    struct lw_box box = {0};
    LW_TRY(locate(order, image, origin, region, &place, &box));
    LW_TRY(lw_complete_pitches(lw_image_shape(image->type), box, CL_INVALID_VALUE, &host));
    cl_command_type type = use == CL_MAP_READ ? CL_COMMAND_READ_IMAGE : CL_COMMAND_WRITE_IMAGE;
    return lw_enqueue_host_transfer(order, type, use, place, host, box);
}

cl_int lw_api_enqueue_read_image(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                                 const size_t *region, size_t row_pitch, size_t slice_pitch, void *pointer,
                                 cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, blocking, NULL};
    struct lw_place host = {pointer, row_pitch, slice_pitch, NULL};
    return transfer(&order, CL_MAP_READ, image, origin, region, host);
}

cl_int lw_api_enqueue_write_image(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                                  const size_t *region, size_t row_pitch, size_t slice_pitch, const void *pointer,
                                  cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, blocking, NULL};
    struct lw_place host = {(unsigned char *)pointer, row_pitch, slice_pitch, NULL};
    return transfer(&order, CL_MAP_WRITE, image, origin, region, host);
}

/* Makes the layers of a 1D array count as rows, as they do in the region of a copy. */
static void lay_flat(struct lw_place *place)
{
    if (place->memory->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        place->row_pitch = place->slice_pitch;
}

cl_int lw_copy_image(const struct lw_order *order, cl_mem source, cl_mem target, const size_t *source_origin,
                     const size_t *target_origin, const size_t *region)
{
    struct lw_place from = {0}, to = {0};
    struct lw_box box = {0};
    LW_TRY(locate(order, source, source_origin, region, &from, &box));
    LW_TRY(locate(order, target, target_origin, region, &to, &box));
    if (source->image.format != target->image.format)
        return lw_fail(CL_IMAGE_FORMAT_MISMATCH, "the images have different formats");
    lay_flat(&from);
    lay_flat(&to);
    box = (struct lw_box){box.width, region[1], region[2]};
    LW_TRY(lw_check_apart(to, from, box));
    return lw_enqueue_copy(order, CL_COMMAND_COPY_IMAGE, to, from, box);
}

cl_int lw_api_enqueue_copy_image(cl_command_queue queue, cl_mem source, cl_mem target, const size_t *source_origin,
                                 const size_t *target_origin, const size_t *region, cl_uint wait_count,
                                 const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    return lw_copy_image(&order, source, target, source_origin, target_origin, region);
}

cl_int lw_copy_with_buffer(const struct lw_order *order, cl_command_type type, cl_mem image, const size_t *origin,
                           const size_t *region, cl_mem buffer, size_t offset)
{
    struct lw_place in_image = {0}, in_buffer = {0};
    struct lw_box box = {0};
    LW_TRY(locate(order, image, origin, region, &in_image, &box));
    LW_TRY(lw_check_buffer(order->queue, buffer));
    if (image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER && image->parent == buffer)
        return lw_fail(CL_INVALID_MEM_OBJECT, "the image was made from this very buffer");
    LW_TRY(lw_locate_range(buffer, offset, box.width * box.rows * box.slices, &in_buffer));
    in_buffer.row_pitch = box.width;
    in_buffer.slice_pitch = box.width * box.rows;
    if (type == CL_COMMAND_COPY_IMAGE_TO_BUFFER)
        return lw_enqueue_copy(order, type, in_buffer, in_image, box);
    return lw_enqueue_copy(order, type, in_image, in_buffer, box);
}

cl_int lw_api_enqueue_copy_image_to_buffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t *origin,
                                           const size_t *region, size_t offset, cl_uint wait_count,
                                           const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    return lw_copy_with_buffer(&order, CL_COMMAND_COPY_IMAGE_TO_BUFFER, image, origin, region, buffer, offset);
}

cl_int lw_api_enqueue_copy_buffer_to_image(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                                           const size_t *origin, const size_t *region, cl_uint wait_count,
                                           const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    return lw_copy_with_buffer(&order, CL_COMMAND_COPY_BUFFER_TO_IMAGE, image, origin, region, buffer, offset);
}

cl_int lw_fill_image(const struct lw_order *order, cl_mem image, const void *color, const size_t *origin,
                     const size_t *region)
{
    struct lw_place place = {0};
    struct lw_box box = {0};
    LW_TRY(locate(order, image, origin, region, &place, &box));
    if (!color)
        return lw_fail(CL_INVALID_VALUE, "the color is NULL");
    unsigned char pixel[LW_MAX_PIXEL_BYTES];
    lw_pack_pixel(lw_format_of(image), color, pixel);
    return lw_enqueue_fill(order, CL_COMMAND_FILL_IMAGE, place, box, pixel, lw_pixel_size(lw_format_of(image)));
}

cl_int lw_api_enqueue_fill_image(cl_command_queue queue, cl_mem image, const void *color, const size_t *origin,
                                 const size_t *region, cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    return lw_fill_image(&order, image, color, origin, region);
}

static cl_int tell_pitches(cl_mem image, size_t *row_pitch, size_t *slice_pitch)
{
    const struct lw_image_shape *shape = lw_image_shape(image->type);
    bool has_slices = shape->has_depth || shape->has_layers;
    if (!row_pitch || (has_slices && !slice_pitch))
        return lw_fail(CL_INVALID_VALUE, "the place for a pitch is NULL");
    *row_pitch = image->image.row_pitch;
    if (slice_pitch)
        *slice_pitch = has_slices ? image->image.slice_pitch : 0;
    return CL_SUCCESS;
}

void *lw_api_enqueue_map_image(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                               const size_t *origin, const size_t *region, size_t *row_pitch, size_t *slice_pitch,
                               cl_uint wait_count, const cl_event *wait_list, cl_event *event, cl_int *status_out)
{
    struct lw_order order = {queue, wait_count, wait_list, event, blocking, NULL};
    struct lw_place place = {0};
    struct lw_box box = {0};
    cl_int status = locate(&order, image, origin, region, &place, &box);
    if (status == CL_SUCCESS)
        status = tell_pitches(image, row_pitch, slice_pitch);
    if (status == CL_SUCCESS)
        status = lw_enqueue_map(&order, CL_COMMAND_MAP_IMAGE, flags, place, box);
    return lw_created(place.start, status, status_out);
}
