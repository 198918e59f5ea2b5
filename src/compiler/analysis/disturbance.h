/* One address is not one value. The work-items of a group run a region one pack after the other, so two of them load
 * the same from one address only if nothing can change it in between: no store of their own between the same barriers,
 * and no other thread's, which they could only know of through a fence or an atomic. */
#pragma once

#include "compiler/analysis/graph.h"

/* The set of the loads, and calls that only read, for which that is not proved. */
struct lw_map lw_find_disturbed_reads(struct lw_unit *unit, const struct lw_graph *graph);
