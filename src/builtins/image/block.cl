/* The block reads and writes of cl_intel_subgroups. In a buffer, component i of all lanes is the i-th run of memory;
 * in an image it is the i-th row. */
#include "builtins/image/access.h"

typedef global const struct ocl_image2d *image2d;

LW_HELPER int pixel_bytes(lw_image_pointer image)
{
    return lw_pixel_bytes(lw_image_format(image));
}

/* Past an edge of the image, each word is the one at that edge. */
LW_HELPER global uchar *nearest_byte(lw_image_pointer image, int x, int y)
{
    int length = image->width * pixel_bytes(image);
    int inside = x < 0 ? x & 3 : x >= length ? ((length - 1) & ~3) + (x & 3) : x;
    return image->data + clamp(y, 0, image->height - 1) * image->row_pitch + min(inside, length - 1);
}

LW_HELPER bool is_inside(lw_image_pointer image, int x, int y, int bytes)
{
    return x >= 0 && x + bytes <= image->width * pixel_bytes(image) && y >= 0 && y < image->height;
}

#define PIECES(type, bits) \
    LW_HELPER type read_##type(lw_image_pointer image, int2 at, int row) \
    { \
        int x = at.x + lw_lane() * sizeof(type), y = at.y + row; \
        if (is_inside(image, x, y, sizeof(type))) \
            return *(global type *)(image->data + y * image->row_pitch + x); \
        type value = 0; \
        for (uint i = 0; i < sizeof(type); i++) \
            value |= (type) * nearest_byte(image, x + i, y) << 8 * i; \
        return value; \
    } \
    LW_HELPER void write_##type(lw_image_pointer image, int2 at, int row, type value) \
    { \
        int x = at.x + lw_lane() * sizeof(type), y = at.y + row; \
        if (is_inside(image, x, y, sizeof(type))) { \
            *(global type *)(image->data + y * image->row_pitch + x) = value; \
            return; \
        } \
        for (uint i = 0; i < sizeof(type); i++) \
            if (is_inside(image, x + i, y, 1)) \
                *nearest_byte(image, x + i, y) = value >> 8 * i; \
    }

LW_EACH_UNSIGNED(PIECES)

#define EACH_PART(type, length, statement) \
    union { \
        type##length whole; \
        type parts[length + 0 ? length + 0 : 1]; \
    } block = {whole}; \
    _Pragma("unroll") for (uint i = 0; i < sizeof block.parts / sizeof(type); i++) statement

#define BLOCKS(suffix, type, length) \
    LW_BUILTIN type##length intel_sub_group_block_read##suffix##length(global const type *p) \
    { \
        type##length whole = 0; \
        EACH_PART(type, length, block.parts[i] = p[lw_lane() + i * get_max_sub_group_size()]); \
        return block.whole; \
    } \
    LW_BUILTIN void intel_sub_group_block_write##suffix##length(global type *p, type##length whole) \
    { \
        EACH_PART(type, length, p[lw_lane() + i * get_max_sub_group_size()] = block.parts[i]); \
    } \
    LW_BUILTIN type##length intel_sub_group_block_read##suffix##length(image2d image, int2 at) \
    { \
        type##length whole = 0; \
        EACH_PART(type, length, block.parts[i] = read_##type((lw_image_pointer)image, at, i)); \
        return block.whole; \
    } \
    LW_BUILTIN void intel_sub_group_block_write##suffix##length(image2d image, int2 at, type##length whole) \
    { \
        EACH_PART(type, length, write_##type((lw_image_pointer)image, at, i, block.parts[i])); \
    }
#define UP_TO_8(suffix, type) \
    BLOCKS(suffix, type, ) BLOCKS(suffix, type, 2) BLOCKS(suffix, type, 4) BLOCKS(suffix, type, 8)

UP_TO_8(, uint)
UP_TO_8(_ui, uint)
UP_TO_8(_uc, uchar)
UP_TO_8(_us, ushort)
UP_TO_8(_ul, ulong)
BLOCKS(_uc, uchar, 16)
BLOCKS(_us, ushort, 16)
BLOCKS(_ul, ulong, 16) /* which only Clang declares, from 23 on */
