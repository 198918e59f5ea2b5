/* Where a work-item is in the launch. */
#include "builtins/builtin.h"

/* The primitives take only literal dimensions. */
#define BY_DIMENSION(name, primitive, beyond) \
    LW_BUILTIN size_t name(uint dimension) \
    { \
        size_t x = primitive(0), y = primitive(1), z = primitive(2); \
        return dimension == 0 ? x : dimension == 1 ? y : dimension == 2 ? z : beyond; \
    }

BY_DIMENSION(get_global_id, lw_global_id, 0)
BY_DIMENSION(get_local_id, lw_local_id, 0)
BY_DIMENSION(get_group_id, lw_group_id, 0)
BY_DIMENSION(get_global_offset, lw_global_offset, 0)
BY_DIMENSION(get_global_size, lw_global_size, 1)
BY_DIMENSION(get_local_size, lw_local_size, 1)
BY_DIMENSION(get_enqueued_local_size, lw_enqueued_local_size, 1)
BY_DIMENSION(get_num_groups, lw_group_count, 1)

LW_BUILTIN uint get_work_dim(void)
{
    return lw_work_dim();
}

LW_BUILTIN size_t get_local_linear_id(void)
{
    return lw_local_linear_id();
}

LW_BUILTIN size_t get_global_linear_id(void)
{
    size_t x = lw_global_id(0) - lw_global_offset(0);
    size_t y = lw_global_id(1) - lw_global_offset(1);
    size_t z = lw_global_id(2) - lw_global_offset(2);
    return (z * lw_global_size(1) + y) * lw_global_size(0) + x;
}
