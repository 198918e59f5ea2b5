/* What each function should return, from the C library's long double functions and the specification's rules. */
#pragma once

#include "math/evaluate.h"

#include <stdbool.h>

struct reference {
    const char *expression;
    long double (*exact)(const struct format *format, const struct arguments *arguments);
    float ulps, half_ulps; /* the specification's limits */
    bool either_zero;      /* the sign of a zero result is open */
};

extern const struct reference references[];
extern const size_t reference_count;
