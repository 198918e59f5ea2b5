/* The types of images, samplers, events and the like. They are pointers, as portable.h asks. */
#include "compiler/frontend/spirv/reader.h"

static LLVMValueRef image_type(struct lw_spv_reader *r)
{
    uint32_t dim = lw_spv_word(r, 1);
    if ((dim > SpvDim3D && dim != SpvDimBuffer) || lw_spv_word(r, 4))
        lw_spv_refuse(r, "multisampled images, or a Dim other than 1D, 2D, 3D and Buffer");
    struct lw_spv_type *type = lw_spv_define_type(r, r->now.result, lw_spv_pointer_type(r, LW_SPACE_GLOBAL));
    type->dimensions = dim == SpvDimBuffer ? 1 : dim + 1;
    type->is_depth = lw_spv_word(r, 2) == 1;
    type->has_layers = lw_spv_word(r, 3);
    type->access = r->now.count > 7 ? lw_spv_word(r, 7) : SpvAccessQualifierReadOnly;
    lw_spv_require(r, type->access <= SpvAccessQualifierReadWrite, "its access qualifier is unknown");
    lw_spv_require(r, (!type->is_depth || dim == SpvDim2D) && (!type->has_layers || dim <= SpvDim2D),
                   "OpenCL has no such image");
    type->name = lw_spv_format(r, "image%ud%s%s%s", type->dimensions, dim == SpvDimBuffer ? "_buffer" : "",
                               type->has_layers ? "_array" : "", type->is_depth ? "_depth" : "");
    return NULL;
}

static LLVMValueRef sampled_image_type(struct lw_spv_reader *r)
{
    struct lw_spv_id *image = lw_spv_id(r, 0, LW_SPV_TYPE);
    lw_spv_require(r, image->type->opcode == SpvOpTypeImage, "%%%u is no image type", image->number);
    LLVMTypeRef pair[] = {image->type->value, lw_spv_pointer_type(r, LW_SPACE_CONSTANT)};
    lw_spv_define_type(r, r->now.result, LLVMStructTypeInContext(r->unit.context, pair, LW_COUNT(pair), false))
        ->element = image;
    return NULL;
}

/* The rule's code is the address space, and its name that of OpenCL C less "_t". */
static LLVMValueRef handle_type(struct lw_spv_reader *r)
{
    lw_spv_define_type(r, r->now.result, lw_spv_pointer_type(r, (unsigned)r->now.rule->code))->name = r->now.rule->name;
    return NULL;
}

static LLVMValueRef pipe_type(struct lw_spv_reader *r)
{
    handle_type(r);
    r->now.result->type->access = lw_spv_word(r, 0);
    lw_spv_require(r, r->now.result->type->access <= SpvAccessQualifierReadWrite, "its access qualifier is unknown");
    return NULL;
}

const struct lw_spv_rule lw_spv_handle_rules[] = {
    {SpvOpTypeImage, image_type, .place = LW_SPV_OUTSIDE},
    {SpvOpTypeSampledImage, sampled_image_type, .place = LW_SPV_OUTSIDE},
    {SpvOpTypeSampler, handle_type, LW_SPACE_CONSTANT, "sampler", LW_SPV_OUTSIDE},
    {SpvOpTypeEvent, handle_type, LW_SPACE_PRIVATE, "event", LW_SPV_OUTSIDE},
    {SpvOpTypeDeviceEvent, handle_type, LW_SPACE_PRIVATE, "clk_event", LW_SPV_OUTSIDE},
    {SpvOpTypeReserveId, handle_type, LW_SPACE_PRIVATE, "reserve_id", LW_SPV_OUTSIDE},
    {SpvOpTypeQueue, handle_type, LW_SPACE_PRIVATE, "queue", LW_SPV_OUTSIDE},
    {SpvOpTypePipe, pipe_type, LW_SPACE_GLOBAL, "pipe", LW_SPV_OUTSIDE},
    {SpvOpTypeNamedBarrier, handle_type, LW_SPACE_LOCAL, "named_barrier", LW_SPV_OUTSIDE},
    {0},
};
