/* Unrolls the loops in which each work-item walks along a row of its own, as in `a[id * n + j]`. The accesses of
 * several rounds then form an interleaved group, which is moved 16 bytes a lane and transposed instead of gathered
 * piece by piece.
 *
 *     for (j = 0; j < n; j++) sum += a[id * n + j];
 * becomes
 *     for (j = 0; j + 8 <= n; j += 8) { sum += a[id * n + j]; ... sum += a[id * n + j + 7]; }    and a loop for the
 * rest
 *
 * Each work-item does the same in the same order, so it assumes nothing. */
#include "compiler/analysis/access.h"
#include "compiler/analysis/address.h"
#include "compiler/analysis/loops.h"
#include "compiler/analysis/stride.h"
#include "compiler/passes/passes.h"

#include <stdlib.h>

enum {
    LARGEST_UNROLLED = 400, /* instructions of one work-item, each of which becomes several in a pack */
    ROW_BYTES = 32,         /* that a lane should move at once: two transpositions, and half a cache line */
    MOST_ROUNDS = 8,
};

/* How many rounds to join, or 1. */
static unsigned rounds_for(const struct lw_shapes *shapes, const struct lw_block *header)
{
    struct lw_unit *unit = shapes->unit;
    unsigned size = 0, rounds = 1;
    lw_each_block_in(block, shapes->graph, header) {
        if (block != header && (block != header->latch || lw_diverges(shapes, header)))
            return 1;
        lw_each_instruction(access, block->ref) {
            size++;
            if (!lw_is_plain_access(unit, access) || LLVMIsAAllocaInst(lw_address_of(unit, access).root) ||
                lw_is_coalesced(shapes, access))
                continue;
            int64_t step = lw_stride_in_loop(unit, shapes->graph, header, lw_pointer_of(access));
            if (step && step != LW_NO_STRIDE)
                rounds = LW_MAX(rounds, (unsigned)LW_MIN(ROW_BYTES / llabs(step), MOST_ROUNDS));
        }
    }
    while (rounds > 1 && rounds * size > LARGEST_UNROLLED)
        rounds /= 2;
    return rounds;
}

void lw_unroll_row_loops(struct lw_unit *unit)
{
    if (lw_width(unit) == 1 || unit->flags & LW_CODE_PLAIN)
        return;
    const struct lw_graph *graph = lw_normalized_graph(unit, unit->kernel);
    const struct lw_shapes *shapes = NULL;
    bool found = false;
    lw_each(struct lw_block *, header, &graph->blocks) {
        shapes = !shapes && header->latch ? lw_find_trial_shapes(unit, graph) : shapes;
        unsigned rounds = header->latch ? rounds_for(shapes, header) : 1;
        if (rounds > 1 && lw_apply(unit, LW_OPT_UNROLL_ROW_LOOPS)) {
            lw_empty_block(header->latch); /* or LLVM keeps the test of every round */
            lw_ask_to_unroll(LLVMGetBasicBlockTerminator(header->latch->ref), rounds);
            found = true;
        }
    }
    if (found)
        lw_optimize(unit, unit->kernel,
                    "simplifycfg,loop-unroll<O2;no-partial;no-peeling;no-runtime>,early-cse," LW_COMBINE
                    ",simplifycfg");
}
