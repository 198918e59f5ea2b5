/* Programs cast pointers freely, and host memory comes from malloc. x86 minds only in the instructions that LLVM picks
 * for an access that claims to be aligned, so the claims go, and those that LLVM can prove come back. The stack
 * is aligned in turn: LLVM notices too late that it spills vectors, and each spill would straddle two cache lines. */
#include "compiler/passes/passes.h"

#include <string.h>

enum { USUAL_STACK_ALIGNMENT = 16 };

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
        if (LLVMIsDeclaration(function))
            continue;
        lw_optimize(unit, function, "infer-alignment");
        if (unit->target->register_bytes > USUAL_STACK_ALIGNMENT && lw_has_vectors(function))
            lw_add_attribute(unit, function, LLVMAttributeFunctionIndex, "alignstack", unit->target->register_bytes);
    }
}
