/* Lanewise's files of "name = value" lines, read by inih. They state their format as "version = 1". */
#pragma once

#include "support/buffer.h"

/* Returns NULL, or why the line is wrong. It may then get the line again, without what could be a comment. */
typedef const char *lw_ini_handler(void *context, const char *name, const char *value);

/* Reads 1, yes, on or true, or their opposites. Returns NULL, or why the value is wrong. */
const char *lw_parse_switch(const char *value, bool *on);

/* Hands each line to `handle`, and adds "FILE:LINE: reason" to `problems` for each wrong one. It stops at a version
 * that it does not know. Returns 0, or the errno value if the file cannot be read. */
int lw_read_ini_file(const char *path, lw_ini_handler *handle, void *context, struct lw_buffer *problems);
