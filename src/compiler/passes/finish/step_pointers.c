/* Lets the code generator step pointers through loops, instead of computing each from its 32-bit index.
 *
 *     for (j = 0; j < n; j++) sum += a[(int)(first + j * pitch)];
 * becomes
 *     for (p = a + first, j = 0; j < n; j++, p += pitch) sum += *p;
 *
 * It relies on the index not wrapping from one round to the next. That holds for an indexed pointer (ir/indexed.h)
 * that every round uses, since both places lie in one small object. A pointer of unknown origin is not indexed, and
 * one under a condition is left alone. No access moves. */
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
