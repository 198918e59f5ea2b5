#include "compiler/ir/indexed.h"

/* The mark of an indexed pointer is its element type, a packed struct of one byte array, which OpenCL C's structs are
 * not since they have names. Unlike metadata, it survives LLVM's clean-up. */
LLVMValueRef lw_build_indexed(struct lw_unit *unit, LLVMValueRef root, uint64_t scale, LLVMValueRef index)
{
    LLVMTypeRef bytes = LLVMArrayType2(unit->i8, scale);
    return lw_element_at(unit, LLVMStructTypeInContext(unit->context, &bytes, 1, true), root, index);
}

bool lw_is_indexed(const struct lw_unit *unit, LLVMValueRef pointer)
{
    if (lw_opcode(pointer) != LLVMGetElementPtr || lw_operand_count(pointer) != 2)
        return false;
    LLVMTypeRef element = LLVMGetGEPSourceElementType(pointer);
    return LLVMTypeOf(LLVMGetOperand(pointer, 1)) == unit->i32 && LLVMGetTypeKind(element) == LLVMStructTypeKind &&
           LLVMIsLiteralStruct(element) && LLVMIsPackedStruct(element);
}
