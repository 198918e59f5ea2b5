/* The packs in which each region runs. */
#pragma once

#include "compiler/analysis/divergence.h"

enum { LW_FEWEST_LANES = 4 }; /* of the narrowest register */

/* A tile is covered with fast packs. What they leave, or give up on, goes to narrow ones, and then to general ones. */
struct lw_region_plan {
    const struct lw_graph *graph;
    const struct lw_shapes *group;   /* for a whole group; NULL in a kernel without barriers */
    const struct lw_shapes *fast;    /* may be NULL */
    const struct lw_shapes *narrow;  /* one vector that guesses; may be NULL */
    const struct lw_shapes *general; /* guesses nothing; NULL if nothing can be left */
    bool is_uniform;                 /* the work-items all do the same, so one can stand for the rest */
    bool is_rare;                    /* it begins at a pause */
    bool is_limited;                 /* it calls LW_LIMIT */
};

struct lw_plan {
    struct lw_region_plan *regions;
    struct lw_candidate candidate; /* its name */
    struct lw_pack vector;         /* of which all its packs are made, but the scalar ones */
    unsigned lane_dimension, row_dimension;
    struct lw_list id_bounds; /* struct lw_id_bound: tiles that one of them idles are skipped */
    bool has_whole_rows;      /* the code counts on LW_CODE_WHOLE_ROWS */
    bool transposes;          /* an access that the lanes scatter is contiguous along the rows' dimension */
    bool has_rows;            /* the kernel asks for its id in the rows' dimension */
    unsigned width;           /* the most lanes in any region */
    unsigned step[3];         /* the largest pack's extent in each dimension */
    unsigned most_items;      /* in a pack */
    unsigned size;            /* the sum of the regions' lw_cost.size */
    double cycles;            /* of a work-item */
    double transposing;       /* of those, for interleaved groups */
    bool has_loops;           /* or barriers, so that those are a guess */
};

/* How many work-items the loops take in this dimension of every tile, or 0 if it is not known. */
unsigned lw_extent(const struct lw_unit *unit, unsigned dimension);
/* The same, or how many they take in most. */
unsigned lw_usual_extent(const struct lw_unit *unit, unsigned dimension);
/* Whether the tiles are, or are likely to be, at least this long. */
bool lw_is_long(const struct lw_unit *unit, unsigned dimension, unsigned length);
/* In which groupless tiles should be longest. */
unsigned lw_long_dimension(const struct lw_unit *unit);
/* Gives each wide function its shapes and its cost, for the regions' packs as they are. */
void lw_plan_calls(struct lw_unit *unit);
/* Enters another way to run the kernel, with its cost as a multiple of the plan's. */
void lw_add_candidate(struct lw_unit *unit, struct lw_candidate candidate, double relative_cycles);
