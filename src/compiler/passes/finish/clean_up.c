/* LLVM's clean-up after widening, which hoists what the work-item loops do not change. A huge function is divided, and
 * stays so for the code generator.
 *
 *     for (pack ...) out[pack] = in[pack] * splat(a + b);
 * becomes
 *     s = splat(a + b); for (pack ...) out[pack] = in[pack] * s;
 *
 * It assumes only what the IR says. So widening must drop the promises that idle lanes break, and the fences of
 * order-accesses must still stand: they keep LLVM from moving an access past what another thread or the host sees. */
#include "compiler/passes/passes.h"

/* For each freeze, instcombine and early-cse look at every branch that dominates it. */
enum { MOST_BLOCKS = 10000 };

#define PASSES \
    "early-cse,simplifycfg," LW_COMBINE \
    ",loop-mssa(licm),loop(indvars,loop-deletion),reassociate,loop-mssa(licm),early-cse<memssa>,adce,simplifycfg"

static void inline_outlined_loops(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list all = lw_instructions(unit, function);
    lw_each(LLVMValueRef, call, &all)
        if (lw_callee(call) && lw_has_attribute(lw_callee(call), LLVMAttributeFunctionIndex, "alwaysinline") &&
            !LLVMIsDeclaration(lw_callee(call)))
            lw_inline_call(call, NULL, NULL);
}

void lw_clean_up(struct lw_unit *unit)
{
    inline_outlined_loops(unit, unit->kernel);
    lw_remove_dead_functions(unit->module, unit->kernel);
    struct lw_list functions = lw_definitions(unit);
    lw_each(LLVMValueRef, function, &functions) {
        lw_transform(unit, function, "mem2reg");
        if (!(unit->flags & LW_CODE_UNOPTIMIZED) && lw_is_huge(function)) {
            lw_optimize(unit, function, "dce");
            lw_divide_function(unit, function);
        }
    }
    if (unit->flags & LW_CODE_UNOPTIMIZED || !lw_apply(unit, LW_OPT_CLEAN_UP))
        return;
    const char *passes = unit->tier.is_quick ? "early-cse,simplifycfg,adce" : PASSES;
    functions = lw_definitions(unit);
    lw_each(LLVMValueRef, function, &functions)
        lw_optimize(unit, function, LLVMCountBasicBlocks(function) > MOST_BLOCKS ? "adce" : passes);
}
