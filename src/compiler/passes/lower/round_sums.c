/* Decides how the sum of a loop is rounded, where the program leaves that open. It runs before anything is known of the
 * launch, and whatever is switched off, so all code for a kernel gives the same bytes on one variant.
 *
 * Under relaxed math, a sum along a work-item's own row gets partial sums, so that its rounds can be lanes:
 *
 *     for (; j < end; j++) sum += f(j);
 * becomes
 *     for (; j + 8 <= end; j += 8) for (k = 0; k < 8; k++) part[k] += f(j + k);
 *     sum += ((part[0] + part[4]) + (part[2] + part[6])) + ...;
 *     for (; j < end; j++) sum += f(j);
 *
 * Loops whose work-items read side by side, or the same, are left: there the work-items are the better lanes. Only the
 * order changes, so infinity and NaN spread as before. The loop writes nothing, so its bound can be read early.
 *
 * With any options, a short loop with bounds of its own waits for its sum, and `sum += a * b` is not fused there: an
 * addition takes half as long as a multiply-add on most CPUs. */
#include "compiler/analysis/loops.h"
#include "compiler/analysis/sums.h"
#include "compiler/ir/divide.h"
#include "compiler/ir/peel.h"
#include "compiler/passes/check/marks.h"
#include "compiler/passes/passes.h"

enum {
    PART_BYTES = 64,      /* of a sum's parts: the largest register */
    MOST_SUMS = 8,        /* of one loop */
    LARGEST_SPLIT = 1000, /* instructions */
    LONGEST_WAITING = 32, /* the same, of a loop that has little to do but wait */
    FEWEST_ROUNDS = 64,   /* of a constant bound; a shorter loop is better unrolled */
};

struct split {
    struct lw_unit *unit;
    const struct lw_sum_loop *loop;
    unsigned parts;
    struct lw_map copy_of;
    LLVMValueRef arrays[MOST_SUMS];
    LLVMBasicBlockRef before, start, outer, again, end; /* in the order in which they run */
};

static LLVMValueRef part_of(const struct split *split, unsigned sum, LLVMValueRef index)
{
    return lw_element_at(split->unit, LLVMTypeOf(split->loop->sums.items[sum]), split->arrays[sum], index);
}

/* Whether the counter can take a whole set of steps without passing the end, or wrapping before it is extended. */
static LLVMValueRef has_room(const struct split *split, LLVMValueRef counter)
{
    LLVMBuilderRef builder = split->unit->builder;
    const struct lw_sum_loop *loop = split->loop;
    LLVMTypeRef type = LLVMTypeOf(loop->end);
    LLVMValueRef after = LLVMBuildAdd(builder, counter, lw_int(LLVMTypeOf(counter), split->parts), "");
    after = LLVMBuildCast(builder, loop->extension, after, type, "");
    counter = LLVMBuildCast(builder, loop->extension, counter, type, "");
    LLVMValueRef rises = LLVMBuildICmp(builder, loop->is_signed ? LLVMIntSLT : LLVMIntULT, counter, after, "");
    LLVMValueRef steps = LLVMBuildSub(builder, after, counter, "");
    rises = LLVMBuildAnd(builder, rises, LLVMBuildICmp(builder, LLVMIntEQ, steps, lw_int(type, split->parts), ""), "");
    return LLVMBuildAnd(builder, rises,
                        LLVMBuildICmp(builder, loop->is_signed ? LLVMIntSLE : LLVMIntULE, after, loop->end, ""), "");
}

static void copy_loop(struct split *split, const struct lw_graph *graph)
{
    struct lw_unit *unit = split->unit;
    const struct lw_block *header = split->loop->header;
    struct lw_list blocks = lw_blocks_in(unit, graph, header), values = lw_instructions_in(unit, graph, header);
    struct lw_list copies = lw_instructions_in(unit, graph, header);
    lw_copy_loop((LLVMBasicBlockRef *)blocks.items, blocks.count, (LLVMValueRef *)copies.items, copies.count);
    for (unsigned i = 0; i < values.count; i++)
        lw_map_set(unit->pool, &split->copy_of, values.items[i], copies.items[i]);
}

static void clear_parts(struct split *split)
{
    struct lw_unit *unit = split->unit;
    LLVMPositionBuilderAtEnd(unit->builder, split->start);
    for (unsigned sum = 0; sum < split->loop->sums.count; sum++) {
        LLVMTypeRef type = LLVMTypeOf(split->loop->sums.items[sum]);
        split->arrays[sum] = lw_variable(unit, LLVMArrayType2(type, split->parts));
        lw_mark(unit, split->arrays[sum], LW_PARTS, NULL, 0);
        LLVMSetAlignment(split->arrays[sum], PART_BYTES);
        lw_store(unit, lw_splat(unit, LLVMConstReal(type, -0.0), split->parts), split->arrays[sum], PART_BYTES);
    }
    LLVMBuildBr(unit->builder, split->outer);
}

/* The parts from `first` on, `step` apart, as a vector would add them: half to half. */
static LLVMValueRef add_parts(const struct split *split, unsigned sum, unsigned first, unsigned step)
{
    LLVMBuilderRef builder = split->unit->builder;
    if (step == split->parts)
        return LLVMBuildLoad2(builder, LLVMTypeOf(split->loop->sums.items[sum]),
                              part_of(split, sum, lw_int(split->unit->i64, first)), "");
    LLVMValueRef even = add_parts(split, sum, first, 2 * step);
    return LLVMBuildFAdd(builder, even, add_parts(split, sum, first + step, 2 * step), "");
}

/* Leads a variable through the copy. Returns the value with which the loop for the rest then begins. */
static LLVMValueRef carry(const struct split *split, LLVMValueRef phi, LLVMBasicBlockRef latch, LLVMValueRef part)
{
    struct lw_unit *unit = split->unit;
    LLVMValueRef copy = lw_map_get(&split->copy_of, phi), first = lw_incoming(phi, split->before);
    LLVMValueRef next = lw_incoming(copy, latch), inside, after = next;
    LLVMBasicBlockRef head = LLVMGetInstructionParent(copy);
    unsigned sum = 0;
    while (sum < split->loop->sums.count && split->loop->sums.items[sum] != phi)
        sum++;
    if (sum < split->loop->sums.count) {
        lw_build_after(unit, part);
        LLVMValueRef place = part_of(split, sum, part);
        inside = LLVMBuildLoad2(unit->builder, LLVMTypeOf(phi), place, "");
        LLVMPositionBuilderAtEnd(unit->builder, latch);
        LLVMBuildStore(unit->builder, next, place);
        LLVMPositionBuilderAtEnd(unit->builder, split->end);
        after = LLVMBuildFAdd(unit->builder, first, add_parts(split, sum, 0, 1), "");
    } else {
        LLVMPositionBuilderAtEnd(unit->builder, split->outer);
        LLVMValueRef outside = LLVMBuildPhi(unit->builder, LLVMTypeOf(phi), "");
        /* The last round could not be a lane if it left a counter behind. */
        if (lw_opcode(next) == LLVMAdd && LLVMGetOperand(next, 0) == copy &&
            LLVMIsAConstantInt(LLVMGetOperand(next, 1))) {
            LLVMPositionBuilderAtEnd(unit->builder, split->again);
            LLVMValueRef step =
                LLVMBuildMul(unit->builder, LLVMGetOperand(next, 1), lw_int(LLVMTypeOf(phi), split->parts), "");
            after = LLVMBuildAdd(unit->builder, outside, step, "");
        }
        LLVMAddIncoming(outside, (LLVMValueRef[]){first, after}, (LLVMBasicBlockRef[]){split->start, split->again}, 2);
        lw_build_before(unit, LLVMGetFirstInstruction(head));
        inside = LLVMBuildPhi(unit->builder, LLVMTypeOf(phi), "");
        LLVMAddIncoming(inside, (LLVMValueRef[]){outside, next}, (LLVMBasicBlockRef[]){split->outer, latch}, 2);
    }
    LLVMReplaceAllUsesWith(copy, inside);
    return after;
}

static void split_loop(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_sum_loop *loop)
{
    LLVMBuilderRef builder = unit->builder;
    const struct lw_block *header = loop->header;
    struct split split = {unit, loop, PART_BYTES / (unsigned)lw_size_of(unit, LLVMTypeOf(loop->sums.items[0])),
                          .before = header->anchor->ref};
    lw_hoist(graph, header, loop->end);
    copy_loop(&split, graph);
    LLVMValueRef test = lw_map_get(&split.copy_of, LLVMGetBasicBlockTerminator(header->ref));
    LLVMValueRef back = lw_map_get(&split.copy_of, LLVMGetBasicBlockTerminator(header->latch->ref));
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(split.before);
    LLVMBasicBlockRef head = LLVMGetInstructionParent(test), latch = LLVMGetInstructionParent(back);
    lw_build_before(unit, test);
    LLVMBuildBr(builder, LLVMGetSuccessor(test, 0));
    split.start = lw_new_block(unit, "");
    split.outer = lw_new_block(unit, "");
    split.again = lw_new_block(unit, "");
    split.end = lw_new_block(unit, "");
    lw_build_before(unit, jump);
    LLVMBuildCondBr(builder, has_room(&split, lw_incoming(loop->counter, split.before)), split.start, header->ref);
    LLVMInstructionEraseFromParent(jump);
    LLVMInstructionEraseFromParent(test);
    LLVMInstructionEraseFromParent(back);
    clear_parts(&split);

    lw_build_before(unit, LLVMGetFirstInstruction(head));
    LLVMValueRef part = LLVMBuildPhi(builder, unit->i64, "");
    lw_each_phi(phi, header->ref)
        LLVMAddIncoming(phi, (LLVMValueRef[]){carry(&split, phi, latch, part)}, &split.end, 1);
    lw_each_phi(phi, header->ref)
        LLVMInstructionEraseFromParent(lw_map_get(&split.copy_of, phi));

    LLVMPositionBuilderAtEnd(builder, split.outer);
    LLVMBuildBr(builder, head);
    LLVMPositionBuilderAtEnd(builder, latch);
    LLVMValueRef next = LLVMBuildAdd(builder, part, lw_int(unit->i64, 1), "");
    LLVMAddIncoming(part, (LLVMValueRef[]){lw_int(unit->i64, 0), next}, (LLVMBasicBlockRef[]){split.outer, latch}, 2);
    LLVMValueRef is_last = LLVMBuildICmp(builder, LLVMIntEQ, next, lw_int(unit->i64, split.parts), "");
    /* Unrolled, its rounds could not be lanes, and work-items in lanes would need a register for each part. */
    lw_ask_to_unroll(LLVMBuildCondBr(builder, is_last, split.again, head), 1);
    LLVMPositionBuilderAtEnd(builder, split.again);
    LLVMBuildCondBr(builder, has_room(&split, lw_incoming(loop->counter, split.end)), split.outer, split.end);
    LLVMPositionBuilderAtEnd(builder, split.end);
    LLVMBuildBr(builder, header->ref);
}

static void unfuse(struct lw_unit *unit, LLVMValueRef call)
{
    lw_build_before(unit, call);
    LLVMValueRef product = LLVMBuildFMul(unit->builder, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), "");
    lw_replace(call, LLVMBuildFAdd(unit->builder, product, LLVMGetOperand(call, 2), ""));
}

/* A variable that another one follows from round to round would be left behind. */
static bool may_split(const struct lw_graph *graph, const struct lw_sum_loop *loop, unsigned size)
{
    int64_t end;
    lw_each_phi(phi, loop->header->ref) {
        LLVMValueRef next = lw_incoming(phi, loop->header->latch->ref);
        if (LLVMIsAPHINode(next) && lw_block_of(graph, next) == loop->header)
            return false;
    }
    bool is_small = loop->sums.count <= MOST_SUMS && size <= LARGEST_SPLIT;
    return loop->may_reorder && loop->walks_own_rows && is_small &&
           (!lw_constant(loop->end, &end) || end >= FEWEST_ROUNDS);
}

static void round_in(struct lw_sum_search *search, LLVMValueRef function)
{
    struct lw_unit *unit = search->unit;
    const struct lw_graph *graph = lw_normalized_graph(unit, function);
    struct lw_list loops = {0};
    lw_each(struct lw_block *, header, &graph->blocks) {
        struct lw_sum_loop *loop = header->latch ? LW_NEW(unit->pool, struct lw_sum_loop, 1) : NULL;
        if (loop && lw_find_sum_loop(search, graph, header, loop))
            lw_list_add(unit->pool, &loops, loop);
    }
    lw_each(const struct lw_sum_loop *, loop, &loops) {
        unsigned size = lw_instructions_in(unit, graph, loop->header).count;
        if (may_split(graph, loop, size))
            split_loop(unit, graph, loop);
        lw_each(LLVMValueRef, link, &loop->links)
            if (loop->is_uneven && loop->walks_own_rows && size <= LONGEST_WAITING &&
                lw_is_marked(unit, link, LW_MAY_UNFUSE))
                unfuse(unit, link);
    }
    /* Its keys may have been erased, and their addresses given to other values. */
    search->origins = (struct lw_map){0};
}

/* Whether it has a loop and the mark. Switches are not taken apart only to unfuse. */
static bool is_open(const struct lw_unit *unit, LLVMValueRef function, const char *mark, bool allows_switches)
{
    bool found = false;
    lw_each_block(block, function)
        lw_each_instruction(value, block) {
            if (LLVMIsASwitchInst(value) && !allows_switches)
                return false;
            found = found || lw_is_marked(unit, value, mark);
        }
    return found && !lw_has_many_blocks(function) && lw_count_loops(function);
}

static void promote_variables(struct lw_unit *unit, LLVMValueRef function)
{
    if (unit->flags & LW_CODE_CHECKED) {
        lw_transform(unit, function, "mem2reg");
        lw_hide_constant_faults(unit, function);
    }
    lw_transform(unit, function, "sroa");
}

void lw_round_sums(struct lw_unit *unit)
{
    struct lw_list functions = lw_definitions(unit), open = {0};
    lw_each(LLVMValueRef, function, &functions)
        if (is_open(unit, function, LW_MAY_REORDER, true) || is_open(unit, function, LW_MAY_UNFUSE, false))
            lw_list_add(unit->pool, &open, function);
    lw_each(LLVMValueRef, function, &functions)
        if (open.count && lw_variables_of(unit, function).count && !lw_has_many_blocks(function))
            promote_variables(unit, function);
    struct lw_sum_search search = {.unit = unit};
    lw_each(LLVMValueRef, function, &open) {
        if (is_open(unit, function, LW_MAY_REORDER, true))
            lw_transform(unit, function, "lower-expect,instsimplify,simplifycfg");
        round_in(&search, function);
    }
}
