/* The image functions. To the linker, an image of any access is a pointer to the struct with its mangled name. */
#include "builtins/image/access.h"

typedef constant struct ocl_sampler *sampler;

/* A sampler is its bits, as a pointer. */
LW_BUILTIN sampler lw_sampler(uint bits)
{
    return (sampler)(ulong)bits;
}

#define IMAGE(kind) global const struct ocl_image##kind *
#define WORKER_ARGUMENTS(shape) (lw_image_pointer) image, lw_image_format((lw_image_pointer)image), shape
#define DEPTH(colour) as_float((colour).x)

/* The last arguments make x, y and z of the coordinate `at`. */
#define READ(name, result, convert, kind, shape, length, ...) \
    LW_BUILTIN result name(IMAGE(kind) image, int##length at) \
    { \
        return convert(lw_read_image(WORKER_ARGUMENTS(shape), LW_SAMPLER_ADDRESS_NONE, __VA_ARGS__)); \
    }
#define SAMPLE(name, result, convert, kind, shape, worker, coordinate, ...) \
    LW_BUILTIN result name(IMAGE(kind) image, sampler how, coordinate at) \
    { \
        return convert(worker(WORKER_ARGUMENTS(shape), (ulong)how, __VA_ARGS__)); \
    }
#define WRITE(name, colour, bits, kind, shape, length, ...) \
    LW_BUILTIN void name(IMAGE(kind) image, int##length at, colour value) \
    { \
        lw_write_image(WORKER_ARGUMENTS(shape), __VA_ARGS__, bits(value)); \
    }

#define UNSAMPLED(suffix, colour, from_bits, to_bits, ...) \
    READ(read_image##suffix, colour, from_bits, __VA_ARGS__) \
    WRITE(write_image##suffix, colour, to_bits, __VA_ARGS__)
#define SAMPLED(suffix, colour, from_bits, to_bits, kind, shape, length, ...) \
    UNSAMPLED(suffix, colour, from_bits, to_bits, kind, shape, length, __VA_ARGS__) \
    SAMPLE(read_image##suffix, colour, from_bits, kind, shape, lw_read_image, int##length, __VA_ARGS__) \
    SAMPLE(read_image##suffix, colour, from_bits, kind, shape, lw_sample_image, float##length, __VA_ARGS__)
#define COLOURS(FUNCTIONS, kind, ...) \
    struct ocl_image##kind; \
    FUNCTIONS(f, float4, as_float4, as_uint4, kind, __VA_ARGS__) \
    FUNCTIONS(i, int4, as_int4, as_uint4, kind, __VA_ARGS__) \
    FUNCTIONS(ui, uint4, as_uint4, as_uint4, kind, __VA_ARGS__)
#define DEPTHS(kind, ...) \
    struct ocl_image##kind; \
    SAMPLED(f, float, DEPTH, as_uint, kind, __VA_ARGS__)

COLOURS(UNSAMPLED, 1d_buffer, 0, , at, 0, 0)
COLOURS(SAMPLED, 1d, 0, , at, 0, 0)
COLOURS(SAMPLED, 1d_array, LW_HAS_LAYERS, 2, at.x, 0, at.y)
COLOURS(SAMPLED, 2d, LW_HAS_Y, 2, at.x, at.y, 0)
COLOURS(SAMPLED, 2d_array, LW_HAS_Y | LW_HAS_LAYERS, 4, at.x, at.y, at.z)
COLOURS(SAMPLED, 3d, LW_HAS_Y | LW_HAS_Z, 4, at.x, at.y, at.z)
DEPTHS(2d_depth, LW_HAS_Y, 2, at.x, at.y, 0)
DEPTHS(2d_array_depth, LW_HAS_Y | LW_HAS_LAYERS, 4, at.x, at.y, at.z)

#define QUERY(result, name, parameter, value) \
    LW_BUILTIN result name(parameter opaque) \
    { \
        lw_image_pointer image = (lw_image_pointer)opaque; \
        return value; \
    }

QUERY(int, get_image_width, global const void *, image->width)
QUERY(int, get_image_height, global const void *, image->height)
QUERY(int, get_image_depth, global const void *, image->depth)
QUERY(size_t, get_image_array_size, global const void *, image->depth)
QUERY(int, get_image_channel_order, global const void *, LW_IMAGE_ORDER(lw_image_format(image)))
QUERY(int, get_image_channel_data_type, global const void *, LW_IMAGE_TYPE(lw_image_format(image)))
QUERY(int2, get_image_dim, global const void *, (int2)(image->width, image->height))
QUERY(int4, get_image_dim, IMAGE(3d), (int4)(image->width, image->height, image->depth, 0))
