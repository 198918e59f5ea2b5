/* Makes vector code again of what is done to each component in turn, as by the built-ins of vectors. LLVM's SLP
 * vectorizer swaps the operands of some multiply-adds on its way through a polynomial, and then ends in pieces.
 *
 *     (float2)(fma(v.x, v.x, c), fma(v.y, v.y, c))
 * becomes
 *     fma(v, v, (float2)c)
 *
 * Each component gets the same operations, all of which it had before, so it assumes nothing. */
#include "compiler/ir/types.h"
#include "compiler/passes/passes.h"

#include <string.h>

enum { MOST_COMPONENTS = 16, MOST_OPERANDS = 3, LONGEST_CHAIN = 200 };

struct components {
    LLVMValueRef at[MOST_COMPONENTS];
    LLVMValueRef vector; /* once it is known; NULL if there is none */
};

struct join {
    struct lw_unit *unit;
    LLVMBasicBlockRef block;
    unsigned count;
    struct lw_map known; /* components, by their first */
};

static bool are_same(const struct join *join, const struct components *parts)
{
    for (unsigned i = 1; i < join->count; i++)
        if (parts->at[i] != parts->at[0])
            return false;
    return true;
}

static bool are_constant(const struct join *join, const struct components *parts)
{
    for (unsigned i = 0; i < join->count; i++)
        if (!LLVMIsAConstant(parts->at[i]))
            return false;
    return true;
}

/* The vector from which they were taken in order, or NULL. */
static LLVMValueRef source_of(const struct join *join, const struct components *parts)
{
    int64_t index;
    for (unsigned i = 0; i < join->count; i++)
        if (!LLVMIsAExtractElementInst(parts->at[i]) || !lw_constant(LLVMGetOperand(parts->at[i], 1), &index) ||
            index != i || LLVMGetOperand(parts->at[i], 0) != LLVMGetOperand(parts->at[0], 0))
            return NULL;
    LLVMValueRef source = LLVMGetOperand(parts->at[0], 0);
    return lw_lanes_of_type(LLVMTypeOf(source)) == join->count ? source : NULL;
}

static bool is_number(LLVMValueRef value)
{
    unsigned bits = lw_lane_bits(LLVMTypeOf(value));
    return !lw_is_vector(LLVMTypeOf(value)) && bits && bits <= 64;
}

/* Its operands, if it has a form that takes a vector for each; or 0. */
static unsigned arity_of(const struct join *join, LLVMValueRef value)
{
    bool is_call = LLVMIsACallInst(value);
    bool is_plain = LLVMIsABinaryOperator(value) || LLVMIsAUnaryOperator(value) || LLVMIsACastInst(value) ||
                    LLVMIsACmpInst(value) || LLVMIsASelectInst(value);
    if (!is_number(value) || !(is_call ? lw_wide_intrinsic(value, join->count) != NULL : is_plain))
        return 0;
    unsigned count = lw_operand_count(value);
    for (unsigned i = 0; i < count; i++)
        if (!is_number(LLVMGetOperand(value, i)) || (is_call && lw_stays_scalar(value, i)))
            return 0;
    return count <= MOST_OPERANDS ? count : 0;
}

static bool is_like(const struct join *join, LLVMValueRef value, LLVMValueRef first)
{
    return lw_opcode(value) == lw_opcode(first) && LLVMGetInstructionParent(value) == join->block &&
           lw_callee(value) == lw_callee(first) && LLVMGetICmpPredicate(value) == LLVMGetICmpPredicate(first) &&
           LLVMGetFCmpPredicate(value) == LLVMGetFCmpPredicate(first) &&
           (lw_opcode(first) != LLVMUIToFP || LLVMGetNNeg(value) == LLVMGetNNeg(first)) && lw_is_pure(value) &&
           LLVMTypeOf(LLVMGetOperand(value, 0)) == LLVMTypeOf(LLVMGetOperand(first, 0));
}

static LLVMValueRef build_like(const struct join *join, LLVMValueRef first, LLVMValueRef *operands, unsigned count)
{
    LLVMBuilderRef builder = join->unit->builder;
    if (LLVMIsACallInst(first)) {
        LLVMValueRef callee = lw_wide_intrinsic(first, join->count);
        return LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, operands, count, "");
    }
    if (LLVMIsASelectInst(first))
        return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    return lw_build_operation(join->unit, first, LLVMVectorType(LLVMTypeOf(first), join->count), operands);
}

static LLVMValueRef vector_of(struct join *join, struct components parts, unsigned depth);

static LLVMValueRef join_operations(struct join *join, const struct components *parts, unsigned depth)
{
    unsigned count = depth < LONGEST_CHAIN ? arity_of(join, parts->at[0]) : 0;
    for (unsigned i = 0; count && i < join->count; i++)
        count = is_like(join, parts->at[i], parts->at[0]) ? count : 0;
    LLVMValueRef operands[MOST_OPERANDS] = {0};
    for (unsigned operand = 0; operand < count; operand++) {
        struct components inputs = {0};
        for (unsigned i = 0; i < join->count; i++)
            inputs.at[i] = LLVMGetOperand(parts->at[i], operand);
        if (!(operands[operand] = vector_of(join, inputs, depth + 1)))
            return NULL;
    }
    return count ? build_like(join, parts->at[0], operands, count) : NULL;
}

/* NULL unless it all comes from whole vectors, constants, and scalars that the components share. */
static LLVMValueRef vector_of(struct join *join, struct components parts, unsigned depth)
{
    if (are_same(join, &parts))
        return lw_splat(join->unit, parts.at[0], join->count);
    if (are_constant(join, &parts))
        return LLVMConstVector(parts.at, join->count);
    struct components *known = lw_map_get(&join->known, parts.at[0]);
    if (known)
        return memcmp(known->at, parts.at, sizeof parts.at) == 0 ? known->vector : NULL;
    *(known = LW_NEW(join->unit->pool, struct components, 1)) = parts;
    lw_map_set(join->unit->pool, &join->known, parts.at[0], known);
    return known->vector = source_of(join, &parts) ?: join_operations(join, &parts, depth);
}

/* Whether it ends a chain that sets each component in turn. */
static bool find_components(LLVMValueRef value, unsigned count, struct components *parts)
{
    int64_t index;
    for (unsigned i = count; i-- > 0; value = LLVMGetOperand(value, 0)) {
        if (!LLVMIsAInsertElementInst(value) || !lw_constant(LLVMGetOperand(value, 2), &index) || index != i)
            return false;
        parts->at[i] = LLVMGetOperand(value, 1);
    }
    return true;
}

void lw_rejoin_components(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list all = lw_instructions(unit, function);
    bool has_built = false;
    lw_each(LLVMValueRef, value, &all) {
        struct join join = {unit, LLVMGetInstructionParent(value), lw_lanes_of_type(LLVMTypeOf(value)), {0}};
        struct components parts = {0};
        if (join.count < 2 || join.count > MOST_COMPONENTS || !find_components(value, join.count, &parts) ||
            are_same(&join, &parts))
            continue;
        lw_build_before(unit, value);
        LLVMValueRef vector = vector_of(&join, parts, 0);
        if (vector && lw_apply(unit, LW_OPT_REJOIN_COMPONENTS))
            lw_replace(value, vector);
        has_built = true;
    }
    if (has_built)
        lw_transform(unit, function, "adce,early-cse");
}
