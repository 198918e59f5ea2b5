/* The header files of a captured source, laid out below a temporary directory as they lay below the root. */
#pragma once

#include "runtime/diagnostics/capture/recipe.h"

struct lw_header_tree {
    char root[PATH_MAX];              /* empty if the source read no files */
    int origin;                       /* the directory to go back to */
    struct lw_buffer options, source; /* the step's, with their paths leading into the tree */
};

/* Also enters the tree's copy of the application's directory. Returns 0 or an errno value; remove it either way. */
int lw_plant_headers(struct lw_header_tree *tree, const struct lw_step *step);
void lw_remove_headers(struct lw_header_tree *tree);
