/* The compute units of a device, and a binary tree over their cores that parts first where the machine does: between
 * sockets, then nodes, then caches. Calls for help go down this tree, and the search for work goes up. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

/* Neighbouring units of layout.h. */
struct lw_units {
    unsigned first, count;
};

static inline bool lw_units_hold(struct lw_units units, unsigned unit)
{
    return unit - units.first < units.count;
}

/* A leaf is a core, with a unit for each of its hardware threads. */
struct lw_branch {
    const struct lw_branch *parent, *children[2];
    struct lw_units units;
    unsigned cores, node;         /* the node is that of its first core */
    unsigned index;               /* below twice the number of units */
    unsigned speed, speed_before; /* of its cores together, and of all that precede them */
};

struct lw_team {
    struct lw_units units;
    _Atomic(struct lw_branch *) tree; /* owned; one block */
};

/* The root, which is made when it is first needed. NULL if memory runs out. */
const struct lw_branch *lw_team_tree(struct lw_team *team);

/* The child that holds the unit, or is nearer to it. */
static inline unsigned lw_side_of(const struct lw_branch *branch, unsigned unit)
{
    return unit >= branch->children[1]->units.first;
}

/* The smallest branch around the unit that has so many cores, or else the root. */
const struct lw_branch *lw_branch_around(const struct lw_branch *root, unsigned unit, unsigned cores);

static inline const struct lw_branch *lw_sibling(const struct lw_branch *branch)
{
    return branch->parent->children[branch->parent->children[0] == branch];
}
