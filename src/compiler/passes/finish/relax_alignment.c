/* Programs cast pointers freely, and host memory comes from malloc. x86 minds only in the instructions that LLVM picks
 * for an access that claims to be aligned, so the claims go, and those that LLVM can prove come back. */
#include "compiler/passes/passes.h"

#include <string.h>

static void relax(struct lw_unit *unit, LLVMValueRef instruction)
{
    unsigned streams = LLVMGetMDKindIDInContext(unit->context, "nontemporal", strlen("nontemporal"));
    if (LLVMIsAMemIntrinsic(instruction)) {
        lw_remove_attribute(instruction, 1, "align");
        lw_remove_attribute(instruction, 2, "align");
    } else if (lw_pointer_index(instruction) >= 0 && !lw_is_atomic(instruction) &&
               !LLVMGetMetadata(instruction, streams)) {
        LLVMSetAlignment(instruction, 1);
    }
}

void lw_relax_alignment(struct lw_unit *unit)
{
    lw_each_function(function, unit->module) {
        lw_each_block(block, function)
            lw_each_instruction(instruction, block)
                relax(unit, instruction);
        if (!LLVMIsDeclaration(function))
            lw_optimize(unit, function, "infer-alignment");
    }
}
