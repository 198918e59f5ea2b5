/* Atomics on memory that only one thread sees. */
#include "compiler/ir/ir.h"
#include "compiler/ir/module.h"

LLVMValueRef lw_build_plain_atomic(struct lw_unit *unit, LLVMValueRef atomic, LLVMValueRef *operands)
{
    unsigned alignment = LLVMGetAlignment(atomic);
    LLVMValueRef old = lw_load(unit, lw_access_type(atomic), operands[0], alignment);
    if (lw_opcode(atomic) == LLVMAtomicRMW) {
        lw_store(unit, lw_build_atomic_update(unit->builder, atomic, old, operands[1]), operands[0], alignment);
        return old;
    }
    LLVMValueRef matches = LLVMBuildICmp(unit->builder, LLVMIntEQ, old, operands[1], "");
    lw_store(unit, LLVMBuildSelect(unit->builder, matches, operands[2], old, ""), operands[0], alignment);
    LLVMValueRef pair = LLVMBuildInsertValue(unit->builder, LLVMGetPoison(LLVMTypeOf(atomic)), old, 0, "");
    return LLVMBuildInsertValue(unit->builder, pair, matches, 1, "");
}

static void make_plain(struct lw_unit *unit, LLVMValueRef atomic)
{
    LLVMValueRef operands[3] = {0};
    for (unsigned i = 0; i < lw_operand_count(atomic); i++)
        operands[i] = LLVMGetOperand(atomic, i);
    lw_build_before(unit, atomic);
    lw_replace(atomic, lw_build_plain_atomic(unit, atomic, operands));
}

void lw_make_accesses_plain(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list all = lw_instructions(unit, function);
    lw_each(LLVMValueRef, access, &all) {
        if (LLVMIsAFenceInst(access)) {
            LLVMInstructionEraseFromParent(access);
        } else if (LLVMIsALoadInst(access)) {
            LLVMSetVolatile(access, false);
            LLVMSetOrdering(access, LLVMAtomicOrderingNotAtomic);
        } else if (LLVMIsAAtomicCmpXchgInst(access)) {
            make_plain(unit, access);
        }
    }
}

void lw_make_local_atomics_plain(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list all = lw_instructions(unit, function);
    lw_each(LLVMValueRef, atomic, &all)
        if ((LLVMIsAAtomicRMWInst(atomic) || LLVMIsAAtomicCmpXchgInst(atomic)) &&
            lw_space_of(lw_pointer_of(atomic)) == LW_SPACE_LOCAL)
            make_plain(unit, atomic);
}
