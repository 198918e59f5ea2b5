/* Conversions of numbers and pointers. Those that round or saturate are OpenCL C's convert_ functions. */
#include "compiler/frontend/spirv/reader.h"

static unsigned class_of(char letter)
{
    return letter == 'f' ? LW_SPV_FLOATS : LW_SPV_INTEGERS;
}

static LLVMValueRef cast_number(struct lw_spv_reader *r, LLVMValueRef value, LLVMTypeRef type, char from, char to)
{
    LLVMBuilderRef builder = r->unit.builder;
    if (from == 'f' && to == 'f')
        return LLVMBuildFPCast(builder, value, type, "");
    if (from == 'f')
        return LLVMBuildCast(builder, to == 's' ? LLVMFPToSI : LLVMFPToUI, value, type, "");
    if (to == 'f')
        return LLVMBuildCast(builder, from == 's' ? LLVMSIToFP : LLVMUIToFP, value, type, "");
    return LLVMBuildIntCast2(builder, value, type, from == 's', "");
}

/* The rule's name has a letter each for the operand and the result: float, signed or unsigned. */
static LLVMValueRef convert(struct lw_spv_reader *r)
{
    const struct lw_spv_id *id = r->now.result;
    char from = r->now.rule->name[0], to = r->now.rule->name[1];
    LLVMValueRef value = lw_spv_operand(r, 0, class_of(from));
    LLVMTypeRef type = lw_spv_result(r, class_of(to));
    lw_spv_require(r, lw_type_like(LLVMTypeOf(value), lw_lane_type(type)) == type, "it changes the length of a vector");
    bool saturates = to != 'f' && (lw_spv_has(id, LW_SPV_SATURATED) || (from != 'f' && from != to));
    bool rounds = lw_spv_has(id, LW_SPV_ROUNDING) && (from == 'f' || to == 'f');
    if (!saturates && !rounds)
        return cast_number(r, value, type, from, to);
    const char *scalar = lw_spv_scalar_name(type, to == 's');
    if (!scalar || !r->block)
        return lw_spv_defer(r, "rounding or saturation of constants, or to an integer of this width");
    const char *name =
        lw_spv_format(r, "convert_%s%s%s%s", scalar, lw_spv_length_name(r, type), saturates ? "_sat" : "",
                      rounds ? lw_spv_rounding_name(r, id->marks->operands[LW_SPV_ROUNDING]) : "");
    return LW_SPV_CALL(r, name, from == 's' ? "s" : "u", type, {value});
}

static LLVMValueRef to_address(struct lw_spv_reader *r)
{
    LLVMValueRef address = LLVMBuildPtrToInt(r->unit.builder, lw_spv_operand(r, 0, LW_SPV_POINTER), r->unit.i64, "");
    return LLVMBuildIntCast2(r->unit.builder, address, lw_spv_result(r, LW_SPV_INTEGER), false, "");
}

static LLVMValueRef from_address(struct lw_spv_reader *r)
{
    return LLVMBuildIntToPtr(r->unit.builder, lw_spv_unsigned(r, 0, r->unit.i64), lw_spv_result(r, LW_SPV_POINTER), "");
}

/* LLVM does not assume that null stays null. */
LLVMValueRef lw_spv_cast_pointer(struct lw_spv_reader *r, LLVMValueRef pointer, LLVMTypeRef type)
{
    return LLVMIsAConstantPointerNull(pointer) ? LLVMConstNull(type)
                                               : LLVMBuildPointerCast(r->unit.builder, pointer, type, "");
}

static LLVMValueRef cast_pointer(struct lw_spv_reader *r)
{
    r->now.result->is_volatile = lw_spv_id(r, 0, LW_SPV_VALUE)->is_volatile;
    return lw_spv_cast_pointer(r, lw_spv_operand(r, 0, LW_SPV_POINTER), lw_spv_result(r, LW_SPV_POINTER));
}

static LLVMValueRef generic_operand(struct lw_spv_reader *r)
{
    return lw_spv_cast_pointer(r, lw_spv_operand(r, 0, LW_SPV_POINTER), lw_spv_pointer_type(r, LW_GENERIC_SPACE));
}

static LLVMValueRef cast_if_inside(struct lw_spv_reader *r)
{
    static const char *const symbols[LW_GENERIC_SPACE + 1] = {
        [LW_SPACE_PRIVATE] = "__to_private", [LW_SPACE_GLOBAL] = "__to_global", [LW_SPACE_LOCAL] = "__to_local"};
    LLVMTypeRef type = lw_spv_result(r, LW_SPV_POINTER);
    const char *symbol = symbols[LLVMGetPointerAddressSpace(type)];
    lw_spv_require(r, symbol, "it cannot cast to this storage class");
    LLVMValueRef pointer = generic_operand(r);
    LLVMTypeRef signature = LLVMFunctionType(type, (LLVMTypeRef[]){LLVMTypeOf(pointer)}, 1, false);
    return lw_spv_build_call(r, lw_spv_declare(r, symbol, signature), &pointer, 1);
}

/* The flags of a fence are the bits of the semantics from WorkgroupMemory on. */
static LLVMValueRef semantics_of_pointer(struct lw_spv_reader *r)
{
    LLVMValueRef flags = LW_SPV_CALL(r, "get_fence", "u", r->unit.i32, {generic_operand(r)});
    return LLVMBuildShl(r->unit.builder, flags, lw_int(r->unit.i32, SpvMemorySemanticsWorkgroupMemoryShift), "");
}

static LLVMValueRef bitcast(struct lw_spv_reader *r)
{
    LLVMValueRef value = lw_spv_operand(r, 0, LW_SPV_NUMBERS | LW_SPV_POINTER);
    LLVMTypeRef from = LLVMTypeOf(value), to = lw_spv_result(r, LW_SPV_NUMBERS | LW_SPV_POINTER);
    if (lw_is_pointer(from) && lw_is_pointer(to))
        return cast_pointer(r);
    lw_spv_require(r, LLVMSizeOfTypeInBits(r->unit.layout, from) == LLVMSizeOfTypeInBits(r->unit.layout, to),
                   "it changes the number of bits");
    return lw_reinterpret(&r->unit, value, to);
}

/* Rounds to the nearest or even number, and keeps a NaN one. */
static LLVMValueRef to_bfloat16(struct lw_spv_reader *r)
{
    LLVMBuilderRef builder = r->unit.builder;
    LLVMTypeRef type = lw_spv_result(r, LW_SPV_INTEGERS), wide = lw_type_like(type, r->unit.i32);
    LLVMValueRef x = lw_spv_typed(r, 0, lw_type_like(type, r->unit.f32)), bits = LLVMBuildBitCast(builder, x, wide, "");
    LLVMValueRef odd = LLVMBuildAnd(builder, LLVMBuildLShr(builder, bits, lw_int(wide, 16), ""), lw_int(wide, 1), "");
    LLVMValueRef rounded = LLVMBuildAdd(builder, LLVMBuildAdd(builder, bits, odd, ""), lw_int(wide, 0x7fff), "");
    LLVMValueRef quiet = LLVMBuildOr(builder, bits, lw_int(wide, 0x400000), "");
    bits = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, x, x, ""), quiet, rounded, "");
    return LLVMBuildIntCast2(builder, LLVMBuildLShr(builder, bits, lw_int(wide, 16), ""), type, false, "");
}

static LLVMValueRef from_bfloat16(struct lw_spv_reader *r)
{
    LLVMValueRef bits = lw_spv_operand(r, 0, LW_SPV_INTEGERS);
    LLVMTypeRef wide = lw_type_like(LLVMTypeOf(bits), r->unit.i32);
    bits =
        LLVMBuildShl(r->unit.builder, LLVMBuildIntCast2(r->unit.builder, bits, wide, false, ""), lw_int(wide, 16), "");
    return LLVMBuildBitCast(r->unit.builder, bits, lw_type_like(wide, r->unit.f32), "");
}

const struct lw_spv_rule lw_spv_conversion_rules[] = {
    {SpvOpConvertFToU, convert, .name = "fu"},
    {SpvOpConvertFToS, convert, .name = "fs"},
    {SpvOpConvertSToF, convert, .name = "sf"},
    {SpvOpConvertUToF, convert, .name = "uf"},
    {SpvOpUConvert, convert, .name = "uu"},
    {SpvOpSConvert, convert, .name = "ss"},
    {SpvOpFConvert, convert, .name = "ff"},
    {SpvOpSatConvertSToU, convert, .name = "su"},
    {SpvOpSatConvertUToS, convert, .name = "us"},
    {SpvOpConvertPtrToU, to_address},
    {SpvOpConvertUToPtr, from_address},
    {SpvOpPtrCastToGeneric, cast_pointer},
    {SpvOpGenericCastToPtr, cast_pointer},
    {SpvOpPtrCastToCrossWorkgroupINTEL, cast_pointer},
    {SpvOpCrossWorkgroupCastToPtrINTEL, cast_pointer},
    {SpvOpGenericCastToPtrExplicit, cast_if_inside},
    {SpvOpGenericPtrMemSemantics, semantics_of_pointer},
    {SpvOpBitcast, bitcast},
    {LW_OP_CONVERT_F_TO_BF16, to_bfloat16},
    {LW_OP_CONVERT_BF16_TO_F, from_bfloat16},
    {0},
};
