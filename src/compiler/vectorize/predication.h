/* Lanes on their way to a block wait at its join, which holds their masks and their values for its phis. */
#pragma once

#include "compiler/vectorize/widen.h"

struct lw_joins {
    struct lw_widener *w;
    struct lw_join *of_block; /* by index */
    struct lw_list sent_to;   /* the blocks whose joins lw_send has changed since the last departure */
};

struct lw_joins lw_make_joins(struct lw_widener *w);
/* Sends the lanes of `masks`, or all lanes of the pack if that is NULL, from the block at hand to `target`. */
void lw_send(struct lw_joins *joins, const struct lw_block *target, const LLVMValueRef *masks);
/* Control is about to branch from where the builder stands to `next`. Returns what to branch to. */
LLVMBasicBlockRef lw_depart(struct lw_joins *joins, const struct lw_block *next);
/* Begins the block at hand, and defines its phis. Returns the masks of the lanes that came, if the join has any. */
const LLVMValueRef *lw_admit(struct lw_joins *joins);
