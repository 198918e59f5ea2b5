/* Tells LLVM which arguments are the only way to their memory. The launch knows whether the arguments overlap each
 * other, but not where a pointer leads that the kernel reads from memory or makes from a number. */
#include "compiler/analysis/address.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

/* The driver's own structures point to nothing that an argument does, unless the launch says that they overlap. */
static bool is_foreign(struct lw_unit *unit, LLVMValueRef value)
{
    if (lw_opcode(value) == LLVMIntToPtr)
        return true;
    if (lw_opcode(value) != LLVMLoad || !lw_holds_pointers(LLVMTypeOf(value)))
        return false;
    LLVMValueRef holder = lw_address_of(unit, value).root;
    return !lw_is_image(unit, holder) && lw_primitive_of(unit, holder) != LW_LAUNCH;
}

static bool has_foreign_pointers(struct lw_unit *unit)
{
    lw_each_function(function, unit->module)
        lw_each_block(block, function)
            lw_each_instruction(value, block)
                if (is_foreign(unit, value))
                    return true;
    return false;
}

void lw_separate_arguments(struct lw_unit *unit)
{
    bool has_foreign = has_foreign_pointers(unit);
    if (has_foreign && unit->flags & LW_CODE_FOLLOWS_POINTERS)
        unit->flags &= ~(LW_CODE_SMALL_BUFFERS | LW_CODE_DISTINCT_BUFFERS);
    if (has_foreign || lw_noalias_defeats_ordering(unit->module) || !lw_apply(unit, LW_OPT_SEPARATE_ARGUMENTS))
        return;
    for (unsigned i = 0; i < unit->job->kernel->argument_count; i++) {
        enum lw_argument_kind kind = unit->job->kernel->arguments[i].kind;
        bool is_buffer = kind == LW_ARGUMENT_GLOBAL || kind == LW_ARGUMENT_CONSTANT;
        if (kind == LW_ARGUMENT_LOCAL || (is_buffer && unit->flags & LW_CODE_DISTINCT_BUFFERS))
            lw_add_attribute(unit, unit->kernel, i + 1, "noalias", 0);
    }
}
