/* Lets the code generator step pointers through loops, instead of computing each from its 32-bit index. */
#include "compiler/ir/recurrences.h"
#include "compiler/passes/passes.h"

void lw_step_pointers(struct lw_unit *unit)
{
    if (unit->flags & LW_CODE_PLAIN || !lw_is_enabled(unit, LW_OPT_STEP_POINTERS) || lw_width(unit) == 1)
        return;
    struct lw_list functions = lw_definitions(unit);
    lw_each(LLVMValueRef, function, &functions) {
        if (lw_is_huge(function))
            continue;
        lw_transform(unit, function, "loop-simplify");
        if (lw_widen_recurrences(function) && lw_apply(unit, LW_OPT_STEP_POINTERS))
            lw_transform(unit, function, "early-cse,adce");
    }
}
