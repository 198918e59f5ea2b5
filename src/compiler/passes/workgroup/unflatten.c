/* Gives a kernel that takes its id apart into a row and a column those as its ids. It then needs no division, and its
 * rows share loads and are transposed as in a launch of two dimensions.
 *
 *     x = id % width; y = id / width; f(id, x, y);
 * becomes
 *     f(id1 * width + id0, id0, id1), in a range of `width` columns
 *
 * It assumes that the kernel cannot tell its groups, and that its ids are small. Any divisor will do, since
 * ir/division.c has kept it from being 0. vectorize/fine_tiles.c cuts each tile at the ends of its rows. */
#include "compiler/ir/formula.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/workgroup/fine_range.h"

/* Of the id, and by what the arguments alone decide. */
struct division {
    LLVMValueRef divisor;
    bool is_signed, gives_rest;
};

static bool is_flat_id(struct lw_unit *unit, LLVMValueRef value)
{
    value = LLVMIsAZExtInst(value) ? LLVMGetOperand(value, 0) : value;
    return lw_primitive_of(unit, value) == LW_GLOBAL_ID && !lw_primitive_number(value) &&
           LLVMTypeOf(value) == unit->i32;
}

static bool is_shifted_by(struct lw_unit *unit, int64_t bits)
{
    lw_each_block(block, unit->kernel)
        lw_each_instruction(value, block)
            if (lw_opcode(value) == LLVMLShr && is_flat_id(unit, LLVMGetOperand(value, 0)) &&
                LLVMGetOperand(value, 1) == lw_int(LLVMTypeOf(value), bits))
                return true;
    return false;
}

/* LLVM has made a mask of a remainder by a power of two. Without its quotient that is only a pattern of lanes. */
static struct division division_in(struct lw_unit *unit, LLVMValueRef value)
{
    LLVMOpcode opcode = lw_opcode(value);
    int64_t mask;
    if (!LLVMIsABinaryOperator(value) || !is_flat_id(unit, LLVMGetOperand(value, 0)))
        return (struct division){0};
    LLVMValueRef divisor = LLVMGetOperand(value, 1);
    if (opcode == LLVMAnd && lw_constant(divisor, &mask) && mask > 0 && mask < LW_LARGE_RANGE && !(mask & (mask + 1)) &&
        is_shifted_by(unit, __builtin_popcountll((uint64_t)mask)))
        return (struct division){lw_int(LLVMTypeOf(value), mask + 1), .gives_rest = true};
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem, gives_rest = opcode == LLVMURem || opcode == LLVMSRem;
    bool divides = is_signed || gives_rest || opcode == LLVMUDiv;
    return divides && lw_formula_of(unit, divisor) ? (struct division){divisor, is_signed, gives_rest}
                                                   : (struct division){0};
}

/* Where there are three dimensions, the innermost is that of the first remainder. */
static struct division find_row_length(struct lw_unit *unit)
{
    struct division found = {0};
    lw_each_block(block, unit->kernel)
        lw_each_instruction(value, block) {
            struct division division = division_in(unit, value);
            int64_t length;
            if (division.divisor && !(lw_constant(division.divisor, &length) && length < LW_LONG_LOOP) &&
                (!found.divisor || division.gives_rest > found.gives_rest))
                found = division;
        }
    return found;
}

bool lw_may_unflatten(struct lw_unit *unit)
{
    if (!lw_may_refine(unit, LW_OPT_UNFLATTEN))
        return false;
    lw_each_block(block, unit->kernel)
        lw_each_instruction(value, block) {
            LLVMOpcode opcode = lw_opcode(value);
            if ((opcode >= LLVMUDiv && opcode <= LLVMSRem && opcode != LLVMFDiv) || opcode == LLVMAnd)
                return true;
        }
    return false;
}

/* In 64 bits. No id reaches the limit, so a longer row is as good. */
static LLVMValueRef build_row_length(struct lw_unit *unit, struct division row)
{
    LLVMValueRef length = lw_build_formula(unit, lw_formula_of(unit, row.divisor), NULL);
    length = row.is_signed ? lw_intrinsic2(unit, "llvm.abs", length, lw_int(unit->i1, 0)) : length;
    length = LLVMBuildZExt(unit->builder, length, unit->i64, "");
    length = lw_intrinsic2(unit, "llvm.umin", length, lw_int(unit->i64, LW_SMALL_LIMIT));
    /* The kernel's own divisor may be 0 on a way that nobody takes. */
    return lw_intrinsic2(unit, "llvm.umax", length, lw_int(unit->i64, 1));
}

/* Only with a divisor above 1 does a signed quotient rise from row to row, so that they can be transposed. */
static LLVMValueRef guess_rising(struct lw_unit *unit, LLVMValueRef divisor, LLVMValueRef usual, LLVMValueRef general)
{
    LLVMValueRef rises = LLVMBuildICmp(unit->builder, LLVMIntSGT, divisor, lw_int(LLVMTypeOf(divisor), 1), "");
    if (LLVMIsAConstant(rises))
        return general;
    return LLVMBuildSelect(unit->builder, lw_call_primitive(unit, LW_USUAL, unit->i1, &rises, 1), usual, general, "");
}

/* Whether it puts a quotient right for a divisor that has been replaced by 1: see ir/division.c. */
static bool corrects_quotient(struct division row, LLVMValueRef value)
{
    return row.is_signed && LLVMIsASelectInst(row.divisor) && LLVMIsASelectInst(value) &&
           LLVMGetOperand(row.divisor, 1) == lw_int(LLVMTypeOf(row.divisor), 1) &&
           LLVMGetOperand(value, 0) == LLVMGetOperand(row.divisor, 0) &&
           lw_opcode(LLVMGetOperand(value, 2)) == LLVMSDiv &&
           LLVMGetOperand(LLVMGetOperand(value, 2), 1) == row.divisor;
}

static void replace_divisions(struct lw_unit *unit, struct division row, LLVMValueRef x, LLVMValueRef y)
{
    struct lw_list all = lw_instructions(unit, unit->kernel);
    lw_each(LLVMValueRef, value, &all)
        if (corrects_quotient(row, value)) {
            lw_build_before(unit, value);
            LLVMValueRef copy = LLVMInstructionClone(value);
            LLVMInsertIntoBuilder(unit->builder, copy);
            lw_replace(value, guess_rising(unit, row.divisor, LLVMGetOperand(copy, 2), copy));
        }
    all = lw_instructions(unit, unit->kernel);
    lw_each(LLVMValueRef, value, &all) {
        struct division division = division_in(unit, value);
        if (division.divisor != row.divisor || division.is_signed != row.is_signed)
            continue;
        lw_build_before(unit, value);
        LLVMValueRef result = LLVMBuildZExt(unit->builder, division.gives_rest ? x : y, LLVMTypeOf(value), "");
        if (division.is_signed && !division.gives_rest) {
            LLVMValueRef is_negative =
                LLVMBuildICmp(unit->builder, LLVMIntSLT, row.divisor, lw_int(LLVMTypeOf(value), 0), "");
            LLVMValueRef negated = LLVMBuildNeg(unit->builder, result, "");
            result = guess_rising(unit, row.divisor, result,
                                  LLVMBuildSelect(unit->builder, is_negative, negated, result, ""));
        }
        lw_replace(value, result);
    }
}

void lw_unflatten(struct lw_unit *unit)
{
    if (!unit->fine.is_wanted || lw_has_added_dimension(&unit->fine) || !lw_may_unflatten(unit))
        return;
    lw_join_ids(unit);
    struct division row = find_row_length(unit);
    if (!row.divisor || !lw_sees_only_global_ids(unit) || lw_calls_for(unit, LW_GLOBAL_ID, 2).count ||
        !lw_apply(unit, LW_OPT_UNFLATTEN))
        return;
    struct lw_list flat = lw_calls_for(unit, LW_GLOBAL_ID, 0), higher = lw_calls_for(unit, LW_GLOBAL_ID, 1);
    lw_each(LLVMValueRef, call, &higher)
        LLVMSetOperand(call, 0, lw_int(unit->i32, 2));
    lw_build_at_entry(unit, unit->kernel);
    LLVMValueRef x = LLVMGetOperand(lw_query(unit, LW_GLOBAL_ID, 0), 0);
    LLVMValueRef y = LLVMGetOperand(lw_query(unit, LW_GLOBAL_ID, 1), 0), length = build_row_length(unit, row);
    unit->fine.row_length = lw_formula_of(unit, length);
    length = LLVMBuildTrunc(unit->builder, length, unit->i32, "");
    LLVMValueRef id = LLVMBuildNSWAdd(unit->builder, LLVMBuildNSWMul(unit->builder, y, length, ""), x, "");
    if (LLVMIsAConstant(length))
        lw_mark(unit, x, "range", (LLVMValueRef[]){lw_int(unit->i32, 0), length}, 2);
    replace_divisions(unit, row, x, y);
    lw_each(LLVMValueRef, call, &flat)
        lw_replace(call, id);

    uint32_t cleared = LW_CODE_SHORT_X | LW_CODE_SHORT_Y | LW_CODE_SHORT_Z | LW_CODE_WHOLE_ROWS | LW_CODE_NO_OFFSET;
    unit->flags = (unit->flags & ~cleared) | (unit->flags & LW_CODE_SHORT_Y ? LW_CODE_SHORT_Z : 0);
    unit->usual_extent = LLVMIsAConstant(length) ? (unsigned)LLVMConstIntGetZExtValue(length) : 0;
    lw_optimize(unit, unit->kernel, LW_COMBINE ",early-cse,adce,simplifycfg");
}
