/* Answers lw_is_constant, once inlining has carried the program's constants into the built-in functions. */
#include "compiler/passes/passes.h"

void lw_lower_is_constant(struct lw_unit *unit)
{
    LLVMValueRef question = LLVMGetNamedFunction(unit->module, "lw_is_constant");
    if (!question)
        return;
    struct lw_list functions = lw_definitions(unit);
    lw_each(LLVMValueRef, function, &functions)
        lw_optimize(unit, function, "instsimplify");
    for (LLVMUseRef use = LLVMGetFirstUse(question); use; use = LLVMGetFirstUse(question)) {
        LLVMValueRef call = LLVMGetUser(use);
        lw_replace(call, lw_int(unit->i32, LLVMIsAConstantFP(LLVMGetOperand(call, 0)) != NULL));
    }
}
