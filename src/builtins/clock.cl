/* cl_khr_kernel_clock. All three clocks are the CPU's time-stamp counter. */
#include "builtins/builtin.h"

#define CLOCK(scope) \
    LW_BUILTIN ulong clock_read_##scope(void) \
    { \
        return __builtin_readcyclecounter(); \
    } \
    LW_BUILTIN uint2 clock_read_hilo_##scope(void) \
    { \
        return as_uint2(clock_read_##scope()); \
    }

CLOCK(device)
CLOCK(work_group)
CLOCK(sub_group)
