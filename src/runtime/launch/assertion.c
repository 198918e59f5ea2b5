#include "runtime/launch/assertion.h"

#include "runtime/objects/error.h"

#include <stdio.h>

typedef _Atomic(const char *) first_reason;

static bool fails_first(const struct lw_launch *launch, const char *reason)
{
    const char *none = NULL;
    return launch->failure && atomic_compare_exchange_strong((first_reason *)launch->failure, &none, reason);
}

static void fail_launch(const struct lw_launch *launch, const char *reason)
{
    fails_first(launch, reason);
}

static void fail_assertion(const struct lw_launch *launch, const char *expression, const char *file, int32_t line,
                           const char *function, uint64_t global_x, uint64_t global_y, uint64_t global_z,
                           uint64_t local_x, uint64_t local_y, uint64_t local_z)
{
    if (fails_first(launch, "an assertion failed"))
        fprintf(stderr, "%s:%d: %s: global id: [%lu,%lu,%lu], local id: [%lu,%lu,%lu] Assertion `%s` failed.\n",
                file ? file : "", line, function ? function : "", global_x, global_y, global_z, local_x, local_y,
                local_z, expression ? expression : "");
}

cl_int lw_run_with_assertions(struct lw_kernel_run *run, lw_runner *runner)
{
    first_reason reason = NULL;
    run->launch.fail_assertion = fail_assertion;
    run->launch.fail_launch = fail_launch;
    run->launch.failure = (void *)&reason;
    cl_int status = runner(&run->command);
    run->launch.failure = NULL;
    if (status == CL_SUCCESS && reason)
        return lw_fail(CL_OUT_OF_RESOURCES, "kernel %s: %s", run->routine->info->name, atomic_load(&reason));
    return status;
}
