/* What the passes share that give a kernel another range than its launch has. */
#pragma once

#include "compiler/analysis/graph.h"
#include "compiler/ir/primitive.h"

/* Whether the launch and the kernel allow that, and this optimization is on. */
bool lw_may_change_range(struct lw_unit *unit, enum lw_optimization optimization);
/* And the plan that is asked for. */
bool lw_may_refine(struct lw_unit *unit, enum lw_optimization optimization);
/* The headers of the outermost loops, if those hold all writes and no work-item comes to two of them; else none. */
struct lw_list lw_whole_loops(struct lw_unit *unit, const struct lw_graph *graph);
/* Whether nothing tells a work-item its group, and only the kernel itself asks for ids. */
bool lw_sees_only_global_ids(struct lw_unit *unit);
struct lw_list lw_calls_for(struct lw_unit *unit, enum lw_primitive primitive, unsigned dimension);
