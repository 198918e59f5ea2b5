/* What the passes share that give a kernel another range than its launch has. */
#pragma once

#include "compiler/ir/unit.h"

/* Whether the request, the launch and the kernel allow that, and this optimization is on. */
bool lw_may_refine(struct lw_unit *unit, enum lw_optimization optimization);
/* Whether nothing tells the kernel of groups, and only the kernel itself asks for ids. */
bool lw_sees_only_global_ids(struct lw_unit *unit);
struct lw_list lw_global_id_calls(struct lw_unit *unit, unsigned dimension);
