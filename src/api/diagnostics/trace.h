/* The second dispatch table, for `lanewise trace`. */
#pragma once

#include "api/diagnostics/trace_values.h"

#include <CL/cl.h>

struct lw_traced_parameter {
    const char *name, *kind; /* only the kind's first letter counts */
};

struct lw_traced {
    const char *name, *result_type;
    const struct lw_traced_parameter *parameters;
    unsigned count;
    union lw_word (*call)(const union lw_word *end); /* takes the end of the arguments */
};

/* Makes the call, and reports it. */
union lw_word lw_trace(const struct lw_traced *entry, const union lw_word *arguments);
void lw_trace_error(cl_int code, const char *reason);
