#include "compiler/passes/check/shadows.h"

#include "compiler/ir/primitive.h"
#include "compiler/ir/types.h"

LLVMTypeRef lw_mask_type(const struct lw_unit *unit, LLVMTypeRef type)
{
    LLVMTypeRef lane = lw_lane_type(type);
    if (!lw_is_element(lane))
        return unit->i1;
    return lw_type_like(type, LLVMIntTypeInContext(unit->context, (unsigned)LLVMSizeOfTypeInBits(unit->layout, lane)));
}

static unsigned lanes_of(LLVMTypeRef type)
{
    return lw_is_vector(type) ? LLVMGetVectorSize(type) : 0;
}

/* Lane by lane, since wide code has only scalars to begin with. */
LLVMValueRef lw_build_any(struct lw_unit *unit, LLVMValueRef mask)
{
    LLVMValueRef all = NULL;
    for (unsigned i = 0; i < lanes_of(LLVMTypeOf(mask)); i++) {
        LLVMValueRef lane = LLVMBuildExtractElement(unit->builder, mask, lw_int(unit->i32, i), "");
        all = all ? LLVMBuildOr(unit->builder, all, lane, "") : lane;
    }
    return LLVMBuildIsNotNull(unit->builder, all ? all : mask, "");
}

LLVMValueRef lw_build_spread(struct lw_unit *unit, LLVMValueRef mask, LLVMTypeRef type)
{
    if (lanes_of(LLVMTypeOf(mask)) == lanes_of(type))
        return LLVMBuildSExt(unit->builder, LLVMBuildIsNotNull(unit->builder, mask, ""), type, "");
    return LLVMBuildSelect(unit->builder, lw_build_any(unit, mask), LLVMConstAllOnes(type), LLVMConstNull(type), "");
}

/* The first's if that is unset, else the other, which may be NULL. */
static LLVMValueRef origin_before(struct lw_unit *unit, struct lw_shadow_value first, LLVMValueRef other)
{
    if (!first.mask || !other || other == first.origin)
        return first.mask ? first.origin : other;
    return LLVMBuildSelect(unit->builder, lw_build_any(unit, first.mask), first.origin, other, "");
}

static LLVMValueRef either(struct lw_unit *unit, LLVMValueRef a, LLVMValueRef b)
{
    return a && b ? LLVMBuildOr(unit->builder, a, b, "") : a ? a : b;
}

struct lw_shadow_value lw_join_shadows(struct lw_unit *unit, struct lw_shadow_value a, struct lw_shadow_value b)
{
    return (struct lw_shadow_value){either(unit, a.mask, b.mask), origin_before(unit, a, b.mask ? b.origin : NULL)};
}

struct operation {
    struct lw_unit *unit;
    LLVMValueRef instruction;
    const struct lw_shadow_value *operands;
    LLVMTypeRef type; /* of the result's mask */
};

static LLVMValueRef mask_of(const struct operation *at, unsigned index)
{
    LLVMValueRef mask = at->operands[index].mask;
    return mask ? mask : LLVMConstNull(lw_mask_type(at->unit, LLVMTypeOf(LLVMGetOperand(at->instruction, index))));
}

/* Adds the whole lanes that the operands from `first` up to `end` spoil. */
static LLVMValueRef spoil(const struct operation *at, LLVMValueRef mask, unsigned first, unsigned end)
{
    for (unsigned i = first; i < end; i++)
        if (at->operands[i].mask)
            mask = either(at->unit, mask, lw_build_spread(at->unit, at->operands[i].mask, at->type));
    return mask;
}

/* A set zero decides an AND, and a set one an OR. */
static LLVMValueRef of_logic(const struct operation *at)
{
    LLVMBuilderRef builder = at->unit->builder;
    LLVMValueRef mask = either(at->unit, at->operands[0].mask, at->operands[1].mask);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef open = LLVMGetOperand(at->instruction, i);
        open = lw_opcode(at->instruction) == LLVMOr ? LLVMBuildNot(builder, open, "") : open;
        mask = LLVMBuildAnd(builder, mask, either(at->unit, open, at->operands[i].mask), "");
    }
    return mask;
}

static LLVMValueRef of_shuffle(const struct operation *at)
{
    unsigned count = LLVMGetNumMaskElements(at->instruction);
    int *picks = LW_NEW(at->unit->pool, int, count);
    for (unsigned i = 0; i < count; i++)
        picks[i] = LW_MAX(LLVMGetMaskValue(at->instruction, i), 0);
    return lw_shuffle(at->unit, mask_of(at, 0), mask_of(at, 1), picks, count);
}

static LLVMValueRef of_call(const struct operation *at)
{
    LLVMValueRef call = at->instruction;
    if (lw_is_intrinsic(call, "llvm.bswap"))
        return lw_intrinsic(at->unit, "llvm.bswap", (LLVMValueRef[]){mask_of(at, 0)}, 1);
    if (!lw_is_intrinsic(call, "llvm.fshl") && !lw_is_intrinsic(call, "llvm.fshr"))
        return spoil(at, NULL, 0, lw_operand_count(call));
    LLVMValueRef arguments[] = {mask_of(at, 0), mask_of(at, 1), LLVMGetOperand(call, 2)};
    const char *name = lw_is_intrinsic(call, "llvm.fshl") ? "llvm.fshl" : "llvm.fshr";
    return spoil(at, lw_intrinsic(at->unit, name, arguments, LW_COUNT(arguments)), 2, 3);
}

static LLVMValueRef result_mask(const struct operation *at)
{
    LLVMBuilderRef builder = at->unit->builder;
    LLVMValueRef value = at->instruction, both;
    switch (lw_opcode(value)) {
    case LLVMFreeze:
    case LLVMBitCast:
    case LLVMAddrSpaceCast:
    case LLVMFNeg:
        return LLVMBuildBitCast(builder, mask_of(at, 0), at->type, "");
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
        return LLVMBuildIntCast2(builder, mask_of(at, 0), at->type, lw_opcode(value) == LLVMSExt, "");
    case LLVMAnd:
    case LLVMOr:
        return of_logic(at);
    case LLVMXor:
        return either(at->unit, at->operands[0].mask, at->operands[1].mask);
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul: /* carries go upwards only */
        both = either(at->unit, at->operands[0].mask, at->operands[1].mask);
        return either(at->unit, both, LLVMBuildNeg(builder, both, ""));
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        return spoil(at, LLVMBuildBinOp(builder, lw_opcode(value), mask_of(at, 0), LLVMGetOperand(value, 1), ""), 1, 2);
    case LLVMSelect:
        return spoil(at, LLVMBuildSelect(builder, LLVMGetOperand(value, 0), mask_of(at, 1), mask_of(at, 2), ""), 0, 1);
    case LLVMExtractElement:
        return spoil(at, LLVMBuildExtractElement(builder, mask_of(at, 0), LLVMGetOperand(value, 1), ""), 1, 2);
    case LLVMInsertElement:
        return spoil(at, LLVMBuildInsertElement(builder, mask_of(at, 0), mask_of(at, 1), LLVMGetOperand(value, 2), ""),
                     2, 3);
    case LLVMShuffleVector:
        return of_shuffle(at);
    case LLVMCall:
        return of_call(at);
    default:
        return spoil(at, NULL, 0, lw_operand_count(value));
    }
}

static LLVMValueRef result_origin(const struct operation *at)
{
    const struct lw_shadow_value *operands = at->operands;
    LLVMValueRef first = LLVMGetOperand(at->instruction, 0), origin = NULL;
    if (LLVMIsASelectInst(at->instruction) && !lw_is_vector(LLVMTypeOf(first)) && operands[1].mask && operands[2].mask)
        return origin_before(at->unit, operands[0],
                             LLVMBuildSelect(at->unit->builder, first, operands[1].origin, operands[2].origin, ""));
    for (unsigned i = lw_operand_count(at->instruction); i-- > 0;)
        origin = origin_before(at->unit, operands[i], origin);
    return origin;
}

static LLVMValueRef from_lane(struct lw_unit *unit, LLVMValueRef word, LLVMValueRef lane)
{
    LLVMValueRef arguments[] = {LLVMBuildTrunc(unit->builder, word, unit->i32, ""), lane};
    return lw_call_primitive(unit, LW_SHUFFLE, unit->i32, arguments, LW_COUNT(arguments));
}

/* Only the lane that a value is taken from needs to have set it. */
static struct lw_shadow_value of_sub_group_shuffle(const struct operation *at)
{
    struct lw_unit *unit = at->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef lane = LLVMGetOperand(at->instruction, 1), origin = at->operands[0].origin;
    LLVMValueRef half = lw_int(unit->i64, 32), low = from_lane(unit, origin, lane);
    LLVMValueRef high = from_lane(unit, LLVMBuildLShr(builder, origin, half, ""), lane);
    high = LLVMBuildShl(builder, LLVMBuildZExt(builder, high, unit->i64, ""), half, "");
    origin = LLVMBuildOr(builder, high, LLVMBuildZExt(builder, low, unit->i64, ""), "");
    return (struct lw_shadow_value){spoil(at, from_lane(unit, mask_of(at, 0), lane), 1, 2),
                                    origin_before(unit, at->operands[1], origin)};
}

struct lw_shadow_value lw_propagate_shadow(struct lw_unit *unit, LLVMValueRef instruction,
                                           const struct lw_shadow_value *operands)
{
    struct operation at = {unit, instruction, operands, lw_mask_type(unit, LLVMTypeOf(instruction))};
    if (lw_primitive_of(unit, instruction) == LW_SHUFFLE && operands[0].mask)
        return of_sub_group_shuffle(&at);
    LLVMValueRef mask = result_mask(&at);
    return (struct lw_shadow_value){mask, result_origin(&at)};
}
