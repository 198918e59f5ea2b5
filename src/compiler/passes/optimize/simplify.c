/* LLVM's clean-up before widening. Left out: its vectorizers; jump threading, which tangles the control flow that masks
 * follow; and anything that makes induction variables 64 bits wide.
 *
 * It has two steps, so that find-waits sees the loops as the program has them. Both rely on define-values, which has
 * left LLVM nothing undefined to make use of. */
#include "compiler/analysis/loops.h"
#include "compiler/ir/divide.h"
#include "compiler/ir/module.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

/* For each loop that it changes, LLVM updates its analyses of the whole function. */
enum { MOST_LOOPS = 300 };
enum { LONGEST_UNROLLED = 64 }; /* rounds */

#define BEFORE_LOOPS "early-cse,simplifycfg," LW_COMBINE ",simplifycfg"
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
        lw_optimize(unit, function, "sroa");
        lw_thread_flags(unit, function);
        lw_optimize(unit, function, BEFORE_LOOPS);
    }
}

static bool has_stores(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header)
{
    struct lw_list all = lw_instructions_in(unit, graph, header);
    lw_each(LLVMValueRef, value, &all)
        if (LLVMIsAStoreInst(value))
            return !lw_loop_calls(unit, graph, header, LW_BARRIER);
    return false;
}

/* Copies of a loop around a long one gain nothing, unless they make the indices of a private array constants; and
 * loop-lanes and split-rounds would no longer find it. Nor would they, or LLVM's vectorizer, find a loop
 * that a pragma has had unrolled in part. */
static void keep_loops(struct lw_unit *unit, LLVMValueRef function)
{
    lw_each_instruction(value, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(value))
            return;
    const struct lw_graph *graph = lw_normalized_graph(unit, function);
    lw_weigh_blocks(unit, graph);
    lw_each(struct lw_block *, header, &graph->blocks) {
        if (header->latch)
            lw_drop_partial_unrolling(LLVMGetBasicBlockTerminator(header->latch->ref),
                                      header->is_counted ? (unsigned)header->rounds : 0);
        bool is_long = header->latch && (!header->is_counted || header->rounds > LONGEST_UNROLLED);
        if (is_long && header->outer && !header->outer->outer && has_stores(unit, graph, header->outer))
            lw_ask_to_unroll(LLVMGetBasicBlockTerminator(header->outer->latch->ref), 1);
    }
}

void lw_simplify_loops(struct lw_unit *unit)
{
    struct lw_list functions = !unit->tier.is_quick && simplifies(unit) ? lw_definitions(unit) : (struct lw_list){0};
    lw_each(LLVMValueRef, function, &functions) {
        unsigned loops = lw_count_loops(function);
        bool has_many = loops > MOST_LOOPS;
        if (loops && !has_many)
            keep_loops(unit, function);
        if (has_many)
            lw_optimize_in_pieces(unit, function, LOOPS);
        lw_optimize(unit, function, has_many ? AFTER_LOOPS : LOOPS "," AFTER_LOOPS);
    }
}
