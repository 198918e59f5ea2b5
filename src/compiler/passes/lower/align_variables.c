/* Local and private memory begin at multiples of LW_ALIGNMENT. A variable that asks for more gets room to spare, and
 * finds its place in that at run time:
 *
 *     local int page[1024] __attribute__((aligned(4096)));
 * becomes
 *     local char room[4096 + 4096];  page = room + (-(size_t)room & 4095);
 *
 * For a local argument the runtime leaves the room, and the entry finds the place. */
#include "compiler/ir/module.h"
#include "compiler/passes/passes.h"

static void align_private(struct lw_unit *unit, LLVMValueRef variable)
{
    unsigned alignment = LLVMGetAlignment(variable);
    struct lw_list users = lw_users(unit, variable);
    lw_each(LLVMValueRef, user, &users)
        if (lw_is_intrinsic(user, "llvm.lifetime"))
            LLVMInstructionEraseFromParent(user);
    lw_build_before(unit, variable);
    LLVMValueRef room = lw_variable(unit, LLVMArrayType2(unit->i8, lw_variable_size(unit, variable) + alignment));
    lw_replace(variable, lw_align_up(unit, room, alignment));
}

static void align_local(struct lw_unit *unit, LLVMValueRef variable)
{
    unsigned alignment = LLVMGetAlignment(variable);
    uint64_t size = LLVMABISizeOfType(unit->layout, LLVMGlobalGetValueType(variable));
    LLVMTypeRef type = LLVMArrayType2(unit->i8, size + alignment);
    LLVMValueRef room = LLVMAddGlobalInAddressSpace(unit->module, type, "", LW_SPACE_LOCAL);
    LLVMSetLinkage(room, LLVMPrivateLinkage);
    LLVMSetInitializer(room, LLVMGetUndef(type));
    lw_expand_constant_users(variable);
    struct lw_list users = lw_users(unit, variable);
    lw_each(LLVMValueRef, user, &users) {
        if (!LLVMIsAInstruction(user))
            continue;
        lw_build_at_entry(unit, LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)));
        LLVMValueRef place = lw_align_up(unit, LLVMBuildFreeze(unit->builder, room, ""), alignment);
        for (unsigned i = 0; i < lw_operand_count(user); i++)
            if (LLVMGetOperand(user, i) == variable)
                LLVMSetOperand(user, i, place);
    }
}

void lw_align_variables(struct lw_unit *unit)
{
    lw_each_global(variable, unit->module)
        if (lw_space_of(variable) == LW_SPACE_LOCAL && LLVMGetAlignment(variable) > LW_ALIGNMENT)
            align_local(unit, variable);
    lw_each_function(function, unit->module) {
        struct lw_list variables = lw_variables_of(unit, function);
        lw_each(LLVMValueRef, variable, &variables)
            if (LLVMGetAlignment(variable) > LW_ALIGNMENT)
                align_private(unit, variable);
    }
}

/* It must run before define-values, which forgets what the parameters' types ask for. */
void lw_align_arguments(struct lw_unit *unit)
{
    for (unsigned i = 0; i < unit->job->kernel->argument_count; i++) {
        unsigned alignment = lw_parameter_alignment(unit->kernel, i);
        if (unit->job->kernel->arguments[i].kind == LW_ARGUMENT_LOCAL && alignment > LW_ALIGNMENT)
            unit->code.local_alignment = LW_MAX(unit->code.local_alignment, alignment);
    }
}
