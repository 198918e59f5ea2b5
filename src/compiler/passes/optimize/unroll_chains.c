/* Unrolls a short scalar loop that adds up floats, as over a sparse row, for the times that it is long. Each round
 * waits for the last; with fewer instructions in it, the CPU sees past the end of one sum into the next.
 *
 *     for (j = first; j < last; j++) sum += a[j] * x[column[j]];
 * becomes
 *     if (last - first > 48) for (...; j += 8) { eight rounds }, and the rest;    else the loop as before
 *
 * The same operations run in the same order, so it assumes nothing. */
#include "compiler/analysis/loops.h"
#include "compiler/ir/divide.h"
#include "compiler/ir/peel.h"
#include "compiler/ir/rounds.h"
#include "compiler/passes/passes.h"

/* In fewer rounds, the mispredicted end of the loop for the rest costs more than is gained. */
enum { FEWEST_ROUNDS = 48, AT_ONCE = 8 };
enum { LARGEST_BODY = 16, MOST_LOOPS = 16 }; /* instructions, and loops of a function */

/* Alone, nothing would overlap with it. */
static bool is_short_sum(const struct lw_block *header, bool is_repeated)
{
    unsigned size = 0;
    bool adds = false;
    if (!header->latch || header->latch->index != header->index + 1 || !(header->outer || is_repeated))
        return false;
    lw_each_instruction(value, header->ref) {
        if (++size > LARGEST_BODY || lw_is_vector(LLVMTypeOf(value)) || lw_may_write_memory(value))
            return false;
        adds |= LLVMIsAPHINode(value) && !lw_is_integer(LLVMTypeOf(value)) && !lw_is_pointer(LLVMTypeOf(value));
    }
    return adds && !header->is_rare;
}

void lw_unroll_chains(struct lw_unit *unit, LLVMValueRef function, bool is_repeated)
{
    if (unit->tier.is_quick || lw_count_loops(function) > MOST_LOOPS || !lw_is_enabled(unit, LW_OPT_UNROLL_CHAINS))
        return;
    const struct lw_graph *graph = lw_normalized_graph(unit, function);
    bool found = false;
    lw_each(struct lw_block *, header, &graph->blocks) {
        LLVMValueRef count = is_short_sum(header, is_repeated) ? lw_count_repeats(header->ref) : NULL;
        if (!count || LLVMIsAConstant(count) || !lw_apply(unit, LW_OPT_UNROLL_CHAINS))
            continue;
        lw_build_before(unit, LLVMGetBasicBlockTerminator(header->anchor->ref));
        LLVMValueRef is_long = LLVMBuildICmp(unit->builder, LLVMIntUGE, LLVMBuildFreeze(unit->builder, count, ""),
                                             lw_int(LLVMTypeOf(count), FEWEST_ROUNDS), "");
        lw_version_loop(header->anchor->ref, (LLVMBasicBlockRef[]){header->ref, header->latch->ref}, 2, is_long, NULL,
                        0);
        lw_ask_to_unroll(LLVMGetBasicBlockTerminator(header->latch->ref), AT_ONCE);
        found = true;
    }
    if (found)
        lw_optimize(unit, function,
                    "simplifycfg,loop-unroll<O2;no-partial;no-peeling;no-runtime>,early-cse,simplifycfg");
}
