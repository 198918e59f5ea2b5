/* The formats of images. */
#pragma once

#include <CL/cl.h>
#include <stdbool.h>

enum { LW_MAX_PIXEL_BYTES = 16, LW_MAX_FORMATS = 128 };

/* 0 if OpenCL has no such format. */
size_t lw_pixel_size(cl_image_format format);

bool lw_format_is_supported(cl_image_format format, cl_mem_object_type type, cl_mem_flags flags);
/* Returns how many there are. */
size_t lw_supported_formats(cl_mem_object_type type, cl_mem_flags flags, cl_image_format formats[LW_MAX_FORMATS]);

/* Whether an image of one format may be viewed in the other. */
bool lw_formats_are_compatible(cl_image_format a, cl_image_format b);

/* Converts the colour of clEnqueueFillImage to a pixel of a supported format. */
void lw_pack_pixel(cl_image_format format, const void *color, unsigned char pixel[LW_MAX_PIXEL_BYTES]);
