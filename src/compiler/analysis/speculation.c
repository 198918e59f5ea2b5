/* Decides which shapes a speculative pack guesses. A wrong guess costs time only; vectorize/guards.c checks each.
 *
 *     a[min(id + 1, last)]
 * becomes
 *     if (last_lane + 1 > last) give up;  a[id + 1]
 *
 * A pack that gives up runs again from its start, without guesses. So divergence.c guesses only until the first
 * thing that may not be done twice: a store, an atomic, a volatile access, or a call that may hold one. Until then,
 * no other thread and not the host can have seen the pack. */
#include "compiler/analysis/speculation.h"

#include "compiler/analysis/address.h"
#include "compiler/analysis/loops.h"
#include "compiler/ir/primitive.h"

enum {
    LARGEST_STRIDE = 1 << 16, /* so that the span of a row cannot overflow in a guard */
    FEWEST_ROWS = 4,          /* in a period, for at most a quarter of them to hold its end */
    MOST_VISITS = 32,
};

bool lw_is_bit_test(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) && LLVMIsAICmpInst(LLVMGetUser(use)) &&
           !LLVMIsAConstant(LLVMGetOperand(value, 1));
}

LLVMValueRef lw_strided_operand(const struct lw_shapes *shapes, LLVMValueRef value, unsigned first)
{
    LLVMValueRef found = NULL;
    for (unsigned i = first; i < lw_operand_count(value); i++) {
        int64_t stride = lw_shape_of(shapes, LLVMGetOperand(value, i)).stride;
        if (stride && (!found || stride > lw_shape_of(shapes, found).stride))
            found = LLVMGetOperand(value, i);
    }
    return found;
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
            struct lw_induction induction = lw_induction_of(shapes->unit, shapes->graph, phi);
            bool nudges =
                induction.is_constant && induction.step > -row_length(shapes) && induction.step < row_length(shapes);
            if (induction.progression != LW_ARITHMETIC || induction.is_conditional || nudges)
                return true;
        }
    return false;
}

/* Whether a row seldom holds a multiple of the divisor but at its start. What divides a local id is most likely the
 * program's idea of a warp, or of half of one. */
static bool is_long_period(const struct lw_shapes *shapes, LLVMValueRef value, const struct lw_stride_rule *rule,
                           int64_t stride)
{
    uint64_t reach = (uint64_t)(stride * row_length(shapes));
    LLVMValueRef dividend = lw_strided_operand(shapes, value, 0);
    dividend = LLVMIsACastInst(dividend) ? LLVMGetOperand(dividend, 0) : dividend;
    if (!rule->is_constant)
        return stride > 0 && (shapes->pack.spans == 1 || lw_primitive_of(shapes->unit, dividend) != LW_LOCAL_ID);
    return stride > 0 && (rule->period >= FEWEST_ROWS * reach || (rule->period && rule->period % reach == 0));
}

static bool is_index(const struct lw_unit *unit, LLVMValueRef value)
{
    return LLVMTypeOf(value) == unit->i32 || LLVMTypeOf(value) == unit->i64;
}

/* Returns how many operands have a stride, or -1 if a guard cannot handle them. */
static int count_strides(const struct lw_shapes *shapes, LLVMValueRef value, const struct lw_stride_rule *rule)
{
    int count = 0;
    for (unsigned i = 0; i < lw_operand_count(value); i++) {
        struct lw_shape operand = lw_shape_of(shapes, LLVMGetOperand(value, i));
        bool is_steep = operand.stride > LARGEST_STRIDE || operand.stride < -LARGEST_STRIDE;
        bool is_tested = operand.stride || rule->motion == LW_COMPARISON;
        if (operand.varying || is_steep || (is_tested && !is_index(shapes->unit, LLVMGetOperand(value, i))))
            return -1;
        count += operand.stride != 0;
    }
    return count;
}

/* A mirrored index is seldom reflected. The distance to the nearer border is computed alike, but is only compared. */
static bool leads_to_address(LLVMValueRef value, unsigned *visits)
{
    lw_each_use(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (++*visits > MOST_VISITS)
            return false;
        if (LLVMIsAGetElementPtrInst(user) ||
            (LLVMTypeOf(user) == LLVMTypeOf(value) && !LLVMIsAPHINode(user) && leads_to_address(user, visits)))
            return true;
    }
    return false;
}

/* `stride` is that of the one operand that moves. */
static bool mostly_holds(const struct lw_shapes *shapes, const struct lw_block *block, LLVMValueRef value,
                         const struct lw_stride_rule *rule, int64_t stride)
{
    if (rule->motion == LW_FLIP || (rule->motion == LW_MASK && lw_is_bit_test(value)))
        return stride == 1 && !rule->is_constant;
    if (rule->motion == LW_QUOTIENT || rule->motion == LW_REMAINDER || rule->motion == LW_MASK)
        return is_long_period(shapes, value, rule, stride);
    return rule->motion != LW_CLAMP || !sweeps(shapes, block, value);
}

void lw_speculate_shape(const struct lw_shapes *shapes, const struct lw_block *block, LLVMValueRef value,
                        struct lw_shape *shape)
{
    if (lw_primitive_of(shapes->unit, value) == LW_USUAL) {
        *shape = (struct lw_shape){.speculated = true};
        return;
    }
    struct lw_stride_rule rule = lw_stride_rule_of(value);
    int strides = rule.motion <= LW_LINEAR || rule.is_real ? -1 : count_strides(shapes, value, &rule);
    bool is_fickle = (shape->origins & (LW_FROM_SHORT_ID | LW_FROM_GROUP)) == LW_FROM_SHORT_ID;
    if (strides < 0 || (is_fickle && rule.motion != LW_EXTENSION))
        return;
    if (rule.motion == LW_COMPARISON) {
        if (!(shape->origins & LW_FROM_ROW_DATA) && !sweeps(shapes, block, value))
            *shape = (struct lw_shape){.speculated = true};
        return;
    }
    unsigned first = rule.motion == LW_CHOICE;
    int64_t a = lw_shape_of(shapes, LLVMGetOperand(value, first)).stride, b = 0, stride;
    if (first + 1 < lw_operand_count(value))
        b = lw_shape_of(shapes, LLVMGetOperand(value, first + 1)).stride;
    bool is_mirror = strides == 2 && a == -b && (rule.motion == LW_CLAMP || rule.motion == LW_CHOICE) &&
                     leads_to_address(value, &(unsigned){0});
    bool may_gain_stride = (strides == 1 || is_mirror) && shape->varying && is_index(shapes->unit, value);
    if (!may_gain_stride || !lw_usual_stride(&rule, a, b, (unsigned)row_length(shapes), &stride) ||
        !mostly_holds(shapes, block, value, &rule, a + b))
        return;
    if (rule.motion == LW_MASK && lw_is_bit_test(value))
        stride = 0;
    *shape =
        (struct lw_shape){.stride = stride, .by_row = shape->by_row, .speculated = true, .origins = shape->origins};
}

static bool known_across_lanes(const void *shapes, LLVMValueRef value, int64_t *stride)
{
    struct lw_shape shape = lw_shape_of(shapes, value);
    *stride = shape.stride;
    return !shape.varying;
}

int64_t lw_trace_lane_stride(const struct lw_shapes *shapes, LLVMValueRef value)
{
    return lw_trace_stride(shapes->unit, value, shapes->pack.lanes, known_across_lanes, shapes);
}

/* Its indexed pointer, or NULL. */
static LLVMValueRef testable_base(const struct lw_shapes *shapes, LLVMValueRef access)
{
    struct lw_unit *unit = shapes->unit;
    LLVMValueRef base = lw_address_of(unit, access).base;
    bool has_root = lw_is_indexed(unit, base) && lw_is_uniform(shapes, LLVMGetOperand(base, 0));
    return has_root && lw_is_enabled(unit, LW_OPT_TEST_STRIDES) ? base : NULL;
}

int64_t lw_likely_stride(const struct lw_shapes *shapes, LLVMValueRef access)
{
    LLVMValueRef base = testable_base(shapes, access);
    int64_t stride = base ? lw_trace_lane_stride(shapes, base) : 0;
    return stride == LW_NO_STRIDE ? 0 : stride;
}

struct scaled_sum {
    const struct lw_shapes *shapes;
    uint64_t stride;
    unsigned visits;
};

static bool add_scaled(struct scaled_sum *sum, LLVMValueRef value, uint64_t factor, bool is_scaled)
{
    struct lw_shape shape = lw_shape_of(sum->shapes, value);
    struct lw_stride_rule rule = lw_stride_rule_of(value);
    if (!factor || ++sum->visits > MOST_VISITS)
        return !factor;
    if (LLVMIsABinaryOperator(value) && rule.motion == LW_LINEAR && !rule.is_real)
        return add_scaled(sum, LLVMGetOperand(value, 0), factor * rule.factors[0], is_scaled) &&
               add_scaled(sum, LLVMGetOperand(value, 1), factor * rule.factors[1], is_scaled);
    if (LLVMIsACastInst(value))
        return add_scaled(sum, LLVMGetOperand(value, 0), factor, is_scaled);
    for (unsigned i = 0; i < 2 && lw_opcode(value) == LLVMMul && shape.varying; i++)
        if (lw_is_uniform(sum->shapes, LLVMGetOperand(value, i)))
            return !is_scaled && add_scaled(sum, LLVMGetOperand(value, !i), factor, true);
    sum->stride += factor * (uint64_t)shape.stride;
    enum lw_primitive source = lw_primitive_of(sum->shapes->unit, value);
    bool walks = LLVMIsAPHINode(value) || source == LW_GLOBAL_ID || source == LW_LOCAL_ID || source == LW_KEPT;
    return !shape.varying && (is_scaled || !walks);
}

int64_t lw_stride_by_ones(const struct lw_shapes *shapes, LLVMValueRef access)
{
    LLVMValueRef base = shapes->unit->flags & LW_CODE_PLAIN ? NULL : testable_base(shapes, access);
    struct scaled_sum sum = {.shapes = shapes};
    bool has_stride = base && add_scaled(&sum, LLVMGetOperand(base, 1),
                                         lw_size_of(shapes->unit, LLVMGetGEPSourceElementType(base)), false);
    return has_stride ? (int64_t)sum.stride : 0;
}
