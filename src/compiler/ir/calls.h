/* The functions that stay calls, and ways to change what they take. */
#pragma once

#include "compiler/ir/ir.h"

/* Of a function that has been through the vectorizer already, and that the passes before it leave alone. */
#define LW_WIDE_ATTRIBUTE "lanewise-wide"

/* The function that a direct call calls, if that has a body and is not wide; else NULL. */
LLVMValueRef lw_defined_callee(LLVMValueRef value);
/* The functions that the kernel reaches, each before those that call it. The kernel is the last. */
struct lw_list lw_callees_first(struct lw_unit *unit);
/* NULL unless the function is one that gets a wide form. */
struct lw_callee *lw_find_callee(const struct lw_unit *unit, LLVMValueRef function);
/* The kernel, and the functions that get wide forms. */
struct lw_list lw_widened_functions(struct lw_unit *unit);

/* An empty function of another type that takes over the name and the debug information of this one. */
LLVMValueRef lw_succeed_function(struct lw_unit *unit, LLVMValueRef function, LLVMTypeRef type);
void lw_move_body(LLVMValueRef from, LLVMValueRef to);
/* Replaces a function with one that takes more parameters. Its calls pass poison for those until they are set. */
LLVMValueRef lw_add_parameters(struct lw_unit *unit, LLVMValueRef function, const struct lw_list *types);
