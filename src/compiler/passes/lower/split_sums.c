/* Gives the sums of a loop partial sums, so that its rounds can be lanes:
 *
 *     for (; j < end; j++) sum += f(j);
 * becomes
 *     for (; j + 8 <= end; j += 8) for (k = 0; k < 8; k++) part[k] += f(j + k);
 *     if (j + 2 <= end) { for (k = 0; k < 8; k++) if (end - 8 + k >= j) part[k] += f(end - 8 + k); j = end; }
 *     sum += ((part[0] + part[4]) + (part[2] + part[6])) + ...;
 *     for (; j < end; j++) sum += f(j);
 *
 * Only the order changes, so infinity and NaN spread as before. The loop writes nothing, so its bound can be read
 * early, and the last set of rounds can overlap the one before it. */
#include "compiler/passes/lower/split_sums.h"

#include "compiler/analysis/loops.h"
#include "compiler/ir/divide.h"
#include "compiler/ir/peel.h"

enum { PART_BYTES = 64 }; /* of a sum's parts: the largest register */

struct split {
    struct lw_unit *unit;
    const struct lw_sum_loop *loop;
    unsigned parts;
    LLVMValueRef arrays[LW_MOST_SUMS];
};

/* A copy of the loop that runs one round for each part. */
struct set {
    struct lw_map copy_of;
    LLVMBasicBlockRef entry, head, latch, exit;
    struct lw_map first, after; /* the values of the loop's phis on entry, and at the exit */
    LLVMValueRef is_new;        /* a bit for each round that has not been added before; NULL for all */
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

/* The index among the sums, or their count. */
static unsigned which_sum(const struct lw_sum_loop *loop, LLVMValueRef phi)
{
    unsigned sum = 0;
    while (sum < loop->sums.count && loop->sums.items[sum] != phi)
        sum++;
    return sum;
}

static bool is_sum(const struct lw_sum_loop *loop, LLVMValueRef phi)
{
    return which_sum(loop, phi) < loop->sums.count;
}

/* The constant that each round adds, or NULL. */
static LLVMValueRef step_of(const struct lw_sum_loop *loop, LLVMValueRef phi)
{
    LLVMValueRef next = lw_incoming(phi, loop->header->latch->ref);
    bool is_counter = lw_opcode(next) == LLVMAdd && LLVMGetOperand(next, 0) == phi;
    return is_counter ? LLVMIsAConstantInt(LLVMGetOperand(next, 1)) : NULL;
}

static bool can_step_back(const struct lw_sum_loop *loop)
{
    lw_each_phi(phi, loop->header->ref)
        if (!is_sum(loop, phi) && !step_of(loop, phi))
            return false;
    return true;
}

static void copy_loop(const struct split *split, const struct lw_graph *graph, struct set *set)
{
    struct lw_unit *unit = split->unit;
    const struct lw_block *header = split->loop->header;
    struct lw_list blocks = lw_blocks_in(unit, graph, header), values = lw_instructions_in(unit, graph, header);
    struct lw_list copies = lw_instructions_in(unit, graph, header);
    lw_copy_loop((LLVMBasicBlockRef *)blocks.items, blocks.count, (LLVMValueRef *)copies.items, copies.count);
    for (unsigned i = 0; i < values.count; i++)
        lw_map_set(unit->pool, &set->copy_of, values.items[i], copies.items[i]);
    LLVMValueRef test = lw_map_get(&set->copy_of, LLVMGetBasicBlockTerminator(header->ref));
    LLVMValueRef back = lw_map_get(&set->copy_of, LLVMGetBasicBlockTerminator(header->latch->ref));
    set->head = LLVMGetInstructionParent(test);
    set->latch = LLVMGetInstructionParent(back);
    lw_build_before(unit, test);
    LLVMBuildBr(unit->builder, LLVMGetSuccessor(test, 0));
    LLVMInstructionEraseFromParent(test);
    LLVMInstructionEraseFromParent(back);
    set->entry = lw_new_block(unit, "");
    set->exit = lw_new_block(unit, "");
}

static void clear_parts(struct split *split)
{
    struct lw_unit *unit = split->unit;
    for (unsigned sum = 0; sum < split->loop->sums.count; sum++) {
        LLVMTypeRef type = LLVMTypeOf(split->loop->sums.items[sum]);
        split->arrays[sum] = lw_variable(unit, LLVMArrayType2(type, split->parts));
        lw_mark(unit, split->arrays[sum], LW_PARTS, NULL, 0);
        LLVMSetAlignment(split->arrays[sum], PART_BYTES);
        lw_store(unit, lw_splat(unit, LLVMConstReal(type, -0.0), split->parts), split->arrays[sum], PART_BYTES);
    }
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

static LLVMValueRef join(LLVMBuilderRef builder, LLVMValueRef one, LLVMBasicBlockRef from, LLVMValueRef other,
                         LLVMBasicBlockRef other_from)
{
    LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(one), "");
    LLVMAddIncoming(phi, (LLVMValueRef[]){one, other}, (LLVMBasicBlockRef[]){from, other_from}, 2);
    return phi;
}

static LLVMValueRef carry_sum(const struct split *split, const struct set *set, LLVMValueRef phi, LLVMValueRef part)
{
    struct lw_unit *unit = split->unit;
    LLVMValueRef next = lw_incoming(lw_map_get(&set->copy_of, phi), set->latch);
    lw_build_after(unit, part);
    LLVMValueRef place = part_of(split, which_sum(split->loop, phi), part);
    LLVMValueRef old = LLVMBuildLoad2(unit->builder, LLVMTypeOf(phi), place, "");
    LLVMPositionBuilderAtEnd(unit->builder, set->latch);
    if (set->is_new) {
        /* Of a comparison, the vectorizer would guess that all lanes agree. */
        LLVMValueRef round = LLVMBuildTrunc(unit->builder, part, unit->i32, "");
        LLVMValueRef bit = LLVMBuildShl(unit->builder, lw_int(unit->i32, 1), round, "");
        bit = LLVMBuildAnd(unit->builder, bit, set->is_new, "");
        next = LLVMBuildSelect(unit->builder, LLVMBuildIsNotNull(unit->builder, bit, ""), next, old, "");
    }
    LLVMBuildStore(unit->builder, next, place);
    return old;
}

static LLVMValueRef carry_other(const struct split *split, struct set *set, LLVMValueRef phi)
{
    struct lw_unit *unit = split->unit;
    LLVMValueRef first = lw_map_get(&set->first, phi), next = lw_incoming(lw_map_get(&set->copy_of, phi), set->latch);
    LLVMPositionBuilderAtEnd(unit->builder, set->exit);
    /* The last round could not be a lane if it left a counter behind. */
    LLVMValueRef step = step_of(split->loop, phi);
    lw_map_set(unit->pool, &set->after, phi,
               step ? lw_advance(unit, first, step, lw_int(unit->i32, split->parts)) : next);
    lw_build_before(unit, LLVMGetFirstInstruction(set->head));
    return join(unit->builder, first, set->entry, next, set->latch);
}

/* Leads from the set's entry through its rounds, and leaves the builder at the end of its exit. */
static void run_set(const struct split *split, struct set *set)
{
    struct lw_unit *unit = split->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMPositionBuilderAtEnd(builder, set->entry);
    LLVMBuildBr(builder, set->head);
    lw_build_before(unit, LLVMGetFirstInstruction(set->head));
    LLVMValueRef part = LLVMBuildPhi(builder, unit->i64, "");
    lw_each_phi(phi, split->loop->header->ref) {
        LLVMValueRef inside =
            is_sum(split->loop, phi) ? carry_sum(split, set, phi, part) : carry_other(split, set, phi);
        lw_replace(lw_map_get(&set->copy_of, phi), inside);
    }
    LLVMPositionBuilderAtEnd(builder, set->latch);
    LLVMValueRef next = LLVMBuildAdd(builder, part, lw_int(unit->i64, 1), "");
    LLVMAddIncoming(part, (LLVMValueRef[]){lw_int(unit->i64, 0), next}, (LLVMBasicBlockRef[]){set->entry, set->latch},
                    2);
    LLVMValueRef is_last = LLVMBuildICmp(builder, LLVMIntEQ, next, lw_int(unit->i64, split->parts), "");
    /* Unrolled, its rounds could not be lanes, and work-items in lanes would need a register for each part. */
    lw_ask_to_unroll(LLVMBuildCondBr(builder, is_last, set->exit, set->head), 1);
    LLVMPositionBuilderAtEnd(builder, set->exit);
}

/* Goes on from the builder's block, and leaves it in a new one. */
static void run_whole_sets(const struct split *split, struct set *set)
{
    struct lw_unit *unit = split->unit;
    const struct lw_sum_loop *loop = split->loop;
    LLVMBasicBlockRef start = LLVMGetInsertBlock(unit->builder), end = lw_new_block(unit, "");
    LLVMBuildBr(unit->builder, set->entry);
    LLVMPositionBuilderAtEnd(unit->builder, set->entry);
    lw_each_phi(phi, loop->header->ref)
        if (!is_sum(loop, phi))
            lw_map_set(unit->pool, &set->first, phi, LLVMBuildPhi(unit->builder, LLVMTypeOf(phi), ""));
    run_set(split, set);
    lw_each_phi(phi, loop->header->ref)
        if (!is_sum(loop, phi))
            LLVMAddIncoming(lw_map_get(&set->first, phi),
                            (LLVMValueRef[]){lw_incoming(phi, loop->header->anchor->ref), lw_map_get(&set->after, phi)},
                            (LLVMBasicBlockRef[]){start, set->exit}, 2);
    LLVMBuildCondBr(unit->builder, has_room(split, lw_map_get(&set->after, loop->counter)), set->entry, end);
    LLVMPositionBuilderAtEnd(unit->builder, end);
}

/* The same for the set that ends with the loop, if a quarter of it is new. It updates the values `now`. */
static void run_last_set(const struct split *split, struct set *set, struct lw_map *now)
{
    struct lw_unit *unit = split->unit;
    LLVMBuilderRef builder = unit->builder;
    const struct lw_sum_loop *loop = split->loop;
    LLVMBasicBlockRef start = LLVMGetInsertBlock(builder), end = lw_new_block(unit, "");
    LLVMValueRef counter = lw_map_get(now, loop->counter);
    LLVMValueRef left = LLVMBuildSub(builder, LLVMBuildTrunc(builder, loop->end, LLVMTypeOf(counter), ""), counter, "");
    LLVMValueRef repeats = LLVMBuildSub(builder, lw_int(LLVMTypeOf(counter), split->parts), left, "");
    lw_each_phi(phi, loop->header->ref)
        if (!is_sum(loop, phi))
            lw_map_set(unit->pool, &set->first, phi,
                       lw_advance(unit, lw_map_get(now, phi), LLVMConstNeg(step_of(loop, phi)), repeats));
    LLVMValueRef pays =
        LLVMBuildICmp(builder, LLVMIntULE, repeats, lw_int(LLVMTypeOf(counter), split->parts - split->parts / 4), "");
    repeats = LLVMBuildAnd(builder, LLVMBuildTrunc(builder, repeats, unit->i32, ""), lw_int(unit->i32, 31), "");
    set->is_new = LLVMBuildShl(builder, lw_int(unit->i32, -1), repeats, "");
    LLVMValueRef fits = has_room(split, lw_map_get(&set->first, loop->counter));
    LLVMBuildCondBr(builder, LLVMBuildAnd(builder, pays, fits, ""), set->entry, end);
    run_set(split, set);
    LLVMBuildBr(builder, end);
    LLVMPositionBuilderAtEnd(builder, end);
    lw_each_phi(phi, loop->header->ref)
        if (!is_sum(loop, phi))
            lw_map_set(unit->pool, now, phi,
                       join(builder, lw_map_get(now, phi), start, lw_map_get(&set->after, phi), set->exit));
}

void lw_split_sums(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_sum_loop *loop)
{
    LLVMBuilderRef builder = unit->builder;
    const struct lw_block *header = loop->header;
    struct split split = {unit, loop, PART_BYTES / (unsigned)lw_size_of(unit, LLVMTypeOf(loop->sums.items[0])), {0}};
    struct set whole = {0}, last = {0};
    lw_hoist(graph, header, loop->end);
    copy_loop(&split, graph, &whole);
    /* A round that looks up costs as much in a lane as alone, so none is repeated. */
    if (!loop->looks_up && can_step_back(loop))
        copy_loop(&split, graph, &last);
    LLVMBasicBlockRef before = header->anchor->ref, start = lw_new_block(unit, "");
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(before);
    lw_build_before(unit, jump);
    LLVMBuildCondBr(builder, has_room(&split, lw_incoming(loop->counter, before)), start, header->ref);
    LLVMInstructionEraseFromParent(jump);
    LLVMPositionBuilderAtEnd(builder, start);
    clear_parts(&split);
    run_whole_sets(&split, &whole);
    if (last.head)
        run_last_set(&split, &last, &whole.after);
    LLVMBasicBlockRef end = LLVMGetInsertBlock(builder);
    lw_each_phi(phi, header->ref) {
        LLVMValueRef value = lw_map_get(&whole.after, phi);
        if (is_sum(loop, phi))
            value = LLVMBuildFAdd(builder, lw_incoming(phi, before), add_parts(&split, which_sum(loop, phi), 0, 1), "");
        LLVMAddIncoming(phi, &value, &end, 1);
    }
    LLVMBuildBr(builder, header->ref);
}
