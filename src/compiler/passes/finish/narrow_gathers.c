/* LLVM's clean-up extends every index to 64 bits, and its code generator then needs two gathers for 16 lanes unless it
 * finds the extension in the same block and knows the sign. This gives each gather its 32-bit indices again.
 *
 *     gather(&a[(long16)i])
 * becomes
 *     gather(&a[i])
 *
 * An address extends its index by the sign, and only extensions that do the same are taken away. So every address
 * stays what it was, whatever the size or the origin of the object. */
#include "compiler/passes/passes.h"

static bool keeps_signed_value(LLVMValueRef extension)
{
    return lw_opcode(extension) == LLVMSExt || (lw_opcode(extension) == LLVMZExt && LLVMGetNNeg(extension));
}

static void narrow(struct lw_unit *unit, LLVMValueRef gather, unsigned operand)
{
    LLVMValueRef pointers = LLVMGetOperand(gather, operand);
    if (lw_opcode(pointers) != LLVMGetElementPtr || lw_operand_count(pointers) != 2)
        return;
    LLVMValueRef indices = LLVMGetOperand(pointers, 1);
    if (!keeps_signed_value(indices) || !lw_apply(unit, LW_OPT_NARROW_GATHERS))
        return;
    lw_build_before(unit, gather);
    LLVMSetOperand(gather, operand,
                   lw_element_at(unit, LLVMGetGEPSourceElementType(pointers), LLVMGetOperand(pointers, 0),
                                 LLVMGetOperand(indices, 0)));
}

void lw_narrow_gathers(struct lw_unit *unit)
{
    if (!lw_prefers_gather(unit->job->specialization))
        return;
    lw_each_function(function, unit->module) {
        struct lw_list all = lw_instructions(unit, function);
        lw_each(LLVMValueRef, call, &all)
            if (lw_is_intrinsic(call, "llvm.masked.gather"))
                narrow(unit, call, 0);
            else if (lw_is_intrinsic(call, "llvm.masked.scatter"))
                narrow(unit, call, 1);
    }
}
