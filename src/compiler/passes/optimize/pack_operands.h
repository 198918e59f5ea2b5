/* The part of block_loops.c that packs operands. */
#pragma once

#include "compiler/analysis/divergence.h"

struct lw_packing {
    struct lw_list loads; /* that every round makes, and all rows alike */
    uint64_t round_bytes; /* of them all, for one work-item */
    bool saves_gathers;
};

/* A loop that runs one stretch. */
struct lw_stretched_loop {
    struct lw_list blocks;     /* LLVMBasicBlockRef, the header first */
    LLVMValueRef way_in, test; /* the branches into it and out of it */
    unsigned exit;             /* the latter's successor */
    LLVMValueRef from, round;  /* the stretch's first round, and a phi that counts from 0 */
    unsigned length;           /* the most rounds */
};

/* The shapes are those of a pack with several rows. */
struct lw_packing lw_plan_packing(const struct lw_shapes *shapes, const struct lw_block *header);
void lw_pack_operands(struct lw_unit *unit, const struct lw_packing *packing, const struct lw_stretched_loop *loop);
