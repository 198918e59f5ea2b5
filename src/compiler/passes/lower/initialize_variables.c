/* To LLVM an unset variable is a different value at every look, and a branch on it cannot happen. So each gets a value
 * where its life begins. That is zero, except in a large array, which the program may use little of: it is filled with
 * a byte that LLVM does not know, and place-private drops the fill once LLVM can no longer see the array's birth. */
#include "compiler/ir/primitive.h"
#include "compiler/passes/check/marks.h"
#include "compiler/passes/passes.h"

/* Clearing this much costs no more than a few accesses at an index. */
enum { LARGEST_CLEARED = 64 };

static void initialize(struct lw_unit *unit, LLVMValueRef variable, LLVMValueRef birth)
{
    LLVMTypeRef type = LLVMGetAllocatedType(variable);
    uint64_t size = lw_variable_size(unit, variable);
    lw_build_after(unit, birth);
    if (unit->flags & LW_CODE_UNSET) {
        lw_build_birth(unit, variable);
        return;
    }
    if ((lw_is_element(type) || lw_is_vector(type)) && size == LLVMABISizeOfType(unit->layout, type)) {
        lw_store(unit, LLVMConstNull(type), variable, LLVMGetAlignment(variable));
        return;
    }
    LLVMValueRef byte =
        size <= LARGEST_CLEARED ? lw_int(unit->i8, 0) : lw_call_primitive(unit, LW_UNSET, unit->i8, NULL, 0);
    LLVMBuildMemSet(unit->builder, variable, byte, lw_int(unit->i64, (int64_t)size), LLVMGetAlignment(variable));
}

static bool has_lifetime(LLVMValueRef variable)
{
    lw_each_use(use, variable)
        if (lw_is_intrinsic(LLVMGetUser(use), "llvm.lifetime.start"))
            return true;
    return false;
}

static LLVMValueRef born_at(LLVMValueRef instruction)
{
    if (lw_is_intrinsic(instruction, "llvm.lifetime.start"))
        return LLVMIsAAllocaInst(LLVMGetOperand(instruction, lw_operand_count(instruction) - 1));
    return LLVMIsAAllocaInst(instruction) && !has_lifetime(instruction) ? instruction : NULL;
}

static bool sets_whole(struct lw_unit *unit, LLVMValueRef user, LLVMValueRef variable)
{
    return LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == variable &&
           lw_size_of(unit, lw_access_type(user)) == lw_variable_size(unit, variable);
}

/* Most variables are set at once. One store alone keeps them on the fast path of LLVM's promotion to registers. */
static void initialize_in(struct lw_unit *unit, LLVMBasicBlockRef block)
{
    struct lw_list births = {0};
    struct lw_map untouched = {0}, is_set = {0};
    lw_each_instruction(instruction, block) {
        for (unsigned i = 0; i < lw_operand_count(instruction); i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, i), birth = lw_map_get(&untouched, operand);
            if (birth && sets_whole(unit, instruction, operand))
                lw_map_mark(unit->pool, &is_set, birth);
            if (birth)
                lw_map_set(unit->pool, &untouched, operand, NULL);
        }
        if (born_at(instruction)) {
            lw_list_add(unit->pool, &births, instruction);
            lw_map_set(unit->pool, &untouched, born_at(instruction), instruction);
        }
    }
    /* Variables that stand in a row stay together. */
    struct lw_map row_end_of = {0};
    for (LLVMValueRef at = LLVMGetLastInstruction(block), end = NULL; at; at = LLVMGetPreviousInstruction(at)) {
        end = !LLVMIsAAllocaInst(at) ? NULL : end ? end : at;
        if (end)
            lw_map_set(unit->pool, &row_end_of, at, end);
    }
    lw_each(LLVMValueRef, birth, &births)
        if (!lw_map_get(&is_set, birth))
            initialize(unit, born_at(birth), LLVMIsAAllocaInst(birth) ? lw_map_get(&row_end_of, birth) : birth);
}

void lw_initialize_variables(struct lw_unit *unit)
{
    lw_each_function(function, unit->module)
        lw_each_block(block, function)
            initialize_in(unit, block);
}
