/* Chooses the packs in which each region runs. */
#pragma once

#include "compiler/analysis/shape.h"

/* A tile is covered with fast packs; what they leave, or give up on, is covered with general ones. */
struct lw_region_plan {
    const struct lw_shapes *fast;    /* may be NULL */
    const struct lw_shapes *general; /* guesses nothing; NULL if nothing can be left */
    bool is_uniform;                 /* the work-items all do the same, so one can stand for the rest */
    bool is_limited;                 /* it calls LW_LIMIT */
};

struct lw_plan {
    struct lw_region_plan *regions;
    unsigned lane_dimension, row_dimension;
    unsigned width;      /* the most lanes in any region */
    unsigned step[3];    /* the largest pack's extent in each dimension */
    unsigned most_items; /* in a pack */
    unsigned size;       /* the sum of the regions' lw_cost.size */
    double item_cycles;  /* 0 if a loop hides it */
    bool is_doubtful;    /* see struct lw_code */
};

struct lw_plan lw_make_plan(struct lw_unit *unit);
/* How many work-items the loops take in this dimension of every tile, or 0 if it is not known. */
unsigned lw_extent(const struct lw_unit *unit, unsigned dimension);
