#include "api/image_shape.h"

#include "runtime/objects/format.h"

static const struct lw_image_shape shapes[] = {
    {CL_MEM_OBJECT_IMAGE1D, .max_size = LW_MAX_IMAGE_2D},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, .max_size = LW_MAX_IMAGE_BUFFER},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, .has_layers = true, .max_size = LW_MAX_IMAGE_2D},
    {CL_MEM_OBJECT_IMAGE2D, .has_rows = true, .max_size = LW_MAX_IMAGE_2D},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, .has_rows = true, .has_layers = true, .max_size = LW_MAX_IMAGE_2D},
    {CL_MEM_OBJECT_IMAGE3D, .has_rows = true, .has_depth = true, .max_size = LW_MAX_IMAGE_3D},
};

const struct lw_image_shape *lw_image_shape(cl_mem_object_type type)
{
    for (size_t i = 0; i < LW_COUNT(shapes); i++)
        if (shapes[i].type == type)
            return &shapes[i];
    return NULL;
}

cl_image_format lw_format_of(cl_mem image)
{
    return (cl_image_format){LW_IMAGE_ORDER(image->image.format), LW_IMAGE_TYPE(image->image.format)};
}

cl_int lw_complete_pitches(const struct lw_image_shape *shape, struct lw_box box, cl_int code, struct lw_place *place)
{
    size_t slice_size;
    if (!place->row_pitch)
        place->row_pitch = box.width;
    if (place->row_pitch < box.width || __builtin_mul_overflow(place->row_pitch, box.rows, &slice_size))
        return lw_fail(code, "a row pitch of %zu does not suit rows of %zu bytes", place->row_pitch, box.width);
    if (!place->slice_pitch || !(shape->has_depth || shape->has_layers))
        place->slice_pitch = slice_size;
    if (place->slice_pitch < slice_size)
        return lw_fail(code, "a slice pitch of %zu is too small for slices of %zu bytes", place->slice_pitch,
                       slice_size);
    return CL_SUCCESS;
}

cl_int lw_locate_in_image(cl_mem image, const size_t *origin, const size_t *region, struct lw_place *place,
                          struct lw_box *box)
{
    if (!origin || !region)
        return lw_fail(CL_INVALID_VALUE, "an origin or the region is NULL");
    const struct lw_image *layout = &image->image;
    /* The API counts the layers of a 1D array in its second coordinate. */
    int y = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 2 : 1, z = 3 - y;
    size_t sizes[3] = {layout->width};
    sizes[y] = layout->height;
    sizes[z] = layout->depth;
    for (int i = 0; i < 3; i++)
        if (region[i] == 0 || origin[i] > sizes[i] || region[i] > sizes[i] - origin[i])
            return lw_fail(CL_INVALID_VALUE, "in dimension %d, origin %zu and size %zu do not fit the image's %zu", i,
                           origin[i], region[i], sizes[i]);
    size_t pixel = lw_pixel_size(lw_format_of(image));
    size_t offset = origin[0] * pixel + origin[y] * layout->row_pitch + origin[z] * layout->slice_pitch;
    *place = (struct lw_place){image->data + offset, layout->row_pitch, layout->slice_pitch, image};
    *box = (struct lw_box){region[0] * pixel, region[y], region[z]};
    return CL_SUCCESS;
}
