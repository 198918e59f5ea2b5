/* Runs many expressions on many arguments in one kernel. */
#pragma once

#include "math/format.h"

struct arguments {
    long double x, y, z;
    int n;
};

/* An expression sees the arguments by name, their type as T (and T2 to T4), and two variables for outputs: `T second`
 * and `int whole`. Returns an array of the format, owned by the fixture, with a row for each expression. */
const void *evaluate(const struct format *format, const char *const *expressions, size_t expression_count,
                     const struct arguments *arguments, size_t count);
