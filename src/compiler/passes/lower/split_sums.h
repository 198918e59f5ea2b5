/* The partial sums that round_sums.c asks for. */
#pragma once

#include "compiler/analysis/sums.h"

enum { LW_MOST_SUMS = 8 }; /* of one loop */

/* None of the loop's variables may follow another from round to round. */
void lw_split_sums(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_sum_loop *loop);
