/* Cache blocking. Where all rows of work-items read the same large array in a long loop, the loop is cut into
 * stretches, and a whole tile runs one stretch before the next. What the first pack has read is then in the cache for
 * the others.
 *
 *     sum = first; for (k = 0; k < n; k++) sum += a[y][k] * b[k][x]; c[y][x] = sum;
 * becomes
 *     for (from = 0; from < n; from += 64) {
 *         barrier();
 *         sum = from ? sum : first; for (k = from; k < min(from + 64, n); k++) sum += a[y][k] * b[k][x];
 *         if (from + 64 >= n) c[y][x] = sum;
 *     }
 *
 * Each work-item computes the same in the same order. The way to the loop is gone anew for each stretch, so that its
 * id bounds and indices keep their shapes; its stores are made only the first time. That assumes that it leads to the
 * loop every time, with the same values but for the first ones of the loop's variables.
 *
 * So it may decide nothing by a load but from an argument that nothing writes, and holds no call or atomic; any
 * other load, as through a pointer of unknown origin, counts only the first time. Kernels that may wait are left
 * alone. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/id_bounds.h"
#include "compiler/analysis/loops.h"
#include "compiler/analysis/stride.h"
#include "compiler/ir/divide.h"
#include "compiler/ir/formula.h"
#include "compiler/ir/optimize.h"
#include "compiler/ir/rounds.h"
#include "compiler/passes/optimize/pack_operands.h"
#include "compiler/passes/passes.h"

#include <stdlib.h>

/* So many rows of an array stay in the second cache even if their distance is a power of two. */
enum { CACHED_ROWS = 64, SHORTEST_STRETCH = 8 };
enum { FORCED_STRETCH = 3 }; /* for a request where nothing is gained, so that short loops test the pass */
/* A count that only holds inside the loop may be anything, and more rounds than this are one stretch.
 * Packed operands have room for no more, so there only a count that the loop cannot have is. */
enum { MOST_ROUNDS = 1 << 20 };
enum { PACKED_BYTES = 512 }; /* of a column, so that all stay in the first cache */

struct blocking {
    struct lw_unit *unit;
    const struct lw_graph *graph;
    const struct lw_block *header, *exiting;
    struct lw_list stores, forks; /* on the way to the loop; the forks are blocks at which all may turn off */
    struct lw_map unsteady;       /* values on that way that the stores may change */
    struct lw_rounds rounds;
    struct lw_packing packing;
};

/* How many rounds make a stretch, or 0 if the rows of a tile share nothing. */
static unsigned stretch_of(const struct lw_shapes *shapes, const struct lw_block *header)
{
    double shared = 0;
    bool has_rows = false;
    lw_each_block_in(block, shapes->graph, header)
        lw_each_instruction(load, block->ref) {
            if (!LLVMIsALoadInst(load) || lw_is_scratch(shapes->unit, load))
                continue;
            struct lw_shape shape = lw_shape_of(shapes, lw_pointer_of(load));
            has_rows |= shape.by_row;
            /* A lane that walks along a row of its own waits for transposing, not for the cache. */
            int64_t step = lw_stride_in_loop(shapes->unit, shapes->graph, header, lw_pointer_of(load));
            int64_t size = (int64_t)lw_size_of(shapes->unit, LLVMTypeOf(load));
            bool walks_row = step == size || step == -size;
            if (!shape.by_row && (shape.stride || shape.varying) && !walks_row)
                shared += block->frequency / header->frequency;
        }
    unsigned rounds = CACHED_ROWS;
    while (rounds > SHORTEST_STRETCH && rounds * shared > 2 * CACHED_ROWS)
        rounds /= 2;
    return has_rows && shared > 0 && (!header->is_counted || header->rounds > 2 * rounds) ? rounds : 0;
}

static bool may_repeat(struct blocking *b, LLVMValueRef value)
{
    struct lw_unit *unit = b->unit;
    bool is_unsteady = false;
    for (unsigned i = 0; i < lw_operand_count(value); i++)
        is_unsteady |= lw_map_get(&b->unsteady, LLVMGetOperand(value, i)) != NULL;
    if (lw_is_plain_access(unit, value) && LLVMIsAStoreInst(value)) {
        lw_list_add(unit->pool, &b->stores, value);
        return true;
    }
    bool is_load = lw_is_plain_access(unit, value);
    if (is_unsteady || (is_load && !lw_is_read_only(unit, value)))
        lw_map_mark(unit->pool, &b->unsteady, value);
    if (is_unsteady)
        return lw_is_pure(value);
    return is_load || !(lw_may_write_memory(value) || lw_may_read_memory(value));
}

static bool find_way(struct blocking *b)
{
    for (const struct lw_block *block = b->graph->blocks.items[0], *next; block != b->header; block = next) {
        lw_each_instruction(value, block->ref)
            if (!may_repeat(b, value))
                return false;
        bool side = block->successor_count == 2 && lw_dominates(block->successors[1], b->header);
        next = block->successors[side];
        if (!next || !lw_dominates(next, b->header) || (next != b->header && next->predecessors.count > 1))
            return false;
        if (block->successor_count == 2 && lw_formula_of(b->unit, lw_condition(block)))
            lw_list_add(b->unit->pool, &b->forks, (void *)block);
        else if (block->successor_count == 2 && !lw_only_returns(block->successors[!side]))
            return false;
    }
    return true;
}

/* Whether it is a phi's operand from a fork. Those who turn off there have one stretch, or write nothing. */
static bool comes_past_loop(const struct blocking *b, LLVMValueRef phi, unsigned operand)
{
    if (!LLVMIsAPHINode(phi) || LLVMGetInstructionParent(phi) == b->header->ref)
        return false;
    const struct lw_block *from =
        lw_block_of(b->graph, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, operand)));
    from = from->predecessors.count == 1 && from->successor_count == 1 ? from->predecessors.items[0] : from;
    return from != b->header && lw_dominates(from, b->header);
}

/* The loop and all after it may take an unsteady value only as the first of a variable that is carried on. */
static bool is_steady(const struct blocking *b)
{
    unsigned phis = 0;
    lw_each(struct lw_block *, block, &b->graph->blocks)
        lw_each_instruction(value, block->ref) {
            bool is_carried = block == b->header && LLVMIsAPHINode(value) && !b->rounds.steps[phis++];
            if (is_carried || (block != b->header && lw_dominates(block, b->header)))
                continue;
            for (unsigned i = 0; i < lw_operand_count(value); i++)
                if (lw_map_get(&b->unsteady, LLVMGetOperand(value, i)) && !comes_past_loop(b, value, i))
                    return false;
        }
    return true;
}

static bool may_block(struct blocking *b)
{
    b->exiting = lw_final_exit(b->graph, b->header);
    return b->exiting && lw_empty_block(b->header->latch) && find_way(b) &&
           lw_count_fixed_rounds(b->header->ref, &b->rounds) && is_steady(b);
}

/* The stretch at hand. */
struct stretch {
    LLVMValueRef from, length, is_first, is_last;
    LLVMBasicBlockRef done;
};

static struct stretch build_stretches(struct blocking *b, unsigned length)
{
    struct lw_unit *unit = b->unit;
    LLVMBuilderRef builder = unit->builder;
    struct lw_list all = lw_instructions(unit, unit->kernel);
    lw_build_after(unit, b->rounds.count);
    LLVMValueRef count = b->rounds.count, zero = lw_int(unit->i64, 0);
    LLVMValueRef most = lw_int(unit->i64, b->packing.loads.count ? (int64_t)b->rounds.most_repeats : MOST_ROUNDS);
    LLVMValueRef is_cut =
        LLVMBuildICmp(builder, LLVMIntULE, LLVMBuildSub(builder, count, lw_int(unit->i64, 1), ""), most, "");
    lw_each(struct lw_block *, fork, &b->forks) {
        LLVMValueRef taken =
            LLVMBuildFreeze(builder, lw_build_formula(unit, lw_formula_of(unit, lw_condition(fork)), NULL), "");
        taken = lw_dominates(fork->successors[0], b->header) ? taken : LLVMBuildNot(builder, taken, "");
        is_cut = LLVMBuildAnd(builder, is_cut, taken, "");
    }
    LLVMValueRef step = LLVMBuildSelect(builder, is_cut, lw_int(unit->i64, length), count, "");
    LLVMValueRef barrier = lw_call_primitive(unit, LW_BARRIER, unit->nothing, NULL, 0);
    LLVMBasicBlockRef entry = LLVMGetInstructionParent(barrier), head = lw_split_block(barrier);
    lw_build_before(unit, barrier);
    struct stretch stretch = {.from = LLVMBuildPhi(builder, unit->i64, "from"), .done = lw_new_block(unit, "done")};
    lw_build_after(unit, barrier);
    LLVMValueRef next = lw_intrinsic2(unit, "llvm.umin", LLVMBuildAdd(builder, stretch.from, step, ""), count);
    stretch.length = LLVMBuildSub(builder, next, stretch.from, "");
    stretch.is_first = LLVMBuildICmp(builder, LLVMIntEQ, stretch.from, zero, "");
    stretch.is_last = LLVMBuildICmp(builder, LLVMIntEQ, next, count, "");
    LLVMAddIncoming(stretch.from, (LLVMValueRef[]){zero, next}, (LLVMBasicBlockRef[]){entry, stretch.done}, 2);
    lw_each(LLVMValueRef, value, &all)
        if (LLVMIsAReturnInst(value)) {
            lw_build_before(unit, value);
            LLVMBuildBr(builder, stretch.done);
            LLVMInstructionEraseFromParent(value);
        }
    LLVMPositionBuilderAtEnd(builder, stretch.done);
    LLVMBasicBlockRef end = lw_new_block(unit, "end");
    LLVMBuildCondBr(builder, stretch.is_last, end, head);
    LLVMPositionBuilderAtEnd(builder, end);
    LLVMBuildRetVoid(builder);
    return stretch;
}

/* What stands from `first` on runs only if the condition holds; else control goes to `otherwise`. */
static void run_if(struct lw_unit *unit, LLVMValueRef first, LLVMValueRef condition, LLVMBasicBlockRef otherwise)
{
    LLVMBasicBlockRef before = LLVMGetInstructionParent(first), rest = lw_split_block(first);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(unit->builder, before);
    LLVMBuildCondBr(unit->builder, condition, rest, otherwise);
}

static void resume_variables(struct blocking *b, const struct stretch *stretch, LLVMValueRef way_in,
                             LLVMValueRef way_out)
{
    struct lw_unit *unit = b->unit;
    LLVMValueRef *step = b->rounds.steps;
    lw_each_phi(phi, b->header->ref) {
        unsigned outside = LLVMGetIncomingBlock(phi, 0) == b->header->latch->ref;
        LLVMValueRef first = LLVMGetIncomingValue(phi, outside);
        lw_build_before(unit, way_in);
        if (*step) {
            first = lw_advance(unit, first, *step, stretch->from);
        } else {
            LLVMValueRef carried = lw_variable(unit, LLVMTypeOf(phi));
            first = LLVMBuildSelect(unit->builder, stretch->is_first, first, lw_read(unit, carried), "");
            lw_build_before(unit, way_out);
            LLVMBuildStore(unit->builder, LLVMGetIncomingValue(phi, !outside), carried);
        }
        LLVMSetOperand(phi, outside, first);
        step++;
    }
}

static void cut(struct blocking *b, unsigned length)
{
    struct lw_unit *unit = b->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef way_in = LLVMGetBasicBlockTerminator(b->header->anchor->ref);
    LLVMValueRef test = LLVMGetBasicBlockTerminator(b->exiting->ref);
    bool stays_if = b->exiting->successors[0] == b->header->latch;
    struct lw_list blocks = lw_blocks_in(unit, b->graph, b->header);
    struct stretch stretch = build_stretches(b, length);
    LLVMValueRef way_out = lw_first_after_phis(b->exiting->successors[stays_if]->ref);
    resume_variables(b, &stretch, way_in, way_out);

    lw_build_before(unit, LLVMGetFirstInstruction(b->header->ref));
    LLVMValueRef round = LLVMBuildPhi(builder, unit->i64, "round");
    lw_build_before(unit, test);
    LLVMValueRef next = LLVMBuildAdd(builder, round, lw_int(unit->i64, 1), "");
    LLVMAddIncoming(round, (LLVMValueRef[]){lw_int(unit->i64, 0), next},
                    (LLVMBasicBlockRef[]){LLVMGetInstructionParent(way_in), b->header->latch->ref}, 2);
    LLVMSetOperand(test, 0, LLVMBuildICmp(builder, stays_if ? LLVMIntNE : LLVMIntEQ, next, stretch.length, ""));
    run_if(unit, way_out, stretch.is_last, stretch.done);
    lw_each(LLVMValueRef, store, &b->stores)
        run_if(unit, store, stretch.is_first, lw_split_block(LLVMGetNextInstruction(store)));
    if (b->packing.loads.count && lw_apply(unit, LW_OPT_PACK_OPERANDS))
        lw_pack_operands(unit, &b->packing,
                         &(struct lw_stretched_loop){blocks, way_in, test, stays_if, stretch.from, round, length});
    lw_optimize(unit, unit->kernel, "mem2reg,adce");
    unit->has_barriers = unit->is_blocked = true;
}

void lw_block_loops(struct lw_unit *unit)
{
    bool is_open = unit->groupless && (!unit->trial_dimension || unit->request.is_blocked) && !unit->has_barriers &&
                   !unit->waits && lw_width(unit) > 1 && !(unit->flags & LW_CODE_PLAIN) &&
                   !(unit->job->kernel->uses & ~LW_USES_GROUPS) && lw_count_loops(unit->kernel);
    const struct lw_graph *graph = is_open ? lw_normalized_graph(unit, unit->kernel) : NULL;
    struct blocking b = {.unit = unit, .graph = graph};
    for (unsigned i = 0; graph && i < graph->blocks.count && !b.header; i++)
        b.header = ((struct lw_block *)graph->blocks.items[i])->latch ? graph->blocks.items[i] : NULL;
    unsigned length = 0;
    if (b.header) {
        lw_weigh_blocks(unit, graph);
        struct lw_pack pack = {.lanes = lw_width(unit), .spans = 1, .rows = 2, .row_dimension = 1};
        const struct lw_shapes *shapes = lw_find_shapes(unit, graph, pack);
        length = stretch_of(shapes, b.header);
        b.packing = lw_plan_packing(shapes, b.header);
    }
    bool is_short = b.header && b.header->is_counted && b.header->rounds < SHORTEST_STRETCH;
    uint32_t hint = b.packing.saves_gathers && !is_short ? LW_CODE_MANY_ROWS : length ? LW_CODE_LARGE_ARRAYS : 0;
    /* A flat range has the hints for the rows that it may be given. */
    hint = unit->flags & LW_CODE_SHORT_Y ? 0 : hint;
    length = hint == LW_CODE_MANY_ROWS                         ? CACHED_ROWS
             : b.header && !length && unit->request.is_blocked ? FORCED_STRETCH
                                                               : length;
    while (length * b.packing.round_bytes > PACKED_BYTES)
        length /= 2;
    bool is_wanted = unit->request.lanes ? unit->request.is_blocked : unit->flags & hint;
    if (length && is_wanted && may_block(&b) && lw_apply(unit, LW_OPT_BLOCK_LOOPS))
        cut(&b, length);
    else if (is_wanted)
        hint = 0;
    unit->code.ignored_flags |= (LW_CODE_LARGE_ARRAYS | LW_CODE_MANY_ROWS) & ~hint;
}
