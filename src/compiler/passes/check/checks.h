/* Builds the calls and records of abi/diagnostics/check.h. */
#pragma once

#include "compiler/ir/ir.h"

#include <stddef.h>

/* Loads the pointer at this offset in struct lw_checks. */
LLVMValueRef lw_check_member(struct lw_unit *unit, size_t member);
/* Calls that pointer with the launch, the arguments and, if `with_id`, the work-item's global id. */
LLVMValueRef lw_check_call(struct lw_unit *unit, size_t member, LLVMTypeRef result, const LLVMValueRef *arguments,
                           unsigned count, bool with_id);

LLVMValueRef lw_check_constant(struct lw_unit *unit, LLVMValueRef *members, unsigned count);
/* A constant of two numbers and a text: a struct lw_check_site or a struct lw_check_object. */
LLVMValueRef lw_check_record(struct lw_unit *unit, uint32_t first, int32_t second, const char *text);
LLVMValueRef lw_variable_record(struct lw_unit *unit, LLVMValueRef variable);
LLVMValueRef lw_check_site(struct lw_unit *unit, LLVMValueRef instruction, int32_t access);

/* Splits the block before `instruction`, which then runs only if the condition holds. Returns the first half. */
LLVMBasicBlockRef lw_run_only_if(struct lw_unit *unit, LLVMValueRef instruction, LLVMValueRef condition,
                                 LLVMBasicBlockRef otherwise);
/* Puts the builder in a new block, which runs before `instruction` if the condition holds. */
void lw_build_if(struct lw_unit *unit, LLVMValueRef instruction, LLVMValueRef condition);
