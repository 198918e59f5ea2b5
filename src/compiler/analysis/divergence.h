/* How values and control flow differ among work-items that run together. */
#pragma once

#include "compiler/analysis/graph.h"

/* The work-items that one copy of a region runs at once: `rows` rows of `spans` vectors of `lanes` work-items. The
 * vectors are its parts, numbered row by row. */
struct lw_pack {
    unsigned lanes, spans, rows;
    unsigned lane_dimension, row_dimension;
    bool masked;      /* some lanes may lie past the end of the row */
    bool speculative; /* it may give up, before any side effect, and leave the work-items to another copy */
    bool whole_group; /* no real pack: every id varies, so what is uniform holds for a whole group */
    /* Nor is it with this: its lanes are that pack's rows, which begin anywhere and share only the ids' rules. */
    const struct lw_shapes *rows_of;
};

enum lw_origin {
    LW_FROM_SHORT_ID = 1, /* a local id whose range is only a few packs long */
    LW_FROM_GROUP = 2,
    LW_FROM_ROW_DATA = 4, /* memory that each row reads for itself */
};

struct lw_shape {
    /* Unless it varies, the value of lane i of a row is the first lane's + i * stride, in the arithmetic of its type,
     * and in bytes for a pointer. This holds whichever lanes are idle. */
    int64_t stride;
    bool varying;
    bool by_row;     /* the rows may differ */
    bool speculated; /* the shape holds only once a test at run time has passed */
    uint8_t zeros;   /* low bits of the first lane's value that are known to be zero */
    uint8_t origins; /* enum lw_origin: hints for guessing */
};

/* Blocks run in the graph's order, and only with some lane on. Lanes that branch further ahead wait there. */
struct lw_flow {
    struct lw_list waiting; /* the later blocks at which lanes may wait while this one runs, in order */
    bool may_be_empty;      /* control may come here with no lane on, and must then skip to waiting[0] */
    bool has_acted;         /* a side effect may have come before */
};

struct lw_shapes {
    struct lw_unit *unit;
    const struct lw_graph *graph;
    struct lw_pack pack;
    struct lw_map shape_of;
    struct lw_flow *flows;          /* by block index */
    double *runs;                   /* agreement.c's memory, by block index */
    struct lw_map *patterns;        /* pattern.c's memory */
    struct lw_map disturbed;        /* for a whole group: see disturbance.h */
    const struct lw_shapes *across; /* of one vector along the rows, if they are enough to be transposed; or NULL */
    unsigned speculations;
};

struct lw_shapes *lw_find_shapes(struct lw_unit *unit, const struct lw_graph *graph, struct lw_pack pack);
struct lw_shapes *lw_find_group_shapes(struct lw_unit *unit, const struct lw_graph *graph);
/* For one vector along lw_unit.trial_dimension: what the passes before the plan go by. */
struct lw_shapes *lw_find_trial_shapes(struct lw_unit *unit, const struct lw_graph *graph);

struct lw_shape lw_shape_of(const struct lw_shapes *shapes, LLVMValueRef value);
/* In how many of the pack's parts, or rows if it does not vary, the value must be computed. */
unsigned lw_copies_of(const struct lw_shapes *shapes, LLVMValueRef value);
/* What holds of a value that may be either. */
struct lw_shape lw_merge_shapes(struct lw_shape a, struct lw_shape b);
/* The same in all lanes of all rows. */
bool lw_is_uniform(const struct lw_shapes *shapes, LLVMValueRef value);
bool lw_diverges(const struct lw_shapes *shapes, const struct lw_block *block);
/* Whether every lane of the pack is on in the block. */
bool lw_is_full(const struct lw_shapes *shapes, const struct lw_block *block);
/* Where control goes when the lanes of `block` are all bound for `target`: there, or first to lanes that wait. */
const struct lw_block *lw_next_block(const struct lw_shapes *shapes, const struct lw_block *block,
                                     const struct lw_block *target);

/* For divergence.c: the shape of an instruction other than a phi, from its operands'. */
struct lw_shape lw_derive_shape(const struct lw_shapes *shapes, const struct lw_block *block, LLVMValueRef value);
/* And this improves `shape` if a test at run time is likely to bear that out. */
void lw_speculate_shape(const struct lw_shapes *shapes, const struct lw_block *block, LLVMValueRef value,
                        struct lw_shape *shape);
