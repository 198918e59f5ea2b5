/* One pixel to and from its colour. A pixel moves as whole words, which shifts take apart: a gather costs as much for
 * a byte as for a word. */
#include "builtins/image/access.h"

#define FLOATS(vector) __builtin_convertvector(vector, float4)

/* In a layout, the numbers below these are the places of the pixel's channels. */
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

uint lw_pixel_bytes(uint format)
{
    uint4 bits = channel_bits(LW_IMAGE_TYPE(format));
    return (bits.x + bits.y + bits.z + bits.w) * channel_count(LW_IMAGE_ORDER(format)) / 32;
}

static uint4 channel_offsets(uint4 bits)
{
    return (uint4)(0, bits.x, bits.x + bits.y, bits.x + bits.y + bits.z);
}

static uint4 greatest(uint4 bits)
{
    return bits == 0 ? 0 : (uint4)~0u >> (32 - bits);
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

/* The power 2.4 is the square times the fifth root of the square, which Newton's method finds from the power 3/8. */
static float3 linear_light(float3 srgb)
{
    float3 base = (srgb + 0.055f) / 1.055f, square = base * base;
    float3 quarter = __builtin_elementwise_sqrt(__builtin_elementwise_sqrt(base));
    float3 root = quarter * __builtin_elementwise_sqrt(quarter);
#pragma unroll
    for (int step = 0; step < 3; step++)
        root = 0.8f * root + 0.2f * square / ((root * root) * (root * root));
    return srgb == 1 ? 1 : srgb <= 0.04045f ? srgb / 12.92f : square * root;
}

/* The rounded reciprocals bring every greatest value to exactly 1. */
static uint4 decode(uint4 words, uint type)
{
    uint4 bits = channel_bits(type);
    uint4 fields = (bits.x == 32 ? words : bits.x == 16 ? words.xxyy : words.xxxx) >> channel_offsets(bits);
    int4 with_sign = as_int4(fields << (32 - bits)) >> as_int4(32 - bits);
    fields &= greatest(bits);
    if (is_unsigned_integer(type) || type == CLK_FLOAT)
        return fields;
    if (is_signed_integer(type))
        return as_uint4(with_sign);
    if (type == CLK_HALF_FLOAT)
        return as_uint4(FLOATS(as_half4(__builtin_convertvector(fields, ushort4))));
    if (is_signed_normalized(type)) {
        int4 one = as_int4(greatest(bits - 1));
        return as_uint4(FLOATS(__builtin_elementwise_max(with_sign, -one)) * (1 / FLOATS(one)));
    }
    return as_uint4(FLOATS(as_int4(fields)) * (1 / FLOATS(greatest(bits))));
}

/* A pixel of zeros has the border colour in every format. */
uint4 lw_load_pixel(lw_image_pointer image, uint format, int x, int y, int z, bool inside)
{
    uint order = LW_IMAGE_ORDER(format), type = LW_IMAGE_TYPE(format), bytes = lw_pixel_bytes(format);
    global const uchar *address = pixel_address(image, bytes, x, y, z);
    uint one = is_signed_integer(type) || is_unsigned_integer(type) ? 1 : as_uint(1.0f);
    uint8 channels = (uint8)(decode(inside ? load_words(address, bytes) : 0, type), 0, one, 0, 0);
    if (order == CLK_sRGBA || order == CLK_sBGRA)
        channels.s012 = as_uint3(linear_light(as_float3(channels.s012)));
    int4 places = layout(order);
    return (uint4)(channels[places.x], channels[places.y], channels[places.z], channels[places.w]);
}

/* NaN gives `least`. */
static uint4 nearest_within(float4 x, float4 least, float4 greatest)
{
    x = x > least ? x : least;
    x = x < greatest ? x : greatest;
    return (uint4)(lw_nearest_int(x.x), lw_nearest_int(x.y), lw_nearest_int(x.z), lw_nearest_int(x.w));
}

static uint4 encode(uint4 channels, uint type, uint4 bits)
{
    float4 value = as_float4(channels);
    int4 most = as_int4(greatest(bits - 1));
    if (type == CLK_FLOAT)
        return channels;
    if (type == CLK_HALF_FLOAT)
        return __builtin_convertvector(as_ushort4(__builtin_convertvector(value, half4)), uint4);
    if (is_unsigned_integer(type))
        return __builtin_elementwise_min(channels, greatest(bits));
    if (is_signed_integer(type)) {
        int4 clamped = __builtin_elementwise_min(__builtin_elementwise_max(as_int4(channels), ~most), most);
        return as_uint4(clamped) & greatest(bits);
    }
    if (is_signed_normalized(type))
        return nearest_within(value == value ? value * FLOATS(most) : 0, FLOATS(~most), FLOATS(most)) & greatest(bits);
    return nearest_within(value * FLOATS(greatest(bits)), 0, FLOATS(greatest(bits)));
}

void lw_store_pixel(lw_image_pointer image, uint format, int x, int y, int z, uint4 colour)
{
    uint order = LW_IMAGE_ORDER(format), type = LW_IMAGE_TYPE(format), bytes = lw_pixel_bytes(format);
    int4 places = layout(order == CLK_INTENSITY || order == CLK_LUMINANCE ? CLK_R : order);
    uint8 channels = 0;
    channels[places.x] = colour.x;
    channels[places.y] = colour.y;
    channels[places.z] = colour.z;
    channels[places.w] = colour.w;
    uint4 bits = channel_bits(type), fields = encode(channels.lo, type, bits) << channel_offsets(bits);
    uint2 pairs = fields.even | fields.odd;
    uint4 words = bits.x == 32 ? fields : bits.x == 16 ? pairs.xyxy : pairs.x | pairs.y;
    store_words(pixel_address(image, bytes, x, y, z), bytes, words);
}
