/* Indexes a short vector or private array by selects, where each lane has an index of its own. Else it would take a
 * gather or a scatter, or a select for each byte.
 *
 *     a[i]                                         a[i] = x;
 * become
 *     i & 2 ? (i & 1 ? a[3] : a[2]) : ...          a[0] = i == 0 ? x : a[0]; ...
 *
 * It relies on all the places lying within the variable, which no other work-item sees. An index outside it reads some
 * element, and writes none. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/divergence.h"
#include "compiler/passes/passes.h"

enum {
    MOST_PLACES = 8,         /* beyond them a gather is as fast, and registers run out */
    MOST_WORDS = 16,         /* of a vector */
    MOST_NEW_ACCESSES = 2000 /* in a function, for the time to compile */
};

/* Bytes and shorts are chosen as words, and then shifted down. */
static void pick_from_vector(struct lw_unit *unit, LLVMValueRef extraction)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef vector = LLVMGetOperand(extraction, 0), elements[MOST_WORDS];
    LLVMTypeRef type = LLVMTypeOf(extraction);
    unsigned count = LLVMGetVectorSize(LLVMTypeOf(vector)), bits = (unsigned)LLVMSizeOfTypeInBits(unit->layout, type);
    unsigned in_word = (bits == 8 || bits == 16) && count * bits % 32 == 0 ? 32 / bits : 1;
    if (count / in_word > MOST_WORDS || !lw_apply(unit, LW_OPT_PICK_ELEMENTS))
        return;
    lw_build_before(unit, extraction);
    if (in_word > 1)
        vector = LLVMBuildBitCast(builder, LLVMBuildFreeze(builder, vector, ""),
                                  LLVMVectorType(unit->i32, count / in_word), "");
    for (unsigned i = 0; i < count / in_word; i++)
        elements[i] = LLVMBuildExtractElement(builder, vector, lw_int(unit->i32, i), "");
    LLVMValueRef index = LLVMBuildIntCast2(builder, LLVMGetOperand(extraction, 1), unit->i32, false, "");
    LLVMValueRef word = LLVMBuildLShr(builder, index, lw_int(unit->i32, __builtin_ctz(in_word)), "");
    LLVMValueRef found = lw_build_choice(unit, elements, count / in_word, word);
    if (in_word > 1) {
        LLVMValueRef within = LLVMBuildAnd(builder, index, lw_int(unit->i32, in_word - 1), "");
        found = LLVMBuildLShr(builder, found, LLVMBuildMul(builder, within, lw_int(unit->i32, bits), ""), "");
        found = LLVMBuildTrunc(builder, found, LLVMIntTypeInContext(unit->context, bits), "");
    }
    lw_replace(extraction, lw_reinterpret(unit, found, type));
}

/* An access at variable + offset + (index - first) * scale, for `count` values of the index from `first` on. */
struct places {
    LLVMValueRef variable, index;
    int64_t offset, scale, first, count;
};

static bool find_places(struct lw_unit *unit, LLVMValueRef access, struct places *places)
{
    LLVMValueRef pointer = lw_pointer_of(access);
    uint64_t offset = 0;
    for (int64_t number; LLVMIsAGetElementPtrInst(pointer); pointer = LLVMGetOperand(pointer, 0))
        for (struct lw_gep_walk walk = {.gep = pointer}; lw_next_gep_term(unit, &walk);) {
            if (lw_constant(walk.index, &number))
                offset += (uint64_t)number * walk.scale;
            else if (places->index)
                return false;
            else
                *places = (struct places){.index = walk.index, .scale = (int64_t)walk.scale};
        }
    if (!LLVMIsAAllocaInst(pointer) || places->scale <= 0)
        return false;
    int64_t room = (int64_t)lw_variable_size(unit, pointer) - (int64_t)lw_size_of(unit, lw_access_type(access));
    if (room < 0 || offset > (uint64_t)room)
        return false;
    uint64_t most = lw_known_maximum(unit->layout, places->index);
    bool is_small = most <= INT8_MAX;
    int64_t last = (room - (int64_t)offset) / places->scale;
    places->variable = pointer;
    places->first = is_small ? 0 : -((int64_t)offset / places->scale);
    places->offset = (int64_t)offset + places->first * places->scale;
    places->count = (is_small ? LW_MIN(last, (int64_t)most) : last) - places->first + 1;
    return places->count <= MOST_PLACES;
}

static void pick_from_array(struct lw_unit *unit, LLVMValueRef access, const struct places *places)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef elements[MOST_PLACES];
    lw_build_before(unit, access);
    LLVMValueRef index = LLVMBuildIntCast2(builder, places->index, unit->i32, true, "");
    index = LLVMBuildSub(builder, index, lw_int(unit->i32, places->first), "");
    for (int64_t i = 0; i < places->count; i++) {
        int64_t offset = places->offset + i * places->scale;
        LLVMValueRef at = lw_offset(unit, places->variable, offset);
        unsigned alignment = 1U << __builtin_ctzll((uint64_t)offset | LLVMGetAlignment(places->variable));
        elements[i] = lw_load(unit, lw_access_type(access), at, alignment);
        if (!LLVMIsAStoreInst(access))
            continue;
        LLVMValueRef is_meant = LLVMBuildICmp(builder, LLVMIntEQ, index, lw_int(unit->i32, i), "");
        lw_store(unit, LLVMBuildSelect(builder, is_meant, LLVMGetOperand(access, 0), elements[i], ""), at, alignment);
    }
    if (LLVMIsALoadInst(access))
        LLVMReplaceAllUsesWith(access, lw_build_choice(unit, elements, (unsigned)places->count, index));
    LLVMInstructionEraseFromParent(access);
}

static bool may_pick(struct lw_unit *unit, LLVMValueRef access, struct places *places)
{
    *places = (struct places){0};
    return lw_is_plain_access(unit, access) && !LLVMGetVolatile(access) && !lw_is_pointer(lw_access_type(access)) &&
           find_places(unit, access, places);
}

static void pick_in(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list all = lw_instructions(unit, function), accesses = {0};
    struct places places;
    bool has_candidates = false;
    lw_each(LLVMValueRef, value, &all)
        if (LLVMIsAExtractElementInst(value) && !LLVMIsAConstant(LLVMGetOperand(value, 1)))
            pick_from_vector(unit, value);
        else
            has_candidates = has_candidates || may_pick(unit, value, &places);
    if (!has_candidates || function != unit->kernel)
        return;
    const struct lw_shapes *shapes = lw_find_group_shapes(unit, lw_normalized_graph(unit, function));
    all = lw_instructions(unit, function);
    lw_each(LLVMValueRef, access, &all)
        if (may_pick(unit, access, &places) && !lw_is_uniform(shapes, places.index))
            lw_list_add(unit->pool, &accesses, access);
    if (!accesses.count || accesses.count * MOST_PLACES > MOST_NEW_ACCESSES || !lw_apply(unit, LW_OPT_PICK_ELEMENTS))
        return;
    lw_each(LLVMValueRef, access, &accesses)
        if (may_pick(unit, access, &places))
            pick_from_array(unit, access, &places);
    lw_optimize(unit, function, "dce,sroa");
}

void lw_pick_elements(struct lw_unit *unit)
{
    if (lw_width(unit) == 1 || unit->flags & (LW_CODE_PLAIN | LW_CODE_CHECKED))
        return;
    struct lw_list functions = lw_widened_functions(unit);
    lw_each(LLVMValueRef, function, &functions)
        pick_in(unit, function);
}
