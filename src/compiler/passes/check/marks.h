/* What the checks must know of the source, and later passes erase. */
#pragma once

#include "compiler/ir/ir.h"

/* Whether the instruction stands for one of the source, and not for a piece of a variable that SROA moves. */
bool lw_is_from_source(const struct lw_unit *unit, LLVMValueRef instruction);
/* Whether it is a signed sum, difference or product of the source. */
bool lw_is_signed_arithmetic(const struct lw_unit *unit, LLVMValueRef instruction);
/* Keeps the accesses that are plainly outside their variables from SROA. */
void lw_hide_constant_faults(struct lw_unit *unit, LLVMValueRef function);

/* Fills a new variable with the result of a call that stands for an unset byte. */
void lw_build_birth(struct lw_unit *unit, LLVMValueRef variable);
/* For such a call the variable's lw_check_object, else NULL. */
LLVMValueRef lw_born_object(const struct lw_unit *unit, LLVMValueRef value);
/* Makes zeros of them all. */
void lw_remove_births(struct lw_unit *unit);
