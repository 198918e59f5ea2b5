/* Control flow. Masks and phis are variables, which each edge updates for the lanes that take it; mem2reg later makes
 * them values. Other values need none, since the order of the blocks keeps every definition dominant. */
#include "compiler/analysis/records.h"
#include "compiler/widen/widen.h"

#include <llvm-c/DebugInfo.h>

enum { CHEAPER_THAN_A_BRANCH = 12 }; /* vector instructions */

struct place {
    LLVMBasicBlockRef entry;
    LLVMValueRef *mask_variables; /* NULL if the mask is the pack's or the anchor's */
    const LLVMValueRef *masks;
    struct lw_list anchored; /* the blocks whose anchor this is */
};

struct router {
    struct lw_widener w;
    struct place *places;
    struct lw_map phi_variables;
};

static const struct lw_flow *flow_of(const struct router *router, const struct lw_block *block)
{
    return &router->w.shapes->flows[block->index];
}

static LLVMValueRef *new_variables(struct lw_widener *w, LLVMTypeRef type, unsigned count)
{
    LLVMValueRef *variables = LW_NEW(w->unit->pool, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        variables[i] = lw_variable(w->unit, type);
    return variables;
}

static void prepare(struct router *router, struct lw_block *block)
{
    struct lw_widener *w = &router->w;
    struct place *place = &router->places[block->index];
    place->entry = lw_new_block(w->unit, "");
    if (block->anchor)
        lw_list_add(w->unit->pool, &router->places[block->anchor->index].anchored, block);
    if (flow_of(router, block)->waiting.count && !block->follows_anchor)
        place->mask_variables = new_variables(w, lw_wide_type(w, w->unit->i1), w->parts);
    lw_each_phi(phi, block->ref) {
        LLVMTypeRef type = lw_varies(w, phi) ? lw_wide_type(w, LLVMTypeOf(phi)) : LLVMTypeOf(phi);
        lw_map_set(w->unit->pool, &router->phi_variables, phi, new_variables(w, type, lw_distinct_parts(w, phi)));
    }
}

/* Nobody is at the block yet. Saying so keeps its variables from living around outer loops. */
static void clear(struct router *router, const struct lw_block *block)
{
    struct lw_widener *w = &router->w;
    LLVMValueRef *masks = router->places[block->index].mask_variables;
    for (unsigned part = 0; masks && part < w->parts; part++)
        LLVMBuildStore(w->builder, LLVMConstNull(LLVMGetAllocatedType(masks[part])), masks[part]);
    lw_each_phi(phi, block->ref) {
        LLVMValueRef *variables = lw_map_get(&router->phi_variables, phi);
        for (unsigned part = 0; part < lw_distinct_parts(w, phi); part++)
            LLVMBuildStore(w->builder, LLVMGetPoison(LLVMGetAllocatedType(variables[part])), variables[part]);
    }
}

/* Sends the lanes of `masks`, or all lanes of the pack if that is NULL, from the block at hand to `target`. */
static void send(struct router *router, const struct lw_block *target, const LLVMValueRef *masks)
{
    struct lw_widener *w = &router->w;
    bool joins = lw_list_has(&flow_of(router, w->block)->waiting, target);
    lw_each_phi(phi, target->ref) {
        LLVMValueRef *variables = lw_map_get(&router->phi_variables, phi), input = lw_incoming(phi, w->block->ref);
        for (unsigned part = 0; part < lw_distinct_parts(w, phi); part++) {
            LLVMValueRef value = lw_varies(w, phi) ? lw_vector(w, input, part) : lw_scalar(w, input, part);
            if (joins && masks)
                value = lw_blend(w, masks[part], value, lw_read(w->unit, variables[part]));
            LLVMBuildStore(w->builder, value, variables[part]);
        }
    }
    LLVMValueRef *variables = router->places[target->index].mask_variables;
    for (unsigned part = 0; variables && part < w->parts; part++) {
        LLVMValueRef mask = masks ? masks[part] : lw_mask(w, part);
        if (joins)
            mask = LLVMBuildOr(w->builder, lw_read(w->unit, variables[part]), mask, "");
        LLVMBuildStore(w->builder, mask, variables[part]);
    }
}

static void branch(const struct lw_widener *w, LLVMValueRef condition, LLVMBasicBlockRef yes, LLVMBasicBlockRef no,
                   bool is_likely)
{
    if (is_likely)
        lw_branch_likely(w->unit, condition, yes, no);
    else
        LLVMBuildCondBr(w->builder, condition, yes, no);
}

static void go_towards(const struct router *router, const struct lw_block *target)
{
    const struct lw_widener *w = &router->w;
    LLVMBuildBr(w->builder, router->places[lw_next_block(w->shapes, w->block, target)->index].entry);
}

static void part_ways(struct router *router)
{
    struct lw_widener *w = &router->w;
    struct lw_block *const *targets = w->block->successors;
    LLVMValueRef taken[LW_MAX_PARTS], passed[LW_MAX_PARTS];
    for (unsigned part = 0; part < w->parts; part++) {
        /* An idle lane's condition may be poison. */
        LLVMValueRef condition = lw_vector(w, lw_condition(w->block), part);
        condition = w->masks ? LLVMBuildFreeze(w->builder, condition, "") : condition;
        taken[part] = LLVMBuildAnd(w->builder, condition, lw_mask(w, part), "");
        passed[part] = LLVMBuildAnd(w->builder, LLVMBuildNot(w->builder, condition, ""), lw_mask(w, part), "");
    }
    send(router, targets[0], taken);
    send(router, targets[1], passed);
    go_towards(router, targets[targets[1]->index < targets[0]->index]);
    if (w->block->loop && !(lw_in_loop(targets[0], w->block->loop) && lw_in_loop(targets[1], w->block->loop)))
        lw_explain(w, LLVMGetBasicBlockTerminator(w->block->ref), "divergent loop");
}

static void branch_together(struct router *router)
{
    struct lw_widener *w = &router->w;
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
    for (unsigned i = 0; i < block->successor_count; i++) {
        LLVMPositionBuilderAtEnd(w->builder, edges[i]);
        send(router, block->successors[i], w->masks);
        go_towards(router, block->successors[i]);
    }
}

/* The group goes on with the first region at which any work-item stands. */
static void finish(struct lw_widener *w, LLVMValueRef ret)
{
    LLVMValueRef variable = w->frame->next_region;
    if (lw_operand_count(ret) && lw_is_uniform(w->shapes, LLVMGetOperand(ret, 0)) && !w->unit->tracked) {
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
static bool is_cheap(const struct router *router, const struct lw_block *block)
{
    const struct lw_widener *w = &router->w;
    const struct lw_block *skip = flow_of(router, block)->waiting.items[0];
    if (block->is_rare || block->successor_count != 1 || block->successors[0]->index < skip->index)
        return false;
    unsigned cost = 0;
    lw_each_instruction(value, block->ref) {
        if (LLVMIsAPHINode(value) || LLVMIsATerminatorInst(value))
            continue;
        if (!lw_is_pure(value) || lw_shape_of(w->shapes, value).guessed)
            return false;
        cost += lw_opcode(value) == LLVMFDiv || lw_is_intrinsic(value, "llvm.sqrt") ? 8 : 1;
    }
    return cost * LW_MIN(w->parts, 2) <= CHEAPER_THAN_A_BRANCH;
}

static const LLVMValueRef *enter(struct router *router, const struct lw_block *block)
{
    struct lw_widener *w = &router->w;
    const struct lw_flow *flow = flow_of(router, block);
    const struct place *place = &router->places[block->index];
    if (!flow->waiting.count)
        return w->site->mask ? &w->site->mask : NULL;
    if (block->follows_anchor)
        return router->places[block->anchor->index].masks;
    LLVMValueRef *masks = LW_NEW(w->unit->pool, LLVMValueRef, w->parts);
    for (unsigned part = 0; part < w->parts; part++)
        masks[part] = lw_read(w->unit, place->mask_variables[part]);
    if (flow->may_be_empty && !is_cheap(router, block)) {
        const struct lw_block *skip = flow->waiting.items[0];
        LLVMBasicBlockRef body = lw_new_block(w->unit, "");
        LLVMValueRef is_empty = LLVMBuildNot(w->builder, lw_any_on(w, masks, w->parts), "");
        branch(w, is_empty, router->places[skip->index].entry, body, block->is_rare);
        LLVMPositionBuilderAtEnd(w->builder, body);
    }
    return masks;
}

static void read_phi(struct router *router, LLVMValueRef phi)
{
    struct lw_widener *w = &router->w;
    LLVMValueRef *variables = lw_map_get(&router->phi_variables, phi), *forms = lw_new_forms(w, phi);
    for (unsigned part = 0; part < lw_distinct_parts(w, phi); part++)
        forms[part] = lw_read(w->unit, variables[part]);
    lw_share_rows(w, phi, forms);
}

static void emit_block(struct router *router, const struct lw_block *block)
{
    struct lw_widener *w = &router->w;
    struct place *place = &router->places[block->index];
    LLVMPositionBuilderAtEnd(w->builder, place->entry);
    w->block = block;
    w->masks = place->masks = enter(router, block);
    w->all_on = NULL;
    lw_find_records(w->shapes, block, &w->records);
    lw_each_instruction(value, block->ref) {
        LLVMMetadataRef location = LLVMInstructionGetDebugLoc(value);
        if (location)
            LLVMSetCurrentDebugLocation2(w->builder, location);
        if (LLVMIsAPHINode(value))
            read_phi(router, value);
        else if (!LLVMIsATerminatorInst(value))
            lw_widen_instruction(w, value);
    }
    lw_each(struct lw_block *, later, &place->anchored)
        clear(router, later);
    if (!block->successor_count)
        finish(w, LLVMGetBasicBlockTerminator(block->ref));
    else if (lw_diverges(w->shapes, block))
        part_ways(router);
    else
        branch_together(router);
}

void lw_widen(struct lw_frame *frame, const struct lw_shapes *shapes, const struct lw_site *site)
{
    struct lw_unit *unit = shapes->unit;
    const struct lw_graph *graph = shapes->graph;
    struct lw_pack pack = shapes->pack;
    struct router router = {.w = {.unit = unit,
                                  .frame = frame,
                                  .shapes = shapes,
                                  .site = site,
                                  .builder = unit->builder,
                                  .lanes = pack.lanes,
                                  .spans = pack.spans,
                                  .rows = pack.rows,
                                  .parts = pack.spans * pack.rows},
                            .places = LW_NEW(unit->pool, struct place, graph->blocks.count)};
    for (unsigned i = 0; i < LLVMCountParams(graph->function); i++) {
        LLVMValueRef *forms = lw_new_forms(&router.w, LLVMGetParam(graph->function, i));
        for (unsigned row = 0; row < pack.rows; row++)
            forms[row] = frame->arguments[i];
    }
    lw_each(struct lw_block *, block, &graph->blocks)
        prepare(&router, block);
    LLVMBuildBr(unit->builder, router.places[0].entry);
    lw_each(struct lw_block *, block, &graph->blocks)
        emit_block(&router, block);
}
