/* Unrolls the loops with barriers whose counter doubles or halves, as in reductions, scans, sorts and transforms. They
 * have few rounds, and with the counter a constant, each round's indices fall into known patterns. */
#include "compiler/analysis/graph.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

enum {
    LARGEST_BODY = 400, /* instructions: a dozen rounds of more would outgrow the decoded-code cache */
    INNER_ROUNDS = 4,   /* that an inner loop may have, once the counter is known and it is unrolled too */
};

static bool is_geometric(const struct lw_block *header)
{
    lw_each_phi(phi, header->ref) {
        LLVMValueRef next = lw_incoming(phi, header->latch->ref);
        LLVMOpcode opcode = lw_opcode(next);
        if ((opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr || opcode == LLVMSDiv) &&
            LLVMGetOperand(next, 0) == phi)
            return true;
    }
    return false;
}

static bool is_worth_it(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header)
{
    unsigned size = 0;
    bool has_barrier = false;
    for (unsigned i = header->index; i <= header->latch->index; i++) {
        const struct lw_block *block = graph->blocks.items[i];
        lw_each_instruction(value, block->ref) {
            size += block->depth > header->depth ? INNER_ROUNDS : 1;
            has_barrier |= lw_primitive_of(unit, value) == LW_BARRIER;
        }
    }
    return has_barrier && size <= LARGEST_BODY && is_geometric(header);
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
