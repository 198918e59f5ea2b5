#include "compiler/ir/extract.h"

#include "compiler/target/machine.h"

static bool is_input(const struct lw_map *inside, LLVMValueRef value)
{
    return LLVMIsAArgument(value) ||
           (LLVMIsAInstruction(value) && !lw_map_get(inside, LLVMGetInstructionParent(value)));
}

static struct lw_list find_inputs(struct lw_unit *unit, const struct lw_list *blocks, struct lw_map *inside)
{
    struct lw_list inputs = {0};
    struct lw_map seen = {0};
    lw_each(LLVMBasicBlockRef, block, blocks)
        lw_map_mark(unit->pool, inside, block);
    lw_each(LLVMBasicBlockRef, block, blocks)
        lw_each_instruction(user, block)
            for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++)
                if (is_input(inside, LLVMGetOperand(user, i)) &&
                    lw_map_mark(unit->pool, &seen, LLVMGetOperand(user, i)))
                    lw_list_add(unit->pool, &inputs, LLVMGetOperand(user, i));
    return inputs;
}

static LLVMTypeRef *types_of(struct lw_unit *unit, const struct lw_list *values)
{
    LLVMTypeRef *types = LW_NEW(unit->pool, LLVMTypeRef, values->count);
    for (unsigned i = 0; i < values->count; i++)
        types[i] = LLVMTypeOf(values->items[i]);
    return types;
}

static void move_blocks(struct lw_unit *unit, LLVMValueRef function, const struct lw_list *blocks,
                        const struct lw_list *inputs)
{
    struct lw_map parameter_of = {0};
    for (unsigned i = 0; i < inputs->count; i++)
        lw_map_set(unit->pool, &parameter_of, inputs->items[i], LLVMGetParam(function, i));
    lw_each(LLVMBasicBlockRef, block, blocks) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(function, block);
        lw_each_instruction(user, block)
            for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++)
                if (lw_map_get(&parameter_of, LLVMGetOperand(user, i)))
                    LLVMSetOperand(user, i, lw_map_get(&parameter_of, LLVMGetOperand(user, i)));
    }
}

LLVMValueRef lw_extract_blocks(struct lw_unit *unit, const struct lw_list *blocks, const char *name)
{
    LLVMBasicBlockRef last = blocks->items[blocks->count - 1];
    struct lw_map inside = {0};
    struct lw_list inputs = find_inputs(unit, blocks, &inside), outputs = {0};
    lw_each_phi(phi, last)
        lw_list_add(unit->pool, &outputs, phi);
    LLVMTypeRef result = outputs.count
                             ? LLVMStructTypeInContext(unit->context, types_of(unit, &outputs), outputs.count, false)
                             : unit->nothing;
    LLVMTypeRef type = LLVMFunctionType(result, types_of(unit, &inputs), inputs.count, false);
    LLVMValueRef function = LLVMAddFunction(unit->module, name, type);
    lw_aim_function(function, unit->job->specialization);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    lw_add_attribute(unit, function, LLVMAttributeFunctionIndex, "alwaysinline", 0);

    LLVMValueRef in = LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(blocks->items[0])));
    LLVMValueRef out = LLVMGetBasicBlockTerminator(last), all = outputs.count ? LLVMGetPoison(result) : NULL;
    lw_build_before(unit, in);
    LLVMValueRef call = LLVMBuildCall2(unit->builder, type, function, (LLVMValueRef *)inputs.items, inputs.count, "");
    for (unsigned i = 0; i < outputs.count; i++)
        LLVMReplaceAllUsesWith(outputs.items[i], LLVMBuildExtractValue(unit->builder, call, i, ""));
    LLVMSetSuccessor(in, 0, LLVMGetSuccessor(out, 0));
    LLVMInstructionEraseFromParent(out);
    LLVMPositionBuilderAtEnd(unit->builder, last);
    for (unsigned i = 0; i < outputs.count; i++)
        all = LLVMBuildInsertValue(unit->builder, all, outputs.items[i], i, "");
    LLVMBuildRet(unit->builder, all);
    move_blocks(unit, function, blocks, &inputs);
    return call;
}
