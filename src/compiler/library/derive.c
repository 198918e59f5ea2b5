#include "compiler/library/derive.h"

#include "compiler/ir/types.h"

/* The builders below return NULL when types do not fit, which only a program's own declaration can cause. */
struct wrapper {
    const struct lw_recipe *recipe;
    LLVMBuilderRef builder;
    LLVMTypeRef result, i32;
    LLVMValueRef callee;
    LLVMValueRef arguments[LW_MAX_PARAMETERS]; /* the parameters, then the constants */
    unsigned count;                            /* of the parameters */
};

static LLVMValueRef index_constant(const struct wrapper *wrapper, unsigned value)
{
    return LLVMConstInt(wrapper->i32, value, false);
}

static LLVMValueRef coerce(const struct wrapper *wrapper, LLVMValueRef value, LLVMTypeRef to, bool is_signed)
{
    LLVMTypeRef from = LLVMTypeOf(value);
    if (from == to)
        return value;
    if (LLVMGetTypeKind(from) == LLVMPointerTypeKind && LLVMGetTypeKind(to) == LLVMPointerTypeKind)
        return LLVMBuildAddrSpaceCast(wrapper->builder, value, to, "");
    if (!lw_lane_bits(from) || !lw_lane_bits(to) || lw_lanes_of_type(from) != lw_lanes_of_type(to))
        return NULL;
    if (lw_lane_bits(from) == lw_lane_bits(to))
        return LLVMBuildBitCast(wrapper->builder, value, to, "");
    bool integer = lw_lane_kind(from) == LLVMIntegerTypeKind;
    if (integer != (lw_lane_kind(to) == LLVMIntegerTypeKind))
        return NULL;
    return integer ? LLVMBuildIntCast2(wrapper->builder, value, to, is_signed, "")
                   : LLVMBuildFPCast(wrapper->builder, value, to, "");
}

static LLVMValueRef call_definition(const struct wrapper *wrapper, LLVMValueRef *arguments)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(wrapper->callee), types[LW_MAX_PARAMETERS];
    unsigned count = LLVMCountParamTypes(type);
    LLVMGetParamTypes(type, types);
    for (unsigned i = 0; i < count; i++) {
        bool is_signed = wrapper->recipe->signature.parameters[i].kind == LW_TYPE_SIGNED;
        arguments[i] = coerce(wrapper, arguments[i], types[i], is_signed);
        if (!arguments[i])
            return NULL;
    }
    LLVMValueRef call = LLVMBuildCall2(wrapper->builder, type, wrapper->callee, arguments, count, "");
    LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
    return call;
}

/* Loads and stores end with an offset and a pointer. */
static LLVMValueRef first_offset(const struct wrapper *wrapper)
{
    LLVMValueRef offset = wrapper->arguments[wrapper->count - 2];
    LLVMValueRef stride = LLVMConstInt(LLVMTypeOf(offset), wrapper->recipe->stride, false);
    return LLVMBuildMul(wrapper->builder, offset, stride, "");
}

static LLVMValueRef lane_argument(const struct wrapper *wrapper, unsigned index, unsigned lane)
{
    const struct lw_parameter *parameter = &wrapper->recipe->signature.parameters[index];
    LLVMValueRef argument = wrapper->arguments[index];
    if (wrapper->recipe->form == LW_FORM_INDEXED && index == wrapper->count - 2)
        return LLVMBuildAdd(wrapper->builder, first_offset(wrapper), LLVMConstInt(LLVMTypeOf(argument), lane, false),
                            "");
    if (parameter->lanes == 1)
        return argument;
    if (!parameter->pointer)
        return LLVMBuildExtractElement(wrapper->builder, argument, index_constant(wrapper, lane), "");
    LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetTypeContext(wrapper->i32));
    LLVMValueRef offset = index_constant(wrapper, lane * parameter->bytes);
    return LLVMBuildInBoundsGEP2(wrapper->builder, byte, argument, &offset, 1, "");
}

static bool returns_nothing(const struct wrapper *wrapper)
{
    return LLVMGetTypeKind(wrapper->result) == LLVMVoidTypeKind;
}

static LLVMValueRef add_lane(const struct wrapper *wrapper, LLVMValueRef result, LLVMValueRef value, unsigned lane)
{
    enum lw_form form = wrapper->recipe->form;
    value = coerce(wrapper, value, lw_lane_type(wrapper->result), false);
    if (!value)
        return NULL;
    if (form == LW_FORM_ANY || form == LW_FORM_ALL) {
        if (LLVMGetTypeKind(wrapper->result) != LLVMIntegerTypeKind)
            return NULL;
        return lane ? LLVMBuildBinOp(wrapper->builder, form == LW_FORM_ANY ? LLVMOr : LLVMAnd, result, value, "")
                    : value;
    }
    if (lw_lanes_of_type(wrapper->result) != wrapper->recipe->lanes)
        return NULL;
    if (form == LW_FORM_TEST && lw_lane_kind(wrapper->result) == LLVMIntegerTypeKind)
        value = LLVMBuildNeg(wrapper->builder, value, "");
    return LLVMBuildInsertElement(wrapper->builder, lane ? result : LLVMGetPoison(wrapper->result), value,
                                  index_constant(wrapper, lane), "");
}

static LLVMValueRef build_lanes(const struct wrapper *wrapper)
{
    LLVMValueRef result = NULL;
    for (unsigned lane = 0; lane < wrapper->recipe->lanes; lane++) {
        LLVMValueRef arguments[LW_MAX_PARAMETERS] = {0};
        for (unsigned i = 0; i < wrapper->recipe->signature.count; i++)
            arguments[i] = lane_argument(wrapper, i, lane);
        LLVMValueRef value = call_definition(wrapper, arguments);
        result = !value || returns_nothing(wrapper) ? value : add_lane(wrapper, result, value, lane);
        if (!result)
            return NULL;
    }
    return result;
}

static LLVMValueRef build_call(struct wrapper *wrapper)
{
    LLVMValueRef value = call_definition(wrapper, wrapper->arguments);
    return !value || returns_nothing(wrapper) ? value : coerce(wrapper, value, wrapper->result, false);
}

static LLVMValueRef build_transfer(const struct wrapper *wrapper)
{
    bool store = wrapper->recipe->form == LW_FORM_STORE;
    if (wrapper->count != (store ? 3 : 2))
        return NULL;
    LLVMTypeRef type = store ? LLVMTypeOf(wrapper->arguments[0]) : wrapper->result;
    LLVMValueRef pointer = wrapper->arguments[wrapper->count - 1];
    if (lw_lane_bits(type) < 8 || store != returns_nothing(wrapper) ||
        LLVMGetTypeKind(LLVMTypeOf(pointer)) != LLVMPointerTypeKind ||
        LLVMGetTypeKind(LLVMTypeOf(wrapper->arguments[wrapper->count - 2])) != LLVMIntegerTypeKind)
        return NULL;
    LLVMValueRef offset = first_offset(wrapper);
    pointer = LLVMBuildInBoundsGEP2(wrapper->builder, lw_lane_type(type), pointer, &offset, 1, "");
    LLVMValueRef access = store ? LLVMBuildStore(wrapper->builder, wrapper->arguments[0], pointer)
                                : LLVMBuildLoad2(wrapper->builder, type, pointer, "");
    LLVMSetAlignment(access, lw_lane_bits(type) / 8);
    return access;
}

/* The elements of a source that the mask's low bits name. LLVM finds the permute instruction in this form. */
static LLVMValueRef permute(const struct wrapper *wrapper, LLVMValueRef source, LLVMValueRef mask)
{
    LLVMBuilderRef builder = wrapper->builder;
    LLVMValueRef result = LLVMGetPoison(wrapper->result);
    mask = LLVMBuildAnd(builder, mask, lw_int(LLVMTypeOf(mask), lw_lanes_of_type(LLVMTypeOf(source)) - 1), "");
    for (unsigned lane = 0; lane < lw_lanes_of_type(wrapper->result); lane++) {
        LLVMValueRef at = index_constant(wrapper, lane), index = LLVMBuildExtractElement(builder, mask, at, "");
        result = LLVMBuildInsertElement(builder, result, LLVMBuildExtractElement(builder, source, index, ""), at, "");
    }
    return result;
}

static LLVMValueRef build_shuffle(const struct wrapper *wrapper)
{
    if (wrapper->count != 2 && wrapper->count != 3)
        return NULL;
    LLVMTypeRef source = LLVMTypeOf(wrapper->arguments[0]);
    LLVMValueRef mask = wrapper->arguments[wrapper->count - 1];
    if (!lw_is_vector(source) || source != LLVMTypeOf(wrapper->arguments[wrapper->count - 2]) ||
        !lw_is_vector(LLVMTypeOf(mask)) || lw_lane_kind(LLVMTypeOf(mask)) != LLVMIntegerTypeKind ||
        wrapper->result != lw_type_like(LLVMTypeOf(mask), lw_lane_type(source)))
        return NULL;
    LLVMValueRef first = permute(wrapper, wrapper->arguments[0], mask);
    if (wrapper->count == 2)
        return first;
    LLVMValueRef second = permute(wrapper, wrapper->arguments[1], mask);
    LLVMValueRef side = LLVMBuildAnd(wrapper->builder, mask, lw_int(LLVMTypeOf(mask), lw_lanes_of_type(source)), "");
    return LLVMBuildSelect(wrapper->builder, LLVMBuildIsNull(wrapper->builder, side, ""), first, second, "");
}

static LLVMValueRef build_result(struct wrapper *wrapper)
{
    const struct lw_recipe *recipe = wrapper->recipe;
    if (recipe->form == LW_FORM_LOAD || recipe->form == LW_FORM_STORE)
        return build_transfer(wrapper);
    if (recipe->form == LW_FORM_SHUFFLE)
        return build_shuffle(wrapper);
    bool by_lane = recipe->definition.by_lane || (recipe->form == LW_FORM_INDEXED && recipe->lanes > 1);
    return by_lane ? build_lanes(wrapper) : build_call(wrapper);
}

static bool gather_arguments(struct wrapper *wrapper, LLVMValueRef function)
{
    const struct lw_recipe *recipe = wrapper->recipe;
    wrapper->count = LLVMCountParams(function);
    if (wrapper->count + recipe->constant_count != recipe->signature.count)
        return false;
    LLVMGetParams(function, wrapper->arguments);
    for (unsigned i = 0; i < wrapper->count; i++) {
        const struct lw_parameter *parameter = &recipe->signature.parameters[i];
        LLVMTypeRef type = LLVMTypeOf(wrapper->arguments[i]);
        if (parameter->pointer ? LLVMGetTypeKind(type) != LLVMPointerTypeKind
                               : lw_lanes_of_type(type) != parameter->lanes || !lw_lane_bits(type))
            return false;
    }
    for (unsigned i = 0; i < recipe->constant_count; i++)
        wrapper->arguments[wrapper->count + i] = index_constant(wrapper, recipe->constants[i]);
    return true;
}

static LLVMValueRef declare(LLVMModuleRef module, const char *symbol, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, symbol);
    if (!function) {
        function = LLVMAddFunction(module, symbol, type);
        LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    }
    return LLVMGlobalGetValueType(function) == type ? function : NULL;
}

static bool build_body(struct wrapper *wrapper, LLVMValueRef function)
{
    LLVMContextRef context = LLVMGetTypeContext(wrapper->result);
    wrapper->builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(wrapper->builder, LLVMAppendBasicBlockInContext(context, function, ""));
    LLVMValueRef result = build_result(wrapper);
    if (result && returns_nothing(wrapper))
        LLVMBuildRetVoid(wrapper->builder);
    else if (result)
        LLVMBuildRet(wrapper->builder, result);
    LLVMDisposeBuilder(wrapper->builder);
    LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    return result != NULL;
}

bool lw_derive_overload(LLVMValueRef function, const struct lw_recipe *recipe, LLVMModuleRef library)
{
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    struct wrapper wrapper = {
        .recipe = recipe,
        .result = LLVMGetReturnType(LLVMGlobalGetValueType(function)),
        .i32 = LLVMInt32TypeInContext(LLVMGetModuleContext(module)),
    };
    if (recipe->form < LW_FORM_LOAD) {
        const char *symbol = recipe->definition.symbol;
        wrapper.callee = declare(module, symbol, LLVMGlobalGetValueType(LLVMGetNamedFunction(library, symbol)));
        if (!wrapper.callee || wrapper.callee == function)
            return wrapper.callee != NULL;
    }
    return gather_arguments(&wrapper, function) && build_body(&wrapper, function);
}
