#include "compiler/passes/workgroup/fine_range.h"

#include "compiler/ir/divide.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

enum { LARGEST_KERNEL = 2000 }; /* instructions: it is planned twice */

bool lw_may_refine(struct lw_unit *unit, enum lw_optimization optimization)
{
    bool is_wanted = (!unit->request.lanes || unit->request.is_uncoarsened) && unit->lanes > 1 &&
                     lw_is_enabled(unit, optimization) && lw_is_enabled(unit, LW_OPT_FREE_TILES);
    bool is_known = (unit->flags & (LW_CODE_SMALL_RANGE | LW_CODE_PLAIN)) == LW_CODE_SMALL_RANGE;
    bool is_alone = !(unit->job->kernel->uses & ~LW_USES_GROUPS) && !unit->waits;
    return is_wanted && is_known && is_alone && lw_count_instructions(unit->kernel) <= LARGEST_KERNEL &&
           !lw_has_local_memory(unit);
}

bool lw_sees_only_global_ids(struct lw_unit *unit)
{
    lw_each_function(function, unit->module)
        lw_each_block(block, function)
            lw_each_instruction(call, block) {
                enum lw_primitive primitive = lw_primitive_of(unit, call);
                bool is_of_launch = primitive == LW_GLOBAL_SIZE || primitive == LW_GLOBAL_OFFSET ||
                                    (primitive == LW_GLOBAL_ID && function == unit->kernel);
                if (primitive && !is_of_launch && !lw_is_on_registers(primitive))
                    return false;
            }
    return true;
}

struct lw_list lw_global_id_calls(struct lw_unit *unit, unsigned dimension)
{
    struct lw_list calls = {0};
    lw_each_block(block, unit->kernel)
        lw_each_instruction(call, block)
            if (lw_primitive_of(unit, call) == LW_GLOBAL_ID && lw_primitive_number(call) == dimension)
                lw_list_add(unit->pool, &calls, call);
    return calls;
}
