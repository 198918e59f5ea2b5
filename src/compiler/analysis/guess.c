/* Decides which shapes a speculative pack guesses. A wrong guess costs time only; widen/check_guess.c checks each. */
#include "compiler/analysis/guess.h"

enum { LARGEST_STRIDE = 1 << 16 };

static bool is_bit_test(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) && LLVMIsAICmpInst(LLVMGetUser(use)) &&
           !LLVMIsAConstant(LLVMGetOperand(value, 1));
}

enum lw_guess lw_guess_for(LLVMValueRef value)
{
    switch (lw_opcode(value)) {
    case LLVMICmp:
        return LW_GUESS_SAME_ANSWER;
    case LLVMSExt:
    case LLVMZExt:
        return LW_GUESS_NO_WRAP;
    case LLVMSelect:
        return LW_GUESS_STRIDED_ARM;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMLShr:
    case LLVMAShr:
        return LW_GUESS_SAME_QUOTIENT;
    case LLVMURem:
    case LLVMSRem:
        return LW_GUESS_REMAINDER;
    case LLVMAnd:
        return is_bit_test(value) ? LW_GUESS_HIGH_BITS : LW_GUESS_REMAINDER;
    case LLVMXor:
        return LW_GUESS_HIGH_BITS;
    default:
        return lw_is_intrinsic(value, "llvm.smin") || lw_is_intrinsic(value, "llvm.smax") ||
                       lw_is_intrinsic(value, "llvm.umin") || lw_is_intrinsic(value, "llvm.umax")
                   ? LW_GUESS_NOT_CLAMPED
                   : LW_NO_GUESS;
    }
}

LLVMValueRef lw_strided_operand(const struct lw_shapes *shapes, LLVMValueRef value, unsigned first)
{
    for (unsigned i = first; i < lw_operand_count(value); i++)
        if (lw_shape_of(shapes, LLVMGetOperand(value, i)).stride)
            return LLVMGetOperand(value, i);
    return NULL;
}

static int64_t row_length(const struct lw_shapes *shapes)
{
    return (int64_t)shapes->pack.lanes * shapes->pack.spans;
}

/* The induction variable of this loop that the value is, or is the next value of. */
static LLVMValueRef induction_in(const struct lw_shapes *shapes, const struct lw_block *loop, LLVMValueRef value)
{
    if (lw_opcode(value) == LLVMSExt || lw_opcode(value) == LLVMZExt)
        value = LLVMGetOperand(value, 0);
    if (lw_opcode(value) == LLVMAdd)
        value = LLVMGetOperand(value, !LLVMIsAPHINode(LLVMGetOperand(value, 0)));
    return LLVMIsAPHINode(value) && lw_block_of(shapes->graph, value) == loop ? value : NULL;
}

/* A loop that counts through the ids, as in `for (j = 0; j < id; j++)` or `if (j != id)`, meets an edge in every
 * pack. One that strides over whole packs, or that only nudges an id, does not. */
static bool sweeps(const struct lw_shapes *shapes, const struct lw_block *block, LLVMValueRef compare)
{
    for (const struct lw_block *loop = block->loop; loop; loop = loop->outer)
        for (unsigned i = 0; i < 2; i++) {
            LLVMValueRef operand = LLVMGetOperand(compare, i), phi = induction_in(shapes, loop, operand);
            if (!lw_in_loop(lw_block_of(shapes->graph, operand), loop))
                continue;
            if (lw_is_uniform(shapes, operand))
                return true;
            if (!phi || lw_is_uniform(shapes, phi))
                continue;
            LLVMValueRef step = lw_induction_step(shapes->graph, phi);
            int64_t number;
            if (!step || (lw_constant(step, &number) && number > -row_length(shapes) && number < row_length(shapes)))
                return true;
        }
    return false;
}

/* Whether a row seldom holds a multiple of the divisor but at its start. */
static bool is_long_period(const struct lw_shapes *shapes, LLVMValueRef value, int64_t stride)
{
    int64_t number;
    if (!lw_constant(LLVMGetOperand(value, 1), &number))
        return true;
    LLVMOpcode opcode = lw_opcode(value);
    if (number < 0 || number == INT64_MAX || (opcode == LLVMAnd && number & (number + 1)))
        return false;
    if (opcode == LLVMLShr || opcode == LLVMAShr)
        number = (int64_t)1 << LW_MIN(number, 62);
    number += opcode == LLVMAnd;
    int64_t reach = stride * row_length(shapes);
    return number >= 4 * reach || (number && number % reach == 0);
}

void lw_guess_shape(const struct lw_shapes *shapes, const struct lw_block *block, LLVMValueRef value,
                    struct lw_shape *shape)
{
    enum lw_guess guess = lw_guess_for(value);
    if (!guess)
        return;
    unsigned strides = 0;
    int64_t stride = 0;
    for (unsigned i = 0; i < lw_operand_count(value); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(value, i));
        struct lw_shape operand = lw_shape_of(shapes, LLVMGetOperand(value, i));
        bool is_index = type == shapes->unit->i32 || type == shapes->unit->i64;
        if (operand.varying || operand.stride > LARGEST_STRIDE || operand.stride < -LARGEST_STRIDE ||
            (!is_index && (operand.stride || guess == LW_GUESS_SAME_ANSWER)))
            return;
        strides += operand.stride != 0;
        stride += operand.stride;
    }
    bool is_fickle = (shape->origins & (LW_FROM_SHORT_ID | LW_FROM_GROUP)) == LW_FROM_SHORT_ID;
    struct lw_shape better = {.stride = stride, .by_row = shape->by_row, .guessed = true, .origins = shape->origins};
    if (guess == LW_GUESS_SAME_ANSWER) {
        if (!is_fickle && !(shape->origins & LW_FROM_ROW_DATA) && !sweeps(shapes, block, value))
            *shape = (struct lw_shape){.guessed = true};
        return;
    }
    if (strides != 1 || !shape->varying || (is_fickle && guess != LW_GUESS_NO_WRAP))
        return;
    if (guess == LW_GUESS_SAME_QUOTIENT || guess == LW_GUESS_REMAINDER) {
        bool is_dividend = lw_opcode(value) == LLVMAnd || lw_shape_of(shapes, LLVMGetOperand(value, 0)).stride;
        if (stride < 0 || !is_dividend || !is_long_period(shapes, value, stride))
            return;
        better.stride = guess == LW_GUESS_REMAINDER ? stride : 0;
    }
    if (guess == LW_GUESS_HIGH_BITS && (stride != 1 || LLVMIsAConstant(LLVMGetOperand(value, 1))))
        return;
    if (guess == LW_GUESS_HIGH_BITS && lw_opcode(value) == LLVMAnd)
        better.stride = 0;
    if (guess == LW_GUESS_NOT_CLAMPED && sweeps(shapes, block, value))
        return;
    if (LLVMTypeOf(value) == shapes->unit->i32 || LLVMTypeOf(value) == shapes->unit->i64)
        *shape = better;
}
