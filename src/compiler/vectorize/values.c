/* The forms that values and masks take in a pack. */
#include "compiler/vectorize/widen.h"

#include <llvm-c/DebugInfo.h>

LLVMValueRef *lw_new_forms(struct lw_widener *w, LLVMValueRef value)
{
    LLVMValueRef *forms = LW_NEW(w->unit->pool, LLVMValueRef, w->parts);
    lw_map_set(w->unit->pool, &w->forms, value, forms);
    return forms;
}

bool lw_varies(const struct lw_widener *w, LLVMValueRef value)
{
    return lw_shape_of(w->shapes, value).varying;
}

bool lw_is_flat(const struct lw_widener *w, LLVMValueRef value)
{
    struct lw_shape shape = lw_shape_of(w->shapes, value);
    return !shape.varying && !shape.stride;
}

LLVMValueRef lw_scalar(const struct lw_widener *w, LLVMValueRef value, unsigned row)
{
    const LLVMValueRef *forms = lw_map_get(&w->forms, value);
    lw_assert(w->unit, !lw_varies(w, value), "a value that varies is never taken for a scalar");
    lw_assert(w->unit, forms || !LLVMIsAInstruction(value), "a value is widened before its users");
    return forms ? forms[row] : value;
}

LLVMTypeRef lw_wide_type(const struct lw_widener *w, LLVMTypeRef type)
{
    if (lw_is_own_vector(type))
        return LLVMVectorType(LLVMGetElementType(type), LLVMGetVectorSize(type) * w->lanes);
    return lw_is_element(type) ? LLVMVectorType(type, w->lanes) : LLVMArrayType2(type, w->lanes);
}

LLVMValueRef lw_set_lane(const struct lw_widener *w, LLVMValueRef wide, unsigned lane, LLVMValueRef value)
{
    if (lw_is_own_vector(LLVMTypeOf(value)))
        return lw_set_own_vector(w, wide, lane, value);
    if (lw_is_vector(LLVMTypeOf(wide)))
        return LLVMBuildInsertElement(w->builder, wide, value, lw_int(w->unit->i64, lane), "");
    return LLVMBuildInsertValue(w->builder, wide, value, lane, "");
}

static LLVMValueRef get_lane(const struct lw_widener *w, LLVMValueRef wide, unsigned lane)
{
    unsigned length = lw_is_vector(LLVMTypeOf(wide)) ? LLVMGetVectorSize(LLVMTypeOf(wide)) / w->lanes : 0;
    if (length > 1)
        return lw_repeat(w, wide, lane * length, length, 1);
    if (length)
        return LLVMBuildExtractElement(w->builder, wide, lw_int(w->unit->i64, lane), "");
    return LLVMBuildExtractValue(w->builder, wide, lane, "");
}

static int64_t distance(const struct lw_widener *w, int64_t stride, unsigned part, unsigned lane)
{
    return (int64_t)((uint64_t)stride * (part % w->spans * w->lanes + lane));
}

LLVMValueRef lw_vector(const struct lw_widener *w, LLVMValueRef value, unsigned part)
{
    struct lw_shape shape = lw_shape_of(w->shapes, value);
    if (shape.varying)
        return ((LLVMValueRef *)lw_map_get(&w->forms, value))[part];
    LLVMValueRef first = lw_scalar(w, value, part / w->spans);
    LLVMTypeRef type = LLVMTypeOf(value);
    if (lw_is_own_vector(type))
        return lw_repeat(w, first, 0, LLVMGetVectorSize(type), w->lanes);
    if (!lw_is_element(type)) {
        LLVMValueRef array = LLVMGetPoison(lw_wide_type(w, type));
        for (unsigned lane = 0; lane < w->lanes; lane++)
            array = lw_set_lane(w, array, lane, first);
        return array;
    }
    if (!shape.stride)
        return lw_splat(w->unit, first, w->lanes);
    int64_t start = distance(w, shape.stride, part, 0);
    if (lw_is_pointer(type))
        return lw_element_at(w->unit, w->unit->i8, first, lw_ramp(w->unit->i64, w->lanes, start, shape.stride));
    return LLVMBuildAdd(w->builder, lw_splat(w->unit, first, w->lanes), lw_ramp(type, w->lanes, start, shape.stride),
                        "");
}

LLVMValueRef lw_lane_of(const struct lw_widener *w, LLVMValueRef value, unsigned part, unsigned lane)
{
    struct lw_shape shape = lw_shape_of(w->shapes, value);
    if (shape.varying)
        return get_lane(w, lw_vector(w, value, part), lane);
    LLVMValueRef first = lw_scalar(w, value, part / w->spans);
    int64_t step = distance(w, shape.stride, part, lane);
    if (!step || lw_is_pointer(LLVMTypeOf(value)))
        return lw_offset(w->unit, first, step);
    return LLVMBuildAdd(w->builder, first, lw_int(LLVMTypeOf(value), step), "");
}

LLVMValueRef lw_blend(const struct lw_widener *w, LLVMValueRef mask, LLVMValueRef on, LLVMValueRef off)
{
    if (lw_is_vector(LLVMTypeOf(on)))
        return LLVMBuildSelect(w->builder, lw_spread(w, mask, LLVMTypeOf(on)), on, off, "");
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        LLVMValueRef is_on = get_lane(w, mask, lane), yes = get_lane(w, on, lane), no = get_lane(w, off, lane);
        off = lw_set_lane(w, off, lane, LLVMBuildSelect(w->builder, is_on, yes, no, ""));
    }
    return off;
}

LLVMValueRef lw_vector_or(const struct lw_widener *w, LLVMValueRef value, unsigned part, LLVMValueRef idle)
{
    LLVMValueRef vector = lw_vector(w, value, part);
    return w->masks ? lw_blend(w, w->masks[part], vector, lw_splat(w->unit, idle, w->lanes)) : vector;
}

LLVMValueRef lw_mask(const struct lw_widener *w, unsigned part)
{
    return w->masks ? w->masks[part] : LLVMConstAllOnes(lw_wide_type(w, w->unit->i1));
}

const LLVMValueRef *lw_masks_of_any_row(struct lw_widener *w)
{
    if (w->any_row)
        return w->any_row;
    LLVMValueRef *masks = LW_NEW(w->unit->pool, LLVMValueRef, w->parts);
    for (unsigned part = 0; part < w->parts; part++) {
        LLVMValueRef *mask = &masks[part % w->spans];
        *mask = *mask ? LLVMBuildOr(w->builder, *mask, w->masks[part], "") : w->masks[part];
    }
    for (unsigned part = w->spans; part < w->parts; part++)
        masks[part] = masks[part - w->spans];
    return w->any_row = masks;
}

LLVMValueRef lw_mask_bits(const struct lw_widener *w, LLVMValueRef mask)
{
    return LLVMBuildBitCast(w->builder, mask, LLVMIntTypeInContext(w->unit->context, w->lanes), "");
}

static LLVMValueRef combined_bits(const struct lw_widener *w, LLVMOpcode how, const LLVMValueRef *masks, unsigned count)
{
    LLVMValueRef mask = masks[0];
    for (unsigned part = 1; part < count; part++)
        mask = LLVMBuildBinOp(w->builder, how, mask, masks[part], "");
    return lw_mask_bits(w, mask);
}

LLVMValueRef lw_any_on(const struct lw_widener *w, const LLVMValueRef *masks, unsigned count)
{
    return LLVMBuildIsNotNull(w->builder, combined_bits(w, LLVMOr, masks, count), "");
}

LLVMValueRef lw_all_on(struct lw_widener *w)
{
    if (!w->all_on) {
        LLVMValueRef bits = combined_bits(w, LLVMAnd, w->masks, w->parts);
        w->all_on = LLVMBuildICmp(w->builder, LLVMIntEQ, bits, LLVMConstAllOnes(LLVMTypeOf(bits)), "");
    }
    return w->all_on;
}

unsigned lw_distinct_parts(const struct lw_widener *w, LLVMValueRef value)
{
    return lw_copies_of(w->shapes, value);
}

void lw_share_rows(const struct lw_widener *w, LLVMValueRef value, LLVMValueRef *forms)
{
    unsigned distinct = lw_distinct_parts(w, value);
    for (unsigned part = distinct; part < w->parts; part++)
        forms[part] = forms[part - distinct];
}
