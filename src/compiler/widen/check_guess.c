/* The tests behind analysis/guess.c. They look at the first and last lane of each row, idle or not: between the two, a
 * value with a stride that does not wrap is monotonic, and so is everything guessed about. */
#include "compiler/analysis/guess.h"
#include "compiler/widen/widen.h"

struct ends {
    LLVMValueRef first, last;
    int64_t reach; /* last - first */
};

static void require(struct lw_widener *w, LLVMValueRef condition)
{
    LLVMBasicBlockRef holds = lw_new_block(w->unit, "");
    lw_branch_likely(w->unit, LLVMBuildFreeze(w->builder, condition, ""), holds, w->site->give_up);
    LLVMPositionBuilderAtEnd(w->builder, holds);
}

static void require_order(struct lw_widener *w, LLVMValueRef a, LLVMIntPredicate order, LLVMValueRef b)
{
    require(w, LLVMBuildICmp(w->builder, order, a, b, ""));
}

static struct ends ends_of(const struct lw_widener *w, LLVMValueRef value, unsigned row)
{
    return (struct ends){lw_scalar(w, value, row), lw_lane_of(w, value, (row + 1) * w->spans - 1, w->lanes - 1),
                         lw_shape_of(w->shapes, value).stride * (w->spans * w->lanes - 1)};
}

static struct ends unwrapped_ends(struct lw_widener *w, LLVMValueRef value, unsigned row, bool is_signed)
{
    struct ends ends = ends_of(w, value, row);
    if (ends.reach)
        require_order(w, ends.reach > 0 ? ends.first : ends.last, is_signed ? LLVMIntSLT : LLVMIntULT,
                      ends.reach > 0 ? ends.last : ends.first);
    return ends;
}

/* Two values with different strides are guessed to be equal in no lane. */
static void check_comparison(struct lw_widener *w, LLVMValueRef compare, unsigned row)
{
    LLVMValueRef left = LLVMGetOperand(compare, 0), right = LLVMGetOperand(compare, 1);
    LLVMIntPredicate order = LLVMGetICmpPredicate(compare);
    LLVMValueRef answer = LLVMBuildICmp(w->builder, order, lw_scalar(w, left, 0), lw_scalar(w, right, 0), "");
    struct ends a, b;
    if (order == LLVMIntEQ || order == LLVMIntNE) {
        a = ends_of(w, left, row);
        b = ends_of(w, right, row);
        int64_t gain = a.reach - b.reach;
        LLVMValueRef lead = LLVMBuildSub(w->builder, gain > 0 ? b.first : a.first, gain > 0 ? a.first : b.first, "");
        if (gain)
            require_order(w, lead, LLVMIntUGT, lw_int(LLVMTypeOf(lead), gain > 0 ? gain : -gain));
    } else {
        a = unwrapped_ends(w, left, row, order >= LLVMIntSGT);
        b = unwrapped_ends(w, right, row, order >= LLVMIntSGT);
        if (a.reach != b.reach)
            require_order(w, LLVMBuildICmp(w->builder, order, a.last, b.last, ""), LLVMIntEQ, answer);
    }
    if (row)
        require_order(w, LLVMBuildICmp(w->builder, order, a.first, b.first, ""), LLVMIntEQ, answer);
}

static void check_clamp(struct lw_widener *w, LLVMValueRef call, unsigned row)
{
    bool is_signed = lw_is_intrinsic(call, "llvm.smin") || lw_is_intrinsic(call, "llvm.smax");
    bool is_minimum = lw_is_intrinsic(call, "llvm.smin") || lw_is_intrinsic(call, "llvm.umin");
    LLVMValueRef value = lw_strided_operand(w->shapes, call, 0);
    LLVMValueRef bound = lw_scalar(w, LLVMGetOperand(call, LLVMGetOperand(call, 0) == value), row);
    struct ends ends = unwrapped_ends(w, value, row, is_signed);
    LLVMValueRef nearest = is_minimum == (ends.reach > 0) ? ends.last : ends.first;
    require_order(w, is_minimum ? nearest : bound, is_signed ? LLVMIntSLE : LLVMIntULE, is_minimum ? bound : nearest);
}

static void check_division(struct lw_widener *w, LLVMValueRef value, unsigned row)
{
    LLVMOpcode opcode = lw_opcode(value);
    LLVMValueRef dividend = lw_strided_operand(w->shapes, value, 0);
    LLVMValueRef divisor = lw_scalar(w, LLVMGetOperand(value, LLVMGetOperand(value, 0) == dividend), row);
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef zero = lw_int(type, 0);
    struct ends ends = unwrapped_ends(w, dividend, row, opcode == LLVMSDiv || opcode == LLVMSRem);
    if (opcode == LLVMLShr || opcode == LLVMAShr) {
        require_order(w, LLVMBuildLShr(w->builder, LLVMBuildXor(w->builder, ends.first, ends.last, ""), divisor, ""),
                      LLVMIntEQ, zero);
        return;
    }
    LLVMValueRef rest;
    if (opcode == LLVMAnd) {
        LLVMValueRef period = LLVMBuildAdd(w->builder, divisor, lw_int(type, 1), "");
        require_order(w, LLVMBuildAnd(w->builder, period, divisor, ""), LLVMIntEQ, zero);
        rest = LLVMBuildAnd(w->builder, ends.first, divisor, "");
    } else {
        bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
        if (is_signed)
            require_order(w, ends.first, LLVMIntSGE, zero);
        require_order(w, divisor, is_signed ? LLVMIntSGT : LLVMIntUGT, zero);
        rest = LLVMBuildURem(w->builder, ends.first, divisor, "");
    }
    LLVMValueRef last_rest = LLVMBuildAdd(w->builder, rest, lw_int(type, ends.reach), "");
    require_order(w, last_rest, opcode == LLVMAnd ? LLVMIntULE : LLVMIntULT, divisor);
}

static void check_row(struct lw_widener *w, LLVMValueRef value, unsigned row)
{
    LLVMValueRef first = LLVMGetOperand(value, 0);
    switch (lw_guess_for(value)) {
    case LW_GUESS_SAME_ANSWER:
        check_comparison(w, value, row);
        break;
    case LW_GUESS_NO_WRAP:
        unwrapped_ends(w, first, row, lw_opcode(value) == LLVMSExt);
        break;
    case LW_GUESS_NOT_CLAMPED:
        check_clamp(w, value, row);
        break;
    case LW_GUESS_STRIDED_ARM:
        require_order(w, lw_scalar(w, first, row), LLVMIntEQ,
                      lw_int(w->unit->i1, lw_strided_operand(w->shapes, value, 1) == LLVMGetOperand(value, 1)));
        break;
    case LW_GUESS_HIGH_BITS: {
        LLVMValueRef bits =
            LLVMBuildOr(w->builder, lw_scalar(w, first, row), lw_scalar(w, LLVMGetOperand(value, 1), row), "");
        LLVMValueRef low = LLVMBuildAnd(w->builder, bits, lw_int(LLVMTypeOf(bits), w->spans * w->lanes - 1), "");
        require(w, LLVMBuildIsNull(w->builder, low, ""));
        break;
    }
    default:
        check_division(w, value, row);
    }
}

void lw_check_guess(struct lw_widener *w, LLVMValueRef instruction)
{
    lw_assert(w->unit, w->site->give_up && !w->shapes->flows[w->block->index].has_acted,
              "a pack gives up only before its first side effect");
    bool by_row = false;
    for (unsigned i = 0; i < lw_operand_count(instruction); i++)
        by_row |= lw_shape_of(w->shapes, LLVMGetOperand(instruction, i)).by_row;
    for (unsigned row = 0; row < (by_row ? w->rows : 1); row++)
        check_row(w, instruction, row);
}
