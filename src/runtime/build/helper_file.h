/* The file of lanewise-cc. The driver holds it open from the moment it is loaded, so that a program goes on with the
 * compiler that it started with when an upgrade replaces or removes the file. */
#pragma once

#include "runtime/build/cache.h"

/* lanewise/lanewise-cc in the driver's directory. */
const char *lw_helper_path(void);
/* For the tool, which lies elsewhere than the driver. */
void lw_use_helper(const char *path);
/* Finds what differs between any two builds of the helper. Returns 0 or an errno value. */
int lw_helper_identify(struct lw_cache_key *build);
/* The descriptor of the helper that the program started with, if the path no longer leads to it. Otherwise -1, as also
 * when the application has closed the descriptor, or there is no /proc to run it through. */
int lw_replaced_helper(void);
