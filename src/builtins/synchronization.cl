/* Barriers and fences. One thread runs a whole group, and x86 reorders only a store and a later load, so only
 * sequential consistency between groups needs an instruction. */
#include "builtins/builtin.h"

LW_BUILTIN void barrier(cl_mem_fence_flags)
{
    lw_barrier();
}

LW_BUILTIN void work_group_barrier(cl_mem_fence_flags)
{
    lw_barrier();
}

LW_BUILTIN void work_group_barrier(cl_mem_fence_flags, memory_scope)
{
    lw_barrier();
}

LW_BUILTIN void sub_group_barrier(cl_mem_fence_flags)
{
    lw_lane_barrier();
}

LW_BUILTIN void sub_group_barrier(cl_mem_fence_flags, memory_scope)
{
    lw_lane_barrier();
}

LW_BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope)
{
    bool between_groups = scope == memory_scope_device || scope == memory_scope_all_svm_devices;
    if (between_groups && order == memory_order_seq_cst && (flags & ~CLK_LOCAL_MEM_FENCE))
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
    else
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

#define FENCE(name) \
    LW_BUILTIN void name(cl_mem_fence_flags) \
    { \
        __atomic_signal_fence(__ATOMIC_SEQ_CST); \
    }

FENCE(mem_fence)
FENCE(read_mem_fence)
FENCE(write_mem_fence)
