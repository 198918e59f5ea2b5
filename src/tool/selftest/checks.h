/* The self-test's kernels, each with a reference in C. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Neither the range nor a group fills whole vectors. */
enum { LW_CHECK_GROUP = 59, LW_CHECK_ITEMS = 17 * LW_CHECK_GROUP, LW_CHECK_IMAGE_SIDE = 16 };

/* Every kernel takes (global const uint *in, global float *out, read_only image2d_t picture). `in` holds
 * LW_CHECK_ITEMS numbers below 1024, `out` starts as zeros, and the CL_R, CL_FLOAT picture is the start of `in`. */
struct lw_check {
    const char *name; /* of the kernel */
    const char *body; /* `i` is the global id */
    double (*expected)(const uint32_t *in, size_t i);
    double tolerance; /* relative */
};

enum { LW_CHECK_COUNT = 6 };
extern const struct lw_check lw_checks[LW_CHECK_COUNT];
