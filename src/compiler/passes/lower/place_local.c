/* Gives each local variable its place in local memory, and makes instructions of the constant expressions over
 * variables, so that later passes can follow every pointer. */
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

static LLVMValueRef reserve(struct lw_unit *unit, uint64_t size, uint64_t alignment)
{
    uint64_t offset = LW_ROUND_UP(unit->local_bytes, alignment);
    unit->local_bytes = offset + size;
    lw_build_at_entry(unit, unit->kernel);
    return lw_call_primitive(unit, LW_LOCAL_AT, LLVMPointerTypeInContext(unit->context, LW_SPACE_LOCAL),
                             (LLVMValueRef[]){lw_int(unit->i64, (int64_t)offset)}, 1);
}

static void place_variable(struct lw_unit *unit, LLVMValueRef variable)
{
    uint64_t size = LLVMABISizeOfType(unit->layout, LLVMGlobalGetValueType(variable));
    /* An array starts on a cache line, so that vectors do not straddle two. */
    LLVMValueRef place = reserve(unit, LW_MAX(size, 1), LW_MAX(LLVMGetAlignment(variable), size >= 64 ? 64U : 8U));
    struct lw_list users = lw_users(unit, variable);
    lw_each(LLVMValueRef, user, &users)
        for (int i = 0; LLVMIsAInstruction(user) && i < LLVMGetNumOperands(user); i++)
            if (LLVMGetOperand(user, (unsigned)i) == variable)
                LLVMSetOperand(user, (unsigned)i, place);
}

void lw_place_local(struct lw_unit *unit)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(unit->module); global; global = LLVMGetNextGlobal(global)) {
        lw_expand_constant_users(global);
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == LW_SPACE_LOCAL && LLVMGetFirstUse(global))
            place_variable(unit, global);
    }

    LLVMValueRef scratch = NULL;
    struct lw_list all = lw_instructions(unit, unit->kernel);
    lw_each(LLVMValueRef, call, &all)
        if (lw_primitive_of(unit, call) == LW_GROUP_SCRATCH) {
            scratch = scratch ? scratch : reserve(unit, 8 * (lw_group_items(unit) + 1), 64);
            lw_replace(call, scratch);
        }
}
