/* The six types of image, and how the API's sizes and coordinates map to rows and slices. */
#pragma once

#include "api/memory_checks.h"

struct lw_image_shape {
    cl_mem_object_type type;
    bool has_rows, has_depth, has_layers;
    size_t max_size; /* of width, height and depth */
};

/* NULL if the type is not an image's. */
const struct lw_image_shape *lw_image_shape(cl_mem_object_type type);

cl_image_format lw_format_of(cl_mem image);

/* Fills in the pitches of a box in host memory that are left at 0. Fails with `code` if they are too small. */
cl_int lw_complete_pitches(const struct lw_image_shape *shape, struct lw_box box, cl_int code, struct lw_place *place);

/* Checks an origin and a region, in pixels, and turns them into bytes. */
cl_int lw_locate_in_image(cl_mem image, const size_t *origin, const size_t *region, struct lw_place *place,
                          struct lw_box *box);
