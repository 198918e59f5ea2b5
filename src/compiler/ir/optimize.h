/* Runs LLVM's own passes, which are named as for `opt`. */
#pragma once

#include "compiler/ir/ir.h"

#define LW_COMBINE "instcombine<no-verify-fixpoint>"
#define LW_UNROLL "loop-unroll<O3;no-partial;no-peeling;no-runtime;no-upperbound>"

/* For passes that the code cannot do without. */
void lw_transform(struct lw_unit *unit, LLVMValueRef function, const char *passes);
/* Does nothing if the code is to stay unoptimized. */
void lw_optimize(struct lw_unit *unit, LLVMValueRef function, const char *passes);

/* Whether the function is too large to go through LLVM in one piece. */
bool lw_is_huge(LLVMValueRef function);
bool lw_has_many_blocks(LLVMValueRef function);
/* Moves most of a huge function into new ones, which it returns. */
struct lw_list lw_divide_function(struct lw_unit *unit, LLVMValueRef function);
/* lw_optimize for a huge function, which is divided meanwhile. */
void lw_optimize_in_pieces(struct lw_unit *unit, LLVMValueRef function, const char *passes);

/* A trap would end the application, so a work-item that comes to `unreachable` returns. */
void lw_return_instead_of_trapping(struct lw_unit *unit, LLVMValueRef function);
/* Brings a function into the form that analysis/graph.h asks for: one return, no switches, reducible loops with a
 * preheader and a latch that only branches back, and a phi wherever a value leaves a loop. */
void lw_normalize(struct lw_unit *unit, LLVMValueRef function);
