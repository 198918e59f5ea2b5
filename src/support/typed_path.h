/* A path as people type it for a shell, in a place that no shell reads. */
#pragma once

#include "support/buffer.h"

/* Appends the path, with a leading `~` or `~user` and each `$NAME` or `${NAME}` replaced. A variable that is not set is
 * an error, except within a word and without braces, where the `$` stays. Returns NULL, or why there is no telling. */
const char *lw_expand_path(const char *typed, struct lw_buffer *path);
