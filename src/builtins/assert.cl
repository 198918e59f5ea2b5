/* The ways in which a kernel fails its launch. */
#include "builtins/builtin.h"

/* For the SPIR-V reader, past a limit that only the launch can show. */
void __lanewise_fail_launch(constant char *reason)
{
    lw_fail_launch(reason);
}

/* cl_intel_devicelib_assert: what assert() calls in a SYCL kernel. The ids are the caller's own. */
void __devicelib_assert_fail(const char *expression, const char *file, int line, const char *function, ulong global_x,
                             ulong global_y, ulong global_z, ulong local_x, ulong local_y, ulong local_z)
{
    lw_fail_assertion(expression, file, line, function, global_x, global_y, global_z, local_x, local_y, local_z);
}
