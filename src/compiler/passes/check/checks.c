#include "compiler/passes/check/checks.h"

#include "abi/diagnostics/check.h"
#include "compiler/ir/primitive.h"

#include <string.h>

enum { MOST_ARGUMENTS = 12 };

static LLVMValueRef launch(struct lw_unit *unit)
{
    return lw_call_primitive(unit, LW_LAUNCH, LLVMPointerTypeInContext(unit->context, LW_SPACE_GLOBAL), NULL, 0);
}

LLVMValueRef lw_check_member(struct lw_unit *unit, size_t member)
{
    LLVMValueRef field = lw_offset(unit, launch(unit), offsetof(struct lw_launch, checks));
    LLVMValueRef checks = lw_load(unit, unit->pointer, field, sizeof(void *));
    return lw_load(unit, unit->pointer, lw_offset(unit, checks, (int64_t)member), sizeof(void *));
}

LLVMValueRef lw_check_call(struct lw_unit *unit, size_t member, LLVMTypeRef result, const LLVMValueRef *arguments,
                           unsigned count, bool with_id)
{
    LLVMValueRef values[MOST_ARGUMENTS] = {launch(unit)};
    LLVMTypeRef types[MOST_ARGUMENTS];
    unsigned total = 1;
    for (unsigned i = 0; i < count; i++)
        values[total++] = arguments[i];
    for (unsigned d = 0; with_id && d < 3; d++)
        values[total++] = lw_query(unit, LW_GLOBAL_ID, d);
    for (unsigned i = 0; i < total; i++)
        types[i] = LLVMTypeOf(values[i]);
    return LLVMBuildCall2(unit->builder, LLVMFunctionType(result, types, total, false), lw_check_member(unit, member),
                          values, total, "");
}

LLVMValueRef lw_check_constant(struct lw_unit *unit, LLVMValueRef *members, unsigned count)
{
    LLVMValueRef contents = LLVMConstStructInContext(unit->context, members, count, false);
    LLVMValueRef constant = LLVMAddGlobal(unit->module, LLVMTypeOf(contents), "");
    LLVMSetInitializer(constant, contents);
    LLVMSetGlobalConstant(constant, true);
    LLVMSetLinkage(constant, LLVMPrivateLinkage);
    return constant;
}

LLVMValueRef lw_check_record(struct lw_unit *unit, uint32_t first, int32_t second, const char *text)
{
    LLVMValueRef members[] = {lw_int(unit->i32, first), lw_int(unit->i32, second),
                              LLVMConstStringInContext2(unit->context, text, strlen(text), false)};
    return lw_check_constant(unit, members, LW_COUNT(members));
}

/* Clang calls a kernel's variable KERNEL.NAME, and inlining and SROA add suffixes to the names of private ones. */
LLVMValueRef lw_variable_record(struct lw_unit *unit, LLVMValueRef variable)
{
    size_t length;
    const char *name = LLVMGetValueName2(variable, &length), *dot = strchr(name, '.');
    if (dot && LLVMIsAGlobalVariable(variable) && (dot[1] < '0' || dot[1] > '9'))
        name = strrchr(name, '.') + 1;
    struct lw_buffer plain = {0};
    lw_buffer_append(&plain, name, strcspn(name, "."));
    LLVMValueRef object = lw_check_record(unit, LLVMGetPointerAddressSpace(LLVMTypeOf(variable)), LW_NO_ARGUMENT,
                                          plain.size ? lw_buffer_text(&plain) : "a variable");
    lw_buffer_free(&plain);
    return object;
}

LLVMValueRef lw_check_site(struct lw_unit *unit, LLVMValueRef instruction, int32_t access)
{
    unsigned length = 0;
    const char *name = LLVMGetDebugLocFilename(instruction, &length);
    struct lw_buffer file = {0};
    lw_buffer_append(&file, name, length);
    LLVMValueRef site = lw_check_record(unit, LLVMGetDebugLocLine(instruction), access, lw_buffer_text(&file));
    lw_buffer_free(&file);
    return site;
}

LLVMBasicBlockRef lw_run_only_if(struct lw_unit *unit, LLVMValueRef instruction, LLVMValueRef condition,
                                 LLVMBasicBlockRef otherwise)
{
    LLVMBasicBlockRef before = LLVMGetInstructionParent(instruction), after = lw_split_block(instruction);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(unit->builder, before);
    lw_branch_likely(unit, condition, after, otherwise);
    return before;
}

void lw_build_if(struct lw_unit *unit, LLVMValueRef instruction, LLVMValueRef condition)
{
    lw_build_before(unit, instruction);
    LLVMBasicBlockRef rare = lw_new_block(unit, "finding");
    lw_run_only_if(unit, instruction, LLVMBuildNot(unit->builder, condition, ""), rare);
    LLVMPositionBuilderAtEnd(unit->builder, rare);
    LLVMPositionBuilderBefore(unit->builder, LLVMBuildBr(unit->builder, LLVMGetInstructionParent(instruction)));
}
