/* What the rounds of a loop do to its variables, how many there are, and so how often each block runs. */
#pragma once

#include "compiler/analysis/graph.h"

enum lw_progression {
    LW_IRREGULAR,
    LW_ARITHMETIC, /* each round adds something, or perhaps nothing */
    LW_GEOMETRIC,  /* each round shifts or divides it */
};

/* A phi of a loop's header. */
struct lw_induction {
    enum lw_progression progression;
    LLVMValueRef first;
    struct lw_list chain;   /* the phi, and all on the ways from it to its next value */
    struct lw_list addends; /* of those in the chain; they may change from round to round */
    int64_t step;           /* their sum, in bytes for a pointer, if is_constant */
    bool is_constant;
    bool is_conditional; /* the chain holds a select or another phi */
    bool restarts;       /* that may also choose a value from outside the chain, as an odometer's digit does */
    bool wraps;          /* it holds a mask or a remainder */
};

/* Any value may be asked about. */
struct lw_induction lw_induction_of(struct lw_unit *unit, const struct lw_graph *graph, LLVMValueRef phi);
/* Whether each round adds the same. */
bool lw_is_counter(const struct lw_graph *graph, const struct lw_induction *induction);

/* Sets each block's `frequency`, once: from the branches' weights where the IR has them, from trip counts that
 * ScalarEvolution knows, and else from guesses. */
void lw_weigh_blocks(struct lw_unit *unit, const struct lw_graph *graph);

/* Lists the headers of the loops, none inside another, whose gains have the largest sum, and returns that. `gains` goes
 * by a header's index. */
double lw_choose_loops(struct lw_unit *unit, const struct lw_graph *graph, const double *gains, struct lw_list *chosen);

/* The loop's instructions, those of inner loops included. */
struct lw_list lw_instructions_in(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header);
/* Its blocks, from the header to the latch: LLVMBasicBlockRef. */
struct lw_list lw_blocks_in(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header);
/* The block to which all of its exits lead, or NULL if there are several. */
const struct lw_block *lw_only_exit(const struct lw_graph *graph, const struct lw_block *header);
/* The block at the end of each round, if no other leaves the loop; or NULL. */
const struct lw_block *lw_final_exit(const struct lw_graph *graph, const struct lw_block *header);
/* Moves to the preheader all of its instructions that the value depends on. They must be safe there. */
void lw_hoist(const struct lw_graph *graph, const struct lw_block *header, LLVMValueRef value);
/* Moves the instructions of a block to the end of its only predecessor, if all are harmless for those who would not
 * have come to it. instcombine sinks into a latch what only the next round needs. Returns whether the block is empty.
 */
bool lw_empty_block(const struct lw_block *block);
/* Whether it has at most so many instructions, and none that must stand only once. */
bool lw_may_copy_loop(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header, unsigned most);
/* Whether the loop calls the primitive, which is an enum lw_primitive. */
bool lw_loop_calls(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header, int primitive);
