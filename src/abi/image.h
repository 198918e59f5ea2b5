/* An image and a sampler as kernels see them. Both C and OpenCL C include this file. */
#pragma once

#ifdef __OPENCL_C_VERSION__
#define LW_GLOBAL global
#else
#define LW_GLOBAL
#endif

/* The arguments are a cl_channel_order and a cl_channel_type. */
#define LW_IMAGE_FORMAT(order, type) ((unsigned)(order) << 16 | (unsigned)(type))
#define LW_IMAGE_ORDER(format) ((format) >> 16)
#define LW_IMAGE_TYPE(format) ((format) & 0xffff)

/* Pixel (x, y) of slice or layer z is at data + z * slice_pitch + y * row_pitch + x * its size. Absent dimensions
 * have size 1. The layers of 1D arrays are slices too. */
struct lw_image {
    LW_GLOBAL unsigned char *data;
    unsigned long row_pitch, slice_pitch;
    int width, height, depth; /* depth counts slices or layers */
    unsigned format;
};

/* A sampler is the bits that OpenCL C's CLK_ constants give it. */
enum lw_sampler_bits {
    LW_SAMPLER_NORMALIZED = 1,
    LW_SAMPLER_ADDRESS_NONE = 0,
    LW_SAMPLER_CLAMP_TO_EDGE = 2,
    LW_SAMPLER_CLAMP = 4,
    LW_SAMPLER_REPEAT = 6,
    LW_SAMPLER_MIRRORED_REPEAT = 8,
    LW_SAMPLER_ADDRESS_MASK = 14,
    LW_SAMPLER_NEAREST = 0x10,
    LW_SAMPLER_LINEAR = 0x20,
};
