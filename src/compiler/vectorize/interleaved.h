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
/* For lw_interleaved.word, where all lanes are on. */
void lw_read_words(struct lw_mover *mover);
void lw_write_words(struct lw_mover *mover);
/* `count` fields from `first` on, from the lowest bits of each lane's word upwards. */
LLVMValueRef lw_join_fields(const struct lw_mover *mover, LLVMTypeRef word, unsigned first, unsigned count);
void lw_split_fields(struct lw_mover *mover, LLVMValueRef words, unsigned first, unsigned count);
