/* Computes the terms of a sum, a maximum or any other recurrence ahead of it, in a loop of their own that loop_lanes.c
 * can take. This is loop fission, in stretches. Programs for CPUs have few work-items, which each reduce a long block.
 *
 *     for (i = 0; i < n; i++) sum += exp(x[i]);
 * becomes
 *     for (i = 0; i < n; i += 256) {
 *         for (j = 0; j < min(n - i, 256); j++) terms[j] = exp(x[i + j]);
 *         for (j = 0; j < min(n - i, 256); j++) sum += terms[j];
 *     }
 *
 * The recurrence keeps its order. It assumes that the loop writes nothing, that its rounds are counted beforehand, and
 * that no branch depends on the recurrence. */
#include "compiler/analysis/loops.h"
#include "compiler/analysis/operation_cost.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/divide.h"
#include "compiler/ir/llvm_extra.h"
#include "compiler/ir/peel.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/rounds.h"
#include "compiler/ir/types.h"
#include "compiler/passes/passes.h"

enum { STRETCH = 256, MOST_TERMS = 8, LARGEST_TERM = 32 /* bytes */, LARGEST_BODY = 2000 /* instructions */ };
enum { MOST_SPLITS = 4 };
/* Cycles of a round. Cheaper terms take no longer than the recurrence and its loads, which they overlap. */
static const double LEAST_COST = 8;

struct recurrence {
    struct lw_unit *unit;
    const struct lw_graph *graph;
    const struct lw_block *header, *last;
    struct lw_list all, chain, terms;
    struct lw_map is_in_chain;
};

/* Returns false if there is none, or it reaches an inner loop or a branch. */
static bool find_chain(struct recurrence *found)
{
    struct lw_unit *unit = found->unit;
    lw_each_phi(phi, found->header->ref) {
        struct lw_induction induction = lw_induction_of(unit, found->graph, phi);
        if (!lw_is_counter(found->graph, &induction) && lw_map_mark(unit->pool, &found->is_in_chain, phi))
            lw_list_add(unit->pool, &found->chain, phi);
    }
    lw_each(LLVMValueRef, link, &found->chain)
        lw_each_use(use, link) {
            LLVMValueRef user = LLVMGetUser(use);
            const struct lw_block *block = lw_block_of(found->graph, user);
            if (!lw_in_loop(block, found->header) || !lw_map_mark(unit->pool, &found->is_in_chain, user))
                continue;
            if (block->loop != found->header || LLVMIsATerminatorInst(user))
                return false;
            lw_list_add(unit->pool, &found->chain, user);
        }
    return found->chain.count;
}

static bool add_term(struct recurrence *found, LLVMValueRef term)
{
    const struct lw_block *block = lw_block_of(found->graph, term);
    if (!lw_in_loop(block, found->header) || lw_map_get(&found->is_in_chain, term) ||
        (block == found->header && LLVMIsAPHINode(term)) || lw_list_has(&found->terms, term))
        return true;
    LLVMTypeRef type = LLVMTypeOf(term);
    bool is_number = (lw_is_element(type) && !lw_is_pointer(type)) || lw_is_own_vector(type);
    lw_list_add(found->unit->pool, &found->terms, term);
    return is_number && lw_size_of(found->unit, type) <= LARGEST_TERM && block->loop == found->header &&
           found->terms.count <= MOST_TERMS;
}

/* The condition under which the chain takes a term is one too. */
static bool find_terms(struct recurrence *found)
{
    lw_each(LLVMValueRef, link, &found->chain) {
        const struct lw_block *block = lw_block_of(found->graph, link);
        bool is_choice = LLVMIsAPHINode(link) && block != found->header && block->dominator->successor_count == 2;
        if (is_choice && !add_term(found, lw_condition(block->dominator)))
            return false;
        for (unsigned i = 0; i < lw_operand_count(link); i++)
            if (!add_term(found, LLVMGetOperand(link, i)))
                return false;
    }
    return found->terms.count;
}

/* LLVM vectorizes a plain loop over integers whole. An inner loop must be counted, or LLVM would not delete its rest.
 */
static bool would_gain(const struct recurrence *found, const struct lw_shapes *shapes)
{
    struct lw_unit *unit = found->unit;
    bool stops_llvm = false;
    double cycles = 0;
    lw_each(LLVMValueRef, value, &found->all) {
        const struct lw_block *block = lw_block_of(found->graph, value);
        enum lw_primitive primitive = lw_primitive_of(unit, value);
        bool is_inner = block->loop != found->header, is_link = lw_map_get(&found->is_in_chain, value);
        if (lw_may_write_memory(value) || lw_defined_callee(value) || (primitive && !lw_is_on_registers(primitive)) ||
            (is_inner && !block->loop->is_counted))
            return false;
        stops_llvm |= primitive || is_inner || (is_link && !lw_is_integer(lw_lane_type(LLVMTypeOf(value))));
        /* What a branch saves, it mostly loses by being mispredicted. */
        double runs = block->is_rare ? 0 : LW_MAX(block->frequency / found->header->frequency, 1);
        cycles += is_link ? 0 : lw_operation_cost(shapes, NULL, value).cycles * runs;
    }
    return stops_llvm && cycles >= LEAST_COST;
}

/* One of the two loops over a stretch. */
struct stretch {
    LLVMBasicBlockRef before, header, last, latch;
    LLVMValueRef *terms, *chain;
};

static struct stretch copy_loop(const struct recurrence *found)
{
    struct lw_unit *unit = found->unit;
    struct lw_list blocks = lw_blocks_in(unit, found->graph, found->header), values = {0};
    const struct lw_block *marks[] = {found->header, found->last, found->header->latch};
    for (size_t i = 0; i < LW_COUNT(marks); i++)
        lw_list_add(unit->pool, &values, LLVMGetBasicBlockTerminator(marks[i]->ref));
    lw_each(LLVMValueRef, term, &found->terms)
        lw_list_add(unit->pool, &values, term);
    lw_each(LLVMValueRef, link, &found->chain)
        lw_list_add(unit->pool, &values, link);
    LLVMValueRef *copies = (LLVMValueRef *)values.items, *terms = copies + LW_COUNT(marks);
    lw_copy_loop((LLVMBasicBlockRef *)blocks.items, blocks.count, copies, values.count);
    return (struct stretch){NULL,
                            LLVMGetInstructionParent(copies[0]),
                            LLVMGetInstructionParent(copies[1]),
                            LLVMGetInstructionParent(copies[2]),
                            terms,
                            terms + found->terms.count};
}

static LLVMValueRef build_phi(struct lw_unit *unit, LLVMValueRef first, LLVMBasicBlockRef before, LLVMValueRef next,
                              LLVMBasicBlockRef latch)
{
    LLVMValueRef phi = LLVMBuildPhi(unit->builder, LLVMTypeOf(first), "");
    LLVMAddIncoming(phi, (LLVMValueRef[]){first, next}, (LLVMBasicBlockRef[]){before, latch}, 2);
    return phi;
}

/* Makes its variables begin with the first phis of `start`, and it end after a round `final`, at `after`. Returns the
 * round. */
static LLVMValueRef confine(struct lw_unit *unit, const struct stretch *loop, LLVMBasicBlockRef start,
                            LLVMValueRef final, LLVMBasicBlockRef after)
{
    LLVMValueRef first = LLVMGetFirstInstruction(start), zero = lw_int(unit->i32, 0);
    lw_each_phi(phi, loop->header) {
        LLVMSetOperand(phi, LLVMGetIncomingBlock(phi, 0) == loop->latch, first);
        first = LLVMGetNextInstruction(first);
    }
    lw_build_before(unit, LLVMGetFirstInstruction(loop->header));
    LLVMValueRef round = build_phi(unit, zero, loop->before, zero, loop->latch);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(loop->last));
    LLVMPositionBuilderAtEnd(unit->builder, loop->last);
    LLVMSetOperand(round, 1, LLVMBuildAdd(unit->builder, round, lw_int(unit->i32, 1), ""));
    LLVMBuildCondBr(unit->builder, LLVMBuildICmp(unit->builder, LLVMIntNE, round, final, ""), loop->latch, after);
    return round;
}

/* Makes `start` the header of the loop over stretches, and returns the last round of each. */
static LLVMValueRef begin_stretches(const struct recurrence *found, LLVMValueRef repeats, LLVMBasicBlockRef before,
                                    LLVMBasicBlockRef start, LLVMBasicBlockRef end)
{
    struct lw_unit *unit = found->unit;
    LLVMBasicBlockRef latch = found->header->latch->ref;
    lw_build_before(unit, LLVMGetBasicBlockTerminator(before));
    repeats = LLVMBuildZExt(unit->builder, repeats, unit->i64, "");
    lw_build_before(unit, LLVMGetFirstInstruction(start));
    lw_each_phi(phi, found->header->ref)
        build_phi(unit, LLVMGetIncomingValue(phi, LLVMGetIncomingBlock(phi, 0) == latch), before,
                  lw_incoming(phi, latch), end);
    LLVMValueRef left = build_phi(unit, repeats, before, repeats, end), jump = LLVMGetBasicBlockTerminator(end);
    LLVMSetOperand(left, 1, LLVMBuildSub(unit->builder, left, lw_int(unit->i64, STRETCH), ""));
    LLVMSetSuccessor(jump, LLVMGetSuccessor(jump, 0) != latch, start);
    return LLVMBuildTrunc(unit->builder, lw_intrinsic2(unit, "llvm.umin", left, lw_int(unit->i64, STRETCH - 1)),
                          unit->i32, "");
}

static LLVMValueRef place_of(struct lw_unit *unit, LLVMValueRef array, LLVMValueRef index)
{
    return lw_element_at(unit, LLVMGetElementType(LLVMGetAllocatedType(array)), array,
                         LLVMBuildZExt(unit->builder, index, unit->i64, ""));
}

static void split(const struct recurrence *found, LLVMValueRef repeats)
{
    struct lw_unit *unit = found->unit;
    LLVMBasicBlockRef before = found->header->anchor->ref, start = lw_split_block(LLVMGetBasicBlockTerminator(before));
    struct stretch ahead = copy_loop(found);
    struct stretch own = {lw_split_block(LLVMGetBasicBlockTerminator(start)),
                          found->header->ref,
                          found->last->ref,
                          found->header->latch->ref,
                          NULL,
                          NULL};
    ahead.before = start;
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(start), 0, ahead.header);
    LLVMBasicBlockRef end = lw_split_block(LLVMGetBasicBlockTerminator(own.last));
    LLVMValueRef final = begin_stretches(found, repeats, before, start, end);
    LLVMValueRef stored = confine(unit, &ahead, start, final, own.before),
                 loaded = confine(unit, &own, start, final, end);
    for (unsigned i = 0; i < found->terms.count; i++) {
        LLVMTypeRef type = LLVMTypeOf(ahead.terms[i]), kept = type == unit->i1 ? unit->i32 : type;
        LLVMValueRef array = lw_variable(unit, LLVMArrayType2(kept, STRETCH));
        lw_build_before(unit, LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(ahead.terms[i])));
        lw_store(unit, LLVMBuildZExt(unit->builder, ahead.terms[i], kept, ""), place_of(unit, array, stored), 1);
        lw_build_before(unit, lw_first_after_phis(own.header));
        LLVMValueRef term = lw_load(unit, kept, place_of(unit, array, loaded), 1);
        LLVMReplaceAllUsesWith(found->terms.items[i], LLVMBuildTrunc(unit->builder, term, type, ""));
    }
    for (unsigned i = 0; i < found->chain.count; i++)
        lw_replace(ahead.chain[i], LLVMGetPoison(LLVMTypeOf(ahead.chain[i])));
}

static bool split_one(struct lw_unit *unit)
{
    const struct lw_graph *graph = lw_normalized_graph(unit, unit->kernel);
    const struct lw_shapes *shapes = lw_find_group_shapes(unit, graph);
    lw_weigh_blocks(unit, graph);
    lw_each(struct lw_block *, header, &graph->blocks) {
        /* The rounds of an outer loop are the better lanes. */
        if (!header->latch || header->outer)
            continue;
        struct recurrence found = {unit, graph, header, .last = lw_final_exit(graph, header)};
        bool is_short = header->is_counted && header->rounds < LW_LONG_LOOP;
        if (!found.last || is_short || header->is_rare || !lw_may_copy_loop(unit, graph, header, LARGEST_BODY) ||
            !lw_empty_block(header->latch))
            continue;
        found.all = lw_instructions_in(unit, graph, header);
        if (!find_chain(&found) || !find_terms(&found) || !would_gain(&found, shapes))
            continue;
        LLVMValueRef repeats = lw_count_repeats(header->ref);
        if (repeats && LLVMGetIntTypeWidth(LLVMTypeOf(repeats)) <= 64 && lw_apply(unit, LW_OPT_SPLIT_TERMS)) {
            split(&found, repeats);
            return true;
        }
    }
    return false;
}

void lw_split_terms(struct lw_unit *unit)
{
    /* Where there are work-items enough, those are the better lanes. */
    bool is_scarce = unit->flags & ~unit->code.ignored_flags & LW_CODE_SCARCE_ITEMS && !lw_is_refined(unit);
    bool is_open =
        (!unit->is_on_trial || is_scarce) && lw_is_enabled(unit, LW_OPT_SPLIT_TERMS) && lw_may_widen_loops(unit);
    for (unsigned i = 0; is_open && i < MOST_SPLITS && split_one(unit); i++)
        lw_optimize(unit, unit->kernel, "adce,loop(loop-deletion),adce,simplifycfg");
}
