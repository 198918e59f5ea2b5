/* The questions of ir.h. */
#include "compiler/ir/ir.h"

#include <string.h>

struct lw_list lw_instructions(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list list = {0};
    lw_each_block(block, function)
        lw_each_instruction(instruction, block)
            lw_list_add(unit->pool, &list, instruction);
    return list;
}

struct lw_list lw_definitions(struct lw_unit *unit)
{
    struct lw_list list = {0};
    lw_each_function(function, unit->module)
        if (!LLVMIsDeclaration(function))
            lw_list_add(unit->pool, &list, function);
    return list;
}

struct lw_list lw_variables_of(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list list = {0};
    if (!LLVMIsDeclaration(function))
        lw_each_instruction(variable, LLVMGetEntryBasicBlock(function))
            if (LLVMIsAAllocaInst(variable))
                lw_list_add(unit->pool, &list, variable);
    return list;
}

struct lw_list lw_users(struct lw_unit *unit, LLVMValueRef value)
{
    struct lw_list list = {0};
    lw_each_use(use, value)
        lw_list_add(unit->pool, &list, LLVMGetUser(use));
    return list;
}

LLVMOpcode lw_opcode(LLVMValueRef value)
{
    return LLVMGetInstructionOpcode(value);
}

unsigned lw_operand_count(LLVMValueRef instruction)
{
    return (unsigned)LLVMGetNumOperands(instruction) - (lw_opcode(instruction) == LLVMCall);
}

unsigned lw_parameter_index(LLVMValueRef parameter)
{
    unsigned index = 0;
    while (LLVMGetParam(LLVMGetParamParent(parameter), index) != parameter)
        index++;
    return index;
}

LLVMValueRef lw_callee(LLVMValueRef value)
{
    return lw_opcode(value) == LLVMCall ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

bool lw_is_intrinsic(LLVMValueRef value, const char *name)
{
    LLVMValueRef callee = lw_callee(value);
    if (!callee || !LLVMGetIntrinsicID(callee))
        return false;
    size_t length, wanted = strlen(name);
    const char *found = LLVMGetValueName2(callee, &length);
    return strncmp(found, name, wanted) == 0 && (length == wanted || found[wanted] == '.');
}

bool lw_constant(LLVMValueRef value, int64_t *number)
{
    if (!LLVMIsAConstantInt(value) || !lw_is_integer(LLVMTypeOf(value)) || LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
        return false;
    *number = LLVMConstIntGetSExtValue(value);
    return true;
}

int lw_pointer_index(LLVMValueRef instruction)
{
    LLVMOpcode opcode = lw_opcode(instruction);
    if (opcode == LLVMLoad || opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg)
        return 0;
    return opcode == LLVMStore ? 1 : -1;
}

LLVMValueRef lw_pointer_of(LLVMValueRef access)
{
    return LLVMGetOperand(access, (unsigned)lw_pointer_index(access));
}

LLVMTypeRef lw_access_type(LLVMValueRef access)
{
    LLVMOpcode opcode = lw_opcode(access);
    return LLVMTypeOf(opcode == LLVMLoad ? access : LLVMGetOperand(access, opcode != LLVMStore));
}

bool lw_is_atomic(LLVMValueRef access)
{
    return lw_opcode(access) == LLVMAtomicCmpXchg || LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic;
}

bool lw_is_plain_access(const struct lw_unit *unit, LLVMValueRef instruction)
{
    if ((!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction)) || lw_is_atomic(instruction))
        return false;
    LLVMTypeRef type = lw_access_type(instruction);
    uint64_t bits = lw_is_element(type) ? LLVMSizeOfTypeInBits(unit->layout, type) : 0;
    return bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

LLVMValueRef lw_first_after_phis(LLVMBasicBlockRef block)
{
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(first))
        first = LLVMGetNextInstruction(first);
    return first;
}

LLVMValueRef lw_incoming(LLVMValueRef phi, LLVMBasicBlockRef from)
{
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != from)
        i++;
    return LLVMGetIncomingValue(phi, i);
}

bool lw_split_condition(LLVMValueRef condition, bool answer, LLVMValueRef parts[2])
{
    int64_t other;
    bool is_select = LLVMIsASelectInst(condition) && lw_constant(LLVMGetOperand(condition, 1 + answer), &other) &&
                     (other == 0) == answer;
    if (!is_select && lw_opcode(condition) != (answer ? LLVMAnd : LLVMOr))
        return false;
    parts[0] = LLVMGetOperand(condition, 0);
    parts[1] = LLVMGetOperand(condition, is_select && !answer ? 2 : 1);
    return true;
}

uint64_t lw_variable_size(const struct lw_unit *unit, LLVMValueRef alloca)
{
    int64_t count = 1;
    lw_constant(LLVMGetOperand(alloca, 0), &count);
    return LLVMABISizeOfType(unit->layout, LLVMGetAllocatedType(alloca)) * (uint64_t)count;
}

unsigned lw_parameter_alignment(LLVMValueRef function, unsigned parameter)
{
    LLVMAttributeRef asked =
        LLVMGetEnumAttributeAtIndex(function, parameter + 1, LLVMGetEnumAttributeKindForName("align", strlen("align")));
    return asked ? (unsigned)LLVMGetEnumAttributeValue(asked) : 1;
}

unsigned lw_copy_alignment(LLVMValueRef function, unsigned parameter, LLVMValueRef copy)
{
    return LW_MAX(LLVMGetAlignment(copy), lw_parameter_alignment(function, parameter));
}

uint64_t lw_copied_bytes(const struct lw_unit *unit, LLVMValueRef call)
{
    uint64_t bytes = 0;
    for (unsigned i = 0; lw_opcode(call) == LLVMCall && i < lw_operand_count(call); i++) {
        LLVMAttributeRef copied =
            LLVMGetCallSiteEnumAttribute(call, i + 1, LLVMGetEnumAttributeKindForName("byval", strlen("byval")));
        bytes += copied ? LLVMABISizeOfType(unit->layout, LLVMGetTypeAttributeValue(copied)) : 0;
    }
    return bytes;
}

bool lw_holds_pointers(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    for (unsigned i = 0; kind == LLVMStructTypeKind && i < LLVMCountStructElementTypes(type); i++)
        if (lw_holds_pointers(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return kind == LLVMVectorTypeKind || kind == LLVMArrayTypeKind ? lw_holds_pointers(LLVMGetElementType(type))
                                                                   : kind == LLVMPointerTypeKind;
}

bool lw_is_pointer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

bool lw_is_integer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
}

bool lw_is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

bool lw_is_element(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind || kind == LLVMHalfTypeKind ||
           kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

bool lw_is_own_vector(LLVMTypeRef type)
{
    unsigned length = lw_is_vector(type) ? LLVMGetVectorSize(type) : 0;
    return length > 1 && !(length & (length - 1)) && !lw_holds_pointers(type);
}

uint64_t lw_size_of(const struct lw_unit *unit, LLVMTypeRef type)
{
    return LLVMStoreSizeOfType(unit->layout, type);
}

LLVMTypeRef lw_type_like(LLVMTypeRef model, LLVMTypeRef element)
{
    return lw_is_vector(model) ? LLVMVectorType(element, LLVMGetVectorSize(model)) : element;
}

bool lw_has_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, index, LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

bool lw_has_vectors(LLVMValueRef function)
{
    lw_each_block(block, function)
        lw_each_instruction(value, block)
            if (lw_is_vector(LLVMTypeOf(value)))
                return true;
    return false;
}
