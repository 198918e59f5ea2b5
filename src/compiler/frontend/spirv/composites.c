/* Vectors, arrays and structs as values: making them, and taking them apart. */
#include "compiler/frontend/spirv/reader.h"

/* LLVM spells out all parts of a constant whenever one of them changes. */
enum { MOST_FOLDED_PARTS = 16, MOST_CHANGED_PARTS = 4096 };

static LLVMValueRef lane_of(struct lw_spv_reader *r, LLVMValueRef vector, uint64_t lane)
{
    return LLVMBuildExtractElement(r->unit.builder, vector, lw_int(r->unit.i32, (int64_t)lane), "");
}

static LLVMValueRef part_of(struct lw_spv_reader *r, LLVMValueRef whole, const struct lw_spv_type *type, uint32_t index)
{
    const struct lw_spv_type *part = lw_spv_part(r, type, index);
    if (type->opcode == SpvOpTypeVector)
        return lane_of(r, whole, index);
    return lw_spv_unpack(r, LLVMBuildExtractValue(r->unit.builder, whole, index, ""), part);
}

static LLVMValueRef with_part(struct lw_spv_reader *r, LLVMValueRef whole, const struct lw_spv_type *type,
                              uint32_t index, LLVMValueRef part)
{
    if (type->opcode == SpvOpTypeVector)
        return LLVMBuildInsertElement(r->unit.builder, whole, part, lw_int(r->unit.i32, index), "");
    if (!r->block && type->count > MOST_CHANGED_PARTS)
        lw_spv_refuse(r, "a change to a constant of more than 4096 parts");
    if (r->block && LLVMIsAConstant(whole) && type->count > MOST_FOLDED_PARTS)
        whole = LLVMBuildFreeze(r->unit.builder, whole, "");
    return LLVMBuildInsertValue(r->unit.builder, whole, lw_spv_pack(r, part, lw_spv_part(r, type, index)), index, "");
}

static LLVMValueRef construct_vector(struct lw_spv_reader *r)
{
    const struct lw_spv_type *type = r->now.type;
    LLVMValueRef whole = LLVMGetUndef(type->value);
    uint32_t filled = 0;
    for (uint32_t i = 0; i < r->now.count; i++) {
        LLVMTypeRef given = lw_spv_type_of(r, i)->value;
        LLVMValueRef value = lw_spv_typed(r, i, lw_type_like(given, lw_lane_type(type->value)));
        lw_spv_require(r, filled + lw_lanes_of_type(given) <= type->count, "it has too many components");
        for (unsigned lane = 0; lane < lw_lanes_of_type(given); lane++)
            whole = with_part(r, whole, type, filled++, lw_is_vector(given) ? lane_of(r, value, lane) : value);
    }
    lw_spv_require(r, filled == type->count, "it has too few components");
    return whole;
}

static LLVMValueRef constant_of(struct lw_spv_reader *r, LLVMValueRef *parts)
{
    const struct lw_spv_type *type = r->now.type;
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = lw_spv_pack(r, parts[i], lw_spv_part(r, type, i));
    for (uint32_t i = 0; i < type->count; i++)
        if (!LLVMIsAConstant(parts[i]))
            lw_spv_refuse(r, "a boolean part that depends on an address");
    return type->opcode == SpvOpTypeStruct ? LLVMConstNamedStruct(type->value, parts, (unsigned)type->count)
                                           : LLVMConstArray2(LLVMGetElementType(type->value), parts, type->count);
}

LLVMValueRef lw_spv_construct(struct lw_spv_reader *r)
{
    const struct lw_spv_type *type = r->now.type;
    if (type->opcode == SpvOpTypeVector)
        return construct_vector(r);
    lw_spv_require(r, type->opcode == SpvOpTypeStruct || type->opcode == SpvOpTypeArray, "its type is no composite");
    lw_spv_require(r, type->count == r->now.count, "its type has another number of parts");
    LLVMValueRef *parts = LW_NEW(r->unit.pool, LLVMValueRef, type->count), whole = LLVMGetUndef(type->value);
    bool is_constant = true;
    for (uint32_t i = 0; i < type->count; i++) {
        parts[i] = lw_spv_typed(r, i, lw_spv_part(r, type, i)->value);
        is_constant &= LLVMIsAConstant(parts[i]) != NULL;
    }
    if (is_constant)
        return constant_of(r, parts);
    for (uint32_t i = 0; i < type->count; i++)
        whole = with_part(r, whole, type, i, parts[i]);
    return whole;
}

static LLVMValueRef extract_from_home(struct lw_spv_reader *r, const struct lw_spv_id *whole)
{
    const struct lw_spv_type *type = whole->type;
    LLVMValueRef pointer = whole->home;
    for (uint32_t i = 1; i < r->now.count; i++) {
        const struct lw_spv_type *part = lw_spv_part(r, type, lw_spv_word(r, i));
        LLVMValueRef path[] = {
            lw_int(r->unit.i32, 0),
            LLVMConstInt(type->opcode == SpvOpTypeStruct ? r->unit.i32 : r->unit.i64, lw_spv_word(r, i), false)};
        pointer = LLVMBuildGEP2(r->unit.builder, type->stored, pointer, path, LW_COUNT(path), "");
        type = part;
    }
    lw_spv_require(r, type->value == r->now.type->value, "the part has another type");
    return lw_spv_read_home(r, pointer);
}

static LLVMValueRef extract(struct lw_spv_reader *r)
{
    const struct lw_spv_id *whole = lw_spv_id(r, 0, LW_SPV_VALUE);
    if (whole->home)
        return extract_from_home(r, whole);
    const struct lw_spv_type *type = whole->type;
    LLVMValueRef value = whole->value;
    for (uint32_t i = 1; i < r->now.count; i++) {
        value = part_of(r, value, type, lw_spv_word(r, i));
        type = lw_spv_part(r, type, lw_spv_word(r, i));
    }
    return value;
}

/* The indices begin at the operand `level`. It recurses no deeper than the type is nested. */
static LLVMValueRef insert_into(struct lw_spv_reader *r, LLVMValueRef whole, const struct lw_spv_type *type,
                                uint32_t level)
{
    uint32_t index = lw_spv_word(r, level);
    const struct lw_spv_type *inner = lw_spv_part(r, type, index);
    LLVMValueRef part = level + 1 < r->now.count ? insert_into(r, part_of(r, whole, type, index), inner, level + 1)
                                                 : lw_spv_typed(r, 0, inner->value);
    return with_part(r, whole, type, index, part);
}

static LLVMValueRef insert(struct lw_spv_reader *r)
{
    return insert_into(r, lw_spv_value(r, 1), lw_spv_type_of(r, 1), 2);
}

static LLVMValueRef vector_operand(struct lw_spv_reader *r, uint32_t index)
{
    lw_spv_require(r, lw_spv_type_of(r, index)->opcode == SpvOpTypeVector, "%%%u is no vector", lw_spv_word(r, index));
    return lw_spv_value(r, index);
}

static LLVMValueRef extract_dynamic(struct lw_spv_reader *r)
{
    LLVMValueRef vector = vector_operand(r, 0);
    return LLVMBuildExtractElement(r->unit.builder, vector, lw_spv_operand(r, 1, LW_SPV_INTEGER), "");
}

static LLVMValueRef insert_dynamic(struct lw_spv_reader *r)
{
    LLVMValueRef vector = vector_operand(r, 0), lane = lw_spv_typed(r, 1, lw_lane_type(LLVMTypeOf(vector)));
    return LLVMBuildInsertElement(r->unit.builder, vector, lane, lw_spv_operand(r, 2, LW_SPV_INTEGER), "");
}

static LLVMValueRef lengthened(struct lw_spv_reader *r, LLVMValueRef vector, unsigned length)
{
    unsigned own = LLVMGetVectorSize(LLVMTypeOf(vector));
    int *picks = LW_NEW(r->unit.pool, int, length);
    for (unsigned i = 0; i < length; i++)
        picks[i] = i < own ? (int)i : 0;
    return own == length ? vector : lw_shuffle(&r->unit, vector, vector, picks, length);
}

/* LLVM wants two vectors of one length. */
static LLVMValueRef shuffle(struct lw_spv_reader *r)
{
    LLVMValueRef a = vector_operand(r, 0), b = vector_operand(r, 1);
    unsigned first = LLVMGetVectorSize(LLVMTypeOf(a)), second = LLVMGetVectorSize(LLVMTypeOf(b));
    unsigned length = LW_MAX(first, second), count = r->now.count - 2;
    lw_spv_require(r, lw_lane_type(LLVMTypeOf(a)) == lw_lane_type(LLVMTypeOf(b)), "its vectors differ in type");
    lw_spv_require(r, r->now.type->opcode == SpvOpTypeVector && r->now.type->count == count,
                   "its type has another number of components");
    int *picks = LW_NEW(r->unit.pool, int, count);
    for (unsigned i = 0; i < count; i++) {
        uint32_t pick = lw_spv_word(r, i + 2);
        lw_spv_require(r, pick < first + second || pick == UINT32_MAX, "its vectors have no component %u", pick);
        picks[i] = pick == UINT32_MAX ? -1 : (int)(pick < first ? pick : pick - first + length);
    }
    a = lengthened(r, a, length);
    return lw_shuffle(&r->unit, a, lengthened(r, b, length), picks, count);
}

/* Types that match logically are the same in LLVM, unless only one of them is packed. */
static LLVMValueRef copy(struct lw_spv_reader *r)
{
    const struct lw_spv_id *source = lw_spv_id(r, 0, LW_SPV_VALUE);
    if (r->now.opcode == SpvOpCopyLogical && source->type->value != r->now.type->value)
        return lw_spv_defer(r, "a copy between types of different layouts");
    lw_spv_require(r, source->type->value == r->now.type->value, "its operand has another type");
    r->now.result->is_volatile = source->is_volatile;
    r->now.result->home = source->home;
    return source->value;
}

static LLVMValueRef expect(struct lw_spv_reader *r)
{
    LLVMTypeRef type = lw_spv_result(r, LW_SPV_INTEGERS);
    LLVMValueRef value = lw_spv_typed(r, 0, type), expected = lw_spv_typed(r, 1, type);
    return lw_is_vector(type) ? value : lw_intrinsic2(&r->unit, "llvm.expect", value, expected);
}

const struct lw_spv_rule lw_spv_composite_rules[] = {
    {SpvOpCompositeConstruct, lw_spv_construct},
    {SpvOpCompositeExtract, extract},
    {SpvOpCompositeInsert, insert},
    {SpvOpVectorExtractDynamic, extract_dynamic},
    {SpvOpVectorInsertDynamic, insert_dynamic},
    {SpvOpVectorShuffle, shuffle},
    {SpvOpCopyObject, copy},
    {SpvOpCopyLogical, copy},
    {SpvOpFPGARegINTEL, copy},
    {LW_OP_ARITHMETIC_FENCE, copy}, /* nothing is reassociated */
    {LW_OP_FREEZE, copy},           /* define-values leaves no poison */
    {SpvOpExpectKHR, expect},
    {SpvOpAssumeTrueKHR, lw_spv_ignore},
    {0},
};
