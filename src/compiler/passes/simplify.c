/* LLVM's clean-up, before and after widening. Left out: its vectorizers; jump threading, which tangles the control
 * flow that masks follow; and, before widening, anything that makes induction variables 64 bits wide. */
#include "compiler/ir/divide.h"
#include "compiler/passes/passes.h"

/* For each freeze, instcombine and early-cse look at every branch that dominates it. */
enum { MOST_POLISHED_BLOCKS = 10000 };
/* Of a function that goes through LLVM in one piece. */
enum { MOST_LOOPS = 300, MOST_BLOCKS = 3000, MOST_INSTRUCTIONS = 100000, LONGEST_BLOCK = 15000 };

#define BEFORE_LOOPS "sroa,early-cse,simplifycfg," LW_COMBINE ",simplifycfg"
#define LOOPS \
    "loop-mssa(loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm),simplifycfg," LW_COMBINE "," LW_UNROLL
#define AFTER_LOOPS "sroa,early-cse<memssa>,correlated-propagation,adce,simplifycfg"

void lw_optimize(struct lw_unit *unit, LLVMValueRef function, const char *passes)
{
    if (!(unit->flags & LW_CODE_UNOPTIMIZED))
        lw_run_passes(function, unit->job->machine, passes);
}

static void add_piece(void *unit_pointer, LLVMValueRef piece)
{
    struct lw_unit *unit = unit_pointer;
    lw_list_add(unit->pool, &unit->pieces, piece);
}

static void optimize_in_pieces(struct lw_unit *unit, LLVMValueRef function, const char *passes)
{
    lw_divide(function, add_piece, unit);
    lw_optimize(unit, function, passes);
    for (LLVMValueRef piece; (piece = lw_list_pop(&unit->pieces));) {
        lw_optimize(unit, piece, passes);
        while (LLVMGetFirstUse(piece))
            lw_inline_call(LLVMGetUser(LLVMGetFirstUse(piece)), NULL, NULL);
        LLVMDeleteFunction(piece);
    }
}

/* For each variable, SROA visits all blocks after it. A piece takes along the variables that live only there. */
void lw_promote_short_lived(struct lw_unit *unit, LLVMValueRef function)
{
    if (LLVMCountBasicBlocks(function) > MOST_BLOCKS && !(unit->flags & (LW_CODE_UNOPTIMIZED | LW_CODE_CHECKED)))
        optimize_in_pieces(unit, function, "sroa");
}

static void simplify_in_pieces(struct lw_unit *unit, LLVMValueRef function)
{
    lw_optimize(unit, function, BEFORE_LOOPS);
    optimize_in_pieces(unit, function, LOOPS);
    lw_optimize(unit, function, AFTER_LOOPS);
}

void lw_simplify(struct lw_unit *unit)
{
    lw_each_function(function, unit->module) {
        if (LLVMIsDeclaration(function) || unit->flags & LW_CODE_UNOPTIMIZED)
            continue;
        if (lw_count_loops(function) > MOST_LOOPS)
            simplify_in_pieces(unit, function);
        else
            lw_optimize(unit, function, BEFORE_LOOPS "," LOOPS "," AFTER_LOOPS);
    }
}

static void polish_piece(struct lw_unit *unit, LLVMValueRef piece)
{
    if (LLVMCountBasicBlocks(piece) > MOST_POLISHED_BLOCKS) {
        lw_optimize(unit, piece, "adce");
        return;
    }
    lw_optimize(
        unit, piece,
        "early-cse,simplifycfg," LW_COMBINE
        ",loop-mssa(licm),loop(indvars,loop-deletion),reassociate,loop-mssa(licm),early-cse<memssa>,adce,simplifycfg");
}

static bool is_huge(LLVMValueRef function)
{
    return LLVMCountBasicBlocks(function) > MOST_BLOCKS || lw_count_instructions(function) > MOST_INSTRUCTIONS ||
           lw_longest_block(function) > LONGEST_BLOCK;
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
    add_piece(unit, unit->kernel);
    if (is_huge(unit->kernel) && !(unit->flags & LW_CODE_UNOPTIMIZED)) {
        lw_optimize(unit, unit->kernel, "dce");
        lw_divide(unit->kernel, add_piece, unit);
    }
    lw_each(LLVMValueRef, piece, &unit->pieces)
        polish_piece(unit, piece);
}
