/* The shape that each kind of instruction is proved to have. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/stride.h"
#include "compiler/ir/primitive.h"

#include <stdlib.h>

/* In a range of fewer packs than this, too many lie at an edge for speculation to pay. */
enum { FEW_PACKS = 4 };

static const struct lw_shape varying = {.varying = true};

static unsigned log2_of(uint64_t power)
{
    return (unsigned)__builtin_ctzll(power);
}

static struct lw_shape strided(LLVMValueRef value, uint64_t stride, unsigned zeros)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned bits = lw_is_integer(type) ? LLVMGetIntTypeWidth(type) : 64;
    if (stride && (bits < 8 || bits > 64 || !lw_is_element(type)))
        return varying;
    unsigned spare = 64 - LW_MIN(bits, 64);
    return (struct lw_shape){.stride = (int64_t)(stride << spare) >> spare, .zeros = (uint8_t)LW_MIN(zeros, 64)};
}

/* The shape of what each work-item does for itself. */
static struct lw_shape own(const struct lw_pack *pack)
{
    return (struct lw_shape){.varying = pack->lanes * pack->spans > 1 || pack->whole_group,
                             .by_row = pack->rows > 1,
                             .origins = LW_FROM_ROW_DATA};
}

static struct lw_shape along_lanes(const struct lw_pack *pack, unsigned zeros)
{
    return (struct lw_shape){.stride = pack->lanes * pack->spans > 1, .zeros = (uint8_t)zeros};
}

static struct lw_shape id_shape(const struct lw_shapes *shapes, LLVMValueRef call, bool is_local)
{
    const struct lw_pack *pack = &shapes->pack;
    unsigned dimension = lw_primitive_number(call), extent = shapes->unit->local_size[dimension], length = 0;
    struct lw_shape shape = {0};
    if (pack->whole_group)
        return extent == 1 ? shape : varying;
    if (dimension == pack->lane_dimension) {
        length = pack->lanes * pack->spans;
        bool is_aligned = is_local || (shapes->unit->flags & LW_CODE_NO_OFFSET && (extent || shapes->unit->groupless));
        shape = along_lanes(pack, is_aligned && !pack->rows_of ? log2_of(length | (is_local ? 0 : extent)) : 0);
    }
    if (dimension == pack->row_dimension && pack->rows > 1) {
        length = pack->rows;
        shape.by_row = true;
    }
    if (is_local && length > 1 && extent < FEW_PACKS * length)
        shape.origins = LW_FROM_SHORT_ID;
    return shape;
}

static struct lw_shape primitive_shape(const struct lw_shapes *shapes, LLVMValueRef call, bool operands_differ)
{
    const struct lw_pack *pack = &shapes->pack;
    struct lw_shape shape = {0};
    enum lw_primitive primitive = lw_primitive_of(shapes->unit, call);
    bool has_lanes = !pack->whole_group && !pack->rows_of;
    switch (primitive) {
    case LW_GLOBAL_ID:
    case LW_LOCAL_ID:
        return id_shape(shapes, call, primitive == LW_LOCAL_ID);
    case LW_GROUP_ID:
        return (struct lw_shape){.origins = LW_FROM_GROUP};
    case LW_LOCAL_LINEAR_ID:
    case LW_ROUND:
    case LW_LANE:
        return has_lanes ? along_lanes(pack, log2_of((uint64_t)pack->lanes * pack->spans)) : varying;
    case LW_SLOT:
        shape = along_lanes(pack, 0);
        shape.by_row = pack->rows > 1;
        return has_lanes ? shape : varying;
    case LW_BALLOT:
        return has_lanes ? shape : varying;
    case LW_ANY_LANE:
        return pack->whole_group ? varying : shape;
    case LW_SHUFFLE:
        return !has_lanes || !lw_is_uniform(shapes, LLVMGetOperand(call, 1)) ? own(pack) : shape;
    case LW_TAKE:
        return own(pack);
    case LW_GIVE:
    case LW_KEEP:
    case LW_LIMIT:
    case LW_PAUSE:
    case LW_MEET:
    case LW_BARRIER:
    case LW_LANE_BARRIER:
        return shape;
    default:
        return operands_differ ? varying : shape;
    }
}

static struct lw_shape access_shape(const struct lw_shapes *shapes, const struct lw_block *block, LLVMValueRef access)
{
    LLVMOpcode opcode = lw_opcode(access);
    if (opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg)
        return own(&shapes->pack);
    /* The vectors of a group run at different times, and these loads are meant to see change. */
    if (shapes->pack.whole_group && (lw_is_atomic(access) || LLVMGetVolatile(access)))
        return varying;
    struct lw_shape shape = {0};
    for (unsigned i = 0; i < lw_operand_count(access); i++) {
        struct lw_shape operand = lw_shape_of(shapes, LLVMGetOperand(access, i));
        shape.varying |= operand.varying || operand.stride;
        shape.by_row |= operand.by_row;
    }
    /* Each row has its own mask. */
    shape.by_row |= shape.varying && shapes->pack.rows > 1 && !lw_is_full(shapes, block);
    shape.origins = shape.by_row ? LW_FROM_ROW_DATA : 0;
    return shape;
}

static struct lw_shape pointer_shape(const struct lw_shapes *shapes, LLVMValueRef gep)
{
    uint64_t stride = (uint64_t)lw_shape_of(shapes, LLVMGetOperand(gep, 0)).stride;
    for (struct lw_gep_walk walk = {.gep = gep}; lw_next_gep_term(shapes->unit, &walk);) {
        int64_t step = lw_shape_of(shapes, walk.index).stride;
        bool is_near = lw_is_indexed(shapes->unit, gep) && llabs(step * (int64_t)walk.scale) <= LW_INDEX_SLACK / 128;
        if (step && LLVMTypeOf(walk.index) != shapes->unit->i64 && !is_near)
            return varying;
        stride += (uint64_t)step * walk.scale;
    }
    return strided(gep, stride, 0);
}

/* If the lanes of a row differ only in their low bits, with no carry out of them: how many bits, else 0. */
static unsigned lane_bits(const struct lw_shapes *shapes, LLVMValueRef value)
{
    struct lw_shape shape = lw_shape_of(shapes, value);
    uint64_t stride = (uint64_t)shape.stride;
    if (shape.stride <= 0 || shape.stride > 1 << 20 || stride & (stride - 1))
        return 0;
    unsigned bits = log2_of(stride * shapes->pack.lanes * shapes->pack.spans);
    LLVMTypeRef type = LLVMTypeOf(value);
    return shape.zeros >= bits && lw_is_integer(type) && bits < LLVMGetIntTypeWidth(type) ? bits : 0;
}

static struct lw_shape compared_shape(LLVMValueRef compare, const struct lw_stride_rule *rule, struct lw_shape bound,
                                      unsigned bits)
{
    LLVMIntPredicate order = LLVMGetICmpPredicate(compare);
    int64_t low = ((int64_t)1 << bits) - 1;
    bool is_between_rows =
        order == LLVMIntULT || order == LLVMIntSLT || order == LLVMIntUGE || order == LLVMIntSGE
            ? bound.zeros >= bits
            : order != LLVMIntEQ && order != LLVMIntNE && rule->is_constant && (rule->number & low) == low;
    return is_between_rows ? (struct lw_shape){0} : varying;
}

/* Operations that leave the lane bits of their first operand whole, or drop them all. The second is uniform. */
static struct lw_shape aligned_shape(const struct lw_shapes *shapes, LLVMValueRef value,
                                     const struct lw_stride_rule *rule, struct lw_shape a, struct lw_shape b)
{
    unsigned bits = lane_bits(shapes, LLVMGetOperand(value, 0));
    int64_t low = ((int64_t)1 << bits) - 1;
    if (!bits || b.stride)
        return varying;
    bool holds_whole_rows = rule->period && !(rule->period & (uint64_t)low) && !rule->is_signed;
    struct lw_shape kept = strided(value, (uint64_t)a.stride, bits), dropped = {0};
    switch (rule->motion) {
    case LW_EXTENSION:
        return kept;
    case LW_QUOTIENT:
        return holds_whole_rows ? dropped : varying;
    case LW_REMAINDER:
        return holds_whole_rows ? kept : varying;
    case LW_MASK:
        if (rule->is_constant && (rule->number & low) == low)
            return kept;
        return b.zeros >= bits ? dropped : varying;
    case LW_FLIP:
        return b.zeros >= bits ? kept : varying;
    case LW_COMPARISON:
        return compared_shape(value, rule, b, bits);
    default:
        return varying;
    }
}

static unsigned zeros_of_term(uint64_t factor, struct lw_shape term)
{
    return factor ? term.zeros + log2_of(factor) : 64;
}

/* No operand varies. */
static struct lw_shape arithmetic_shape(const struct lw_shapes *shapes, LLVMValueRef value, bool any_stride)
{
    struct lw_stride_rule rule = lw_stride_rule_of(value);
    LLVMValueRef left = LLVMGetOperand(value, 0);
    struct lw_shape a = lw_shape_of(shapes, left), b = {0};
    if (lw_operand_count(value) > 1)
        b = lw_shape_of(shapes, LLVMGetOperand(value, 1));
    if (rule.motion == LW_LINEAR && !rule.is_real)
        return strided(value, rule.factors[0] * (uint64_t)a.stride + rule.factors[1] * (uint64_t)b.stride,
                       rule.has_offset ? 0
                                       : LW_MIN(zeros_of_term(rule.factors[0], a), zeros_of_term(rule.factors[1], b)));
    /* Ids, sizes, slots and rounds do not wrap. */
    enum lw_primitive source = lw_primitive_of(shapes->unit, left);
    bool cannot_wrap = !any_stride || lw_is_size(source) || source == LW_SLOT || source == LW_ROUND;
    if (rule.motion == LW_EXTENSION && cannot_wrap)
        return strided(value, (uint64_t)a.stride, a.zeros);
    if (LLVMIsAGetElementPtrInst(value))
        return pointer_shape(shapes, value);
    if (rule.motion == LW_CHOICE) {
        struct lw_shape c = lw_shape_of(shapes, LLVMGetOperand(value, 2));
        return b.stride == c.stride ? strided(value, (uint64_t)b.stride, LW_MIN(b.zeros, c.zeros)) : varying;
    }
    if (any_stride)
        return aligned_shape(shapes, value, &rule, a, b);
    return strided(value, 0, lw_opcode(value) == LLVMMul ? a.zeros + b.zeros : 0);
}

/* A call that may trap or take long is made only for lanes that are on, so no other row can use its result. */
static bool is_own_call(LLVMValueRef value, struct lw_shape operands)
{
    if (lw_opcode(value) != LLVMCall || lw_is_pure(value))
        return false;
    return lw_may_write_memory(value) || operands.varying || operands.stride || operands.by_row;
}

/* Whether it is a choice that the pack's guard has made. */
static bool takes_usual(const struct lw_shapes *shapes, LLVMValueRef value)
{
    LLVMValueRef condition = LLVMIsASelectInst(value) ? LLVMGetOperand(value, 0) : NULL;
    return condition && lw_primitive_of(shapes->unit, condition) == LW_USUAL &&
           lw_shape_of(shapes, condition).speculated;
}

struct lw_shape lw_derive_shape(const struct lw_shapes *shapes, const struct lw_block *block, LLVMValueRef value)
{
    struct lw_shape all = {0}, shape = varying;
    unsigned count = LLVMIsATerminatorInst(value) ? 0 : lw_operand_count(value);
    for (unsigned i = 0; i < count; i++) {
        struct lw_shape operand = lw_shape_of(shapes, LLVMGetOperand(value, i));
        all.varying |= operand.varying;
        all.stride |= operand.stride;
        all.by_row |= operand.by_row;
        all.origins |= operand.origins;
    }
    if (lw_map_get(&shapes->disturbed, value))
        return varying;
    if (shapes->pack.rows_of && takes_usual(shapes->pack.rows_of, value))
        return lw_shape_of(shapes, LLVMGetOperand(value, 1));
    if (lw_pointer_index(value) >= 0)
        return access_shape(shapes, block, value);
    if (lw_primitive_of(shapes->unit, value))
        shape = primitive_shape(shapes, value, all.varying || all.stride);
    else if (lw_opcode(value) == LLVMAlloca || is_own_call(value, all))
        shape = own(&shapes->pack);
    else if (!count)
        shape = all;
    else if (!all.varying)
        shape = arithmetic_shape(shapes, value, all.stride);
    shape.by_row |= all.by_row && lw_primitive_of(shapes->unit, value) != LW_ANY_LANE;
    shape.origins |= all.origins;
    return shape;
}
