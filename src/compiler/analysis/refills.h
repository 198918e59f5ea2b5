/* Branches that refill or flush a buffer, as random number generators, hashes and readers of bits have. */
#pragma once

#include "compiler/analysis/graph.h"

/* If the block compares a position with a constant, and this successor leads to where the position starts again from
 * another: the distance between the two. Else 0. */
uint64_t lw_refill_period(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *block,
                          const struct lw_block *arm);
