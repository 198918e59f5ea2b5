#include "compiler/analysis/access.h"

#include "compiler/analysis/speculation.h"

#include <stdlib.h>

enum { COALESCED_STRIDE = 16 }; /* bytes */

struct lw_access_plan lw_classify_access(const struct lw_shapes *shapes, const struct lw_map *groups,
                                         LLVMValueRef access)
{
    struct lw_access_plan how = {.size = (int64_t)lw_size_of(shapes->unit, lw_access_type(access)),
                                 .group = lw_map_get(groups, access)};
    if (!lw_shape_of(shapes, access).varying)
        how.kind = LW_ONE_ADDRESS;
    else if (lw_opcode(access) == LLVMAtomicRMW && lw_is_uniform(shapes, lw_pointer_of(access)))
        how.kind = LW_SHARED_ATOMIC;
    else if (lw_is_own_vector(lw_access_type(access)))
        how.kind = lw_shape_of(shapes, lw_pointer_of(access)).stride == how.size ? LW_CONTIGUOUS
                   : lw_likely_stride(shapes, access) == how.size                ? LW_LIKELY_RUN
                                                                                 : LW_SCATTERED;
    else if (!lw_is_plain_access(shapes->unit, access))
        how.kind = LW_EACH_LANE;
    else if (llabs(lw_shape_of(shapes, lw_pointer_of(access)).stride) == how.size)
        how.kind = LW_CONTIGUOUS;
    else if (lw_is_crosswise(shapes, access))
        how.kind = LW_CROSSWISE;
    else if (how.group)
        how.kind = how.group->is_dense ? LW_DENSE_GROUP : LW_SPARSE_GROUP;
    else if (lw_find_butterfly(shapes, access, &how.butterfly))
        how.kind = LW_BUTTERFLY;
    else
        how.kind = lw_likely_stride(shapes, access) == how.size ? LW_LIKELY_RUN : LW_SCATTERED;
    return how;
}

const char *lw_slow_access_name(enum lw_access_kind kind, LLVMValueRef access)
{
    if (kind == LW_SPARSE_GROUP || kind == LW_CROSSWISE || kind == LW_SCATTERED)
        return LLVMIsALoadInst(access) ? "gather" : "scatter";
    return kind == LW_EACH_LANE ? "lane by lane" : NULL;
}

bool lw_is_coalesced(const struct lw_shapes *shapes, LLVMValueRef access)
{
    struct lw_shape pointer = lw_shape_of(shapes, lw_pointer_of(access));
    return !pointer.varying && llabs(pointer.stride) <= COALESCED_STRIDE;
}
