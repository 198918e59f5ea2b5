/* What a generic pointer points into. */
#include "builtins/builtin.h"

LW_BUILTIN global void *lw_to_global(void *pointer)
{
    return lw_is_local((ulong)pointer) | lw_is_private((ulong)pointer) ? 0 : (global void *)pointer;
}

LW_BUILTIN local void *lw_to_local(void *pointer)
{
    return lw_is_local((ulong)pointer) ? (local void *)pointer : 0;
}

LW_BUILTIN private void *lw_to_private(void *pointer)
{
    return lw_is_private((ulong)pointer) ? (private void *)pointer : 0;
}

LW_BUILTIN cl_mem_fence_flags get_fence(void *pointer)
{
    return lw_is_local((ulong)pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}
