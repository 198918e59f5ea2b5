/* Each inlined call brings its own copy of its function's arrays, though a work-item needs them one after the other.
 * Where the large ones together outgrow the caches, those that are never alive at once share their memory.
 *
 *     { char a[1 << 20]; ... } { char b[1 << 20]; ... }
 * becomes
 *     char a[1 << 20]; { ... } { ... }
 *
 * It relies on no pointer being used after its variable's block has ended. Smaller kernels are left alone, since a
 * shared array is interleaved only if all its uses allow that. */
#include "compiler/ir/overlay.h"
#include "compiler/passes/passes.h"

enum { SMALLEST_SHARED = 1 << 10, LEAST_TOTAL = 64 << 10 }; /* bytes */

void lw_overlay_variables(struct lw_unit *unit)
{
    lw_each_function(function, unit->module) {
        struct lw_list variables = lw_variables_of(unit, function), large = {0};
        uint64_t total = 0;
        lw_each(LLVMValueRef, variable, &variables)
            if (lw_variable_size(unit, variable) >= SMALLEST_SHARED) {
                lw_list_add(unit->pool, &large, variable);
                total += lw_variable_size(unit, variable);
            }
        if (large.count > 1 && total >= LEAST_TOTAL)
            lw_overlay(function, (LLVMValueRef *)large.items, large.count);
    }
}
