/* Linearizes control flow: which lanes go where, and which block runs next. */
#include "compiler/analysis/cost.h"
#include "compiler/vectorize/predication.h"

#include <llvm-c/DebugInfo.h>

/* Of a misprediction, what a branch costs that goes by whether any lane is on. */
static const double BRANCH_SHARE = 0.3;

static void branch(const struct lw_widener *w, LLVMValueRef condition, LLVMBasicBlockRef yes, LLVMBasicBlockRef no,
                   bool is_likely)
{
    if (is_likely)
        lw_branch_likely(w->unit, condition, yes, no);
    else
        LLVMBuildCondBr(w->builder, condition, yes, no);
}

static void go_towards(struct lw_joins *joins, const struct lw_block *target)
{
    const struct lw_widener *w = joins->w;
    LLVMBuildBr(w->builder, lw_depart(joins, lw_next_block(w->shapes, w->block, target)));
}

static void part_ways(struct lw_joins *joins)
{
    struct lw_widener *w = joins->w;
    struct lw_block *const *targets = w->block->successors;
    LLVMValueRef taken[LW_MAX_PARTS], passed[LW_MAX_PARTS];
    for (unsigned part = 0; part < w->parts; part++) {
        /* An idle lane's condition may be poison. */
        LLVMValueRef condition = lw_vector(w, lw_condition(w->block), part);
        condition = w->masks ? LLVMBuildFreeze(w->builder, condition, "") : condition;
        taken[part] = LLVMBuildAnd(w->builder, condition, lw_mask(w, part), "");
        passed[part] = LLVMBuildAnd(w->builder, LLVMBuildNot(w->builder, condition, ""), lw_mask(w, part), "");
    }
    lw_send(joins, targets[0], taken);
    lw_send(joins, targets[1], passed);
    go_towards(joins, targets[targets[1]->index < targets[0]->index]);
    if (w->block->loop && lw_leaves_loop(w->block, w->block->loop))
        lw_explain(w, LLVMGetBasicBlockTerminator(w->block->ref), "divergent loop");
}

static void branch_together(struct lw_joins *joins)
{
    struct lw_widener *w = joins->w;
    const struct lw_block *block = w->block;
    LLVMBasicBlockRef edges[] = {LLVMGetInsertBlock(w->builder), NULL};
    if (block->successor_count == 2) {
        edges[0] = lw_new_block(w->unit, "");
        edges[1] = lw_new_block(w->unit, "");
        LLVMValueRef condition = lw_scalar(w, lw_condition(block), 0);
        bool flip = block->successors[0]->is_rare;
        branch(w, flip ? LLVMBuildNot(w->builder, condition, "") : condition, edges[flip], edges[!flip],
               block->successors[!flip]->is_rare && !block->is_rare);
    }
    for (unsigned i = 0; i < LW_MIN(block->successor_count, LW_COUNT(edges)); i++) {
        LLVMPositionBuilderAtEnd(w->builder, edges[i]);
        lw_send(joins, block->successors[i], w->masks);
        go_towards(joins, block->successors[i]);
    }
}

/* The group goes on with the first region at which any work-item stands. */
static void finish(struct lw_widener *w, LLVMValueRef ret)
{
    LLVMValueRef variable = w->frame->next_region;
    if (lw_operand_count(ret) && lw_is_uniform(w->shapes, LLVMGetOperand(ret, 0)) && !w->unit->tracked &&
        !w->unit->pauses) {
        LLVMBuildStore(w->builder, lw_scalar(w, LLVMGetOperand(ret, 0), 0), variable);
    } else if (lw_operand_count(ret)) {
        LLVMValueRef end = lw_int(w->unit->i32, LW_KERNEL_END), first = lw_splat(w->unit, end, w->lanes);
        for (unsigned part = 0; part < w->parts; part++)
            first = lw_intrinsic2(w->unit, "llvm.smin", first, lw_vector_or(w, LLVMGetOperand(ret, 0), part, end));
        first = lw_intrinsic(w->unit, "llvm.vector.reduce.smin", &first, 1);
        LLVMBuildStore(w->builder, lw_intrinsic2(w->unit, "llvm.smin", first, lw_read(w->unit, variable)), variable);
    }
    LLVMBuildBr(w->builder, w->site->done);
}

/* Whether the block can run with no lane on, for less than a test for that would cost. */
static bool is_cheap(const struct lw_widener *w, const struct lw_block *block)
{
    const struct lw_block *skip = w->shapes->flows[block->index].waiting.items[0];
    if (block->is_rare || block->successor_count != 1 || block->successors[0]->index < skip->index)
        return false;
    double cycles = 0;
    lw_each_instruction(value, block->ref) {
        if (LLVMIsAPHINode(value) || LLVMIsATerminatorInst(value))
            continue;
        if (!lw_is_pure(value) || lw_shape_of(w->shapes, value).speculated)
            return false;
        cycles += lw_cycles_of(w->shapes, &w->groups, value);
    }
    return cycles * LW_MIN(w->parts, 2) / w->parts <= BRANCH_SHARE * w->unit->costs->misprediction;
}

static void skip_if_empty(struct lw_joins *joins)
{
    struct lw_widener *w = joins->w;
    const struct lw_flow *flow = &w->shapes->flows[w->block->index];
    if (!flow->may_be_empty || is_cheap(w, w->block))
        return;
    LLVMBasicBlockRef body = lw_new_block(w->unit, "");
    LLVMValueRef is_empty = LLVMBuildNot(w->builder, lw_any_on(w, w->masks, w->parts), "");
    branch(w, is_empty, lw_depart(joins, flow->waiting.items[0]), body, w->block->is_rare);
    LLVMPositionBuilderAtEnd(w->builder, body);
}

/* `masks` holds those of the blocks before. */
static void emit_block(struct lw_joins *joins, const struct lw_block *block, const LLVMValueRef **masks)
{
    struct lw_widener *w = joins->w;
    w->block = block;
    w->masks = lw_admit(joins);
    if (!w->shapes->flows[block->index].waiting.count)
        w->masks = w->site->masks;
    else if (block->follows_anchor)
        w->masks = masks[block->anchor->index];
    masks[block->index] = w->masks;
    w->all_on = NULL;
    w->any_row = NULL;
    skip_if_empty(joins);

    lw_find_interleaved(w->shapes, block, &w->groups);
    lw_explain_block(w);
    lw_each_instruction(value, block->ref) {
        LLVMMetadataRef location = LLVMInstructionGetDebugLoc(value);
        if (location)
            LLVMSetCurrentDebugLocation2(w->builder, location);
        if (!LLVMIsAPHINode(value) && !LLVMIsATerminatorInst(value))
            lw_widen_instruction(w, value);
    }
    if (!block->successor_count)
        finish(w, LLVMGetBasicBlockTerminator(block->ref));
    else if (lw_diverges(w->shapes, block))
        part_ways(joins);
    else
        branch_together(joins);
}

void lw_widen_pack(struct lw_frame *frame, const struct lw_shapes *shapes, const struct lw_pack_site *site)
{
    struct lw_unit *unit = shapes->unit;
    const struct lw_graph *graph = shapes->graph;
    struct lw_pack pack = shapes->pack;
    struct lw_widener w = {.unit = unit,
                           .frame = frame,
                           .shapes = shapes,
                           .site = site,
                           .builder = unit->builder,
                           .lanes = pack.lanes,
                           .spans = pack.spans,
                           .rows = pack.rows,
                           .parts = pack.spans * pack.rows};
    for (unsigned i = 0; i < LLVMCountParams(graph->function); i++) {
        LLVMValueRef *forms = lw_new_forms(&w, LLVMGetParam(graph->function, i));
        for (unsigned row = 0; row < pack.rows; row++)
            forms[row] = frame->arguments[i];
    }
    struct lw_joins joins = lw_make_joins(&w);
    const LLVMValueRef **masks = LW_NEW(unit->pool, const LLVMValueRef *, graph->blocks.count);
    LLVMBuildBr(unit->builder, lw_depart(&joins, graph->blocks.items[0]));
    lw_each(struct lw_block *, block, &graph->blocks)
        emit_block(&joins, block, masks);
}
