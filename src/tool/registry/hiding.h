/* Hides pocl from the loaders by giving its .icd file another ending. Each function returns false after a message. */
#pragma once

#include "tool/registry/site.h"

/* The endings of hidden files. The second is a file that dpkg knows to be there. */
#define LW_RENAMED_SUFFIX ".lanewise-hidden"
#define LW_DIVERTED_SUFFIX ".lanewise-diverted"

/* Brings what hides pocl up to date with what has happened to its package. Call it before either of the next two. */
bool lw_follow_pocl(const struct lw_site *site);
bool lw_hide_pocl(const struct lw_site *site);
bool lw_restore_pocl(const struct lw_site *site);

/* Whether a hidden file leads 32-bit programs to a library, and to which. */
bool lw_find_hidden_32_bit_pocl(const struct lw_site *site, char library[PATH_MAX]);
