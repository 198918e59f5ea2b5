/* 32-bit programs, which Lanewise cannot serve, and the libraries that can. */
#pragma once

#include <limits.h>
#include <stdbool.h>

/* Whether the system under `root` has a 32-bit library of this soname or path. `path` gets its place in that system. */
bool lw_find_32_bit_library(const char *root, const char *library, char path[PATH_MAX]);
/* Says on stderr why this command will find no platform, if it is a 32-bit program. */
void lw_warn_of_32_bits(const char *command);
