/* Repeats a test for each kind of code that the driver can make on this CPU. */
#pragma once

#include "cpu/variant.h"

/* Judged by the C compiler's run-time library, not by the driver's probe. */
enum lw_variant_id lw_best_host_variant(void);

/* Calls `run` once for each variant that the host can run and once at width 1, and returns how many calls returned
 * non-zero or crashed. The driver reads its settings once, so each call is in a forked child, and the caller must not
 * have used OpenCL yet. If LANEWISE_VARIANT or LANEWISE_VECTORIZE is set, there is one call, in this process. */
int lw_on_each_variant(int (*run)(const char *name, void *context), void *context);
