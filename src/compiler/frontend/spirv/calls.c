/* Calls of OpenCL C's built-in functions, by names that library/signature.c can read. They have no substitutions. */
#include "compiler/frontend/spirv/reader.h"
#include "compiler/library/library.h"

static const struct scalar {
    unsigned bits;
    bool is_float;
    const char *names[2], *codes[2]; /* unsigned, then signed */
} scalars[] = {
    {8, false, {"uchar", "char"}, {"h", "c"}},    {16, false, {"ushort", "short"}, {"t", "s"}},
    {32, false, {"uint", "int"}, {"j", "i"}},     {64, false, {"ulong", "long"}, {"m", "l"}},
    {16, true, {"half", "half"}, {"Dh", "Dh"}},   {32, true, {"float", "float"}, {"f", "f"}},
    {64, true, {"double", "double"}, {"d", "d"}},
};

static const struct scalar *scalar_of(LLVMTypeRef type)
{
    for (size_t i = 0; i < LW_COUNT(scalars); i++)
        if (scalars[i].bits == lw_lane_bits(type) && scalars[i].is_float == lw_spv_is(type, LW_SPV_FLOATS))
            return &scalars[i];
    return NULL;
}

const char *lw_spv_scalar_name(LLVMTypeRef type, bool is_signed)
{
    return scalar_of(type) ? scalar_of(type)->names[is_signed] : NULL;
}

const char *lw_spv_length_name(struct lw_spv_reader *r, LLVMTypeRef type)
{
    return lw_is_vector(type) ? lw_spv_format(r, "%u", LLVMGetVectorSize(type)) : "";
}

const char *lw_spv_rounding_name(struct lw_spv_reader *r, uint32_t mode)
{
    static const char *const names[] = {[SpvFPRoundingModeRTE] = "_rte",
                                        [SpvFPRoundingModeRTZ] = "_rtz",
                                        [SpvFPRoundingModeRTP] = "_rtp",
                                        [SpvFPRoundingModeRTN] = "_rtn"};
    lw_spv_require(r, mode < LW_COUNT(names), "its rounding mode is unknown");
    return names[mode];
}

/* What has no code gets one that no built-in function has. */
static const char *type_code(struct lw_spv_reader *r, LLVMTypeRef type, bool is_signed)
{
    const char *code = scalar_of(type) ? scalar_of(type)->codes[is_signed] : "?";
    return lw_is_vector(type) ? lw_spv_format(r, "Dv%u_%s", LLVMGetVectorSize(type), code) : code;
}

static const char *argument_code(struct lw_spv_reader *r, const struct lw_spv_argument *argument, LLVMTypeRef type,
                                 bool is_signed)
{
    if (!lw_is_pointer(type))
        return type_code(r, type, is_signed);
    if (argument->tag)
        return lw_spv_format(r, "%zuocl_%s", strlen("ocl_") + strlen(argument->tag), argument->tag);
    const char *target = argument->target ? type_code(r, argument->target, is_signed) : "v";
    unsigned space = LLVMGetPointerAddressSpace(type);
    return space ? lw_spv_format(r, "PU3AS%u%s", space, target) : lw_spv_format(r, "P%s", target);
}

/* A zero before the length of the name. */
const char *lw_spv_respell(struct lw_spv_reader *r, const char *symbol)
{
    return lw_spv_format(r, "_Z0%s", symbol + strlen("_Z"));
}

LLVMValueRef lw_spv_declare(struct lw_spv_reader *r, const char *symbol, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMGetNamedFunction(r->unit.module, symbol);
    if (function)
        return function;
    function = LLVMAddFunction(r->unit.module, symbol, type);
    LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    lw_add_attribute(&r->unit, function, LLVMAttributeFunctionIndex, "nounwind", 0);
    lw_add_attribute(&r->unit, function, LLVMAttributeFunctionIndex, "convergent", 0);
    return function;
}

LLVMValueRef lw_spv_build_call(struct lw_spv_reader *r, LLVMValueRef function, LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef call =
        LLVMBuildCall2(r->unit.builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
    LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
    return call;
}

static LLVMTypeRef without_booleans(struct lw_spv_reader *r, LLVMTypeRef type)
{
    return lw_spv_is(type, LW_SPV_BOOLS) ? lw_type_like(type, r->unit.i32) : type;
}

LLVMValueRef lw_spv_call(struct lw_spv_reader *r, const char *name, const char *signs, LLVMTypeRef result,
                         const struct lw_spv_argument *arguments, unsigned count)
{
    LLVMValueRef values[LW_MAX_PARAMETERS];
    LLVMTypeRef types[LW_MAX_PARAMETERS];
    const char *symbol = lw_spv_format(r, "_Z%zu%s%s", strlen(name), name, count ? "" : "v");
    for (unsigned i = 0; i < count; i++) {
        types[i] = without_booleans(r, LLVMTypeOf(arguments[i].value));
        values[i] = LLVMBuildZExt(r->unit.builder, arguments[i].value, types[i], "");
        symbol = lw_spv_format(r, "%s%s", symbol, argument_code(r, &arguments[i], types[i], *signs == 's'));
        signs += signs[1] != '\0';
    }
    LLVMTypeRef type = LLVMFunctionType(without_booleans(r, result), types, count, false);
    LLVMValueRef function;
    while ((function = LLVMGetNamedFunction(r->unit.module, symbol)) && LLVMGlobalGetValueType(function) != type)
        symbol = lw_spv_respell(r, symbol);
    if (!function && !lw_library_offers(symbol)) {
        LLVMValueRef none = lw_spv_defer(r, lw_spv_format(r, "%s for these types", name));
        return result == r->unit.nothing ? none : LLVMGetUndef(result);
    }
    LLVMValueRef call = lw_spv_build_call(r, lw_spv_declare(r, symbol, type), values, count);
    return LLVMTypeOf(call) == result ? call : LLVMBuildIsNotNull(r->unit.builder, call, "");
}
