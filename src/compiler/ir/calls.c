#include "compiler/ir/calls.h"

#include "compiler/ir/module.h"
#include "compiler/target/machine.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

LLVMValueRef lw_defined_callee(LLVMValueRef value)
{
    LLVMValueRef callee = lw_callee(value);
    return callee && !LLVMIsDeclaration(callee) && !lw_attribute_is_true(callee, LW_WIDE_ATTRIBUTE) ? callee : NULL;
}

static void visit(struct lw_pool *pool, struct lw_map *seen, struct lw_list *order, LLVMValueRef function)
{
    if (!lw_map_mark(pool, seen, function))
        return;
    lw_each_block(block, function)
        lw_each_instruction(call, block)
            if (lw_defined_callee(call))
                visit(pool, seen, order, lw_callee(call));
    lw_list_add(pool, order, function);
}

struct lw_list lw_callees_first(struct lw_unit *unit)
{
    struct lw_list order = {0};
    visit(unit->pool, &(struct lw_map){0}, &order, unit->kernel);
    return order;
}

struct lw_callee *lw_find_callee(const struct lw_unit *unit, LLVMValueRef function)
{
    return function ? lw_map_get(&unit->callee_of, function) : NULL;
}

struct lw_list lw_widened_functions(struct lw_unit *unit)
{
    struct lw_list functions = {0};
    lw_list_add(unit->pool, &functions, unit->kernel);
    lw_each(struct lw_callee *, callee, &unit->callees)
        lw_list_add(unit->pool, &functions, callee->function);
    return functions;
}

LLVMValueRef lw_succeed_function(struct lw_unit *unit, LLVMValueRef function, LLVMTypeRef type)
{
    size_t length;
    const char *name = LLVMGetValueName2(function, &length);
    char *kept = memcpy(LW_NEW(unit->pool, char, length + 1), name, length);
    LLVMSetValueName2(function, "", 0);
    LLVMValueRef heir = LLVMAddFunction(unit->module, kept, type);
    LLVMSetLinkage(heir, LLVMInternalLinkage);
    lw_aim_function(heir, unit->job->specialization);
    if (LLVMGetSubprogram(function)) {
        LLVMSetSubprogram(heir, LLVMGetSubprogram(function));
        LLVMGlobalEraseMetadata(function, LLVMGetMDKindIDInContext(unit->context, "dbg", strlen("dbg")));
    }
    return heir;
}

void lw_move_body(LLVMValueRef from, LLVMValueRef to)
{
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(from));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(to, block);
    }
}

LLVMValueRef lw_add_parameters(struct lw_unit *unit, LLVMValueRef function, const struct lw_list *types)
{
    unsigned own = LLVMCountParams(function), count = own + types->count;
    LLVMTypeRef *all = LW_NEW(unit->pool, LLVMTypeRef, count);
    LLVMValueRef *arguments = LW_NEW(unit->pool, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        all[i] = i < own ? LLVMTypeOf(LLVMGetParam(function, i)) : types->items[i - own];
    LLVMTypeRef type = LLVMFunctionType(LLVMGetReturnType(LLVMGlobalGetValueType(function)), all, count, false);
    LLVMValueRef heir = lw_succeed_function(unit, function, type);
    lw_move_body(function, heir);
    for (unsigned i = 0; i < own; i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(function, i), LLVMGetParam(heir, i));
    struct lw_list calls = lw_users(unit, function);
    lw_each(LLVMValueRef, call, &calls) {
        for (unsigned i = 0; i < count; i++)
            arguments[i] = i < own ? LLVMGetOperand(call, i) : LLVMGetPoison(all[i]);
        lw_build_before(unit, call);
        lw_replace(call, LLVMBuildCall2(unit->builder, type, heir, arguments, count, ""));
    }
    struct lw_callee *callee = lw_find_callee(unit, function);
    if (callee) {
        lw_map_set(unit->pool, &unit->callee_of, function, NULL);
        lw_map_set(unit->pool, &unit->callee_of, callee->function = heir, callee);
    }
    LLVMDeleteFunction(function);
    return heir;
}
