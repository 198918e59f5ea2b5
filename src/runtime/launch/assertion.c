#include "runtime/launch/assertion.h"

#include "runtime/objects/error.h"

#include <stdio.h>

static void fail(const struct lw_launch *launch, const char *expression, const char *file, int32_t line,
                 const char *function, uint64_t global_x, uint64_t global_y, uint64_t global_z, uint64_t local_x,
                 uint64_t local_y, uint64_t local_z)
{
    if (launch->has_failed && !atomic_exchange((atomic_bool *)launch->has_failed, true))
        fprintf(stderr, "%s:%d: %s: global id: [%lu,%lu,%lu], local id: [%lu,%lu,%lu] Assertion `%s` failed.\n",
                file ? file : "", line, function ? function : "", global_x, global_y, global_z, local_x, local_y,
                local_z, expression ? expression : "");
}

cl_int lw_run_with_assertions(struct lw_kernel_run *run, lw_runner *runner)
{
    atomic_bool has_failed = false;
    run->launch.fail_assertion = fail;
    run->launch.has_failed = &has_failed;
    cl_int status = runner(&run->command);
    run->launch.has_failed = NULL;
    if (status == CL_SUCCESS && has_failed)
        return lw_fail(CL_OUT_OF_RESOURCES, "kernel %s: an assertion failed", run->routine->info->name);
    return status;
}
