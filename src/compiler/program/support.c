#include "compiler/program/support.h"

#include "compiler/ir/module.h"
#include "compiler/ir/types.h"
#include "compiler/library/library.h"
#include "compiler/program/extras.h"
#include "compiler/result.h"

#include <string.h>

/* Less "llvm." and any ending. Every variant has instructions for these, or library/lower.h replaces them. */
static const char *const intrinsics[] = {
    /* Integers. */
    "abs bitreverse bswap ctlz ctpop cttz fshl fshr ptrmask sadd scmp smax smin smul sshl ssub uadd ucmp umax umin",
    "umul ushl usub vector.reduce",
    /* Floating point. */
    "acos arithmetic.fence asin atan canonicalize ceil copysign cos cosh exp exp10 exp2 fabs floor fma fmuladd frexp",
    "get.rounding is.fpclass ldexp llrint llround log log10 log2 lrint lround maximum maxnum minimum minnum nearbyint",
    "pow powi rint round roundeven sin sinh sqrt tan tanh trunc",
    /* Memory and the machine. */
    "clear_cache debugtrap eh.dwarf.cfa eh.unwind.init frameaddress memcpy memmove memset prefetch returnaddress",
    "stackrestore stacksave trap",
    /* Hints. */
    "allow annotation assume dbg donothing expect experimental.noalias invariant is.constant lifetime objectsize",
    "ptr.annotation sideeffect var.annotation",
};

static bool is_supported_intrinsic(const char *symbol)
{
    const char *name = symbol + strlen("llvm.");
    for (size_t i = 0; i < LW_COUNT(intrinsics); i++) {
        for (const char *word = intrinsics[i]; *word; word += strspn(word, " ")) {
            size_t size = strcspn(word, " ");
            if (strncmp(name, word, size) == 0 && (!name[size] || name[size] == '.'))
                return true;
            word += size;
        }
    }
    return false;
}

bool lw_is_missing(LLVMValueRef global)
{
    const char *symbol = lw_symbol_of(global);
    if (!LLVMIsDeclaration(global))
        return false;
    if (!LLVMIsAFunction(global))
        return true;
    if (LLVMGetIntrinsicID(global))
        return !is_supported_intrinsic(symbol);
    return strcmp(symbol, "printf") != 0 && !lw_library_offers(symbol);
}

static const char *unsupported_type(LLVMTypeRef type)
{
    switch (lw_lane_kind(type)) {
    case LLVMIntegerTypeKind:
        return lw_lane_bits(type) > 128 ? "an integer of more than 128 bits" : NULL;
    case LLVMFP128TypeKind:
    case LLVMX86_FP80TypeKind:
    case LLVMPPC_FP128TypeKind:
        return "a long double of more than 64 bits";
    case LLVMBFloatTypeKind:
        return "bfloat16";
    default:
        return NULL;
    }
}

static const char *unsupported_atomic(LLVMValueRef access)
{
    LLVMTypeRef type = lw_access_type(access);
    if (lw_is_vector(type) || lw_lane_bits(type) > 64)
        return "an atomic operation on a vector or on more than 64 bits";
    return LLVMGetTypeKind(type) == LLVMHalfTypeKind ? "an atomic operation on half" : NULL;
}

static const char *unsupported_call(LLVMValueRef call)
{
    static const char reduction[] = "llvm.vector.reduce.";
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsAInlineAsm(callee))
        return "inline assembly";
    bool reduces_halves = LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMHalfTypeKind &&
                          strncmp(lw_symbol_of(callee), reduction, strlen(reduction)) == 0;
    return reduces_halves ? "__builtin_reduce on half" : NULL;
}

const char *lw_unsupported_part(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMCallBr || opcode == LLVMIndirectBr)
        return "asm goto or a computed goto";
    if (opcode == LLVMCall && unsupported_call(instruction))
        return unsupported_call(instruction);
    if (lw_is_invalid_cast(instruction))
        return "a function of Clang's, such as __builtin_assume_aligned, on a pointer with an address space";
    if (lw_pointer_index(instruction) >= 0 && lw_is_atomic(instruction))
        return unsupported_atomic(instruction);
    return unsupported_type(LLVMTypeOf(instruction));
}

static bool refuse(LLVMValueRef global, const char *fault, const char *part, struct lw_buffer *log)
{
    struct lw_buffer name = {0};
    lw_demangle(lw_symbol_of(global), &name);
    lw_reject(log, "%s '%s' %s%s", LLVMIsAFunction(global) ? "function" : "variable", lw_buffer_text(&name), fault,
              part);
    lw_buffer_free(&name);
    return false;
}

static bool check_function(LLVMValueRef function, struct lw_buffer *log)
{
    const char *symbol = lw_symbol_of(function);
    if (LLVMIsDeclaration(function) && strncmp(symbol, LW_REFUSAL_PREFIX, strlen(LW_REFUSAL_PREFIX)) == 0)
        return lw_reject(log, "%s", symbol + strlen(LW_REFUSAL_PREFIX));
    if (lw_is_missing(function))
        return refuse(function, "is called but not defined", "", log);
    lw_each_block(block, function)
        lw_each_instruction(at, block)
            if (lw_unsupported_part(at))
                return refuse(function, "has what the device does not support: ", lw_unsupported_part(at), log);
    return true;
}

bool lw_check_support(LLVMModuleRef module, struct lw_buffer *log)
{
    size_t size = 0;
    const char *assembly = LLVMGetModuleInlineAsm(module, &size);
    if (size && strspn(assembly, " \t\n") < size)
        return lw_reject(log, "the program has inline assembly outside its functions");
    lw_each_function(function, module)
        if (!check_function(function, log))
            return false;
    return lw_check_builtin_types(module, log);
}
