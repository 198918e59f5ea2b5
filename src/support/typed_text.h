/* What people put around a value when they type it, or paste it from a page. */
#pragma once

#include <stddef.h>

/* Overwrites non-breaking and other unusual spaces with plain ones, byte for byte. */
void lw_plain_spaces(char *text);

struct lw_typed_value {
    size_t start, length;
    size_t end; /* of the value with its quotes */
};

/* Finds the value in a text with plain spaces: what is in quotes, or else all up to a comment. A `#` within a word or
 * before one may belong to a path, and is left in. Returns NULL, or why there is no telling. */
const char *lw_find_value(const char *text, struct lw_typed_value *value);
