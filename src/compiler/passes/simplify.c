/* LLVM's clean-up, before and after widening. Left out: its vectorizers; jump threading, which tangles the control
 * flow that masks follow; and, before widening, anything that makes induction variables 64 bits wide. */
#include "compiler/passes/passes.h"

/* For each freeze, instcombine and early-cse look at every branch that dominates it. */
enum { MOST_POLISHED_BLOCKS = 10000 };

void lw_optimize(struct lw_unit *unit, LLVMValueRef function, const char *passes)
{
    if (!(unit->flags & LW_CODE_UNOPTIMIZED))
        lw_run_passes(function, unit->job->machine, passes);
}

void lw_simplify(struct lw_unit *unit)
{
    static const char passes[] =
        "sroa,early-cse,simplifycfg," LW_COMBINE ",simplifycfg,"
        "loop-mssa(loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm),simplifycfg," LW_COMBINE "," LW_UNROLL
        ",sroa,early-cse<memssa>,"
        "correlated-propagation,adce,simplifycfg";
    lw_each_function(function, unit->module)
        if (!LLVMIsDeclaration(function))
            lw_optimize(unit, function, passes);
}

void lw_polish(struct lw_unit *unit)
{
    struct lw_list all = lw_instructions(unit, unit->kernel);
    lw_each(LLVMValueRef, call, &all)
        if (lw_callee(call) && lw_has_attribute(lw_callee(call), LLVMAttributeFunctionIndex, "alwaysinline") &&
            !LLVMIsDeclaration(lw_callee(call)))
            lw_inline_call(call, NULL, NULL);
    lw_remove_dead_functions(unit->module, unit->kernel);
    lw_run_passes(unit->kernel, unit->job->machine, "mem2reg");
    if (LLVMCountBasicBlocks(unit->kernel) > MOST_POLISHED_BLOCKS) {
        lw_optimize(unit, unit->kernel, "adce");
        return;
    }
    lw_optimize(unit, unit->kernel,
                "early-cse,simplifycfg," LW_COMBINE
                ",loop-mssa(licm),loop(indvars,loop-deletion),early-cse<memssa>,adce,simplifycfg");
}
