/* Unrolls the loops with barriers whose counter doubles or halves, as in reductions, scans, sorts and transforms. They
 * have few rounds, and with the counter a constant, each round's indices fall into known patterns.
 *
 *     for (h = 2; h; h /= 2) { if (lid < h) a[lid] += a[lid + h]; barrier(); }
 * becomes
 *     if (lid < 2) a[lid] += a[lid + 2]; barrier(); if (lid < 1) a[lid] += a[lid + 1]; barrier();
 *
 * LLVM unrolls only where it knows the count, which is then the same for all work-items. */
#include "compiler/analysis/loops.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

enum {
    LARGEST_BODY = 400, /* instructions: a dozen rounds of more would outgrow the decoded-code cache */
    INNER_ROUNDS = 4,   /* that an inner loop may have, once the counter is known and it is unrolled too */
};

static bool is_worth_it(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header)
{
    unsigned size = 0;
    bool is_geometric = false;
    lw_each_phi(phi, header->ref)
        is_geometric |= lw_induction_of(unit, graph, phi).progression == LW_GEOMETRIC;
    lw_each_block_in(block, graph, header)
        lw_each_instruction(value, block->ref)
            size += block->depth > header->depth ? INNER_ROUNDS : 1;
    return is_geometric && size <= LARGEST_BODY && lw_loop_calls(unit, graph, header, LW_BARRIER);
}

void lw_unroll_barrier_loops(struct lw_unit *unit)
{
    if (!unit->has_barriers || lw_width(unit) == 1 || unit->flags & LW_CODE_PLAIN)
        return;
    const struct lw_graph *graph = lw_normalized_graph(unit, unit->kernel);
    bool found = false;
    lw_each(struct lw_block *, header, &graph->blocks)
        if (header->latch && is_worth_it(unit, graph, header) && lw_apply(unit, LW_OPT_UNROLL_BARRIER_LOOPS)) {
            lw_ask_to_unroll(LLVMGetBasicBlockTerminator(header->latch->ref), 0);
            found = true;
        }
    /* An inner loop's rounds may be known only once the outer one is unrolled. */
    for (int round = 0; found && round < 2; round++)
        lw_optimize(unit, unit->kernel, "simplifycfg," LW_UNROLL ",early-cse,simplifycfg");
}
