/* Operations with no wide form run lane by lane, inside the wide code. */
#include "compiler/vectorize/widen.h"

/* Vectors of i1 lie in memory as bits, so they go there as bytes. */
static LLVMTypeRef stored_type(const struct lw_widener *w, LLVMTypeRef type)
{
    if (!lw_is_integer(type))
        return type;
    return LLVMIntTypeInContext(w->unit->context, 8 * (unsigned)LLVMABISizeOfType(w->unit->layout, type));
}

static LLVMValueRef resize(const struct lw_widener *w, LLVMValueRef value, LLVMTypeRef type)
{
    return LLVMTypeOf(value) == type ? value : LLVMBuildIntCast2(w->builder, value, type, false, "");
}

LLVMValueRef lw_spill_array(struct lw_widener *w, LLVMTypeRef element, unsigned position)
{
    LLVMTypeRef type = LLVMArrayType2(lw_wide_type(w, element), w->parts);
    struct lw_list *arrays = lw_map_get(&w->frame->spills, type);
    if (!arrays) {
        arrays = LW_NEW(w->unit->pool, struct lw_list, 1);
        lw_map_set(w->unit->pool, &w->frame->spills, type, arrays);
    }
    while (arrays->count <= position)
        lw_list_add(w->unit->pool, arrays, lw_variable(w->unit, type));
    return arrays->items[position];
}

static LLVMValueRef spill(struct lw_widener *w, LLVMValueRef value, unsigned position)
{
    LLVMTypeRef element = stored_type(w, LLVMTypeOf(value)), wide = lw_wide_type(w, element);
    LLVMValueRef array = lw_spill_array(w, element, position);
    for (unsigned part = 0; part < w->parts; part++)
        LLVMBuildStore(w->builder, resize(w, lw_vector(w, value, part), wide),
                       lw_element_at(w->unit, wide, array, lw_int(w->unit->i64, part)));
    return array;
}

static LLVMValueRef read_lane(const struct lw_widener *w, LLVMValueRef array, LLVMTypeRef type, LLVMValueRef lane)
{
    LLVMTypeRef element = stored_type(w, type);
    return resize(w, LLVMBuildLoad2(w->builder, element, lw_element_at(w->unit, element, array, lane), ""), type);
}

/* A bit for each work-item of the pack that is on. */
static LLVMValueRef pack_bits(const struct lw_widener *w)
{
    LLVMTypeRef type = LLVMIntTypeInContext(w->unit->context, LW_MAX(w->parts * w->lanes, 32));
    LLVMValueRef bits = lw_int(type, 0);
    for (unsigned part = 0; part < w->parts; part++) {
        LLVMValueRef own = LLVMBuildZExt(w->builder, lw_mask_bits(w, lw_mask(w, part)), type, "");
        bits = LLVMBuildOr(w->builder, LLVMBuildShl(w->builder, own, lw_int(type, (int64_t)part * w->lanes), ""), bits,
                           "");
    }
    return bits;
}

static LLVMValueRef first_on(const struct lw_widener *w, LLVMValueRef bits)
{
    return resize(w, lw_intrinsic2(w->unit, "llvm.cttz", bits, lw_int(w->unit->i1, 1)), w->unit->i64);
}

LLVMValueRef lw_any_lane(struct lw_widener *w, LLVMValueRef value)
{
    if (!w->masks || lw_is_uniform(w->shapes, value))
        return lw_lane_of(w, value, 0, 0);
    LLVMValueRef array = spill(w, value, 0);
    return read_lane(w, array, LLVMTypeOf(value), first_on(w, pack_bits(w)));
}

static void read_results(struct lw_widener *w, LLVMValueRef instruction, LLVMValueRef array)
{
    LLVMTypeRef wide = lw_wide_type(w, stored_type(w, LLVMTypeOf(instruction)));
    LLVMValueRef *forms = lw_new_forms(w, instruction);
    for (unsigned part = 0; part < w->parts; part++) {
        LLVMValueRef at = lw_element_at(w->unit, wide, array, lw_int(w->unit->i64, part));
        forms[part] = resize(w, LLVMBuildLoad2(w->builder, wide, at, ""), lw_wide_type(w, LLVMTypeOf(instruction)));
    }
}

/* The operands that differ among lanes, and then the lane, for the first of `bits`. They are fetched a round ahead, so
 * that they are at hand when a loop in the operation ends with a mispredicted branch. Volatile keeps LLVM from undoing
 * that. */
static void fetch(struct lw_widener *w, LLVMValueRef instruction, const LLVMValueRef *arrays, LLVMValueRef bits,
                  LLVMValueRef *values)
{
    unsigned count = (unsigned)LLVMGetNumOperands(instruction);
    LLVMValueRef one = lw_int(LLVMTypeOf(bits), 1), last = lw_int(LLVMTypeOf(bits), w->parts * w->lanes - 1);
    values[count] = first_on(w, LLVMBuildOr(w->builder, bits, LLVMBuildShl(w->builder, one, last, ""), ""));
    for (unsigned i = 0; i < count; i++) {
        if (!arrays[i])
            continue;
        values[i] = read_lane(w, arrays[i], LLVMTypeOf(LLVMGetOperand(instruction, i)), values[count]);
        if (LLVMIsALoadInst(values[i]) && LLVMIsACallInst(instruction))
            LLVMSetVolatile(values[i], true);
    }
}

void lw_lane_by_lane(struct lw_widener *w, LLVMValueRef instruction)
{
    struct lw_pool *pool = w->unit->pool;
    unsigned count = (unsigned)LLVMGetNumOperands(instruction);
    LLVMValueRef *arrays = LW_NEW(pool, LLVMValueRef, count), *operands = LW_NEW(pool, LLVMValueRef, count + 1);
    LLVMValueRef *first = LW_NEW(pool, LLVMValueRef, count + 1), *next = LW_NEW(pool, LLVMValueRef, count + 1);
    for (unsigned i = 0; i < count; i++)
        if (!lw_is_uniform(w->shapes, LLVMGetOperand(instruction, i)))
            arrays[i] = spill(w, LLVMGetOperand(instruction, i), i + 1);
    LLVMValueRef all = pack_bits(w), results = NULL;
    fetch(w, instruction, arrays, all, first);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(w->builder);
    struct lw_counted_loop loop = lw_begin_loop(w->unit, all);
    for (unsigned i = 0; i <= count; i++)
        operands[i] = first[i] ? LLVMBuildPhi(w->builder, LLVMTypeOf(first[i]), "")
                               : lw_scalar(w, LLVMGetOperand(instruction, i), 0);
    LLVMValueRef below = LLVMBuildSub(w->builder, loop.index, lw_int(LLVMTypeOf(all), 1), "");
    LLVMValueRef rest = LLVMBuildAnd(w->builder, loop.index, below, "");
    fetch(w, instruction, arrays, rest, next);

    LLVMValueRef result = lw_copy_with(w, instruction, operands);
    if (LLVMGetFirstUse(instruction) || lw_opcode(instruction) == LLVMLoad) {
        LLVMTypeRef element = stored_type(w, LLVMTypeOf(instruction));
        results = lw_spill_array(w, element, 0);
        LLVMBuildStore(w->builder, resize(w, result, element),
                       lw_element_at(w->unit, element, results, operands[count]));
    }
    LLVMBasicBlockRef after = lw_new_block(w->unit, "");
    for (unsigned i = 0; i <= count; i++)
        if (first[i])
            LLVMAddIncoming(operands[i], (LLVMValueRef[]){first[i], next[i]}, (LLVMBasicBlockRef[]){before, loop.head},
                            2);
    LLVMAddIncoming(loop.index, &rest, &loop.head, 1);
    LLVMBuildCondBr(w->builder, LLVMBuildIsNotNull(w->builder, rest, ""), loop.head, after);
    LLVMPositionBuilderAtEnd(w->builder, after);
    if (results)
        read_results(w, instruction, results);
}

void lw_unroll_lanes(struct lw_widener *w, LLVMValueRef instruction)
{
    unsigned count = (unsigned)LLVMGetNumOperands(instruction);
    LLVMValueRef *operands = LW_NEW(w->unit->pool, LLVMValueRef, count), *forms = lw_new_forms(w, instruction);
    bool has_result = LLVMTypeOf(instruction) != w->unit->nothing;
    for (unsigned part = 0; part < lw_distinct_parts(w, instruction); part++) {
        forms[part] = has_result ? LLVMGetPoison(lw_wide_type(w, LLVMTypeOf(instruction))) : NULL;
        for (unsigned lane = 0; lane < w->lanes; lane++) {
            for (unsigned i = 0; i < count; i++)
                operands[i] = lw_lane_of(w, LLVMGetOperand(instruction, i), part, lane);
            LLVMValueRef result = lw_copy_with(w, instruction, operands);
            if (w->masks && LLVMIsAInstruction(result))
                lw_drop_promises(result);
            if (has_result)
                forms[part] = lw_set_lane(w, forms[part], lane, result);
        }
    }
    lw_share_rows(w, instruction, forms);
}
