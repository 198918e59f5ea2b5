/* Images. A sampled image is a pair of pointers. SPIR-V's integers have no sign, and need none here: the built-in
 * functions for int and uint move the same bits. */
#include "compiler/frontend/spirv/reader.h"

#include <CL/cl.h>

struct image {
    const struct lw_spv_type *type;
    struct lw_spv_argument argument;
};

static struct image image_operand(struct lw_spv_reader *r)
{
    const struct lw_spv_type *type = lw_spv_type_of(r, 0);
    LLVMValueRef value = lw_spv_value(r, 0);
    if (type->opcode == SpvOpTypeSampledImage) {
        type = lw_spv_element(r, type);
        value = LLVMBuildExtractValue(r->unit.builder, value, 0, "");
    }
    lw_spv_require(r, type->opcode == SpvOpTypeImage, "%%%u is no image", lw_spv_word(r, 0));
    return (struct image){type, {value, .tag = type->name}};
}

static LLVMValueRef join(struct lw_spv_reader *r)
{
    lw_spv_require(r, r->now.type->opcode == SpvOpTypeSampledImage, "its type is no sampled image");
    LLVMValueRef pair = LLVMGetUndef(r->now.type->value);
    pair = LLVMBuildInsertValue(r->unit.builder, pair, image_operand(r).argument.value, 0, "");
    return LLVMBuildInsertValue(r->unit.builder, pair, lw_spv_typed(r, 1, lw_spv_pointer_type(r, LW_SPACE_CONSTANT)), 1,
                                "");
}

static LLVMValueRef image_of_pair(struct lw_spv_reader *r)
{
    return image_operand(r).argument.value;
}

/* The first `count` components, and zeros for those that it lacks. One alone is a scalar. */
static LLVMValueRef resized(struct lw_spv_reader *r, LLVMValueRef value, unsigned count)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (lw_is_vector(type) ? count > 1 && LLVMGetVectorSize(type) == count : count == 1)
        return value;
    LLVMValueRef whole = LLVMConstNull(LLVMVectorType(lw_lane_type(type), count)), part = value;
    for (unsigned i = 0; i < LW_MIN(count, lw_lanes_of_type(type)); i++) {
        if (lw_is_vector(type))
            part = LLVMBuildExtractElement(r->unit.builder, value, lw_int(r->unit.i32, i), "");
        whole = LLVMBuildInsertElement(r->unit.builder, whole, part, lw_int(r->unit.i32, i), "");
    }
    return count == 1 ? part : whole;
}

static LLVMValueRef coordinate(struct lw_spv_reader *r, const struct lw_spv_type *image)
{
    unsigned count = image->dimensions + image->has_layers;
    LLVMValueRef at = resized(r, lw_spv_operand(r, 1, LW_SPV_NUMBERS), count == 3 ? 4 : count);
    LLVMTypeRef type = LLVMTypeOf(at);
    return lw_spv_is(type, LW_SPV_FLOATS)
               ? LLVMBuildFPCast(r->unit.builder, at, lw_type_like(type, r->unit.f32), "")
               : LLVMBuildIntCast2(r->unit.builder, at, lw_type_like(type, r->unit.i32), true, "");
}

static bool is_first_level(struct lw_spv_reader *r, uint32_t index)
{
    LLVMValueRef level = lw_spv_operand(r, index, LW_SPV_INTEGER | LW_SPV_FLOAT);
    return LLVMIsAConstant(level) && LLVMIsNull(level);
}

static bool has_plain_operands(struct lw_spv_reader *r, uint32_t index)
{
    enum {
        HARMLESS = SpvImageOperandsLodMask | SpvImageOperandsSignExtendMask | SpvImageOperandsZeroExtendMask |
                   SpvImageOperandsNontemporalMask
    };
    uint32_t mask = index < r->now.count ? lw_spv_word(r, index) : 0;
    return !(mask & ~(uint32_t)HARMLESS) && (!(mask & SpvImageOperandsLodMask) || is_first_level(r, index + 1));
}

static LLVMValueRef refuse_operands(struct lw_spv_reader *r)
{
    return lw_spv_defer(r, "mipmaps, or image operands other than a Lod of 0");
}

/* Texels of half pass as floats, and the narrow integers as ints. */
static LLVMTypeRef texel_type(struct lw_spv_reader *r, const struct lw_spv_type *image, LLVMTypeRef given)
{
    LLVMTypeRef element = lw_spv_is(given, LW_SPV_FLOATS) ? r->unit.f32 : r->unit.i32;
    return image->is_depth ? element : LLVMVectorType(element, 4);
}

static LLVMValueRef converted(struct lw_spv_reader *r, LLVMValueRef texel, LLVMTypeRef type)
{
    texel = resized(r, texel, lw_lanes_of_type(type));
    type = lw_type_like(LLVMTypeOf(texel), lw_lane_type(type));
    return lw_spv_is(type, LW_SPV_FLOATS) ? LLVMBuildFPCast(r->unit.builder, texel, type, "")
                                          : LLVMBuildIntCast2(r->unit.builder, texel, type, false, "");
}

static LLVMValueRef read_texel(struct lw_spv_reader *r)
{
    struct image image = image_operand(r);
    LLVMTypeRef wanted = lw_spv_result(r, LW_SPV_NUMBERS), type = texel_type(r, image.type, wanted);
    if (!has_plain_operands(r, 2))
        return refuse_operands(r);
    const char *name = lw_spv_is(type, LW_SPV_FLOATS) ? "read_imagef" : "read_imagei";
    LLVMValueRef at = coordinate(r, image.type);
    if (r->now.opcode != SpvOpImageSampleExplicitLod)
        return converted(r, LW_SPV_CALL(r, name, "s", type, image.argument, {at}), wanted);
    lw_spv_require(r, lw_spv_type_of(r, 0)->opcode == SpvOpTypeSampledImage, "its image has no sampler");
    struct lw_spv_argument sampler = {LLVMBuildExtractValue(r->unit.builder, lw_spv_value(r, 0), 1, ""),
                                      .tag = "sampler"};
    return converted(r, LW_SPV_CALL(r, name, "s", type, image.argument, sampler, {at}), wanted);
}

static LLVMValueRef write_texel(struct lw_spv_reader *r)
{
    struct image image = image_operand(r);
    LLVMValueRef texel = lw_spv_operand(r, 2, LW_SPV_NUMBERS);
    if (!has_plain_operands(r, 3))
        return refuse_operands(r);
    texel = converted(r, texel, texel_type(r, image.type, LLVMTypeOf(texel)));
    const char *name = lw_spv_is(LLVMTypeOf(texel), LW_SPV_FLOATS) ? "write_imagef" : "write_imagei";
    return LW_SPV_CALL(r, name, "s", r->unit.nothing, image.argument, {coordinate(r, image.type)}, {texel});
}

/* SPIR-V counts orders and data types from 0, and OpenCL from the rule's code. */
static LLVMValueRef query_format(struct lw_spv_reader *r)
{
    LLVMValueRef value = LW_SPV_CALL(r, r->now.rule->name, "s", r->unit.i32, image_operand(r).argument);
    value = LLVMBuildSub(r->unit.builder, value, lw_int(r->unit.i32, r->now.rule->code), "");
    return LLVMBuildIntCast2(r->unit.builder, value, lw_spv_result(r, LW_SPV_INTEGER), false, "");
}

static LLVMValueRef query_size(struct lw_spv_reader *r)
{
    static const char *const names[] = {"get_image_width", "get_image_height", "get_image_depth"};
    struct image image = image_operand(r);
    LLVMTypeRef type = lw_spv_result(r, LW_SPV_INTEGERS), element = lw_lane_type(type);
    if (r->now.opcode == SpvOpImageQuerySizeLod && !is_first_level(r, 1))
        return refuse_operands(r);
    LLVMValueRef sizes = LLVMConstNull(LLVMVectorType(element, 4));
    for (unsigned i = 0; i < image.type->dimensions + image.type->has_layers; i++) {
        LLVMValueRef size = i < LW_MIN(image.type->dimensions, LW_COUNT(names))
                                ? LW_SPV_CALL(r, names[i], "s", r->unit.i32, image.argument)
                                : LW_SPV_CALL(r, "get_image_array_size", "s", r->unit.i64, image.argument);
        size = LLVMBuildIntCast2(r->unit.builder, size, element, false, "");
        sizes = LLVMBuildInsertElement(r->unit.builder, sizes, size, lw_int(r->unit.i32, i), "");
    }
    return resized(r, sizes, lw_lanes_of_type(type));
}

const struct lw_spv_rule lw_spv_image_rules[] = {
    {SpvOpSampledImage, join},
    {SpvOpImage, image_of_pair},
    {SpvOpImageRead, read_texel},
    {SpvOpImageFetch, read_texel},
    {SpvOpImageSampleExplicitLod, read_texel},
    {SpvOpImageWrite, write_texel},
    {SpvOpImageQueryFormat, query_format, CL_SNORM_INT8, "get_image_channel_data_type"},
    {SpvOpImageQueryOrder, query_format, CL_R, "get_image_channel_order"},
    {SpvOpImageQuerySize, query_size},
    {SpvOpImageQuerySizeLod, query_size},
    {0},
};
