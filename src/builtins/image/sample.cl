/* Addressing and filtering. No coordinate, even where the specification leaves the result open, reaches memory outside
 * the image: such reads give the border colour or the edge, and such writes do nothing. */
#include "builtins/image/access.h"

/* What stays the same for all the pixels of a read. */
#define READ_PARAMETERS lw_image_pointer image, uint format, uint shape, uint sampler
#define READ_ARGUMENTS image, format, shape, sampler

static uint addressing(uint sampler)
{
    return sampler & LW_SAMPLER_ADDRESS_MASK;
}

/* A test keeps neighbouring coordinates contiguous, which clamping does not. Filters without addressing reach half a
 * pixel outside from valid coordinates, where the edge is the better guess. */
static bool has_border(uint sampler)
{
    return addressing(sampler) == LW_SAMPLER_CLAMP ||
           (addressing(sampler) == LW_SAMPLER_ADDRESS_NONE && !(sampler & LW_SAMPLER_LINEAR));
}

static bool is_inside(lw_image_pointer image, uint shape, uint x, uint y, uint z)
{
    return (x < (uint)image->width) & (!(shape & LW_HAS_Y) | (y < (uint)image->height)) &
           (!(shape & LW_HAS_Z) | (z < (uint)image->depth));
}

static int to_edge(int index, int size)
{
    return __builtin_elementwise_min(__builtin_elementwise_max(index, 0), size - 1);
}

LW_SHARED uint4 lw_read_image(READ_PARAMETERS, int x, int y, int z)
{
    if (shape & LW_HAS_LAYERS)
        z = to_edge(z, image->depth);
    bool inside = true;
    if (has_border(sampler)) {
        inside = is_inside(image, shape, x, y, z);
    } else {
        x = to_edge(x, image->width);
        y = shape & LW_HAS_Y ? to_edge(y, image->height) : y;
        z = shape & LW_HAS_Z ? to_edge(z, image->depth) : z;
    }
    return lw_load_pixel(image, format, x, y, z, inside);
}

void lw_write_image(lw_image_pointer image, uint format, uint shape, int x, int y, int z, uint4 colour)
{
    if (shape & LW_HAS_LAYERS)
        z = to_edge(z, image->depth);
    if (is_inside(image, shape, x, y, z))
        lw_store_pixel(image, format, x, y, z, colour);
}

/* NaN and what no int holds come to the first pixel outside. */
static float near_image(float position, int size)
{
    position = position > -1 ? position : -1;
    return position < size ? position : size;
}

static float in_pixels(float coordinate, int size, uint sampler)
{
    if (!(sampler & LW_SAMPLER_NORMALIZED))
        return coordinate;
    if (addressing(sampler) == LW_SAMPLER_REPEAT)
        coordinate -= floor(coordinate);
    else if (addressing(sampler) == LW_SAMPLER_MIRRORED_REPEAT)
        coordinate = __builtin_fabsf(coordinate - 2 * rint(0.5f * coordinate));
    return coordinate * size;
}

static int wrapped(int index, int size, uint sampler)
{
    if (addressing(sampler) != LW_SAMPLER_REPEAT)
        return index;
    return index < 0 ? index + size : index >= size ? index - size : index;
}

static int nearest_index(float coordinate, int size, uint sampler)
{
    float position = near_image(in_pixels(coordinate, size, sampler), size);
    return wrapped(has_border(sampler) ? floor(position) : position, size, sampler);
}

/* The two pixels around a coordinate, and the share of the second. */
struct span {
    int low, high;
    float weight;
};

static struct span linear_span(float coordinate, int size, uint sampler)
{
    float position = near_image(in_pixels(coordinate, size, sampler) - 0.5f, size), whole = floor(position);
    int low = whole;
    return (struct span){wrapped(low, size, sampler), wrapped(low + 1, size, sampler), position - whole};
}

static float4 blend(float4 low, float4 high, float weight)
{
#pragma OPENCL FP_CONTRACT ON
    return (1 - weight) * low + weight * high;
}

static LW_SHARED float4 filter_row(READ_PARAMETERS, struct span x, int y, int z)
{
    return blend(as_float4(lw_read_image(READ_ARGUMENTS, x.low, y, z)),
                 as_float4(lw_read_image(READ_ARGUMENTS, x.high, y, z)), x.weight);
}

static float4 filter_slice(READ_PARAMETERS, struct span x, struct span y, int z)
{
    return blend(filter_row(READ_ARGUMENTS, x, y.low, z), filter_row(READ_ARGUMENTS, x, y.high, z), y.weight);
}

static float4 filter(READ_PARAMETERS, float x, float y, float z, int layer)
{
    struct span across = linear_span(x, image->width, sampler);
    if (!(shape & LW_HAS_Y))
        return filter_row(READ_ARGUMENTS, across, 0, layer);
    struct span down = linear_span(y, image->height, sampler);
    if (!(shape & LW_HAS_Z))
        return filter_slice(READ_ARGUMENTS, across, down, layer);
    struct span deep = linear_span(z, image->depth, sampler);
    return blend(filter_slice(READ_ARGUMENTS, across, down, deep.low),
                 filter_slice(READ_ARGUMENTS, across, down, deep.high), deep.weight);
}

uint4 lw_sample_image(READ_PARAMETERS, float x, float y, float z)
{
    int layer = shape & LW_HAS_LAYERS ? lw_nearest_int(near_image(z, image->depth)) : 0;
    if (sampler & LW_SAMPLER_LINEAR)
        return as_uint4(filter(READ_ARGUMENTS, x, y, z, layer));
    return lw_read_image(READ_ARGUMENTS, nearest_index(x, image->width, sampler),
                         shape & LW_HAS_Y ? nearest_index(y, image->height, sampler) : 0,
                         shape & LW_HAS_Z ? nearest_index(z, image->depth, sampler) : layer);
}
