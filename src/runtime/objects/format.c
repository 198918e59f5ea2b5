#include "runtime/objects/format.h"

#include "runtime/base/thread.h"
#include "support/macros.h"

#include <CL/cl_half.h>
#include <math.h>
#include <string.h>

enum { RED, GREEN, BLUE, ALPHA, CHANNELS };

enum encoding { UNORM, SNORM, SIGNED, UNSIGNED, FLOATING, PACKED };

struct channel_type {
    cl_channel_type name;
    enum encoding encoding;
    unsigned bytes;          /* of a channel, or of a whole packed pixel */
    unsigned bits[CHANNELS]; /* if packed, from the highest to the lowest */
};

static const struct channel_type types[] = {
    {CL_SNORM_INT8, SNORM, 1, {0}},
    {CL_SNORM_INT16, SNORM, 2, {0}},
    {CL_UNORM_INT8, UNORM, 1, {0}},
    {CL_UNORM_INT16, UNORM, 2, {0}},
    {CL_UNORM_SHORT_565, PACKED, 2, {5, 6, 5}},
    {CL_UNORM_SHORT_555, PACKED, 2, {5, 5, 5}},
    {CL_UNORM_INT_101010, PACKED, 4, {10, 10, 10}},
    {CL_UNORM_INT_101010_2, PACKED, 4, {10, 10, 10, 2}},
    {CL_SIGNED_INT8, SIGNED, 1, {0}},
    {CL_SIGNED_INT16, SIGNED, 2, {0}},
    {CL_SIGNED_INT32, SIGNED, 4, {0}},
    {CL_UNSIGNED_INT8, UNSIGNED, 1, {0}},
    {CL_UNSIGNED_INT16, UNSIGNED, 2, {0}},
    {CL_UNSIGNED_INT32, UNSIGNED, 4, {0}},
    {CL_HALF_FLOAT, FLOATING, 2, {0}},
    {CL_FLOAT, FLOATING, 4, {0}},
};

/* Sets of channel types. */
#define TYPE(name) (1U << ((name) - CL_SNORM_INT8))
enum {
    READ_AS_FLOAT = TYPE(CL_SNORM_INT8) | TYPE(CL_SNORM_INT16) | TYPE(CL_UNORM_INT8) | TYPE(CL_UNORM_INT16) |
                    TYPE(CL_HALF_FLOAT) | TYPE(CL_FLOAT),
    BYTES = TYPE(CL_SNORM_INT8) | TYPE(CL_UNORM_INT8) | TYPE(CL_SIGNED_INT8) | TYPE(CL_UNSIGNED_INT8),
    PLAIN = READ_AS_FLOAT | BYTES | TYPE(CL_SIGNED_INT16) | TYPE(CL_SIGNED_INT32) | TYPE(CL_UNSIGNED_INT16) |
            TYPE(CL_UNSIGNED_INT32),
    PACKED_RGB = TYPE(CL_UNORM_SHORT_565) | TYPE(CL_UNORM_SHORT_555) | TYPE(CL_UNORM_INT_101010),
    DEPTHS = TYPE(CL_UNORM_INT16) | TYPE(CL_FLOAT),
};

struct channel_order {
    cl_channel_order name;
    unsigned count;
    unsigned char channels[CHANNELS]; /* in the order of memory */
    unsigned valid, supported;        /* sets of channel types */
    cl_channel_order linear;          /* the same without the sRGB curve, if it has that */
};

static const struct channel_order orders[] = {
    {CL_R, 1, {RED}, PLAIN, PLAIN, 0},
    {CL_A, 1, {ALPHA}, PLAIN, PLAIN, 0},
    {CL_RG, 2, {RED, GREEN}, PLAIN, PLAIN, 0},
    {CL_RA, 2, {RED, ALPHA}, PLAIN, PLAIN, 0},
    {CL_RGB, 3, {RED, GREEN, BLUE}, PACKED_RGB, PACKED_RGB, 0},
    {CL_RGBA, 4, {RED, GREEN, BLUE, ALPHA}, PLAIN | TYPE(CL_UNORM_INT_101010_2), PLAIN, 0},
    {CL_BGRA, 4, {BLUE, GREEN, RED, ALPHA}, BYTES, BYTES, 0},
    {CL_ARGB, 4, {ALPHA, RED, GREEN, BLUE}, BYTES, BYTES, 0},
    {CL_ABGR, 4, {ALPHA, BLUE, GREEN, RED}, BYTES, BYTES, 0},
    {CL_INTENSITY, 1, {RED}, READ_AS_FLOAT, READ_AS_FLOAT, 0},
    {CL_LUMINANCE, 1, {RED}, READ_AS_FLOAT, READ_AS_FLOAT, 0},
    {CL_DEPTH, 1, {RED}, DEPTHS, DEPTHS, 0},
    {CL_sRGBA, 4, {RED, GREEN, BLUE, ALPHA}, TYPE(CL_UNORM_INT8), TYPE(CL_UNORM_INT8), CL_RGBA},
    {CL_sBGRA, 4, {BLUE, GREEN, RED, ALPHA}, TYPE(CL_UNORM_INT8), TYPE(CL_UNORM_INT8), CL_BGRA},
    {CL_sRGB, 3, {0}, TYPE(CL_UNORM_INT8), 0, CL_RGB},
    {CL_sRGBx, 4, {0}, TYPE(CL_UNORM_INT8), 0, CL_RGBx},
    {CL_Rx, 2, {0}, PLAIN, 0, 0},
    {CL_RGx, 3, {0}, PLAIN, 0, 0},
    {CL_RGBx, 4, {0}, PACKED_RGB, 0, 0},
};

static const struct channel_type *type_of(cl_image_format format)
{
    for (size_t i = 0; i < LW_COUNT(types); i++)
        if (types[i].name == format.image_channel_data_type)
            return &types[i];
    return NULL;
}

static const struct channel_order *order_of(cl_image_format format)
{
    for (size_t i = 0; i < LW_COUNT(orders); i++)
        if (orders[i].name == format.image_channel_order)
            return &orders[i];
    return NULL;
}

size_t lw_pixel_size(cl_image_format format)
{
    const struct channel_type *type = type_of(format);
    const struct channel_order *order = order_of(format);
    if (!type || !order || !(order->valid & TYPE(type->name)))
        return 0;
    return type->encoding == PACKED ? type->bytes : type->bytes * order->count;
}

bool lw_format_is_supported(cl_image_format format, cl_mem_object_type type, cl_mem_flags flags)
{
    if (!lw_pixel_size(format))
        return false;
    const struct channel_order *order = order_of(format);
    if (order->name == CL_DEPTH && type != CL_MEM_OBJECT_IMAGE2D && type != CL_MEM_OBJECT_IMAGE2D_ARRAY)
        return false;
    /* Kernels do not write sRGB. */
    if (order->linear && flags & (CL_MEM_WRITE_ONLY | CL_MEM_READ_WRITE | CL_MEM_KERNEL_READ_AND_WRITE))
        return false;
    return order->supported & TYPE(format.image_channel_data_type);
}

size_t lw_supported_formats(cl_mem_object_type type, cl_mem_flags flags, cl_image_format formats[LW_MAX_FORMATS])
{
    size_t count = 0;
    for (size_t o = 0; o < LW_COUNT(orders); o++) {
        for (size_t t = 0; t < LW_COUNT(types) && count < LW_MAX_FORMATS; t++) {
            cl_image_format format = {orders[o].name, types[t].name};
            if (lw_format_is_supported(format, type, flags))
                formats[count++] = format;
        }
    }
    return count;
}

static cl_channel_order plain_order(cl_image_format format)
{
    const struct channel_order *order = order_of(format);
    if (order->name == CL_DEPTH)
        return CL_R;
    return order->linear ? order->linear : order->name;
}

bool lw_formats_are_compatible(cl_image_format a, cl_image_format b)
{
    return a.image_channel_data_type == b.image_channel_data_type && plain_order(a) == plain_order(b);
}

union channel {
    cl_float real;
    cl_int integer;
    cl_uint natural;
};

/* Rounds to nearest even, and takes NaN to 0. */
static cl_uint normalize(float value, float lowest, cl_uint scale)
{
    float clamped = isnan(value) ? 0 : fminf(fmaxf(value, lowest), 1);
    return (cl_uint)_mm_cvtss_si32(_mm_set_ss(clamped * (float)scale));
}

static float to_srgb(float value)
{
    return value > 0.0031308F ? (float)(1.055 * pow(value, 1 / 2.4) - 0.055) : value * 12.92F;
}

static cl_uint encode(const struct channel_type *type, union channel value)
{
    cl_uint most = UINT32_MAX >> (32 - 8 * type->bytes);
    cl_int most_signed = (cl_int)(most / 2);
    switch (type->encoding) {
    case UNORM:
        return normalize(value.real, 0, most);
    case SNORM:
        return normalize(value.real, -1, most / 2);
    case SIGNED:
        return (cl_uint)(value.integer < 0 ? LW_MAX(value.integer, -most_signed - 1)
                                           : LW_MIN(value.integer, most_signed));
    case UNSIGNED:
        return LW_MIN(value.natural, most);
    default:
        return type->bytes == sizeof(cl_half) ? cl_half_from_float(value.real, CL_HALF_RTE) : value.natural;
    }
}

void lw_pack_pixel(cl_image_format format, const void *color, unsigned char pixel[LW_MAX_PIXEL_BYTES])
{
    const struct channel_type *type = type_of(format);
    const struct channel_order *order = order_of(format);
    unsigned float_state = lw_float_state_reset();
    cl_uint bits = 0;
    for (unsigned i = 0; i < order->count; i++) {
        union channel value;
        memcpy(&value, (const union channel *)color + order->channels[i], sizeof value);
        if (order->linear && order->channels[i] != ALPHA)
            value.real = to_srgb(value.real);
        bool packed = type->encoding == PACKED;
        bits =
            packed ? bits << type->bits[i] | normalize(value.real, 0, (1U << type->bits[i]) - 1) : encode(type, value);
        memcpy(pixel + (packed ? 0 : i * type->bytes), &bits, type->bytes);
    }
    lw_float_state_restore(float_state);
}
