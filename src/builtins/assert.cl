/* cl_intel_devicelib_assert: what assert() calls in a SYCL kernel. The ids are the caller's own. */
#include "builtins/builtin.h"

void __devicelib_assert_fail(const char *expression, const char *file, int line, const char *function, ulong global_x,
                             ulong global_y, ulong global_z, ulong local_x, ulong local_y, ulong local_z)
{
    lw_fail_assertion(expression, file, line, function, global_x, global_y, global_z, local_x, local_y, local_z);
}
