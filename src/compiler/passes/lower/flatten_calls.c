/* Prepares the functions that stay calls for their wide forms: each takes scalars, and returns nothing. It gives the
 * components of its result to LW_GIVE, and its caller has them from LW_TAKE right after the call. */
#include "compiler/ir/calls.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/types.h"
#include "compiler/passes/passes.h"

static unsigned length_of(const struct lw_unit *unit, LLVMTypeRef type)
{
    return lw_is_vector(type) ? LLVMGetVectorSize(type) : type != unit->nothing;
}

/* A vector of bits has no good form in memory or in a call. */
static LLVMTypeRef passed_type(const struct lw_unit *unit, LLVMTypeRef type)
{
    type = lw_lane_type(type);
    return type == unit->i1 ? unit->i32 : type;
}

static LLVMValueRef component(struct lw_unit *unit, LLVMValueRef value, unsigned index)
{
    if (lw_is_vector(LLVMTypeOf(value)))
        value = LLVMBuildExtractElement(unit->builder, value, lw_int(unit->i32, index), "");
    return LLVMTypeOf(value) == unit->i1 ? LLVMBuildZExt(unit->builder, value, unit->i32, "") : value;
}

static LLVMValueRef with_component(struct lw_unit *unit, LLVMValueRef whole, unsigned index, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(whole);
    if (lw_lane_type(type) == unit->i1)
        value = LLVMBuildIsNotNull(unit->builder, value, "");
    return lw_is_vector(type) ? LLVMBuildInsertElement(unit->builder, whole, value, lw_int(unit->i32, index), "")
                              : value;
}

static void receive_parameters(struct lw_unit *unit, LLVMValueRef old, LLVMValueRef flat)
{
    lw_build_at_entry(unit, flat);
    unsigned next = 0;
    for (LLVMValueRef parameter = LLVMGetFirstParam(old); parameter; parameter = LLVMGetNextParam(parameter)) {
        LLVMValueRef whole = LLVMGetPoison(LLVMTypeOf(parameter));
        for (unsigned i = 0; i < length_of(unit, LLVMTypeOf(parameter)); i++)
            whole = with_component(unit, whole, i, LLVMGetParam(flat, next++));
        LLVMReplaceAllUsesWith(parameter, whole);
    }
}

static void give_results(struct lw_unit *unit, LLVMValueRef flat, unsigned number)
{
    lw_each_block(block, flat) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsAReturnInst(last) || !lw_operand_count(last))
            continue;
        LLVMValueRef result = LLVMGetOperand(last, 0);
        lw_build_before(unit, last);
        for (unsigned i = 0; i < length_of(unit, LLVMTypeOf(result)); i++)
            lw_call_primitive(unit, LW_GIVE, unit->nothing,
                              (LLVMValueRef[]){lw_int(unit->i32, number + i), component(unit, result, i)}, 2);
        LLVMBuildRetVoid(unit->builder);
        LLVMInstructionEraseFromParent(last);
    }
}

static void call_flat(struct lw_unit *unit, LLVMValueRef call, LLVMValueRef flat, unsigned number)
{
    struct lw_list arguments = {0};
    lw_build_before(unit, call);
    for (unsigned at = 0; at < lw_operand_count(call); at++)
        for (unsigned i = 0; i < length_of(unit, LLVMTypeOf(LLVMGetOperand(call, at))); i++)
            lw_list_add(unit->pool, &arguments, component(unit, LLVMGetOperand(call, at), i));
    LLVMValueRef result = LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(flat), flat,
                                         (LLVMValueRef *)arguments.items, arguments.count, "");
    LLVMTypeRef type = LLVMTypeOf(call);
    for (unsigned i = 0; i < length_of(unit, type); i++) {
        LLVMValueRef taken = lw_call_primitive(unit, LW_TAKE, passed_type(unit, type),
                                               (LLVMValueRef[]){lw_int(unit->i32, number + i)}, 1);
        result = with_component(unit, i ? result : LLVMGetPoison(type), i, taken);
    }
    lw_replace(call, result);
}

static LLVMValueRef flatten(struct lw_unit *unit, LLVMValueRef function, unsigned number)
{
    struct lw_list types = {0}, calls = lw_users(unit, function);
    lw_merge_returns(function);
    for (LLVMValueRef parameter = LLVMGetFirstParam(function); parameter; parameter = LLVMGetNextParam(parameter))
        for (unsigned i = 0; i < length_of(unit, LLVMTypeOf(parameter)); i++)
            lw_list_add(unit->pool, &types, passed_type(unit, LLVMTypeOf(parameter)));
    LLVMValueRef flat = lw_succeed_function(
        unit, function, LLVMFunctionType(unit->nothing, (LLVMTypeRef *)types.items, types.count, false));
    lw_move_body(function, flat);
    receive_parameters(unit, function, flat);
    give_results(unit, flat, number);
    lw_each(LLVMValueRef, call, &calls)
        call_flat(unit, call, flat, number);
    LLVMDeleteFunction(function);
    return flat;
}

void lw_flatten_calls(struct lw_unit *unit)
{
    if (lw_width(unit) == 1)
        return;
    lw_remove_dead_functions(unit->module, unit->kernel);
    struct lw_list functions = lw_callees_first(unit);
    functions.count--;
    lw_each(LLVMValueRef, function, &functions) {
        LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
        if (result == unit->nothing)
            continue;
        unit->most_results = LW_MAX(unit->most_results, length_of(unit, result));
        unit->result_bytes = LW_MAX(unit->result_bytes, LLVMABISizeOfType(unit->layout, passed_type(unit, result)));
    }
    for (LLVMValueRef function; (function = lw_list_pop(&functions));) {
        struct lw_callee *callee = LW_NEW(unit->pool, struct lw_callee, 1);
        callee->function = flatten(unit, function, unit->callees.count * unit->most_results);
        lw_list_add(unit->pool, &unit->callees, callee);
        lw_map_set(unit->pool, &unit->callee_of, callee->function, callee);
    }
}
