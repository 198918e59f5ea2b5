/* The workers behind the image functions. Each takes the format, the shape and the sampler as arguments, so that
 * inlining with constants leaves one case of it. A colour is the bits of four floats or integers. */
#pragma once

#include "builtins/builtin.h"

/* Keeps one copy in the bitcode, which then loads faster. The pipeline inlines it where the format is a constant. */
#define LW_SHARED __attribute__((noinline))

typedef global const struct lw_image *lw_image_pointer;

/* What an image has besides x. A layer is counted in z. */
enum lw_image_axes { LW_HAS_Y = 1, LW_HAS_Z = 2, LW_HAS_LAYERS = 4 };

uint lw_pixel_bytes(uint format);
/* Gives the border colour, and reads nothing, unless `inside`. */
uint4 lw_load_pixel(lw_image_pointer image, uint format, int x, int y, int z, bool inside);
void lw_store_pixel(lw_image_pointer image, uint format, int x, int y, int z, uint4 colour);

uint4 lw_read_image(lw_image_pointer image, uint format, uint shape, uint sampler, int x, int y, int z);
uint4 lw_sample_image(lw_image_pointer image, uint format, uint shape, uint sampler, float x, float y, float z);
void lw_write_image(lw_image_pointer image, uint format, uint shape, int x, int y, int z, uint4 colour);
