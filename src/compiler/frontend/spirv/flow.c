/* Blocks, branches and phis. A block is read once a branch has reached it, and so after all that dominate it, in
 * whatever order the module has them. One that nothing reaches is not read at all. */
#include "compiler/frontend/spirv/reader.h"

struct lw_spv_label {
    LLVMBasicBlockRef block;
    bool is_reached;
    struct lw_list edges;   /* struct edge, one for each block that branches here */
    LLVMMetadataRef advice; /* on unrolling the loop that begins here */
    /* The operand that the phi in hand has for this block. */
    const struct lw_spv_id *phi;
    uint32_t incoming;
};

struct edge {
    struct lw_spv_id *from;
    LLVMBasicBlockRef last; /* of the blocks that `from` has become */
};

/* An entry block of our own holds the variables. */
void lw_spv_add_label(struct lw_spv_reader *r)
{
    struct lw_spv_id *id = r->now.result;
    LLVMValueRef function = r->function->id->value;
    lw_spv_require(r, !id->at && id->kind == LW_SPV_UNDEFINED, "%%%u is defined twice", id->number);
    if (!r->function->labels.count)
        LLVMAppendBasicBlockInContext(r->unit.context, function, "");
    id->at = r->now.at;
    id->kind = LW_SPV_LABEL;
    id->owner = r->function;
    id->label = LW_NEW(r->unit.pool, struct lw_spv_label, 1);
    id->label->block = LLVMAppendBasicBlockInContext(r->unit.context, function, "");
    lw_list_add(r->unit.pool, &r->function->labels, id);
}

/* Notes a branch from where the builder stands. */
static LLVMBasicBlockRef reach(struct lw_spv_reader *r, struct lw_spv_id *target)
{
    struct edge *edge = LW_NEW(r->unit.pool, struct edge, 1);
    *edge = (struct edge){r->block, LLVMGetInsertBlock(r->unit.builder)};
    lw_list_add(r->unit.pool, &target->label->edges, edge);
    if (!target->label->is_reached)
        lw_list_add(r->unit.pool, &r->function->waiting, target);
    target->label->is_reached = true;
    return target->label->block;
}

static LLVMValueRef end_block(struct lw_spv_reader *r)
{
    r->block = NULL;
    return NULL;
}

/* LLVM wants it on the branches back, and overlooks it on others. */
static void pass_on_advice(struct lw_spv_reader *r, LLVMValueRef branch, const struct lw_spv_id *target)
{
    if (target->label->advice)
        LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(r->unit.context, "llvm.loop", strlen("llvm.loop")),
                        LLVMMetadataAsValue(r->unit.context, target->label->advice));
}

static void jump(struct lw_spv_reader *r, struct lw_spv_id *target)
{
    pass_on_advice(r, LLVMBuildBr(r->unit.builder, reach(r, target)), target);
}

static LLVMValueRef branch(struct lw_spv_reader *r)
{
    jump(r, lw_spv_id(r, 0, LW_SPV_LABEL));
    return end_block(r);
}

static LLVMValueRef branch_conditional(struct lw_spv_reader *r)
{
    LLVMValueRef condition = lw_spv_typed(r, 0, r->unit.i1);
    struct lw_spv_id *yes = lw_spv_id(r, 1, LW_SPV_LABEL), *no = lw_spv_id(r, 2, LW_SPV_LABEL);
    if (yes == no) {
        jump(r, yes);
        return end_block(r);
    }
    LLVMBasicBlockRef first = reach(r, yes);
    LLVMValueRef value = LLVMBuildCondBr(r->unit.builder, condition, first, reach(r, no));
    pass_on_advice(r, value, yes);
    pass_on_advice(r, value, no);
    if (r->now.count > 3) {
        LLVMValueRef weights[] = {LLVMMDStringInContext(r->unit.context, "branch_weights", strlen("branch_weights")),
                                  LLVMConstInt(r->unit.i32, lw_spv_word(r, 3), false),
                                  LLVMConstInt(r->unit.i32, lw_spv_word(r, 4), false)};
        lw_mark(&r->unit, value, "prof", weights, LW_COUNT(weights));
    }
    return end_block(r);
}

/* The cases of one target meet in a block before it, since its phis have only one value for them all. */
static LLVMBasicBlockRef way_to(struct lw_spv_reader *r, struct lw_map *ways, uint32_t index)
{
    struct lw_spv_id *target = lw_spv_id(r, index, LW_SPV_LABEL);
    LLVMBasicBlockRef way = lw_map_get(ways, target);
    if (!way) {
        way = LLVMInsertBasicBlockInContext(r->unit.context, target->label->block, "");
        lw_map_set(r->unit.pool, ways, target, way);
        LLVMPositionBuilderAtEnd(r->unit.builder, way);
        jump(r, target);
    }
    return way;
}

static LLVMValueRef branch_by_cases(struct lw_spv_reader *r)
{
    LLVMValueRef selector = lw_spv_operand(r, 0, LW_SPV_INTEGER);
    LLVMBasicBlockRef here = LLVMGetInsertBlock(r->unit.builder);
    struct lw_map ways = {0}, seen = {0};
    LLVMBasicBlockRef other = way_to(r, &ways, 1);
    LLVMPositionBuilderAtEnd(r->unit.builder, here);
    LLVMValueRef cases = LLVMBuildSwitch(r->unit.builder, selector, other, 0);
    uint32_t words = LW_DIVIDE_UP(lw_lane_bits(LLVMTypeOf(selector)), 32);
    for (uint32_t i = 2; i < r->now.count; i += words + 1) {
        LLVMValueRef number = lw_spv_literal(r, i, LLVMTypeOf(selector));
        lw_spv_require(r, lw_map_mark(r->unit.pool, &seen, number), "two of its cases have one value");
        LLVMAddCase(cases, number, way_to(r, &ways, i + words));
    }
    return end_block(r);
}

static LLVMValueRef leave(struct lw_spv_reader *r)
{
    LLVMTypeRef type = LLVMGetReturnType(r->function->id->type->value);
    lw_spv_require(r, r->now.opcode != SpvOpReturn || type == r->unit.nothing, "the function must return a value");
    if (r->now.opcode == SpvOpUnreachable)
        LLVMBuildUnreachable(r->unit.builder);
    else if (r->now.opcode == SpvOpReturn)
        LLVMBuildRetVoid(r->unit.builder);
    else
        LLVMBuildRet(r->unit.builder, lw_spv_typed(r, 0, type));
    return end_block(r);
}

static LLVMMetadataRef loop_with(struct lw_spv_reader *r, const char *wish, uint32_t count)
{
    LLVMContextRef context = r->unit.context;
    LLVMMetadataRef parts[] = {LLVMMDStringInContext2(context, wish, strlen(wish)),
                               LLVMValueAsMetadata(LLVMConstInt(r->unit.i32, count, false))};
    LLVMMetadataRef self = LLVMTemporaryMDNode(context, NULL, 0);
    LLVMMetadataRef loop = LLVMMDNodeInContext2(
        context, (LLVMMetadataRef[]){self, LLVMMDNodeInContext2(context, parts, count ? 2 : 1)}, 2);
    LLVMMetadataReplaceAllUsesWith(self, loop);
    return loop;
}

/* The rule's code is the position of the loop controls, whose operands follow in the order of their bits. */
static LLVMValueRef loop_control(struct lw_spv_reader *r)
{
    enum {
        BEFORE_COUNT = SpvLoopControlDependencyLengthMask | SpvLoopControlMinIterationsMask |
                       SpvLoopControlMaxIterationsMask | SpvLoopControlIterationMultipleMask |
                       SpvLoopControlPeelCountMask
    };
    uint32_t index = (uint32_t)r->now.rule->code, mask = index < r->now.count ? lw_spv_word(r, index) : 0;
    index += 1 + (uint32_t)__builtin_popcount(mask & BEFORE_COUNT);
    uint32_t count = mask & SpvLoopControlPartialCountMask ? lw_spv_word(r, index) : 0;
    if (mask & SpvLoopControlDontUnrollMask)
        r->block->label->advice = loop_with(r, "llvm.loop.unroll.disable", 0);
    else if (count || mask & SpvLoopControlUnrollMask)
        r->block->label->advice = loop_with(r, count ? "llvm.loop.unroll.count" : "llvm.loop.unroll.enable", count);
    return NULL;
}

static LLVMValueRef phi(struct lw_spv_reader *r)
{
    LLVMValueRef last = LLVMGetLastInstruction(r->block->label->block);
    lw_spv_require(r, r->block != r->function->labels.items[0] && (!last || LLVMIsAPHINode(last)),
                   "it must stand at the start of a block other than the first");
    lw_spv_stored(r, r->now.type);
    lw_list_add(r->unit.pool, &r->function->phis, r->now.result);
    r->now.result->label = r->block->label;
    return LLVMBuildPhi(r->unit.builder, r->now.type->value, "");
}

static void fill_phi(struct lw_spv_reader *r, const struct lw_spv_id *id)
{
    lw_spv_decode(r, id->at);
    for (uint32_t i = 0; i < r->now.count; i += 2) {
        struct lw_spv_label *from = lw_spv_id(r, i + 1, LW_SPV_LABEL)->label;
        from->phi = id;
        from->incoming = i;
    }
    lw_each(struct edge *, edge, &id->label->edges) {
        lw_spv_require(r, edge->from->label->phi == id, "it has no value for the block %%%u", edge->from->number);
        lw_build_before(&r->unit, LLVMGetBasicBlockTerminator(edge->last));
        LLVMValueRef value = lw_spv_typed(r, edge->from->label->incoming, id->type->value);
        LLVMAddIncoming(id->value, &value, &edge->last, 1);
    }
}

static void read_block(struct lw_spv_reader *r, struct lw_spv_id *id)
{
    LLVMPositionBuilderAtEnd(r->unit.builder, id->label->block);
    LLVMSetCurrentDebugLocation2(r->unit.builder, NULL);
    lw_spv_decode(r, id->at);
    for (r->block = id; r->block;) {
        lw_spv_decode(r, r->now.next);
        lw_spv_require(r, r->now.opcode != SpvOpLabel && r->now.opcode != SpvOpFunctionEnd,
                       "the block before it has no branch or return at its end");
        lw_spv_execute(r);
    }
}

void lw_spv_read_body(struct lw_spv_reader *r, struct lw_spv_function *function)
{
    if (!function->labels.count)
        return;
    r->function = function;
    r->block = function->labels.items[0];
    LLVMPositionBuilderAtEnd(r->unit.builder, LLVMGetEntryBasicBlock(function->id->value));
    LLVMSetCurrentDebugLocation2(r->unit.builder, NULL);
    jump(r, r->block);
    lw_each(struct lw_spv_id *, label, &function->waiting)
        read_block(r, label);
    lw_each(struct lw_spv_id *, id, &function->phis)
        fill_phi(r, id);
    lw_each(struct lw_spv_id *, id, &function->labels)
        if (!id->label->is_reached)
            LLVMDeleteBasicBlock(id->label->block);
    r->function = NULL;
}

const struct lw_spv_rule lw_spv_flow_rules[] = {
    {SpvOpBranch, branch},
    {SpvOpBranchConditional, branch_conditional},
    {SpvOpSwitch, branch_by_cases},
    {SpvOpReturn, leave},
    {SpvOpReturnValue, leave},
    {SpvOpUnreachable, leave},
    {SpvOpPhi, phi},
    {SpvOpLoopMerge, loop_control, 2},
    {SpvOpLoopControlINTEL, loop_control, 0},
    {SpvOpSelectionMerge, lw_spv_ignore},
    {0},
};
