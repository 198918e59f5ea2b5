/* Finds the loops that spin until another work-item stores something. */
#pragma once

#include "compiler/analysis/graph.h"

/* Whether the instruction is an atomic or volatile access, or calls a function that makes one. `callees` is memory. */
bool lw_may_poll(struct lw_unit *unit, struct lw_map *callees, LLVMValueRef instruction);
bool lw_is_wait(struct lw_unit *unit, struct lw_map *callees, const struct lw_graph *graph,
                const struct lw_block *header);
