/* Where lanes across work-items do not pay, loop_lanes.c takes the loops with independent rounds, and LLVM's own
 * vectorizers the other loops and the straight code of a single work-item. They run before the kernel loses what is
 * known of its arguments and variables.
 *
 *     for (j = 0; j < n; j++) row[j] *= 2;
 * becomes
 *     for (j = 0; j + 8 <= n; j += 8) *(float8 *)(row + j) *= 2;    and a loop for the rest
 *
 * It relies on what index-pointers and separate-arguments do. Sums of floats keep their order, since define-values has
 * taken LLVM's licence for another away, and a loop with an atomic or volatile access has fences, which stop LLVM. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/sums.h"
#include "compiler/ir/divide.h"
#include "compiler/ir/recurrences.h"
#include "compiler/passes/indices.h"
#include "compiler/passes/passes.h"
#include "compiler/target/machine.h"

/* Instructions. Beyond them the time to compile counts for more, and that of SLP grows with the square of a block. */
enum { LARGEST_PROGRAM = 20000, LONGEST_BLOCK = 4000 };

/* GVN is left out: it would carry every element that a loop may store from round to round, in registers that spill. */
#define PREPARE "early-cse<memssa>,loop-mssa(licm),loop(indvars,loop-deletion),dse," LW_COMBINE ",simplifycfg"
#define LOOPS "loop(loop-rotate),loop-vectorize,loop-load-elim," LW_COMBINE ",simplifycfg"
#define STRAIGHT "slp-vectorizer,vector-combine," LW_COMBINE

/* LLVM's vectors are shorter than the parts of a sum (split_sums.c). Unrolled, its loop leaves those in registers. */
static void promote_parts(struct lw_unit *unit, LLVMValueRef function)
{
    bool found = false;
    lw_each_block(block, function)
        lw_each_instruction(store, block) {
            if (!LLVMIsAStoreInst(store) || !lw_is_vector(lw_access_type(store)))
                continue;
            struct lw_address address = lw_address_of(unit, store);
            if (address.base != address.root && LLVMIsAAllocaInst(address.root) &&
                lw_is_marked(unit, address.root, LW_PARTS)) {
                lw_ask_to_unroll(LLVMGetBasicBlockTerminator(block), 0);
                found = true;
            }
        }
    if (found)
        lw_optimize(unit, function, "loop(loop-unroll-full)," LW_COMBINE ",sroa," LW_COMBINE ",simplifycfg");
}

static void vectorize_in(struct lw_unit *unit, LLVMValueRef function)
{
    lw_widen_recurrences(function);
    lw_aim_loop_vectorizer(function, unit->job->specialization);
    lw_optimize(unit, function, PREPARE);
    /* First, since a record for each round is better kept whole than spread over the lanes of several vectors. */
    if (lw_longest_block(function) <= LONGEST_BLOCK) {
        lw_rejoin_components(unit, function);
        lw_optimize(unit, function, STRAIGHT);
    }
    lw_optimize(unit, function, LOOPS);
    promote_parts(unit, function);
    lw_unroll_chains(unit, function, unit->groupless && !(unit->flags & LW_CODE_FEW_ITEMS));
    /* Without mask registers, the idle lanes of a masked load may fault: see target.h. */
    if (!(unit->target->abilities & LW_HAS_MASK_REGISTERS)) {
        lw_aim_at_baseline(function);
        lw_transform(unit, function, "scalarize-masked-mem-intrin");
    }
    lw_aim_function(function, unit->job->specialization);
}

void lw_vectorize_loops(struct lw_unit *unit)
{
    if (!unit->scalar_reason || unit->flags & LW_CODE_PLAIN)
        return;
    struct lw_list functions = lw_callees_first(unit);
    uint64_t size = 0;
    lw_each(LLVMValueRef, function, &functions)
        size += lw_count_instructions(function);
    if (size > LARGEST_PROGRAM || !lw_apply(unit, LW_OPT_VECTORIZE_LOOPS))
        return;
    lw_split_terms(unit);
    lw_index_accesses(unit);
    lw_widen_loops(unit);
    functions = unit->is_on_trial ? (struct lw_list){0} : lw_callees_first(unit);
    lw_each(LLVMValueRef, function, &functions)
        vectorize_in(unit, function);
}
