/* Hides pocl from the loaders by giving its .icd file another ending. Each function returns false after a message. */
#pragma once

#include "tool/registry/site.h"

/* The endings of hidden files. The second is a file that dpkg knows to be there. */
#define LW_RENAMED_SUFFIX ".lanewise-hidden"
#define LW_DIVERTED_SUFFIX ".lanewise-diverted"

/* Leaves pocl visible if that takes a diversion, and the site may not make one. */
bool lw_hide_pocl(const struct lw_site *site);
bool lw_restore_pocl(const struct lw_site *site);
/* Deletes the hidden files that the removal of pocl has left behind. */
bool lw_delete_orphans(const struct lw_site *site);
