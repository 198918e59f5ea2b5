/* Breaks vector types into scalars, so that each component becomes a vector across work-items.
 *
 *     float2 c = a + b;
 * becomes
 *     float cx = ax + bx, cy = ay + by;
 *
 * A plan that keeps the vectors gets the opposite: what the program does to each component in turn becomes one.
 *
 * Either way each component gets the same operations, so it assumes nothing. */
#include "compiler/ir/divide.h"
#include "compiler/passes/passes.h"

enum { LONGEST_BLOCK = 4000 }; /* instructions: the time of SLP grows with the square */

#define CLEAN "early-cse," LW_COMBINE ",loop-mssa(licm),early-cse<memssa>,mldst-motion,dse,adce,simplifycfg"

/* A uchar4 is read and written as one word: a gather costs the same for a word as for a byte. */
static void access_by_words(struct lw_unit *unit, LLVMValueRef access)
{
    LLVMTypeRef type = lw_access_type(access);
    if (!lw_is_vector(type))
        return;
    uint64_t size = lw_size_of(unit, type), element = LLVMSizeOfTypeInBits(unit->layout, LLVMGetElementType(type));
    if ((element != 8 && element != 16) || size & (size - 1) || size < 2)
        return;
    LLVMTypeRef words = size <= 4 ? LLVMIntTypeInContext(unit->context, 8 * (unsigned)size)
                                  : LLVMVectorType(unit->i32, (unsigned)size / 4);
    lw_build_before(unit, access);
    if (lw_opcode(access) == LLVMStore) {
        LLVMSetOperand(access, 0, LLVMBuildBitCast(unit->builder, LLVMGetOperand(access, 0), words, ""));
        return;
    }
    LLVMValueRef load = lw_load(unit, words, LLVMGetOperand(access, 0), LLVMGetAlignment(access));
    LLVMSetVolatile(load, LLVMGetVolatile(access));
    lw_replace(access, LLVMBuildBitCast(unit->builder, load, type, ""));
}

static LLVMTypeRef integer_like(struct lw_unit *unit, LLVMTypeRef type)
{
    return LLVMIntTypeInContext(unit->context, (unsigned)LLVMSizeOfTypeInBits(unit->layout, type));
}

static LLVMValueRef pack(struct lw_unit *unit, LLVMValueRef vector)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(vector), whole = integer_like(unit, type);
    LLVMTypeRef piece = integer_like(unit, LLVMGetElementType(type));
    LLVMValueRef bits = lw_int(whole, 0);
    for (int64_t i = 0; i < LLVMGetVectorSize(type); i++) {
        /* The fourth component of a 3-vector is poison, which must not spread to the others. */
        LLVMValueRef one = LLVMBuildExtractElement(builder, vector, lw_int(unit->i32, i), "");
        one =
            LLVMBuildZExt(builder, LLVMBuildBitCast(builder, LLVMBuildFreeze(builder, one, ""), piece, ""), whole, "");
        bits = LLVMBuildOr(builder, bits, LLVMBuildShl(builder, one, lw_int(whole, i * LLVMGetIntTypeWidth(piece)), ""),
                           "");
    }
    return bits;
}

static LLVMValueRef unpack(struct lw_unit *unit, LLVMValueRef bits, LLVMTypeRef type)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef element = LLVMGetElementType(type), piece = integer_like(unit, element);
    LLVMValueRef vector = LLVMGetPoison(type);
    for (int64_t i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef one = LLVMBuildLShr(builder, bits, lw_int(LLVMTypeOf(bits), i * LLVMGetIntTypeWidth(piece)), "");
        one = LLVMBuildBitCast(builder, LLVMBuildTrunc(builder, one, piece, ""), element, "");
        vector = LLVMBuildInsertElement(builder, vector, one, lw_int(unit->i32, i), "");
    }
    return vector;
}

/* LLVM's scalarizer leaves the casts between a vector and a scalar. Returns whether this was one. */
static bool cast_by_shifts(struct lw_unit *unit, LLVMValueRef cast)
{
    LLVMValueRef value = LLVMGetOperand(cast, 0);
    LLVMTypeRef to = LLVMTypeOf(cast);
    if (!lw_is_vector(to) && !lw_is_vector(LLVMTypeOf(value)))
        return false;
    lw_build_before(unit, cast);
    value = lw_is_vector(LLVMTypeOf(value)) ? pack(unit, value)
                                            : LLVMBuildBitCast(unit->builder, value, integer_like(unit, to), "");
    lw_replace(cast, lw_is_vector(to) ? unpack(unit, value, to) : LLVMBuildBitCast(unit->builder, value, to, ""));
    return true;
}

void lw_break_vectors(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list all = lw_instructions(unit, function);
    lw_each(LLVMValueRef, access, &all)
        if (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access))
            access_by_words(unit, access);
    lw_transform(unit, function, "scalarize");

    bool changed = false;
    all = lw_instructions(unit, function);
    lw_each(LLVMValueRef, cast, &all)
        changed |= lw_opcode(cast) == LLVMBitCast && cast_by_shifts(unit, cast);
    if (changed)
        lw_transform(unit, function, "scalarize");
}

static bool is_odd(struct lw_unit *unit, LLVMValueRef value)
{
    LLVMTypeRef type = lw_pointer_index(value) >= 0 ? lw_access_type(value) : LLVMTypeOf(value);
    if (!lw_is_vector(type))
        return false;
    /* Bits have no good form in the memory that holds values over barriers. */
    bool is_bits = LLVMGetElementType(type) == unit->i1, leaves_block = lw_pointer_index(value) >= 0;
    lw_each_use(use, value)
        leaves_block |= LLVMGetInstructionParent(LLVMGetUser(use)) != LLVMGetInstructionParent(value);
    return !lw_is_own_vector(type) || (is_bits && (leaves_block || unit->has_barriers));
}

static bool can_keep_vectors(struct lw_unit *unit)
{
    lw_each_block(block, unit->kernel)
        lw_each_instruction(value, block)
            if (is_odd(unit, value))
                return false;
    return !unit->callees.count && !unit->has_sub_groups && lw_longest_block(unit->kernel) <= LONGEST_BLOCK;
}

bool lw_keep_vectors(struct lw_unit *unit, const char *clean_up)
{
    if (!can_keep_vectors(unit))
        return false;
    lw_rejoin_components(unit, unit->kernel);
    lw_optimize(unit, unit->kernel, "slp-vectorizer,vector-combine");
    lw_optimize(unit, unit->kernel, clean_up);
    unit->keeps_vectors = lw_has_vectors(unit->kernel) && can_keep_vectors(unit) && lw_apply(unit, LW_OPT_OWN_VECTORS);
    return unit->keeps_vectors;
}

static void scalarize(struct lw_unit *unit, LLVMValueRef function)
{
    lw_remove_unreachable_blocks(function);
    if (lw_width(unit) > 1 && unit->request.keeps_vectors && can_keep_vectors(unit)) {
        lw_optimize(unit, function, CLEAN);
        if (lw_keep_vectors(unit, LW_COMBINE ",early-cse,adce"))
            return;
    }
    if (lw_width(unit) > 1)
        lw_break_vectors(unit, function);
    lw_optimize(unit, function, CLEAN);
}

void lw_scalarize(struct lw_unit *unit)
{
    struct lw_list functions = lw_widened_functions(unit);
    lw_each(LLVMValueRef, function, &functions)
        scalarize(unit, function);
}
