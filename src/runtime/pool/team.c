#include "runtime/pool/team.h"

#include "runtime/pool/layout.h"

#include <stdlib.h>

/* Rough ratios, for the first cut of a range. Stealing makes up for their errors. */
enum { SPEED_OF_EFFICIENT_CORE = 3, SPEED_OF_CORE = 5, SPEED_WITH_SIBLINGS = 6 };

struct builder {
    const struct lw_logical_cpu *units;
    struct lw_branch *branches;
    unsigned count, speed;
};

/* Between a unit and the one before: the more domains end there, the farther. 0 within a core. */
static unsigned distance_at(const struct lw_logical_cpu *unit)
{
    if (unit[0].domains[LW_CORE] == unit[-1].domains[LW_CORE])
        return 0;
    unsigned distance = unit[0].is_efficient != unit[-1].is_efficient;
    for (enum lw_domain domain = 0; domain < LW_DOMAIN_COUNT; domain++)
        distance += unit[0].domains[domain] != unit[-1].domains[domain];
    return distance;
}

/* The number of units before the widest gap that is nearest the middle, or 0 for one core. */
static unsigned find_cut(const struct lw_logical_cpu *units, unsigned count)
{
    unsigned cut = 0, widest = 0;
    for (unsigned i = 1; i < count; i++) {
        unsigned distance = distance_at(&units[i]);
        bool is_nearer = abs((int)(2 * i - count)) < abs((int)(2 * cut - count));
        if (distance > widest || (distance && distance == widest && is_nearer)) {
            widest = distance;
            cut = i;
        }
    }
    return cut;
}

static struct lw_branch *grow(struct builder *builder, const struct lw_branch *parent, struct lw_units units)
{
    struct lw_branch *branch = &builder->branches[builder->count];
    *branch = (struct lw_branch){
        .parent = parent, .units = units, .cores = 1, .index = builder->count++, .speed_before = builder->speed};
    const struct lw_logical_cpu *first = &builder->units[units.first];
    branch->node = first->domains[LW_NODE];
    unsigned cut = find_cut(first, units.count);
    if (cut) {
        branch->children[0] = grow(builder, branch, (struct lw_units){units.first, cut});
        branch->children[1] = grow(builder, branch, (struct lw_units){units.first + cut, units.count - cut});
        branch->cores = branch->children[0]->cores + branch->children[1]->cores;
    } else {
        builder->speed += first->is_efficient ? SPEED_OF_EFFICIENT_CORE
                          : units.count > 1   ? SPEED_WITH_SIBLINGS
                                              : SPEED_OF_CORE;
    }
    branch->speed = builder->speed - branch->speed_before;
    return branch;
}

const struct lw_branch *lw_team_tree(struct lw_team *team)
{
    struct lw_branch *tree = team->tree, *none = NULL;
    if (tree)
        return tree;
    const struct lw_unit_layout *layout = lw_unit_layout();
    if (!layout || !(tree = calloc(2 * team->units.count, sizeof *tree)))
        return NULL;
    grow(&(struct builder){.units = layout->units, .branches = tree}, NULL, team->units);
    if (atomic_compare_exchange_strong(&team->tree, &none, tree))
        return tree;
    free(tree);
    return none;
}

const struct lw_branch *lw_branch_around(const struct lw_branch *root, unsigned unit, unsigned cores)
{
    while (root->cores > 1 && root->children[lw_side_of(root, unit)]->cores >= cores)
        root = root->children[lw_side_of(root, unit)];
    return root;
}
