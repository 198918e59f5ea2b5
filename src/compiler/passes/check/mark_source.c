/* For `lanewise check`: keeps what Clang, define-values and SROA would hide from the checks. */
#include "compiler/passes/check/bounds.h"
#include "compiler/passes/check/checks.h"
#include "compiler/passes/check/marks.h"
#include "compiler/passes/passes.h"

#include <string.h>

static const char source_mark[] = "lw.source", signed_mark[] = "lw.signed", birth_name[] = "lw.born";

static bool has_mark(const struct lw_unit *unit, LLVMValueRef instruction, const char *mark)
{
    return LLVMGetMetadata(instruction, LLVMGetMDKindIDInContext(unit->context, mark, (unsigned)strlen(mark)));
}

bool lw_is_from_source(const struct lw_unit *unit, LLVMValueRef instruction)
{
    return has_mark(unit, instruction, source_mark);
}

bool lw_is_signed_arithmetic(const struct lw_unit *unit, LLVMValueRef instruction)
{
    return has_mark(unit, instruction, signed_mark);
}

/* A pointer that is made from a number would have no bounds, even after it has been set. */
void lw_build_birth(struct lw_unit *unit, LLVMValueRef variable)
{
    LLVMTypeRef type = LLVMGetAllocatedType(variable);
    LLVMValueRef object = lw_variable_record(unit, variable), byte = lw_call(unit, birth_name, unit->i8, &object, 1);
    /* It is no side effect, which would change how a loop's sum is rounded. */
    static const char *const pure[] = {"memory", "nounwind", "willreturn"};
    for (size_t i = 0; i < LW_COUNT(pure); i++)
        lw_add_attribute(unit, lw_callee(byte), LLVMAttributeFunctionIndex, pure[i], 0);
    uint64_t size = lw_variable_size(unit, variable);
    if (lw_is_pointer(type) && size == sizeof(void *))
        lw_store(unit, lw_element_at(unit, unit->i8, LLVMConstNull(type), byte), variable, LLVMGetAlignment(variable));
    else
        LLVMBuildMemSet(unit->builder, variable, byte, lw_int(unit->i64, (int64_t)size), LLVMGetAlignment(variable));
}

LLVMValueRef lw_born_object(const struct lw_unit *unit, LLVMValueRef value)
{
    bool is_birth = lw_callee(value) && lw_callee(value) == LLVMGetNamedFunction(unit->module, birth_name);
    return is_birth ? LLVMGetOperand(value, 0) : NULL;
}

void lw_remove_births(struct lw_unit *unit)
{
    LLVMValueRef birth = LLVMGetNamedFunction(unit->module, birth_name);
    while (birth && LLVMGetFirstUse(birth))
        lw_replace(LLVMGetUser(LLVMGetFirstUse(birth)), lw_int(unit->i8, 0));
}

/* The built-in library has no lines, and LLVM has put flags there that the source did not. */
static bool may_overflow(LLVMValueRef instruction)
{
    LLVMOpcode opcode = lw_opcode(instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    return (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul) && LLVMGetNSW(instruction) &&
           lw_is_integer(type) && LLVMGetIntTypeWidth(type) <= 64 && LLVMGetDebugLocLine(instruction);
}

/* The type of the element that a pointer was formed to point at, or NULL. */
static LLVMTypeRef element_at(struct lw_unit *unit, LLVMValueRef pointer)
{
    while (lw_opcode(pointer) == LLVMAddrSpaceCast)
        pointer = LLVMGetOperand(pointer, 0);
    int64_t number;
    LLVMValueRef variable = LLVMIsAConstantExpr(pointer) ? lw_base_of(unit, pointer, &number) : NULL;
    LLVMTypeRef type = LLVMIsAGlobalVariable(variable) ? LLVMGlobalGetValueType(variable) : NULL;
    if (LLVMIsAGetElementPtrInst(pointer)) {
        type = LLVMGetGEPSourceElementType(pointer);
        for (unsigned i = 2; i < lw_operand_count(pointer); i++)
            type = LLVMGetTypeKind(type) == LLVMStructTypeKind && lw_constant(LLVMGetOperand(pointer, i), &number)
                       ? LLVMStructGetTypeAtIndex(type, (unsigned)number)
                       : LLVMGetElementType(type);
    }
    while (type && LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        type = LLVMGetElementType(type);
    return type;
}

/* For `*(uint *)&bytes[i]` Clang promises only the alignment of a byte, where the language asks for a word's. */
static void restore_alignment(struct lw_unit *unit, LLVMValueRef access)
{
    LLVMTypeRef type = lw_access_type(access);
    LLVMTypeRef element = element_at(unit, LLVMGetOperand(access, (unsigned)lw_pointer_index(access)));
    if (element && lw_is_element(element) && lw_size_of(unit, element) < lw_size_of(unit, type))
        LLVMSetAlignment(access, LLVMABIAlignmentOfType(unit->layout, type));
}

static void mark(struct lw_unit *unit, LLVMValueRef instruction)
{
    if (unit->flags & LW_CODE_NOTES && may_overflow(instruction))
        lw_mark(unit, instruction, signed_mark, NULL, 0);
    if (unit->flags & LW_CODE_NOTES && lw_pointer_index(instruction) >= 0 && LLVMGetDebugLocLine(instruction))
        restore_alignment(unit, instruction);
    if (unit->flags & LW_CODE_UNSET && (LLVMIsABinaryOperator(instruction) || lw_pointer_index(instruction) >= 0))
        lw_mark(unit, instruction, source_mark, NULL, 0);
}

void lw_mark_source(struct lw_unit *unit)
{
    if (!(unit->flags & (LW_CODE_NOTES | LW_CODE_UNSET)))
        return;
    lw_each_function(function, unit->module)
        lw_each_block(block, function)
            lw_each_instruction(instruction, block)
                mark(unit, instruction);
}
