/* Only the kernel itself knows a work-item's ids, the launch and where local variables lie. A function that stays a
 * call gets those that it needs, itself or in what it calls, as further parameters. */
#include "compiler/ir/calls.h"
#include "compiler/ir/module.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

/* A primitive with its dimension, or a local variable. */
struct need {
    LLVMValueRef variable, callee, dimension, range;
    LLVMTypeRef type;
};

static bool is_local_variable(LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) && lw_space_of(value) == LW_SPACE_LOCAL;
}

static unsigned range_kind(const struct lw_unit *unit)
{
    return LLVMGetMDKindIDInContext(unit->context, "range", strlen("range"));
}

static struct need need_of(const struct lw_unit *unit, LLVMValueRef value)
{
    if (is_local_variable(value))
        return (struct need){.variable = value, .type = LLVMTypeOf(value)};
    return (struct need){.callee = lw_callee(value),
                         .dimension = lw_operand_count(value) ? LLVMGetOperand(value, 0) : NULL,
                         .range = LLVMGetMetadata(value, range_kind(unit)),
                         .type = LLVMTypeOf(value)};
}

static unsigned position_of(struct lw_unit *unit, struct lw_list *needs, struct need wanted)
{
    for (unsigned i = 0; i < needs->count; i++) {
        const struct need *need = needs->items[i];
        if (need->variable == wanted.variable && need->callee == wanted.callee && need->dimension == wanted.dimension)
            return i;
    }
    struct need *kept = LW_NEW(unit->pool, struct need, 1);
    *kept = wanted;
    lw_list_add(unit->pool, needs, kept);
    return needs->count - 1;
}

static LLVMValueRef supply(struct lw_unit *unit, struct need *need)
{
    if (need->variable)
        return need->variable;
    LLVMValueRef call = LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(need->callee), need->callee,
                                       &need->dimension, need->dimension != NULL, "");
    LLVMSetMetadata(call, range_kind(unit), need->range);
    return call;
}

/* Adds the function's needs to the list. With `first`, makes it use its parameters from that one on instead. */
static void find_needs(struct lw_unit *unit, LLVMValueRef function, struct lw_list *needs, const unsigned *first)
{
    struct lw_list all = lw_instructions(unit, function);
    lw_each(LLVMValueRef, user, &all) {
        for (unsigned i = 0; i < lw_operand_count(user); i++) {
            if (!is_local_variable(LLVMGetOperand(user, i)))
                continue;
            unsigned position = position_of(unit, needs, need_of(unit, LLVMGetOperand(user, i)));
            if (first)
                LLVMSetOperand(user, i, LLVMGetParam(function, *first + position));
        }
        if (!lw_is_context(lw_primitive_of(unit, user)))
            continue;
        unsigned position = position_of(unit, needs, need_of(unit, user));
        if (first)
            lw_replace(user, LLVMGetParam(function, *first + position));
    }
}

static void pass_to(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list needs = {0}, types = {0};
    unsigned first = LLVMCountParams(function);
    find_needs(unit, function, &needs, NULL);
    if (!needs.count)
        return;
    lw_each(struct need *, need, &needs)
        lw_list_add(unit->pool, &types, need->type);
    function = lw_add_parameters(unit, function, &types);
    find_needs(unit, function, &needs, &first);
    lw_each_use(use, function) {
        lw_build_before(unit, LLVMGetUser(use));
        for (unsigned i = 0; i < needs.count; i++)
            LLVMSetOperand(LLVMGetUser(use), first + i, supply(unit, needs.items[i]));
    }
}

void lw_pass_context(struct lw_unit *unit)
{
    lw_remove_dead_functions(unit->module, unit->kernel);
    struct lw_list functions = lw_callees_first(unit);
    functions.count--;
    lw_each_global(variable, unit->module)
        if (functions.count && is_local_variable(variable))
            lw_expand_constant_users(variable);
    lw_each(LLVMValueRef, function, &functions)
        pass_to(unit, function);
}
