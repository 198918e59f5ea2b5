#include "compiler/frontend/spirv_dot.h"

#include "compiler/ir/module.h"

#include <string.h>

enum { PACKED_LANES = 4 };

static const struct product {
    const char *name; /* "AccSat" may follow */
    bool is_signed[2];
    const char *saturating_sum;
} products[] = {
    {"__spirv_SDot", {true, true}, "llvm.sadd.sat"},
    {"__spirv_UDot", {false, false}, "llvm.uadd.sat"},
    {"__spirv_SUDot", {true, false}, "llvm.sadd.sat"},
};

/* The type of a factor as a vector, or NULL if it can be none. */
static LLVMTypeRef factor_type(LLVMTypeRef type)
{
    LLVMContextRef context = LLVMGetTypeContext(type);
    if (type == LLVMInt32TypeInContext(context))
        return LLVMVectorType(LLVMInt8TypeInContext(context), PACKED_LANES);
    return lw_is_vector(type) && lw_is_integer(LLVMGetElementType(type)) ? type : NULL;
}

static bool is_well_typed(LLVMValueRef function, bool accumulates)
{
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    if (LLVMCountParams(function) < 2U + accumulates || !lw_is_integer(result))
        return false;
    LLVMTypeRef factor = LLVMTypeOf(LLVMGetParam(function, 0));
    return factor_type(factor) && LLVMTypeOf(LLVMGetParam(function, 1)) == factor &&
           (!accumulates || LLVMTypeOf(LLVMGetParam(function, 2)) == result);
}

static LLVMValueRef build_call(LLVMBuilderRef builder, const char *name, LLVMValueRef *arguments, unsigned count)
{
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    LLVMValueRef intrinsic = LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(intrinsic), intrinsic, arguments, count, "");
}

static LLVMValueRef build_sum(LLVMBuilderRef builder, LLVMValueRef function, const struct product *product)
{
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMTypeRef type = factor_type(LLVMTypeOf(LLVMGetParam(function, 0)));
    LLVMValueRef sum = LLVMConstNull(result);
    for (unsigned lane = 0; lane < LLVMGetVectorSize(type); lane++) {
        LLVMValueRef factors[2];
        for (unsigned i = 0; i < LW_COUNT(factors); i++) {
            LLVMValueRef vector = LLVMBuildBitCast(builder, LLVMGetParam(function, i), type, "");
            LLVMValueRef element = LLVMBuildExtractElement(builder, vector, lw_int(result, lane), "");
            factors[i] = LLVMBuildIntCast2(builder, element, result, product->is_signed[i], "");
        }
        sum = LLVMBuildAdd(builder, sum, LLVMBuildMul(builder, factors[0], factors[1], ""), "");
    }
    return sum;
}

static void define(LLVMValueRef function, const struct product *product)
{
    bool accumulates = strstr(lw_symbol_of(function), "AccSat");
    if (!is_well_typed(function, accumulates))
        return;
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    LLVMValueRef sum = build_sum(builder, function, product);
    if (accumulates)
        sum = build_call(builder, product->saturating_sum, (LLVMValueRef[]){sum, LLVMGetParam(function, 2)}, 2);
    LLVMBuildRet(builder, sum);
    LLVMDisposeBuilder(builder);
    LLVMSetLinkage(function, LLVMInternalLinkage);
}

void lw_define_dot_products(LLVMModuleRef module)
{
    lw_each_function(function, module)
        for (size_t i = 0; i < LW_COUNT(products); i++)
            if (LLVMIsDeclaration(function) && strstr(lw_symbol_of(function), products[i].name))
                define(function, &products[i]);
}
