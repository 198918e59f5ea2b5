/* Loops that add up floats, as the program has them: before inlining, and before anything is known of a launch. */
#pragma once

#include "compiler/analysis/graph.h"

/* Marks by which define-values remembers what the program allows: another order, and two roundings for one. */
#define LW_MAY_REORDER "lw.reorder"
#define LW_MAY_UNFUSE "lw.unfuse"
/* And that of the variable which holds a sum's parts. */
#define LW_PARTS "lw.parts"

/* for (; counter < end; counter++), or with <= or !=, and without inner loops, other exits or side effects. */
struct lw_sum_loop {
    const struct lw_block *header;
    LLVMValueRef counter, end;
    LLVMOpcode extension; /* of the counter to the type of the end; a bit cast if there is none */
    bool is_signed;
    struct lw_list sums;  /* phis that are only added to, and only used after the loop */
    struct lw_list links; /* the additions */
    bool may_reorder;     /* all of them */
    bool is_uneven;       /* each work-item has bounds of its own */
    bool walks_own_rows;  /* it reads adjacent elements, and none that neighbouring work-items read beside them */
    bool looks_up;        /* it also reads at addresses that it has loaded */
};

/* All zeros but `unit` is a search that has found nothing yet. It remembers facts about functions. */
struct lw_sum_search {
    struct lw_unit *unit;
    struct lw_map origins, effects;
};

bool lw_is_marked(const struct lw_unit *unit, LLVMValueRef instruction, const char *mark);
/* The variables of all functions must have been promoted. */
bool lw_find_sum_loop(struct lw_sum_search *search, const struct lw_graph *graph, const struct lw_block *header,
                      struct lw_sum_loop *loop);
