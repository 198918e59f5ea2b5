/* LLVM's clean-up before widening. Left out: its vectorizers; jump threading, which tangles the control flow that masks
 * follow; and anything that makes induction variables 64 bits wide. */
#include "compiler/ir/divide.h"
#include "compiler/ir/module.h"
#include "compiler/passes/passes.h"

/* For each loop that it changes, LLVM updates its analyses of the whole function. */
enum { MOST_LOOPS = 300 };

#define BEFORE_LOOPS "sroa,early-cse,simplifycfg," LW_COMBINE ",simplifycfg"
#define LOOPS \
    "loop-mssa(loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm),simplifycfg," LW_COMBINE "," LW_UNROLL
#define AFTER_LOOPS "sroa,early-cse<memssa>,correlated-propagation,adce,simplifycfg"

/* Nobody else can see a private variable. Programs make one volatile to steer some other compiler's registers. */
static void drop_private_volatiles(LLVMValueRef function)
{
    lw_each_block(block, function)
        lw_each_instruction(access, block)
            if ((LLVMIsALoadInst(access) || LLVMIsAStoreInst(access)) &&
                lw_space_of(LLVMGetOperand(access, (unsigned)lw_pointer_index(access))) == LW_SPACE_PRIVATE)
                LLVMSetVolatile(access, false);
}

static void simplify(struct lw_unit *unit, LLVMValueRef function)
{
    drop_private_volatiles(function);
    if (lw_count_loops(function) <= MOST_LOOPS) {
        lw_optimize(unit, function, BEFORE_LOOPS "," LOOPS "," AFTER_LOOPS);
        return;
    }
    lw_optimize(unit, function, BEFORE_LOOPS);
    lw_optimize_in_pieces(unit, function, LOOPS);
    lw_optimize(unit, function, AFTER_LOOPS);
}

void lw_simplify(struct lw_unit *unit)
{
    if (unit->flags & LW_CODE_UNOPTIMIZED || !lw_apply(unit, LW_OPT_SIMPLIFY))
        return;
    lw_each_function(function, unit->module)
        if (!LLVMIsDeclaration(function))
            simplify(unit, function);
}
