/* The commands on a rectangle of a buffer. */
#include "api/commands.h"
#include "api/memory_checks.h"

/* One side of the transfer, as the application gives it. */
struct rectangle {
    const size_t *origin;
    size_t row_pitch, slice_pitch;
};

static cl_int read_region(const size_t *region, struct lw_box *box)
{
    if (!region || !region[0] || !region[1] || !region[2])
        return lw_fail(CL_INVALID_VALUE, "the region is NULL or has a size of 0");
    *box = (struct lw_box){region[0], region[1], region[2]};
    return CL_SUCCESS;
}

/* Fills in the pitches that are left at 0. */
static cl_int measure(struct rectangle *rectangle, struct lw_box box, size_t *offset)
{
    const size_t *origin = rectangle->origin;
    if (!origin)
        return lw_fail(CL_INVALID_VALUE, "an origin is NULL");
    size_t row_pitch = rectangle->row_pitch ? rectangle->row_pitch : box.width, slice_size;
    if (row_pitch < box.width || __builtin_mul_overflow(row_pitch, box.rows, &slice_size))
        return lw_fail(CL_INVALID_VALUE, "a row pitch of %zu does not suit rows of %zu bytes", row_pitch, box.width);
    size_t slice_pitch = rectangle->slice_pitch ? rectangle->slice_pitch : slice_size;
    if (slice_pitch < slice_size || slice_pitch % row_pitch)
        return lw_fail(CL_INVALID_VALUE, "a slice pitch of %zu is not a multiple of the row pitch, %zu, from %zu up",
                       slice_pitch, row_pitch, slice_size);
    *rectangle = (struct rectangle){origin, row_pitch, slice_pitch};
    *offset = lw_extent((struct lw_box){origin[0], origin[1] + 1, origin[2] + 1}, row_pitch, slice_pitch);
    return *offset == SIZE_MAX ? lw_fail(CL_INVALID_VALUE, "an origin lies outside the address space") : CL_SUCCESS;
}

static cl_int locate_in_buffer(cl_mem buffer, struct rectangle rectangle, struct lw_box box, struct lw_place *place)
{
    size_t offset = 0;
    LW_TRY(measure(&rectangle, box, &offset));
    LW_TRY(lw_locate_range(buffer, offset, lw_extent(box, rectangle.row_pitch, rectangle.slice_pitch), place));
    place->row_pitch = rectangle.row_pitch;
    place->slice_pitch = rectangle.slice_pitch;
    return CL_SUCCESS;
}

static cl_int transfer(const struct lw_order *order, cl_map_flags use, cl_mem buffer, struct rectangle in_buffer,
                       unsigned char *pointer, struct rectangle in_host, const size_t *region)
{
    struct lw_box box = {0};
    struct lw_place place = {0};
    size_t offset = 0;
    LW_TRY(lw_check_order(order));
    LW_TRY(lw_check_buffer(order->queue, buffer));
    LW_TRY(read_region(region, &box));
    LW_TRY(locate_in_buffer(buffer, in_buffer, box, &place));
    LW_TRY(measure(&in_host, box, &offset));
    struct lw_place host = {pointer ? pointer + offset : NULL, in_host.row_pitch, in_host.slice_pitch, NULL};
    cl_command_type type = use == CL_MAP_READ ? CL_COMMAND_READ_BUFFER_RECT : CL_COMMAND_WRITE_BUFFER_RECT;
    return lw_enqueue_host_transfer(order, type, use, place, host, box);
}

cl_int lw_api_enqueue_read_buffer_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *origin,
                                       const size_t *host_origin, const size_t *region, size_t row_pitch,
                                       size_t slice_pitch, size_t host_row_pitch, size_t host_slice_pitch,
                                       void *pointer, cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, blocking, NULL};
    return transfer(&order, CL_MAP_READ, buffer, (struct rectangle){origin, row_pitch, slice_pitch}, pointer,
                    (struct rectangle){host_origin, host_row_pitch, host_slice_pitch}, region);
}

cl_int lw_api_enqueue_write_buffer_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *origin,
                                        const size_t *host_origin, const size_t *region, size_t row_pitch,
                                        size_t slice_pitch, size_t host_row_pitch, size_t host_slice_pitch,
                                        const void *pointer, cl_uint wait_count, const cl_event *wait_list,
                                        cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, blocking, NULL};
    return transfer(&order, CL_MAP_WRITE, buffer, (struct rectangle){origin, row_pitch, slice_pitch},
                    (unsigned char *)pointer, (struct rectangle){host_origin, host_row_pitch, host_slice_pitch},
                    region);
}

cl_int lw_copy_buffer_rect(const struct lw_order *order, cl_mem source, cl_mem target, const size_t *source_origin,
                           const size_t *target_origin, const size_t *region, size_t source_row_pitch,
                           size_t source_slice_pitch, size_t target_row_pitch, size_t target_slice_pitch)
{
    struct lw_box box = {0};
    struct lw_place from = {0}, to = {0};
    LW_TRY(lw_check_order(order));
    LW_TRY(lw_check_buffer(order->queue, source));
    LW_TRY(lw_check_buffer(order->queue, target));
    LW_TRY(read_region(region, &box));
    LW_TRY(
        locate_in_buffer(source, (struct rectangle){source_origin, source_row_pitch, source_slice_pitch}, box, &from));
    LW_TRY(locate_in_buffer(target, (struct rectangle){target_origin, target_row_pitch, target_slice_pitch}, box, &to));
    if (source == target && from.row_pitch != to.row_pitch && from.slice_pitch != to.slice_pitch)
        return lw_fail(CL_INVALID_VALUE, "within one buffer, source and destination must have the same pitches");
    LW_TRY(lw_check_apart(to, from, box));
    return lw_enqueue_copy(order, CL_COMMAND_COPY_BUFFER_RECT, to, from, box);
}

cl_int lw_api_enqueue_copy_buffer_rect(cl_command_queue queue, cl_mem source, cl_mem target,
                                       const size_t *source_origin, const size_t *target_origin, const size_t *region,
                                       size_t source_row_pitch, size_t source_slice_pitch, size_t target_row_pitch,
                                       size_t target_slice_pitch, cl_uint wait_count, const cl_event *wait_list,
                                       cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    return lw_copy_buffer_rect(&order, source, target, source_origin, target_origin, region, source_row_pitch,
                               source_slice_pitch, target_row_pitch, target_slice_pitch);
}
