/* The kinds of guess about shapes. Each holds for all packs but those at an edge of some range. */
#pragma once

#include "compiler/analysis/shape.h"

enum lw_guess {
    LW_NO_GUESS,
    LW_GUESS_SAME_ANSWER,   /* a comparison comes out the same in the whole pack */
    LW_GUESS_NO_WRAP,       /* an extended value does not wrap within a row */
    LW_GUESS_NOT_CLAMPED,   /* a minimum or maximum is its strided operand */
    LW_GUESS_STRIDED_ARM,   /* a select takes its strided operand */
    LW_GUESS_SAME_QUOTIENT, /* a quotient or right shift is the same in a row */
    LW_GUESS_REMAINDER,     /* a remainder or masked value does not start over within a row */
    LW_GUESS_HIGH_BITS,     /* a bit test or exclusive or does not touch the bits in which lanes differ */
};

/* Which guess could be made about an instruction. */
enum lw_guess lw_guess_for(LLVMValueRef value);
/* The first operand from `first` on that has a stride. */
LLVMValueRef lw_strided_operand(const struct lw_shapes *shapes, LLVMValueRef value, unsigned first);
