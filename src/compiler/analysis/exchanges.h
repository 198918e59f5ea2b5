/* Loops that retry a compare-and-exchange. */
#pragma once

#include "compiler/analysis/graph.h"

/* The loop's compare-and-exchange, if each round expects what it has just seen at that address, and is followed by
 * another only if it has lost the race; else NULL. Such a loop is lock-free: for each round somebody else has got on.
 */
LLVMValueRef lw_retried_exchange(const struct lw_graph *graph, const struct lw_block *header);
