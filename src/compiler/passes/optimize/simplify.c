/* LLVM's clean-up before widening. Left out: its vectorizers; jump threading, which tangles the control flow that masks
 * follow; and anything that makes induction variables 64 bits wide.
 *
 * It has two steps, so that find-waits sees the loops as the program has them. Both rely on define-values, which has
 * left LLVM nothing undefined to make use of. */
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
                lw_space_of(lw_pointer_of(access)) == LW_SPACE_PRIVATE)
                LLVMSetVolatile(access, false);
}

static bool simplifies(struct lw_unit *unit)
{
    return !(unit->flags & LW_CODE_UNOPTIMIZED) && lw_apply(unit, LW_OPT_SIMPLIFY);
}

void lw_simplify(struct lw_unit *unit)
{
    struct lw_list functions = simplifies(unit) ? lw_definitions(unit) : (struct lw_list){0};
    lw_each(LLVMValueRef, function, &functions) {
        drop_private_volatiles(function);
        lw_optimize(unit, function, BEFORE_LOOPS);
    }
}

void lw_simplify_loops(struct lw_unit *unit)
{
    struct lw_list functions = !unit->tier.is_quick && simplifies(unit) ? lw_definitions(unit) : (struct lw_list){0};
    lw_each(LLVMValueRef, function, &functions) {
        bool has_many = lw_count_loops(function) > MOST_LOOPS;
        if (has_many)
            lw_optimize_in_pieces(unit, function, LOOPS);
        lw_optimize(unit, function, has_many ? AFTER_LOOPS : LOOPS "," AFTER_LOOPS);
    }
}
