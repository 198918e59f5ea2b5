/* One pixel to and from its colour. A pixel moves as whole words, which shifts take apart: a gather costs as much for
 * a byte as for a word. */
#include "builtins/image/access.h"

/* Where a layout has a number, it is the place of a channel in the pixel. */
enum { ZERO = 4, ONE = 5 };

/* The source of red, green, blue and alpha. */
static int4 layout(uint order)
{
    switch (order) {
    case CLK_R:
    case CLK_DEPTH:
        return (int4)(0, ZERO, ZERO, ONE);
    case CLK_A:
        return (int4)(ZERO, ZERO, ZERO, 0);
    case CLK_INTENSITY:
        return (int4)(0, 0, 0, 0);
    case CLK_LUMINANCE:
        return (int4)(0, 0, 0, ONE);
    case CLK_RG:
        return (int4)(0, 1, ZERO, ONE);
    case CLK_RA:
        return (int4)(0, ZERO, ZERO, 1);
    case CLK_RGB:
        return (int4)(2, 1, 0, ONE);
    case CLK_BGRA:
    case CLK_sBGRA:
        return (int4)(2, 1, 0, 3);
    case CLK_ARGB:
        return (int4)(1, 2, 3, 0);
    case CLK_ABGR:
        return (int4)(3, 2, 1, 0);
    default:
        return (int4)(0, 1, 2, 3);
    }
}

static uint channel_count(uint order)
{
    switch (order) {
    case CLK_R:
    case CLK_A:
    case CLK_INTENSITY:
    case CLK_LUMINANCE:
    case CLK_DEPTH:
        return 1;
    case CLK_RG:
    case CLK_RA:
        return 2;
    default:
        return 4;
    }
}

/* The bits of each channel, from the lowest up. A packed type's fourth channel is its padding. */
static uint4 channel_bits(uint type)
{
    switch (type) {
    case CLK_UNORM_SHORT_565:
        return (uint4)(5, 6, 5, 0);
    case CLK_UNORM_SHORT_555:
        return (uint4)(5, 5, 5, 1);
    case CLK_UNORM_INT_101010:
        return (uint4)(10, 10, 10, 2);
    case CLK_SNORM_INT8:
    case CLK_UNORM_INT8:
    case CLK_SIGNED_INT8:
    case CLK_UNSIGNED_INT8:
        return 8;
    case CLK_SIGNED_INT32:
    case CLK_UNSIGNED_INT32:
    case CLK_FLOAT:
        return 32;
    default:
        return 16;
    }
}

static bool is_signed_integer(uint type)
{
    return type >= CLK_SIGNED_INT8 && type <= CLK_SIGNED_INT32;
}

static bool is_unsigned_integer(uint type)
{
    return type >= CLK_UNSIGNED_INT8 && type <= CLK_UNSIGNED_INT32;
}

static bool is_signed_normalized(uint type)
{
    return type == CLK_SNORM_INT8 || type == CLK_SNORM_INT16;
}

static uint pixel_bytes(uint format)
{
    uint4 bits = channel_bits(LW_IMAGE_TYPE(format));
    return (bits.x + bits.y + bits.z + bits.w) * channel_count(LW_IMAGE_ORDER(format)) / 32;
}

static uint4 channel_offsets(uint4 bits)
{
    return (uint4)(0, bits.x, bits.x + bits.y, bits.x + bits.y + bits.z);
}

static uint greatest(uint bits)
{
    return (1ul << bits) - 1;
}

static global uchar *pixel_address(lw_image_pointer image, uint bytes, long x, long y, long z)
{
    return image->data + (z * (long)image->slice_pitch + y * (long)image->row_pitch + x * bytes);
}

static uint4 load_words(global const uchar *address, uint bytes)
{
    global const uint *words = (global const uint *)address;
    switch (bytes) {
    case 1:
        return *address;
    case 2:
        return *(global const ushort *)address;
    case 4:
        return words[0];
    case 8:
        return (uint4)(words[0], words[1], 0, 0);
    default:
        return (uint4)(words[0], words[1], words[2], words[3]);
    }
}

static void store_words(global uchar *address, uint bytes, uint4 words)
{
    if (bytes == 1)
        *address = words.x;
    else if (bytes == 2)
        *(global ushort *)address = words.x;
    else
        ((global uint *)address)[0] = words.x;
    if (bytes >= 8)
        ((global uint *)address)[1] = words.y;
    if (bytes == 16) {
        ((global uint *)address)[2] = words.z;
        ((global uint *)address)[3] = words.w;
    }
}

static float linear_light(float srgb)
{
    float curve = powr((srgb + 0.055f) / 1.055f, 2.4f);
    return srgb == 1 ? 1 : srgb <= 0.04045f ? srgb / 12.92f : curve;
}

/* The rounded reciprocals bring every greatest value to exactly 1. */
static uint decode(uint field, uint type, uint bits, bool srgb)
{
    int with_sign = (int)(field << (32 - bits)) >> (32 - bits);
    field &= greatest(bits);
    if (is_unsigned_integer(type) || type == CLK_FLOAT)
        return field;
    if (is_signed_integer(type))
        return with_sign;
    if (type == CLK_HALF_FLOAT)
        return as_uint((float)as_half((ushort)field));
    if (is_signed_normalized(type))
        return as_uint(max(with_sign, -(int)greatest(bits - 1)) * (1.0f / greatest(bits - 1)));
    float value = (int)field * (1.0f / greatest(bits));
    return as_uint(srgb ? linear_light(value) : value);
}

static int nearest_within(float x, float least, float greatest)
{
    x = x > least ? x : least;
    return lw_nearest_int(x < greatest ? x : greatest);
}

static uint encode(uint component, uint type, uint bits)
{
    float value = as_float(component);
    int signed_greatest = greatest(bits - 1);
    if (type == CLK_FLOAT)
        return component;
    if (type == CLK_HALF_FLOAT)
        return as_ushort((half)value);
    if (is_unsigned_integer(type))
        return min(component, greatest(bits));
    if (is_signed_integer(type))
        return clamp((int)component, ~signed_greatest, signed_greatest) & greatest(bits);
    if (is_signed_normalized(type)) {
        float scaled = value == value ? value * signed_greatest : 0;
        return nearest_within(scaled, ~signed_greatest, signed_greatest) & greatest(bits);
    }
    return nearest_within(value * greatest(bits), 0, greatest(bits));
}

static LW_SHARED uint component(uint4 words, uint type, int source, bool srgb)
{
    if (source == ZERO)
        return 0;
    if (source == ONE)
        return is_signed_integer(type) || is_unsigned_integer(type) ? 1 : as_uint(1.0f);
    uint4 bits = channel_bits(type);
    uint offset = channel_offsets(bits)[source];
    return decode(words[offset / 32] >> offset, type, bits[source], srgb);
}

/* A pixel of zeros has the border colour in every format. */
uint4 lw_load_pixel(lw_image_pointer image, uint format, int x, int y, int z, bool inside)
{
    uint order = LW_IMAGE_ORDER(format), type = LW_IMAGE_TYPE(format), bytes = pixel_bytes(format);
    global const uchar *address = pixel_address(image, bytes, x, y, z);
    uint4 words = inside ? load_words(address, bytes) : 0;
    int4 sources = layout(order);
    bool srgb = order == CLK_sRGBA || order == CLK_sBGRA;
    return (uint4)(component(words, type, sources.x, srgb), component(words, type, sources.y, srgb),
                   component(words, type, sources.z, srgb), component(words, type, sources.w, false));
}

static LW_SHARED uint4 with_component(uint4 words, uint type, int place, uint value)
{
    if (place >= ZERO)
        return words;
    uint4 bits = channel_bits(type);
    uint offset = channel_offsets(bits)[place];
    words[offset / 32] |= encode(value, type, bits[place]) << offset;
    return words;
}

void lw_store_pixel(lw_image_pointer image, uint format, int x, int y, int z, uint4 colour)
{
    uint order = LW_IMAGE_ORDER(format), type = LW_IMAGE_TYPE(format), bytes = pixel_bytes(format);
    int4 places = layout(order == CLK_INTENSITY || order == CLK_LUMINANCE ? CLK_R : order);
    uint4 words = with_component(0, type, places.x, colour.x);
    words = with_component(words, type, places.y, colour.y);
    words = with_component(words, type, places.z, colour.z);
    words = with_component(words, type, places.w, colour.w);
    store_words(pixel_address(image, bytes, x, y, z), bytes, words);
}
