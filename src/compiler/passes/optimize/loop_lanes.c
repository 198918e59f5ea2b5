/* Makes lanes of the rounds of a work-item's own loop, inner or outer, where it runs at width 1. Programs for CPUs give
 * each work-item a block of independent elements; so the loop's body is copied into a function of the round, and that
 * goes through the vectorizer like a kernel whose work-items are the rounds.
 *
 *     for (t = first; t < last; t++) { sum = 0; for (s ...) sum += f(t, s); out[t] = sum; }
 * becomes
 *     done = are_independent && is_long ? last - first : 0;  rounds_in_lanes(done);
 *     for (t = first + done; t < last; t++) ...                 as before
 *
 * Each round computes what it did, in its own order. ir/rounds.h proves, or tests, that the rounds of a pack do not
 * touch each other's memory; it takes a pointer of unknown origin to lead anywhere. Another thread could tell the new
 * order only through an atomic or volatile access, or a call, and a loop with one is left alone. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/cost.h"
#include "compiler/analysis/loops.h"
#include "compiler/ir/divide.h"
#include "compiler/ir/module.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/rounds.h"
#include "compiler/passes/passes.h"
#include "compiler/target/machine.h"
#include "compiler/vectorize/frame.h"
#include "compiler/vectorize/plan.h"
#include "compiler/vectorize/vectorize.h"

#include <llvm-c/DebugInfo.h>

enum {
    WINDOW = 128,        /* rounds in the longest pack */
    LARGEST_BODY = 4000, /* instructions */
    MOST_LOOPS = 64,
};

/* Of the lanes, if the loop's length is not known. */
static const double LANES_USED = 0.75;
/* Cycles of the tests and the call, and the share of a loop's time that lanes must save to be worth compiling. */
static const double SET_UP = 20, LEAST_GAIN = 0.2;

/* What split-terms has saved before, since the model takes LLVM to vectorize the loop that it has made. */
static const double SPLIT_SHARE = 0.5;

struct trial {
    const struct lw_block *header;
    struct lw_rounds rounds;
    struct lw_list inputs; /* the body's arguments */
    struct lw_unit body;   /* its kernel is the body */
    double gain;           /* cycles of the work-item */
    int64_t fewest;        /* rounds, from which on even one vector is faster than they are alone */
};

struct copier {
    struct lw_unit *unit;
    const struct lw_graph *graph;
    struct trial *trial;
    struct lw_map copy_of;
};

static bool may_be_widened(struct lw_unit *unit, const struct lw_list *instructions)
{
    bool writes = false;
    lw_each(LLVMValueRef, value, instructions) {
        enum lw_primitive primitive = lw_primitive_of(unit, value);
        if ((primitive && !lw_is_on_registers(primitive)) || lw_defined_callee(value) || LLVMIsAAllocaInst(value))
            return false;
        writes |= LLVMIsAStoreInst(value) != NULL;
    }
    return writes && instructions->count <= LARGEST_BODY;
}

static void note_input(struct copier *copier, LLVMValueRef value)
{
    bool is_outside = LLVMIsAInstruction(value) ? !lw_in_loop(lw_block_of(copier->graph, value), copier->trial->header)
                                                : LLVMIsAArgument(value) || (LLVMIsAGlobalVariable(value) &&
                                                                             lw_space_of(value) == LW_SPACE_LOCAL);
    if (is_outside && lw_map_mark(copier->unit->pool, &copier->copy_of, value))
        lw_list_add(copier->unit->pool, &copier->trial->inputs, value);
}

static LLVMValueRef copy_of(const struct copier *copier, LLVMValueRef value)
{
    LLVMValueRef copy = lw_map_get(&copier->copy_of, value);
    return copy ? copy : value;
}

static LLVMValueRef declare(struct lw_unit *unit, const char *name, const struct lw_list *arguments)
{
    LLVMTypeRef *types = LW_NEW(unit->pool, LLVMTypeRef, arguments->count);
    for (unsigned i = 0; i < arguments->count; i++)
        types[i] = LLVMTypeOf(arguments->items[i]);
    LLVMValueRef function =
        LLVMAddFunction(unit->module, name, LLVMFunctionType(unit->nothing, types, arguments->count, false));
    lw_aim_function(function, unit->job->specialization);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    return function;
}

/* The rounds that are copied take no exit, and end where they would go round. */
static void copy_block(struct copier *copier, const struct lw_block *block)
{
    struct lw_unit *unit = copier->unit;
    const struct lw_block *header = copier->trial->header;
    LLVMPositionBuilderAtEnd(unit->builder, LLVMValueAsBasicBlock(copy_of(copier, LLVMBasicBlockAsValue(block->ref))));
    lw_each_instruction(value, block->ref) {
        LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(value));
        if (LLVMIsAPHINode(value)) {
            if (block != header)
                lw_map_set(unit->pool, &copier->copy_of, value, LLVMBuildPhi(unit->builder, LLVMTypeOf(value), ""));
        } else if (LLVMIsATerminatorInst(value) && block == header->latch) {
            LLVMBuildRetVoid(unit->builder);
        } else if (LLVMIsATerminatorInst(value) && lw_leaves_loop(block, header)) {
            LLVMValueRef next =
                LLVMBasicBlockAsValue(block->successors[!lw_in_loop(block->successors[0], header)]->ref);
            LLVMBuildBr(unit->builder, LLVMValueAsBasicBlock(copy_of(copier, next)));
        } else {
            LLVMValueRef copy = LLVMInstructionClone(value);
            for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
                LLVMSetOperand(copy, i, copy_of(copier, LLVMGetOperand(value, i)));
            LLVMInsertIntoBuilder(unit->builder, copy);
            lw_map_set(unit->pool, &copier->copy_of, value, copy);
        }
    }
}

static LLVMValueRef copy_body(struct copier *copier, const struct lw_list *instructions)
{
    struct lw_unit *unit = copier->unit;
    struct trial *trial = copier->trial;
    const struct lw_block *header = trial->header;
    lw_each(LLVMValueRef, value, instructions)
        for (unsigned i = 0; i < lw_operand_count(value); i++)
            note_input(copier, LLVMGetOperand(value, i));
    for (unsigned i = 0; i < trial->rounds.counter_count; i++)
        note_input(copier, trial->rounds.steps[i]);
    LLVMValueRef body = declare(unit, "lw.body", &trial->inputs);
    for (unsigned i = 0; i < trial->inputs.count; i++)
        lw_map_set(unit->pool, &copier->copy_of, trial->inputs.items[i], LLVMGetParam(body, i));
    lw_each_block_in(block, copier->graph, header)
        lw_map_set(unit->pool, &copier->copy_of, LLVMBasicBlockAsValue(block->ref),
                   LLVMBasicBlockAsValue(LLVMAppendBasicBlockInContext(unit->context, body, "")));

    LLVMPositionBuilderAtEnd(unit->builder, LLVMGetEntryBasicBlock(body));
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    LLVMValueRef round = lw_call_primitive(unit, LW_ROUND, unit->i32, NULL, 0), *step = trial->rounds.steps;
    lw_each_phi(phi, header->ref)
        lw_map_set(
            unit->pool, &copier->copy_of, phi,
            lw_advance(unit, copy_of(copier, lw_incoming(phi, header->anchor->ref)), copy_of(copier, *step++), round));
    lw_each_block_in(block, copier->graph, header)
        copy_block(copier, block);
    lw_each(LLVMValueRef, phi, instructions)
        for (unsigned i = 0;
             LLVMIsAPHINode(phi) && LLVMGetInstructionParent(phi) != header->ref && i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef value = copy_of(copier, LLVMGetIncomingValue(phi, i));
            LLVMBasicBlockRef from =
                LLVMValueAsBasicBlock(copy_of(copier, LLVMBasicBlockAsValue(LLVMGetIncomingBlock(phi, i))));
            LLVMAddIncoming(copy_of(copier, phi), &value, &from, 1);
        }
    return body;
}

/* A unit in the same module, whose work-items are the rounds. */
static struct lw_unit unit_of_body(const struct lw_unit *unit, LLVMValueRef body, unsigned count)
{
    struct lw_unit inner = *unit;
    inner.kernel = body;
    inner.is_loop_body = true;
    inner.keeps_vectors = false;
    inner.scalar_reason = NULL;
    inner.request = (struct lw_candidate){0};
    inner.flags &= ~(LW_CODE_WHOLE_ROWS | LW_CODE_STREAMS);
    inner.local_size[0] = count;
    inner.local_size[1] = inner.local_size[2] = count != 0;
    inner.has_barriers = inner.groupless = inner.linear = inner.tracked = false;
    inner.pauses = inner.trial_dimension = 0;
    inner.item_bytes = 0;
    inner.primitives = inner.cycles_alone = (struct lw_map){0};
    inner.regions = inner.candidates = (struct lw_list){0};
    inner.summary = (struct lw_buffer){0};
    lw_list_add(unit->pool, &inner.regions, body);
    return inner;
}

/* Returns false if the body has no vectors to keep. */
static bool plan_body(struct copier copier, const struct lw_list *instructions, bool keeps_vectors)
{
    struct trial *trial = copier.trial;
    struct lw_unit *inner = &trial->body;
    int64_t count = 0;
    lw_constant(trial->rounds.count, &count);
    *inner = unit_of_body(copier.unit, copy_body(&copier, instructions), (unsigned)count);
    inner->usual_extent = trial->header->is_counted ? (unsigned)trial->header->rounds : 0;
    if (!keeps_vectors)
        lw_break_vectors(inner, inner->kernel);
    lw_transform(inner, inner->kernel, "early-cse,adce,simplifycfg");
    if (keeps_vectors && !lw_keep_vectors(inner, "early-cse,adce"))
        return false;
    lw_reduce_pressure(inner);
    lw_choose_lanes(inner);
    lw_plan_packs(inner);
    lw_buffer_free(&inner->summary);
    return true;
}

static struct trial *try_loop(struct lw_unit *unit, const struct lw_shapes *shapes, const struct lw_cost *alone,
                              struct lw_dependences *dependences, const struct lw_block *header)
{
    struct lw_list instructions = lw_instructions_in(unit, shapes->graph, header);
    struct trial *trial = LW_NEW(unit->pool, struct trial, 1);
    trial->header = header;
    if (header->is_rare || header->rounds < LW_FEWEST_LANES || !may_be_widened(unit, &instructions) ||
        !lw_count_independent_rounds(dependences, header->ref, WINDOW, &trial->rounds))
        return NULL;
    struct trial *packed = LW_NEW(unit->pool, struct trial, 1);
    *packed = *trial;
    plan_body((struct copier){unit, shapes->graph, trial, {0}}, &instructions, false);
    if (lw_may_keep_vectors(&trial->body) &&
        plan_body((struct copier){unit, shapes->graph, packed, {0}}, &instructions, true) &&
        packed->body.plan->cycles < trial->body.plan->cycles)
        trial = packed;
    const struct lw_unit *inner = &trial->body;

    double width = inner->plan->width, used = header->rounds < width ? header->rounds / width
                                              : header->is_counted   ? 1
                                                                     : LANES_USED;
    double before = lw_cycles_in(alone, header);
    double after = header->frequency * (inner->plan->cycles / used + SET_UP / header->rounds);
    trial->gain = after < (1 - LEAST_GAIN) * before ? before - after : 0;
    trial->fewest = LW_MAX((int64_t)(width * inner->plan->cycles * header->frequency / before), 1) + 1;
    return trial;
}

/* The function of the inputs and the count. Its stack has the margins in which idle lanes find harmless addresses. */
static LLVMValueRef build_wide(struct lw_unit *unit, struct trial *trial)
{
    struct lw_unit *inner = &trial->body;
    LLVMValueRef wide = declare(unit, "lw.rounds", &trial->inputs), one = lw_int(unit->i32, 1);
    lw_add_attribute(unit, wide, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    LLVMAddTargetDependentFunctionAttr(wide, LW_WIDE_ATTRIBUTE, "true");
    LLVMPositionBuilderAtEnd(unit->builder, LLVMAppendBasicBlockInContext(unit->context, wide, ""));
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    struct lw_frame frame = {.arguments = LW_NEW(unit->pool, LLVMValueRef, trial->inputs.count),
                             .size = {LLVMGetLastParam(wide), one, one},
                             .limit = lw_variable(unit, unit->i32),
                             .private_memory = lw_stack_scratch(unit, 0)};
    LLVMGetParams(wide, frame.arguments);
    lw_build_item_loops(inner, &frame, &inner->plan->regions[0]);
    LLVMBuildRetVoid(unit->builder);
    unit->applied |= inner->applied;
    const struct lw_region_plan *region = &inner->plan->regions[0];
    const struct lw_pack *pack = &(region->fast ? region->fast : region->general)->pack;
    lw_buffer_printf(&unit->summary, "a loop in lanes %ux%u; ", pack->lanes, pack->spans);
    return wide;
}

static void run_in_lanes(struct lw_unit *unit, struct trial *trial)
{
    const struct lw_block *header = trial->header;
    LLVMBasicBlockRef before = header->anchor->ref, resume = lw_split_block(LLVMGetBasicBlockTerminator(before));
    lw_list_add(unit->pool, &trial->inputs, trial->rounds.count);
    LLVMValueRef wide = build_wide(unit, trial), jump = LLVMGetBasicBlockTerminator(before);

    lw_build_before(unit, jump);
    LLVMBasicBlockRef in_lanes = lw_new_block(unit, "in_lanes"), exit = resume;
    /* LLVM then sinks the tests past this one, which is all that a short loop pays. */
    if (trial->rounds.are_all) {
        LLVMBasicBlockRef is_long = lw_new_block(unit, "long");
        LLVMValueRef least = lw_int(unit->i64, trial->fewest);
        LLVMBuildCondBr(unit->builder, LLVMBuildICmp(unit->builder, LLVMIntUGE, trial->rounds.untested, least, ""),
                        is_long, resume);
        LLVMPositionBuilderAtEnd(unit->builder, is_long);
    }
    LLVMValueRef pays =
        LLVMBuildICmp(unit->builder, LLVMIntSGE, trial->rounds.count, lw_int(unit->i32, trial->fewest), "");
    LLVMValueRef done = LLVMBuildSelect(unit->builder, pays, trial->rounds.count, lw_int(unit->i32, 0), "");
    LLVMValueRef *step = trial->rounds.steps;
    lw_each_phi(phi, header->ref) {
        unsigned first = LLVMGetIncomingBlock(phi, 0) != resume;
        if (!trial->rounds.are_all)
            LLVMSetOperand(phi, first, lw_advance(unit, LLVMGetOperand(phi, first), *step++, done));
    }
    LLVMBuildCondBr(unit->builder, pays, in_lanes, resume);
    LLVMInstructionEraseFromParent(jump);
    LLVMPositionBuilderAtEnd(unit->builder, in_lanes);
    LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(wide), wide, (LLVMValueRef *)trial->inputs.items,
                   trial->inputs.count, "");
    if (trial->rounds.are_all) {
        const struct lw_block *last = header->latch->dominator;
        exit = last->successors[last->successors[0] == header->latch]->ref;
    }
    LLVMBuildBr(unit->builder, exit);
    /* What is left of the loop is short, or has failed the tests. */
    lw_forbid_vectorizing(LLVMGetBasicBlockTerminator(header->latch->ref));
}

/* Returns the work-item's time with the chosen loops in lanes, as a share of that without. */
static double plan_loops(struct lw_unit *unit, struct lw_list *chosen)
{
    lw_each_global(variable, unit->module)
        if (lw_space_of(variable) == LW_SPACE_LOCAL)
            lw_expand_constant_users(variable);
    const struct lw_graph *graph = lw_normalized_graph(unit, unit->kernel);
    const struct lw_shapes *shapes = lw_find_group_shapes(unit, graph);
    struct lw_cost alone = lw_cost_at_width_1(shapes);
    struct trial **trials = LW_NEW(unit->pool, struct trial *, graph->blocks.count);
    struct lw_dependences *dependences = lw_open_dependences(unit->kernel, lw_may_share_in, unit);
    double *gains = LW_NEW(unit->pool, double, graph->blocks.count);
    lw_each(struct lw_block *, header, &graph->blocks)
        if (header->latch && (trials[header->index] = try_loop(unit, shapes, &alone, dependences, header)))
            gains[header->index] = trials[header->index]->gain;
    lw_close_dependences(dependences);
    struct lw_list headers = {0};
    double saved = lw_choose_loops(unit, graph, gains, &headers);
    lw_each(struct lw_block *, header, &headers)
        lw_list_add(unit->pool, chosen, trials[header->index]);
    return 1 - saved / alone.cycles;
}

bool lw_may_widen_loops(struct lw_unit *unit)
{
    unsigned loops = lw_count_loops(unit->kernel);
    bool has_lanes = unit->lanes > 1 && !(unit->flags & LW_CODE_PLAIN);
    return has_lanes && loops && loops <= MOST_LOOPS && lw_is_enabled(unit, LW_OPT_LOOP_LANES);
}

void lw_widen_loops(struct lw_unit *unit)
{
    struct lw_list chosen = {0};
    if (!unit->scalar_reason || !lw_may_widen_loops(unit))
        return;
    unit->loop_share = plan_loops(unit, &chosen);
    unit->loop_share *= chosen.count && unit->applied >> LW_OPT_SPLIT_TERMS & 1 ? SPLIT_SHARE : 1;
    for (struct trial *trial;
         !unit->is_on_trial && (trial = lw_list_pop(&chosen)) && lw_apply(unit, LW_OPT_LOOP_LANES);)
        run_in_lanes(unit, trial);
    lw_remove_dead_functions(unit->module, unit->kernel);
}
