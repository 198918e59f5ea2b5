/* The files that registration changes, on this system or in an image of one. */
#pragma once

#include "support/buffer.h"

#include <limits.h>
#include <stdbool.h>

struct lw_site {
    char root[PATH_MAX]; /* empty for the running system */
    char vendors[PATH_MAX];
    char state[PATH_MAX]; /* the record's directory; read-only, and perhaps absent, for rpm-ostree's scriptlets */
    char record[PATH_MAX];
    char policy[PATH_MAX];
    bool in_package_script; /* of dpkg's */
};

/* `root` may be NULL. Returns false, after a message, if it is no directory. */
bool lw_open_site(struct lw_site *site, const char *root);

/* Makes the file hold `text` and be readable by all. One that already does is not touched, since that could move it in
 * its directory. Returns 0 or the errno value. */
int lw_update_file(const char *path, const struct lw_buffer *text);

/* Prints that `action` failed on `path`, with a hint if it takes root. Returns false. */
bool lw_site_failure(const char *action, const char *path, int error);
