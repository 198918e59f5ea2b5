#include "compiler/ir/module.h"
#include "compiler/ir/types.h"
#include "compiler/library/lower.h"
#include "compiler/library/rewrite.h"
#include "support/macros.h"

#include <string.h>

#define NEVER 0

static const struct replacement {
    const char *intrinsic, *builtin;
    enum lw_ability instruction; /* with which it needs no replacement */
} replacements[] = {
    {"llvm.floor.", "floor", LW_HAS_ROUNDING},
    {"llvm.ceil.", "ceil", LW_HAS_ROUNDING},
    {"llvm.trunc.", "trunc", LW_HAS_ROUNDING},
    {"llvm.nearbyint.", "rint", LW_HAS_ROUNDING},
    {"llvm.rint.", "rint", LW_HAS_ROUNDING},
    {"llvm.roundeven.", "rint", LW_HAS_ROUNDING},
    {"llvm.fma.f16", "fma", NEVER},
    {"llvm.fma.", "fma", LW_HAS_FMA},
    {"llvm.round.", "round", NEVER},
    {"llvm.sin.", "sin", NEVER},
    {"llvm.cos.", "cos", NEVER},
    {"llvm.tan.", "tan", NEVER},
    {"llvm.asin.", "asin", NEVER},
    {"llvm.acos.", "acos", NEVER},
    {"llvm.atan.", "atan", NEVER},
    {"llvm.sinh.", "sinh", NEVER},
    {"llvm.cosh.", "cosh", NEVER},
    {"llvm.tanh.", "tanh", NEVER},
    {"llvm.exp.", "exp", NEVER},
    {"llvm.exp2.", "exp2", NEVER},
    {"llvm.exp10.", "exp10", NEVER},
    {"llvm.log.", "log", NEVER},
    {"llvm.log2.", "log2", NEVER},
    {"llvm.log10.", "log10", NEVER},
    {"llvm.pow.", "pow", NEVER},
    {"llvm.powi.", "pown", NEVER},
    {"llvm.ldexp.", "ldexp", NEVER},
    {"llvm.minnum.", "fmin", NEVER},
    {"llvm.maxnum.", "fmax", NEVER},
    {"llvm.lround.", "round", NEVER},
    {"llvm.llround.", "round", NEVER},
    {"llvm.lrint.", "rint", NEVER},
    {"llvm.llrint.", "rint", NEVER},
};

static const char *replacing_builtin(LLVMValueRef instruction, const struct lw_variant *variant)
{
    if (LLVMGetInstructionOpcode(instruction) == LLVMFRem)
        return "fmod";
    if (!LLVMIsAIntrinsicInst(instruction))
        return NULL;
    const char *name = lw_symbol_of(LLVMGetCalledValue(instruction));
    for (const struct replacement *row = replacements; row < replacements + LW_COUNT(replacements); row++)
        if (strncmp(name, row->intrinsic, strlen(row->intrinsic)) == 0)
            return lw_target_has(variant, row->instruction) ? NULL : row->builtin;
    return NULL;
}

static LLVMValueRef lower_frexp(LLVMBuilderRef builder, LLVMValueRef call)
{
    LLVMValueRef x = LLVMGetOperand(call, 0), pair = LLVMGetPoison(LLVMTypeOf(call));
    LLVMValueRef parts[] = {
        lw_call_overload(builder, "lw_fraction", LLVMTypeOf(x), &x, 1),
        lw_call_overload(builder, "lw_exponent", LLVMStructGetTypeAtIndex(LLVMTypeOf(call), 1), &x, 1)};
    for (unsigned i = 0; i < LW_COUNT(parts); i++)
        pair = LLVMBuildInsertValue(builder, pair, parts[i], i, "");
    return pair;
}

static LLVMValueRef lower(LLVMBuilderRef builder, LLVMValueRef instruction, const struct lw_variant *variant)
{
    /* Every number but a signaling NaN is canonical, and OpenCL has none of those. */
    if (lw_is_intrinsic(instruction, "llvm.canonicalize"))
        return LLVMGetOperand(instruction, 0);
    if (lw_is_intrinsic(instruction, "llvm.frexp"))
        return lower_frexp(builder, instruction);
    const char *builtin = replacing_builtin(instruction, variant);
    if (!builtin)
        return NULL;
    LLVMValueRef arguments[LW_MAX_LOWERED_OPERANDS] = {0};
    unsigned count = LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction) : 2;
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetOperand(instruction, i);
    LLVMValueRef result = lw_call_overload(builder, builtin, LLVMTypeOf(arguments[0]), arguments, count);
    if (LLVMTypeOf(result) == LLVMTypeOf(instruction))
        return result;
    return LLVMBuildFPToSI(builder, result, LLVMTypeOf(instruction), "");
}

void lw_lower_math(LLVMModuleRef module, const struct lw_variant *variant)
{
    lw_lower_instructions(module, variant, lower);
}
