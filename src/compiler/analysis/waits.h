/* Finds the loops that may wait: those that are not proved to end whatever other work-items and the host do. */
#pragma once

#include "compiler/analysis/graph.h"

/* The differences between the last three are guesses, and decide only how soon the loop lets others run. */
enum lw_wait {
    LW_NO_WAIT,
    LW_SPIN,       /* it does nothing but poll one place */
    LW_SEARCH,     /* it may well get on by itself, as by drawing tickets or probing a table */
    LW_EARLY_EXIT, /* it does work of its own, and only looks whether to stop early */
};

/* `callees` is the memory of lw_ordering_of. */
enum lw_wait lw_wait_of(struct lw_unit *unit, struct lw_map *callees, const struct lw_graph *graph,
                        const struct lw_block *header);
/* Whether the function itself has a loop that may wait. It is normalized if it has anything to poll. */
bool lw_has_waits(struct lw_unit *unit, struct lw_map *callees, LLVMValueRef function);
