#include "compiler/passes/check/checks.h"

#include "abi/check.h"
#include "compiler/ir/primitive.h"

#include <string.h>

enum { MOST_ARGUMENTS = 9 };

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

LLVMValueRef lw_check_record(struct lw_unit *unit, uint32_t first, int32_t second, const char *text)
{
    LLVMValueRef members[] = {lw_int(unit->i32, first), lw_int(unit->i32, second),
                              LLVMConstStringInContext2(unit->context, text, strlen(text), false)};
    LLVMValueRef contents = LLVMConstStructInContext(unit->context, members, LW_COUNT(members), false);
    LLVMValueRef record = LLVMAddGlobal(unit->module, LLVMTypeOf(contents), "");
    LLVMSetInitializer(record, contents);
    LLVMSetGlobalConstant(record, true);
    LLVMSetLinkage(record, LLVMPrivateLinkage);
    return record;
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

LLVMBasicBlockRef lw_guard(struct lw_unit *unit, LLVMValueRef instruction, LLVMValueRef condition,
                           LLVMBasicBlockRef otherwise)
{
    LLVMBasicBlockRef before = LLVMGetInstructionParent(instruction), after = lw_split_block(instruction);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(unit->builder, before);
    lw_branch_likely(unit, condition, after, otherwise);
    return before;
}
