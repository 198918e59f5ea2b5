/* Constants. The application's values for specialization constants are known by now, so those are plain ones. */
#include "compiler/frontend/spirv/llvm_gaps.h"
#include "compiler/frontend/spirv/reader.h"

static const struct lw_constant *specialization(struct lw_spv_reader *r)
{
    const struct lw_spv_id *id = r->now.result;
    if (r->now.opcode < SpvOpSpecConstantTrue || !lw_spv_has(id, LW_SPV_SPEC_ID))
        return NULL;
    return lw_map_get(&r->specialized, LLVMConstInt(r->unit.i32, id->marks->operands[LW_SPV_SPEC_ID], false));
}

static LLVMValueRef boolean(struct lw_spv_reader *r)
{
    const struct lw_constant *given = specialization(r);
    return LLVMConstInt(r->unit.i1, given ? given->value != 0 : (unsigned)r->now.rule->code, false);
}

LLVMValueRef lw_spv_literal(struct lw_spv_reader *r, uint32_t index, LLVMTypeRef type)
{
    uint64_t parts[2] = {0};
    for (uint32_t i = 0; i < LW_DIVIDE_UP(lw_lane_bits(type), 32); i++)
        parts[i / 2] |= (uint64_t)lw_spv_word(r, index + i) << i % 2 * 32;
    return LLVMConstIntOfArbitraryPrecision(type, LW_COUNT(parts), parts);
}

static LLVMValueRef number(struct lw_spv_reader *r)
{
    LLVMTypeRef type = lw_spv_result(r, LW_SPV_INTEGER | LW_SPV_FLOAT);
    LLVMTypeRef integer = LLVMIntTypeInContext(r->unit.context, lw_lane_bits(type));
    const struct lw_constant *given = specialization(r);
    return LLVMConstBitCast(
        given ? LLVMConstIntOfArbitraryPrecision(integer, 1, &given->value) : lw_spv_literal(r, 0, integer), type);
}

static LLVMValueRef null(struct lw_spv_reader *r)
{
    lw_spv_stored(r, r->now.type);
    return LLVMConstNull(r->now.type->value);
}

static LLVMValueRef undefined(struct lw_spv_reader *r)
{
    if (r->now.type->opcode == SpvOpTypeVoid)
        return NULL;
    lw_spv_stored(r, r->now.type);
    return LLVMGetUndef(r->now.type->value);
}

/* A sampler is the bits that OpenCL C gives it, as a pointer. */
static LLVMValueRef sampler(struct lw_spv_reader *r)
{
    uint32_t addressing = lw_spv_word(r, 0), is_normalized = lw_spv_word(r, 1), filter = lw_spv_word(r, 2);
    lw_spv_require(r,
                   addressing <= SpvSamplerAddressingModeRepeatMirrored && is_normalized <= 1 &&
                       filter <= SpvSamplerFilterModeLinear,
                   "it has an unknown mode");
    LLVMValueRef bits = lw_int(r->unit.i64, is_normalized | addressing << 1 | (filter + 1) << 4);
    return LLVMConstIntToPtr(bits, lw_spv_pointer_type(r, LW_SPACE_CONSTANT));
}

/* Calls through these are refused, so they need only differ. */
static LLVMValueRef function_pointer(struct lw_spv_reader *r)
{
    return LLVMConstIntToPtr(lw_int(r->unit.i64, lw_spv_word(r, 0)), lw_spv_result(r, LW_SPV_POINTER));
}

/* The opcodes from and to, which hold all that the specification allows. */
static bool can_be_constant(uint32_t opcode)
{
    static const uint32_t ranges[][2] = {
        {SpvOpAccessChain, SpvOpPtrAccessChain},
        {SpvOpInBoundsPtrAccessChain, SpvOpInBoundsPtrAccessChain},
        {SpvOpVectorShuffle, SpvOpCopyObject},
        {SpvOpConvertFToU, SpvOpFMod},
        {SpvOpLogicalEqual, SpvOpFUnordGreaterThanEqual},
        {SpvOpShiftRightLogical, SpvOpNot},
        {SpvOpPtrEqual, SpvOpPtrNotEqual},
        {LW_OP_UNTYPED_ACCESS_CHAIN, LW_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN},
        {LW_OP_UNTYPED_PTR_ACCESS_CHAIN, LW_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN},
        {SpvOpPtrCastToCrossWorkgroupINTEL, SpvOpCrossWorkgroupCastToPtrINTEL},
    };
    for (size_t i = 0; i < LW_COUNT(ranges); i++)
        if (opcode >= ranges[i][0] && opcode <= ranges[i][1])
            return true;
    return false;
}

/* LLVM's builder folds what the operation's own handler builds. */
static LLVMValueRef operation(struct lw_spv_reader *r)
{
    uint32_t opcode = lw_spv_word(r, 0);
    lw_spv_require(r, can_be_constant(opcode) && r->rules[opcode], "it cannot have %s", lw_spv_term(r, "Op", opcode));
    r->now.opcode = opcode;
    r->now.rule = r->rules[opcode];
    r->now.operands++;
    r->now.count--;
    LLVMValueRef value = r->now.rule->handler(r);
    if (!LLVMIsAConstant(value))
        lw_spv_refuse(r, lw_spv_format(r, "%s of these constants", lw_spv_term(r, "Op", opcode)));
    if (opcode == SpvOpBitcast && lw_spv_is(LLVMTypeOf(value), LW_SPV_NUMBERS))
        value = lw_fold_constant(r->unit.layout, value);
    return LLVMIsUndef(value) ? LLVMConstNull(LLVMTypeOf(value)) : value;
}

const struct lw_spv_rule lw_spv_constant_rules[] = {
    {SpvOpConstantTrue, boolean, true, .place = LW_SPV_OUTSIDE},
    {SpvOpConstantFalse, boolean, false, .place = LW_SPV_OUTSIDE},
    {SpvOpSpecConstantTrue, boolean, true, .place = LW_SPV_OUTSIDE},
    {SpvOpSpecConstantFalse, boolean, false, .place = LW_SPV_OUTSIDE},
    {SpvOpConstant, number, .place = LW_SPV_OUTSIDE},
    {SpvOpSpecConstant, number, .place = LW_SPV_OUTSIDE},
    {SpvOpConstantComposite, lw_spv_construct, .place = LW_SPV_OUTSIDE},
    {SpvOpSpecConstantComposite, lw_spv_construct, .place = LW_SPV_OUTSIDE},
    {SpvOpConstantNull, null, .place = LW_SPV_OUTSIDE},
    {SpvOpConstantSampler, sampler, .place = LW_SPV_OUTSIDE},
    {SpvOpConstantFunctionPointerINTEL, function_pointer, .place = LW_SPV_ANYWHERE},
    {SpvOpSpecConstantOp, operation, .place = LW_SPV_OUTSIDE},
    {SpvOpUndef, undefined, .place = LW_SPV_ANYWHERE},
    {LW_OP_POISON, undefined, .place = LW_SPV_ANYWHERE},
    {0},
};
