/* Inlines the small functions that the program has asked to stay calls. `noinline` is meant to keep another compiler's
 * code short, but a call hides the strides of its arguments and ends a loop's chances of lanes.
 *
 *     __attribute__((noinline)) int at(int x, int y, int width) { return y * width + x; }    a[at(x, y, w)]
 * becomes
 *     a[y * w + x]
 *
 * It comes after lower-is-constant, so the built-in functions compute what they would have in the call.
 *
 * Inlining assumes nothing: the fences that order-accesses has put around a call and in its function stay. */
#include "compiler/ir/divide.h"
#include "compiler/passes/passes.h"

enum { LARGEST_FUNCTION = 200, LARGEST_CALLED_ONCE = 1500, MOST_GROWTH = 4000 }; /* instructions */

void lw_inline_small_calls(struct lw_unit *unit)
{
    struct lw_list functions = unit->flags & LW_CODE_PLAIN ? (struct lw_list){0} : lw_callees_first(unit);
    uint64_t growth = 0;
    lw_each(LLVMValueRef, function, &functions) {
        struct lw_list calls = lw_users(unit, function);
        uint64_t size = lw_count_instructions(function);
        if (!calls.count || size > (calls.count == 1 ? LARGEST_CALLED_ONCE : LARGEST_FUNCTION) ||
            growth + size * calls.count > MOST_GROWTH || !lw_apply(unit, LW_OPT_INLINE_SMALL_CALLS))
            continue;
        growth += size * calls.count;
        lw_each(LLVMValueRef, call, &calls)
            lw_inline_call(call, NULL, NULL);
        LLVMDeleteFunction(function);
    }
}
