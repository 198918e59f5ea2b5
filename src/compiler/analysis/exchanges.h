/* Loops that retry a compare-and-exchange. */
#pragma once

#include "compiler/analysis/graph.h"

/* The loop's compare-and-exchange, if each round expects what it has just seen at that address, and is followed by
 * another only if it has lost the race; else NULL. Such a loop is lock-free: for each round somebody else has got on.
 */
LLVMValueRef lw_retried_exchange(const struct lw_graph *graph, const struct lw_block *header);
/* Whether this block of the loop leaves it if the exchange has succeeded, and else stays. */
bool lw_leaves_on_success_only(const struct lw_block *block, const struct lw_block *header, LLVMValueRef exchange);
/* Whether the loop does nothing to memory but that exchange, loads at its address, and plain loads of other objects. */
bool lw_only_updates(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header,
                     LLVMValueRef exchange);
/* The function's first compare-and-exchange, or NULL. */
LLVMValueRef lw_first_exchange(LLVMValueRef function);
/* If the value is `old OP x` and an atomic can do that: x, with that operation stored. Else NULL. */
LLVMValueRef lw_updating_operand(LLVMValueRef value, LLVMValueRef old, LLVMAtomicRMWBinOp *operation);
/* The value behind any casts that keep its bits. */
LLVMValueRef lw_bits_of(LLVMValueRef value);

/* The names of the functions that outline_updates.c makes of such loops begin so. */
#define LW_UPDATE_FUNCTION "lw.update"
