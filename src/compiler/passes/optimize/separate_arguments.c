/* Tells LLVM which arguments are the only way to their memory, so that it may keep their values in registers.
 *
 * It relies on the launch, which knows whether the arguments overlap each other, and on there being no pointer that the
 * kernel reads from memory or makes from a number: the launch cannot know where that leads. Other threads and the host
 * may write the same memory, which noalias denies. But a work-item can learn of that only through a barrier, which is
 * given the pointers, or through an atomic or volatile access, which order-accesses puts between fences. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/ordering.h"
#include "compiler/ir/module.h"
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

/* Whether it may bring a pointer from outside the work-item into its hands, or into its variables. */
static bool imports(struct lw_unit *unit, LLVMValueRef value)
{
    LLVMValueRef from = LLVMIsALoadInst(value) ? LLVMGetOperand(value, 0) : NULL;
    if (LLVMIsAMemCpyInst(value))
        from = LLVMGetOperand(value, 1);
    else if (!is_foreign(unit, value))
        return false;
    /* Such as the handle of a queue or an event. */
    if (lw_opcode(value) == LLVMIntToPtr && lw_space_of(value) == LW_SPACE_PRIVATE)
        return false;
    LLVMValueRef root = from ? lw_address_at(unit, from).root : NULL;
    return !root || lw_space_of(root) != LW_SPACE_PRIVATE || lw_is_kernel_argument(unit, root);
}

static bool has_any(struct lw_unit *unit, bool test(struct lw_unit *, LLVMValueRef))
{
    lw_each_function(function, unit->module)
        lw_each_block(block, function)
            lw_each_instruction(value, block)
                if (test(unit, value))
                    return true;
    return false;
}

void lw_separate_arguments(struct lw_unit *unit)
{
    bool has_foreign = has_any(unit, is_foreign);
    unit->code.follows_pointers = has_foreign && has_any(unit, imports);
    if (unit->code.follows_pointers)
        unit->flags &= ~LW_CODE_DISTINCT_BUFFERS;
    /* An argument that is only read here may still be written elsewhere. */
    for (unsigned i = 0; i < unit->job->kernel->argument_count; i++)
        if (unit->job->kernel->arguments[i].kind == LW_ARGUMENT_GLOBAL)
            lw_remove_attribute(unit->kernel, i + 1, "readonly");
    bool is_unordered = lw_noalias_defeats_fences() && lw_ordering_in(unit, &(struct lw_map){0}, unit->kernel);
    if (has_foreign || is_unordered || !lw_apply(unit, LW_OPT_SEPARATE_ARGUMENTS))
        return;
    for (unsigned i = 0; i < unit->job->kernel->argument_count; i++) {
        enum lw_argument_kind kind = unit->job->kernel->arguments[i].kind;
        bool is_buffer = kind == LW_ARGUMENT_GLOBAL || kind == LW_ARGUMENT_CONSTANT;
        bool is_lone = lw_is_lone_argument(unit, LLVMGetParam(unit->kernel, i));
        if (kind == LW_ARGUMENT_LOCAL || (is_buffer && is_lone))
            lw_add_attribute(unit, unit->kernel, i + 1, "noalias", 0);
        if (kind == LW_ARGUMENT_CONSTANT && is_lone)
            lw_add_attribute(unit, unit->kernel, i + 1, "readonly", 0);
    }
}
