/* Unrolls the loops in which each work-item walks along a row of its own, as in `a[id * n + j]`. The accesses of
 * several rounds then form a record, which is moved 16 bytes a lane and transposed instead of gathered piece by piece.
 */
#include "compiler/analysis/address.h"
#include "compiler/analysis/shape.h"
#include "compiler/passes/passes.h"

#include <stdlib.h>

enum { UNEVEN = INT32_MIN, LARGEST_UNROLLED = 400, DEEPEST = 8, ROW_BYTES = 32 };

/* By how much a number or pointer grows in each round, or UNEVEN. */
static int64_t growth(const struct lw_shapes *shapes, const struct lw_block *header, LLVMValueRef value, unsigned depth)
{
    int64_t number = 0, sum = 0;
    if (!lw_in_loop(lw_block_of(shapes->graph, value), header))
        return 0;
    LLVMOpcode opcode = depth < DEEPEST ? lw_opcode(value) : 0;
    if (opcode == LLVMPHI && lw_block_of(shapes->graph, value) == header) {
        LLVMValueRef next = lw_incoming(value, header->latch->ref), step = lw_induction_step(shapes->graph, value);
        if (lw_opcode(next) == LLVMGetElementPtr && LLVMGetOperand(next, 0) == value &&
            LLVMGetGEPSourceElementType(next) == shapes->unit->i8)
            step = LLVMGetOperand(next, 1);
        return step && lw_constant(step, &number) && llabs(number) <= ROW_BYTES ? number : UNEVEN;
    }
    if (opcode != LLVMGetElementPtr && !LLVMIsACastInst(value) && opcode != LLVMAdd && opcode != LLVMOr &&
        opcode != LLVMShl && opcode != LLVMMul)
        return UNEVEN;
    sum = opcode ? growth(shapes, header, LLVMGetOperand(value, 0), depth + 1) : UNEVEN;
    if (sum != UNEVEN && (opcode == LLVMShl || opcode == LLVMMul)) {
        bool is_small = lw_constant(LLVMGetOperand(value, 1), &number) && number >= 0 && number < 16;
        sum = !is_small ? UNEVEN : sum * (opcode == LLVMShl ? 1 << number : number);
    } else if (sum != UNEVEN && (opcode == LLVMAdd || opcode == LLVMOr)) {
        number = growth(shapes, header, LLVMGetOperand(value, 1), depth + 1);
        sum = number == UNEVEN ? UNEVEN : sum + number;
    }
    for (struct lw_gep_walk walk = {.gep = value};
         opcode == LLVMGetElementPtr && sum != UNEVEN && lw_next_gep_term(shapes->unit, &walk);) {
        number = growth(shapes, header, walk.index, depth + 1);
        sum = number == UNEVEN ? UNEVEN : sum + number * (int64_t)walk.scale;
    }
    return llabs(sum) <= ROW_BYTES ? sum : UNEVEN;
}

/* How many rounds to join, or 1. */
static unsigned rounds_for(const struct lw_shapes *shapes, const struct lw_block *header)
{
    struct lw_unit *unit = shapes->unit;
    unsigned size = 0, rounds = 1;
    for (unsigned i = header->index; i <= header->latch->index; i++) {
        const struct lw_block *block = shapes->graph->blocks.items[i];
        if (block != header && (block != header->latch || lw_diverges(shapes, header)))
            return 1;
        lw_each_instruction(access, block->ref) {
            size++;
            if (!lw_is_plain_access(unit, access) || LLVMIsAAllocaInst(lw_address_of(unit, access).root))
                continue;
            LLVMValueRef pointer = LLVMGetOperand(access, (unsigned)lw_pointer_index(access));
            struct lw_shape shape = lw_shape_of(shapes, pointer);
            int64_t step = llabs(growth(shapes, header, pointer, 0));
            if ((shape.varying || llabs(shape.stride) > 16) &&
                step == (int64_t)lw_size_of(unit, lw_access_type(access)))
                rounds = LW_MAX(rounds, (unsigned)LW_MIN(ROW_BYTES / step, 8));
        }
    }
    while (rounds > 1 && rounds * size > LARGEST_UNROLLED)
        rounds /= 2;
    return rounds;
}

void lw_unroll_walks(struct lw_unit *unit)
{
    if (unit->lanes == 1 || unit->flags & LW_CODE_PLAIN)
        return;
    const struct lw_graph *graph = lw_make_graph(unit, unit->kernel);
    struct lw_pack pack = {.lanes = unit->lanes, .spans = 1, .rows = 1, .row_dimension = 1, .speculative = true};
    const struct lw_shapes *shapes = NULL;
    bool found = false;
    lw_each(struct lw_block *, header, &graph->blocks) {
        shapes = !shapes && header->latch ? lw_find_shapes(unit, graph, pack) : shapes;
        unsigned rounds = header->latch ? rounds_for(shapes, header) : 1;
        if (rounds > 1)
            lw_ask_to_unroll(LLVMGetBasicBlockTerminator(header->latch->ref), rounds);
        found |= rounds > 1;
    }
    if (found)
        lw_optimize(unit, unit->kernel,
                    "simplifycfg,loop-unroll<O2;no-partial;no-peeling;no-runtime>,early-cse," LW_COMBINE
                    ",simplifycfg");
}
