/* What a group reads and writes together: asynchronous copies, and the blocks of cl_intel_subgroups. */
#include "compiler/frontend/spirv/reader.h"

/* The functions move elements by their size alone. */
static LLVMValueRef copy_async(struct lw_spv_reader *r)
{
    int64_t known;
    if (lw_constant(lw_spv_value(r, 0), &known) && known != SpvScopeWorkgroup)
        return lw_spv_defer(r, "an execution scope other than Workgroup");
    LLVMTypeRef element = lw_spv_stored(r, lw_spv_element(r, lw_spv_type_of(r, 1)));
    LLVMValueRef stride = lw_spv_unsigned(r, 4, r->unit.i64);
    struct lw_spv_argument to = {lw_spv_operand(r, 1, LW_SPV_POINTER), element},
                           from = {lw_spv_operand(r, 2, LW_SPV_POINTER), element},
                           count = {lw_spv_unsigned(r, 3, r->unit.i64)},
                           event = {lw_spv_typed(r, 5, r->unit.pointer), .tag = "event"};
    if (lw_constant(stride, &known) && known == 1)
        return LW_SPV_CALL(r, "async_work_group_copy", "u", r->unit.pointer, to, from, count, event);
    return LW_SPV_CALL(r, "async_work_group_strided_copy", "u", r->unit.pointer, to, from, count, {stride}, event);
}

static LLVMValueRef wait_for_copies(struct lw_spv_reader *r)
{
    LLVMValueRef count = lw_spv_unsigned(r, 1, r->unit.i32);
    return LW_SPV_CALL(r, "wait_group_events", "s", r->unit.nothing, {count}, {lw_spv_operand(r, 2, LW_SPV_POINTER)});
}

/* The four instructions of cl_intel_subgroups: read and write, of a buffer and then of an image. */
static LLVMValueRef block(struct lw_spv_reader *r)
{
    static const char *const suffixes[] = {[1] = "_uc", [2] = "_us", [4] = "", [8] = "_ul"};
    bool writes = !r->now.type, is_image = r->now.opcode >= SpvOpSubgroupImageBlockReadINTEL;
    LLVMValueRef data = writes ? lw_spv_operand(r, 1 + is_image, LW_SPV_NUMBERS) : NULL;
    LLVMTypeRef type = writes ? LLVMTypeOf(data) : lw_spv_result(r, LW_SPV_NUMBERS);
    LLVMTypeRef element = LLVMIntTypeInContext(r->unit.context, lw_lane_bits(type)), bits = lw_type_like(type, element);
    if (!lw_spv_scalar_name(bits, false))
        return lw_spv_defer(r, "blocks of this type");
    struct lw_spv_argument arguments[3] = {
        {lw_spv_operand(r, 0, LW_SPV_POINTER), element, is_image ? "image2d" : NULL}};
    if (is_image)
        arguments[1].value = lw_spv_operand(r, 1, LW_SPV_INTEGERS);
    if (writes)
        arguments[1 + is_image].value = lw_reinterpret(&r->unit, data, bits);
    const char *name = lw_spv_format(r, "intel_sub_group_block_%s%s%s", writes ? "write" : "read",
                                     suffixes[lw_lane_bits(type) / 8], lw_spv_length_name(r, type));
    LLVMValueRef value =
        lw_spv_call(r, name, is_image ? "usu" : "u", writes ? r->unit.nothing : bits, arguments, 1 + is_image + writes);
    return writes ? value : lw_reinterpret(&r->unit, value, type);
}

const struct lw_spv_rule lw_spv_group_memory_rules[] = {
    {SpvOpGroupAsyncCopy, copy_async},
    {SpvOpGroupWaitEvents, wait_for_copies},
    {SpvOpSubgroupBlockReadINTEL, block},
    {SpvOpSubgroupBlockWriteINTEL, block},
    {SpvOpSubgroupImageBlockReadINTEL, block},
    {SpvOpSubgroupImageBlockWriteINTEL, block},
    {0},
};
