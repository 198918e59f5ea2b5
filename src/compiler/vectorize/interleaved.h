/* What interleaved.c and runs.c share. */
#pragma once

#include "compiler/analysis/interleaving.h"
#include "compiler/vectorize/widen.h"

/* Moves a group between memory and `fields`, for one part of the pack. */
struct lw_mover {
    struct lw_widener *w;
    const struct lw_interleaved *group;
    LLVMValueRef leader; /* the member at which all are made */
    LLVMTypeRef element;
    int64_t start; /* of the group, from the leader's pointer */
    unsigned part;
    LLVMValueRef row_address;           /* of the leader in the row's first lane, if the places are known */
    LLVMValueRef fields[LW_MAX_FIELDS]; /* a vector for each field */
};

void lw_read_runs(struct lw_mover *mover);
void lw_write_runs(struct lw_mover *mover);
