/* Chooses how each instruction is widened, and does the arithmetic ones.
 *
 *     c = a + b;    lid & 3
 * becomes
 *     c[0 .. lanes] = a[0 .. lanes] + b[0 .. lanes];    the constants 0 1 2 3 0 1 ...
 *
 * Idle lanes compute too, on any values, so nothing that is widened here may trap or touch memory. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/pattern.h"
#include "compiler/analysis/speculation.h"
#include "compiler/ir/calls.h"
#include "compiler/vectorize/widen.h"

LLVMValueRef lw_copy_with(struct lw_widener *w, LLVMValueRef instruction, LLVMValueRef *operands)
{
    LLVMOpcode opcode = lw_opcode(instruction);
    /* The program's divisions are safe, but an idle lane may hold any divisor. */
    if (w->masks && lw_is_division(instruction))
        return lw_build_division(w->unit, opcode, LLVMBuildFreeze(w->builder, operands[0], ""),
                                 LLVMBuildFreeze(w->builder, operands[1], ""));
    if ((opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg) && lw_is_scratch(w->unit, instruction))
        return lw_build_plain_atomic(w->unit, instruction, operands);
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++)
        LLVMSetOperand(copy, i, operands[i]);
    LLVMInsertIntoBuilder(w->builder, copy);
    return copy;
}

/* What a real work-item computes keeps LLVM's promises, such as no overflow. An idle first lane makes none. */
static LLVMValueRef scalar_operation(struct lw_widener *w, LLVMValueRef instruction, unsigned row)
{
    struct lw_shape shape = lw_shape_of(w->shapes, instruction);
    enum lw_motion motion = shape.speculated ? lw_stride_rule_of(instruction).motion : LW_OPAQUE;
    if (motion == LW_CLAMP || motion == LW_MAGNITUDE || motion == LW_CHOICE)
        return lw_scalar(w, lw_strided_operand(w->shapes, instruction, 0), row);

    unsigned count = (unsigned)LLVMGetNumOperands(instruction);
    LLVMValueRef *operands = LW_NEW(w->unit->pool, LLVMValueRef, count);
    bool is_real = !(shape.by_row && w->masks);
    for (unsigned i = 0; i < count; i++) {
        operands[i] = lw_scalar(w, LLVMGetOperand(instruction, i), row);
        is_real &= lw_is_flat(w, LLVMGetOperand(instruction, i));
    }
    if (!is_real && !shape.speculated && lw_opcode(instruction) == LLVMOr && LLVMGetIsDisjoint(instruction))
        return LLVMBuildAdd(w->builder, operands[0], operands[1], "");
    LLVMValueRef copy = lw_copy_with(w, instruction, operands);
    if (!is_real && LLVMIsAInstruction(copy))
        lw_drop_promises(copy);
    return copy;
}

static LLVMValueRef scalar_if_flat(struct lw_widener *w, LLVMValueRef value, unsigned part)
{
    return lw_is_flat(w, value) ? lw_scalar(w, value, part / w->spans) : lw_vector(w, value, part);
}

static LLVMValueRef wide_pointer(struct lw_widener *w, LLVMValueRef gep, unsigned part)
{
    unsigned count = lw_operand_count(gep);
    LLVMValueRef *operands = LW_NEW(w->unit->pool, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        operands[i] = scalar_if_flat(w, LLVMGetOperand(gep, i), part);
    LLVMValueRef pointer =
        LLVMBuildGEP2(w->builder, LLVMGetGEPSourceElementType(gep), operands[0], operands + 1, count - 1, "");
    return lw_is_vector(LLVMTypeOf(pointer)) ? pointer : lw_splat(w->unit, pointer, w->lanes);
}

static LLVMValueRef wide_call(struct lw_widener *w, LLVMValueRef call, unsigned part)
{
    LLVMValueRef function = lw_wide_intrinsic(call, w->lanes);
    unsigned count = lw_operand_count(call);
    LLVMValueRef *arguments = LW_NEW(w->unit->pool, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        arguments[i] =
            lw_stays_scalar(call, i) ? lw_scalar(w, argument, part / w->spans) : lw_vector(w, argument, part);
    }
    return LLVMBuildCall2(w->builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
}

static LLVMValueRef wide_select(struct lw_widener *w, LLVMValueRef select, unsigned part)
{
    LLVMValueRef condition = lw_vector(w, LLVMGetOperand(select, 0), part);
    LLVMValueRef yes = lw_vector(w, LLVMGetOperand(select, 1), part),
                 no = lw_vector(w, LLVMGetOperand(select, 2), part);
    if (LLVMTypeOf(select) != w->unit->i1)
        return lw_blend(w, condition, yes, no);
    /* && and || are plain logic once the side that may be poison is frozen. */
    yes = LLVMBuildAnd(w->builder, condition, LLVMBuildFreeze(w->builder, yes, ""), "");
    no = LLVMBuildAnd(w->builder, LLVMBuildNot(w->builder, condition, ""), LLVMBuildFreeze(w->builder, no, ""), "");
    return LLVMBuildOr(w->builder, yes, no, "");
}

static LLVMValueRef wide_operation(struct lw_widener *w, LLVMValueRef instruction, unsigned part)
{
    LLVMOpcode opcode = lw_opcode(instruction);
    if (opcode == LLVMGetElementPtr)
        return wide_pointer(w, instruction, part);
    const struct lw_pattern *pattern = opcode == LLVMAnd ? lw_pattern_of(w->shapes, instruction) : NULL;
    if (pattern && pattern->zeros == 32 && lw_apply(w->unit, LW_OPT_PATTERNS)) {
        LLVMValueRef numbers[LW_MAX_LANES];
        for (unsigned lane = 0; lane < w->lanes; lane++)
            numbers[lane] = lw_int(w->unit->i32, pattern->offsets[part % w->spans * w->lanes + lane]);
        return LLVMConstVector(numbers, w->lanes);
    }
    if (lw_moves_components(instruction))
        return lw_move_components(w, instruction, part);
    if (opcode == LLVMCall)
        return wide_call(w, instruction, part);
    if (opcode == LLVMSelect)
        return wide_select(w, instruction, part);
    LLVMValueRef operands[2];
    for (unsigned i = 0; i < lw_operand_count(instruction); i++)
        operands[i] = lw_vector(w, LLVMGetOperand(instruction, i), part);
    return lw_build_operation(w->unit, instruction, lw_wide_type(w, LLVMTypeOf(instruction)), operands);
}

static bool is_widened(LLVMValueRef value)
{
    return lw_is_element(LLVMTypeOf(value)) || lw_is_own_vector(LLVMTypeOf(value));
}

static bool has_wide_form(const struct lw_widener *w, LLVMValueRef instruction)
{
    bool is_call = lw_opcode(instruction) == LLVMCall;
    LLVMOpcode opcode = lw_opcode(instruction);
    bool picks_at_run_time = (opcode == LLVMExtractElement || opcode == LLVMInsertElement) &&
                             !LLVMIsAConstantInt(LLVMGetOperand(instruction, lw_operand_count(instruction) - 1));
    if (picks_at_run_time || (lw_is_division(instruction) && lw_is_vector(LLVMTypeOf(instruction))))
        return false;
    if (!is_widened(instruction) || (is_call && !lw_wide_intrinsic(instruction, w->lanes)))
        return false;
    for (unsigned i = 0; i < lw_operand_count(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (!is_widened(operand) || (is_call && lw_stays_scalar(instruction, i) && !lw_is_flat(w, operand)))
            return false;
    }
    return !lw_is_division(instruction);
}

static void widen_operation(struct lw_widener *w, LLVMValueRef instruction)
{
    bool varies = lw_varies(w, instruction);
    if (varies && (lw_widen_division(w, instruction) || lw_widen_update(w, instruction)))
        return;
    if (varies && !has_wide_form(w, instruction)) {
        lw_explain(w, instruction, "lane by lane");
        if (lw_opcode(instruction) == LLVMCall && !lw_is_pure(instruction))
            lw_lane_by_lane(w, instruction);
        else
            lw_unroll_lanes(w, instruction);
        return;
    }
    LLVMValueRef *forms = lw_new_forms(w, instruction);
    for (unsigned part = 0; part < lw_distinct_parts(w, instruction); part++)
        forms[part] = varies ? wide_operation(w, instruction, part) : scalar_operation(w, instruction, part);
    lw_share_rows(w, instruction, forms);
}

static void dispatch(struct lw_widener *w, LLVMValueRef instruction)
{
    enum lw_primitive primitive = lw_primitive_of(w->unit, instruction);
    LLVMOpcode opcode = lw_opcode(instruction);
    struct lw_callee *callee = lw_find_callee(w->unit, lw_callee(instruction));
    if (lw_shape_of(w->shapes, instruction).speculated)
        lw_guard_speculation(w, instruction);
    if (callee)
        lw_widen_call(w, instruction, callee);
    else if (primitive)
        lw_widen_primitive(w, instruction, primitive);
    else if (opcode == LLVMLoad || opcode == LLVMStore ||
             (lw_pointer_index(instruction) >= 0 && lw_varies(w, instruction)))
        lw_widen_access(w, instruction);
    else
        widen_operation(w, instruction);
}

/* What the rows share is computed once, for the lanes that are on in any of them. */
void lw_widen_instruction(struct lw_widener *w, LLVMValueRef instruction)
{
    struct lw_shape shape = lw_shape_of(w->shapes, instruction);
    const LLVMValueRef *masks = w->masks;
    if (masks && w->rows > 1 && shape.varying && !shape.by_row) {
        lw_assert(w->unit, !lw_may_read_memory(instruction) && !lw_may_write_memory(instruction),
                  "each row under a mask makes its own accesses");
        w->masks = lw_masks_of_any_row(w);
    }
    dispatch(w, instruction);
    w->masks = masks;
}
