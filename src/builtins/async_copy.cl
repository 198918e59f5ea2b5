/* Copies between global and local memory. One work-item copies at once, so to wait is only to meet at a barrier.
 * That is the last work-item, for programs that store their share and copy with no barrier in between. */
#include "builtins/group.h"

typedef private struct ocl_event *event;

LW_HELPER bool copies(void)
{
    return (uint)lw_local_linear_id() == items_in_group() - 1;
}

#define COPIES(to_space, from_space, to_stride, from_stride) \
    LW_BUILTIN event async_work_group_copy(to_space void *to, from_space const void *from, size_t count, event done, \
                                           int size) \
    { \
        if (copies()) \
            __builtin_memcpy(to, from, (count) * size); \
        return done; \
    } \
    LW_BUILTIN event async_work_group_strided_copy(to_space void *to, from_space const void *from, size_t count, \
                                                   size_t stride, event done, int size) \
    { \
        if (copies()) \
            _Pragma("nounroll") for (size_t i = 0; i < count; i++) \
                __builtin_memcpy((to_space char *)to + i * (to_stride) * size, \
                                 (from_space char *)from + i * (from_stride) * size, size); \
        return done; \
    }

COPIES(local, global, 1, stride)
COPIES(global, local, stride, 1)

LW_BUILTIN void wait_group_events(int, void *)
{
    lw_barrier();
}

/* The CPU's own prefetchers follow the runs of memory that this can name. */
LW_BUILTIN void prefetch(global const void *, size_t)
{
}
