/* A function's control flow: dominators, loops, and the order in which lanes that part ways run its blocks. */
#pragma once

#include "compiler/ir/ir.h"

struct lw_block {
    LLVMBasicBlockRef ref;
    unsigned index; /* in lw_graph.blocks */
    struct lw_block *successors[2];
    unsigned successor_count;
    struct lw_list predecessors;
    struct lw_block *dominator;

    struct lw_block *loop;  /* the header of the innermost loop that holds it, which may be itself, or NULL */
    struct lw_block *outer; /* of a header: the header of the loop around its own */
    struct lw_block *latch; /* of a header: the last block of its loop */
    unsigned depth;         /* of loops */

    /* The nearest dominator outside the loops that this block is not in. Each time it runs, this block runs at most
     * once. Of a header: its preheader. */
    struct lw_block *anchor;
    bool follows_anchor; /* all who run the anchor come here */
    bool is_rare;        /* only an unlikely branch leads here */

    /* Set by lw_weigh_blocks. */
    double frequency; /* how often a work-item runs it in one call of the function */
    double rounds;    /* of a header */
    bool is_counted;  /* and they are no guess */
};

/* Every edge but a latch's leads to a later block. A loop's blocks stand together, and so do those that one block or
 * one loop dominates. */
struct lw_graph {
    LLVMValueRef function;
    struct lw_list blocks;
    struct lw_map block_of;
};

/* The blocks of a loop, those of inner loops included. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `block`. */
#define lw_each_block_in(block, graph, header) \
    for (const struct lw_block *block = (header); block; \
         (block) = (block) == (header)->latch ? NULL : (graph)->blocks.items[(block)->index + 1])
/* NOLINTEND(bugprone-macro-parentheses) */

/* The function must be as lw_normalize leaves it. */
struct lw_graph *lw_make_graph(struct lw_unit *unit, LLVMValueRef function);

/* The block of an instruction; NULL for other values. */
struct lw_block *lw_block_of(const struct lw_graph *graph, LLVMValueRef value);
bool lw_dominates(const struct lw_block *dominator, const struct lw_block *block);
/* `block` may be NULL. */
bool lw_in_loop(const struct lw_block *block, const struct lw_block *header);
/* Whether the block, which is in the loop, may branch out of it. */
bool lw_leaves_loop(const struct lw_block *block, const struct lw_block *header);
/* Whether the value is the same in all rounds of the loop, even if it is computed in each. */
bool lw_is_invariant(const struct lw_graph *graph, const struct lw_block *header, LLVMValueRef value);
/* The condition of a block with two successors, true for the first. */
LLVMValueRef lw_condition(const struct lw_block *block);
