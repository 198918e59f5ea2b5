/* Compiles and runs checked kernels on this installation's driver, in a child process and with no cache. */
#pragma once

#include "cpu/variant.h"
#include "support/buffer.h"
#include "tool/selftest/checks.h"

struct lw_selftest {
    const struct lw_variant *variant;
    bool passed;
    struct lw_check_result {
        const char *name;
        bool passed;
        unsigned width; /* work-items that run at once; 0 if the kernel did not run */
    } checks[LW_CHECK_COUNT];
    struct lw_buffer fault; /* what went wrong, as LF-ended lines */
};

/* `variant` must be one that the CPU can run; the record and the variant setting are ignored. Call it before this
 * process has used OpenCL, and free `fault` afterwards. */
struct lw_selftest lw_selftest(const struct lw_variant *variant);

/* Steps down from the variant whose id is `highest`. Returns NULL if none passes. `fault` gets what went wrong with the
 * last one that did not. */
const struct lw_variant *lw_best_passing_variant(int highest, struct lw_buffer *fault);
