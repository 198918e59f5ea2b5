/* The tests behind analysis/speculation.c. They look at the first and last lane of each row, idle or not: between the
 * two, a value with a stride that does not wrap is monotonic, and so is everything guessed about.
 *
 *     id < n,  guessed to be the same in all lanes
 * becomes
 *     if ((first < n) != (last < n)) give up;  first < n
 *
 * They compute on registers only, and come before the pack's first side effect. */
#include "compiler/analysis/speculation.h"
#include "compiler/vectorize/widen.h"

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

/* The bound stands still or comes the other way, so the two are nearest at one end. */
static void check_clamp(struct lw_widener *w, LLVMValueRef call, const struct lw_stride_rule *rule, unsigned row)
{
    bool is_signed = rule->is_signed, is_minimum = rule->is_minimum;
    LLVMValueRef value = lw_strided_operand(w->shapes, call, 0);
    struct ends ends = unwrapped_ends(w, value, row, is_signed);
    struct ends bounds = unwrapped_ends(w, LLVMGetOperand(call, LLVMGetOperand(call, 0) == value), row, is_signed);
    bool is_last = is_minimum == (ends.reach > 0);
    LLVMValueRef nearest = is_last ? ends.last : ends.first, bound = is_last ? bounds.last : bounds.first;
    require_order(w, is_minimum ? nearest : bound, is_signed ? LLVMIntSLE : LLVMIntULE, is_minimum ? bound : nearest);
}

static void check_magnitude(struct lw_widener *w, LLVMValueRef value, unsigned row)
{
    struct ends ends = unwrapped_ends(w, value, row, true);
    require_order(w, ends.reach > 0 ? ends.first : ends.last, LLVMIntSGE, lw_int(LLVMTypeOf(value), 0));
}

static void check_high_bits(struct lw_widener *w, LLVMValueRef value, unsigned row)
{
    LLVMValueRef bits = LLVMBuildOr(w->builder, lw_scalar(w, LLVMGetOperand(value, 0), row),
                                    lw_scalar(w, LLVMGetOperand(value, 1), row), "");
    LLVMValueRef low = LLVMBuildAnd(w->builder, bits, lw_int(LLVMTypeOf(bits), w->spans * w->lanes - 1), "");
    require(w, LLVMBuildIsNull(w->builder, low, ""));
}

static void check_period(struct lw_widener *w, LLVMValueRef value, const struct lw_stride_rule *rule, unsigned row)
{
    LLVMValueRef dividend = lw_strided_operand(w->shapes, value, 0);
    LLVMValueRef divisor = lw_scalar(w, LLVMGetOperand(value, LLVMGetOperand(value, 0) == dividend), row);
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef zero = lw_int(type, 0);
    struct ends ends = unwrapped_ends(w, dividend, row, rule->is_signed);
    if (rule->is_shift) {
        require_order(w, LLVMBuildLShr(w->builder, LLVMBuildXor(w->builder, ends.first, ends.last, ""), divisor, ""),
                      LLVMIntEQ, zero);
        return;
    }
    LLVMValueRef rest;
    if (rule->motion == LW_MASK) {
        LLVMValueRef period = LLVMBuildAdd(w->builder, divisor, lw_int(type, 1), "");
        require_order(w, LLVMBuildAnd(w->builder, period, divisor, ""), LLVMIntEQ, zero);
        rest = LLVMBuildAnd(w->builder, ends.first, divisor, "");
    } else {
        if (rule->is_signed)
            require_order(w, ends.first, LLVMIntSGE, zero);
        require_order(w, divisor, rule->is_signed ? LLVMIntSGT : LLVMIntUGT, zero);
        rest = LLVMBuildURem(w->builder, ends.first, divisor, "");
    }
    LLVMValueRef last_rest = LLVMBuildAdd(w->builder, rest, lw_int(type, ends.reach), "");
    require_order(w, last_rest, rule->motion == LW_MASK ? LLVMIntULE : LLVMIntULT, divisor);
}

static void check_row(struct lw_widener *w, LLVMValueRef value, unsigned row)
{
    LLVMValueRef first = LLVMGetOperand(value, 0);
    struct lw_stride_rule rule = lw_stride_rule_of(value);
    if (rule.motion == LW_COMPARISON)
        check_comparison(w, value, row);
    else if (rule.motion == LW_EXTENSION)
        unwrapped_ends(w, first, row, rule.is_signed);
    else if (rule.motion == LW_CLAMP)
        check_clamp(w, value, &rule, row);
    else if (rule.motion == LW_MAGNITUDE)
        check_magnitude(w, lw_strided_operand(w->shapes, value, 0), row);
    else if (rule.motion == LW_CHOICE)
        require_order(w, lw_scalar(w, first, row), LLVMIntEQ,
                      lw_int(w->unit->i1, lw_strided_operand(w->shapes, value, 1) == LLVMGetOperand(value, 1)));
    else if (rule.motion == LW_FLIP || (rule.motion == LW_MASK && lw_is_bit_test(value)))
        check_high_bits(w, value, row);
    else
        check_period(w, value, &rule, row);
}

void lw_guard_speculation(struct lw_widener *w, LLVMValueRef instruction)
{
    lw_assert(w->unit, w->site->give_up && !w->shapes->flows[w->block->index].has_acted,
              "a pack gives up only before its first side effect");
    lw_apply(w->unit, LW_OPT_SPECULATE);
    if (lw_primitive_of(w->unit, instruction) == LW_USUAL) {
        require(w, LLVMBuildNot(w->builder, lw_any_lane_is(w, LLVMGetOperand(instruction, 0), false), ""));
        return;
    }
    bool by_row = false;
    for (unsigned i = 0; i < lw_operand_count(instruction); i++)
        by_row |= lw_shape_of(w->shapes, LLVMGetOperand(instruction, i)).by_row;
    for (unsigned row = 0; row < (by_row ? w->rows : 1); row++)
        check_row(w, instruction, row);
}
