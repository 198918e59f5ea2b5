/* The commands that more than one entry point gives. Each checks the order and its parameters. */
#pragma once

#include "api/checks.h"

cl_int lw_copy_pointers(const struct lw_order *order, cl_command_type type, void *target, const void *source,
                        size_t size);
cl_int lw_fill_pointer(const struct lw_order *order, cl_command_type type, void *pointer, const void *pattern,
                       size_t pattern_size, size_t size);
cl_int lw_copy_buffer(const struct lw_order *order, cl_mem source, cl_mem target, size_t source_offset,
                      size_t target_offset, size_t size);
cl_int lw_fill_buffer(const struct lw_order *order, cl_mem buffer, const void *pattern, size_t pattern_size,
                      size_t offset, size_t size);
cl_int lw_copy_buffer_rect(const struct lw_order *order, cl_mem source, cl_mem target, const size_t *source_origin,
                           const size_t *target_origin, const size_t *region, size_t source_row_pitch,
                           size_t source_slice_pitch, size_t target_row_pitch, size_t target_slice_pitch);
cl_int lw_copy_image(const struct lw_order *order, cl_mem source, cl_mem target, const size_t *source_origin,
                     const size_t *target_origin, const size_t *region);
cl_int lw_fill_image(const struct lw_order *order, cl_mem image, const void *color, const size_t *origin,
                     const size_t *region);
/* From the image to the buffer or the other way, as `type` says. */
cl_int lw_copy_with_buffer(const struct lw_order *order, cl_command_type type, cl_mem image, const size_t *origin,
                           const size_t *region, cl_mem buffer, size_t offset);

/* A launch's range as the application gives it. */
struct lw_given_range {
    cl_uint dimensions;
    const size_t *offset, *global, *local;
};

cl_int lw_launch_kernel(const struct lw_order *order, cl_command_type type, cl_kernel kernel,
                        struct lw_given_range given);
/* The checks of a launch, but for those of its arguments. */
cl_int lw_check_launch(cl_command_queue queue, cl_kernel kernel, struct lw_given_range given);
