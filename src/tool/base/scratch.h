/* Temporary directories. */
#pragma once

#include <limits.h>

/* Returns 0 or an errno value. */
int lw_make_scratch(char path[PATH_MAX]);
/* Removes it with all that it holds. */
void lw_remove_scratch(const char *path);
