/* The compiled library, as the compiler holds it: a part for each source file, so that a kernel loads few. */
#pragma once

#include <stddef.h>

struct lw_builtin_part {
    const char *bitcode;
    size_t size;
    const char *symbols; /* of its public functions, each with a newline on either side */
};

/* Ends with a part whose bitcode is NULL. */
extern const struct lw_builtin_part lw_builtin_parts[];
