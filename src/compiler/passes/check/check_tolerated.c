/* For `lanewise check --all`: tells the runtime of what works here, and is undefined by the language. */
#include "compiler/passes/check/checker.h"
#include "compiler/passes/check/marks.h"

/* The offset in the object decides, so that a finding does not depend on where a variable happens to lie. */
static void check_alignment(const struct lw_checker *checker, const struct lw_access_at *access)
{
    struct lw_unit *unit = checker->unit;
    const struct lw_bounds *bounds = lw_bounds_of(checker->bounds, lw_checked_pointer(access));
    lw_build_before(unit, access->instruction);
    LLVMValueRef offset = bounds ? bounds->offset : lw_build_address(unit, lw_checked_pointer(access));
    LLVMValueRef excess = LLVMBuildAnd(unit->builder, offset, lw_int(unit->i64, access->alignment - 1), "");
    if (LLVMIsNull(excess))
        return;
    lw_build_if(unit, access->instruction, LLVMBuildIsNotNull(unit->builder, excess, ""));
    LLVMValueRef facts[] = {lw_check_site(unit, access->instruction, access->kind),
                            bounds ? bounds->object : LLVMConstNull(unit->pointer),
                            offset,
                            lw_build_address(unit, lw_checked_pointer(access)),
                            LLVMBuildZExt(unit->builder, access->bytes, unit->i64, ""),
                            lw_int(unit->i64, access->alignment)};
    lw_check_call(unit, offsetof(struct lw_checks, misalign), unit->nothing, facts, LW_COUNT(facts), true);
}

static void check_overflow(struct lw_unit *unit, LLVMValueRef operation)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMOpcode opcode = lw_opcode(operation);
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(operation));
    LLVMTypeRef wide = LLVMIntTypeInContext(unit->context, 2 * bits);
    LLVMValueRef left = LLVMGetOperand(operation, 0), right = LLVMGetOperand(operation, 1);
    lw_build_before(unit, operation);
    LLVMValueRef exact = LLVMBuildBinOp(builder, opcode, LLVMBuildSExt(builder, left, wide, ""),
                                        LLVMBuildSExt(builder, right, wide, ""), "");
    LLVMValueRef wrapped = LLVMBuildSExt(builder, LLVMBuildTrunc(builder, exact, LLVMTypeOf(operation), ""), wide, "");
    lw_build_if(unit, operation, LLVMBuildICmp(builder, LLVMIntNE, exact, wrapped, ""));
    int32_t symbol = opcode == LLVMAdd ? '+' : opcode == LLVMSub ? '-' : '*';
    LLVMValueRef facts[] = {lw_check_site(unit, operation, symbol), LLVMBuildSExt(builder, left, unit->i64, ""),
                            LLVMBuildSExt(builder, right, unit->i64, ""), lw_int(unit->i64, bits / 8)};
    lw_check_call(unit, offsetof(struct lw_checks, overflow), unit->nothing, facts, LW_COUNT(facts), true);
}

/* Last first: splitting a block costs as much as what follows the split. */
void lw_check_tolerated(const struct lw_checker *checker)
{
    struct lw_list accesses = checker->accesses, operations = checker->instructions;
    for (const struct lw_access_at *access; (access = lw_list_pop(&accesses));)
        if (access->alignment > 1)
            check_alignment(checker, access);
    for (LLVMValueRef operation; (operation = lw_list_pop(&operations));)
        if (lw_is_signed_arithmetic(checker->unit, operation))
            check_overflow(checker->unit, operation);
}
