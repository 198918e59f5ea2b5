/* What the primitives mean in a pack. */
#include "abi/launch.h"
#include "compiler/vectorize/widen.h"

#include <stddef.h>

LLVMValueRef lw_launch_field(struct lw_unit *unit, const struct lw_frame *frame, size_t offset, LLVMTypeRef type)
{
    LLVMValueRef field = lw_load(unit, type, lw_offset(unit, frame->launch, (int64_t)offset), 8);
    lw_mark(unit, field, "invariant.load", NULL, 0);
    return field;
}

static LLVMValueRef field_of_dimension(const struct lw_widener *w, size_t offset, LLVMValueRef call)
{
    return lw_launch_field(w->unit, w->frame, offset + sizeof(uint64_t) * lw_primitive_number(call), w->unit->i64);
}

static LLVMValueRef position(const struct lw_widener *w, unsigned dimension, unsigned row)
{
    LLVMValueRef first = w->site->position[dimension];
    if (!row || dimension != w->shapes->pack.row_dimension)
        return first;
    return LLVMBuildNSWAdd(w->builder, first, lw_int(w->unit->i32, row), "");
}

static LLVMValueRef slot_count(const struct lw_widener *w)
{
    return w->frame->slots ? w->frame->slots : lw_int(w->unit->i32, (int64_t)w->parts * w->lanes);
}

static LLVMValueRef bytes_of_slots(const struct lw_widener *w, uint64_t each)
{
    LLVMValueRef slots = LLVMBuildZExt(w->builder, slot_count(w), w->unit->i64, "");
    return LLVMBuildMul(w->builder, slots, lw_int(w->unit->i64, (int64_t)each), "");
}

/* Without barriers, private memory serves one pack after the other. */
static LLVMValueRef slot(const struct lw_widener *w, unsigned row)
{
    unsigned along = w->shapes->pack.lane_dimension;
    if (!w->frame->slots)
        return lw_int(w->unit->i32, (int64_t)row * w->spans * w->lanes);
    if (w->unit->linear)
        return position(w, 0, row);
    LLVMValueRef index = lw_int(w->unit->i32, 0);
    for (unsigned step = 3; step-- > 0;) {
        unsigned dimension = (along + step) % 3;
        index = LLVMBuildNSWMul(w->builder, index, w->frame->size[dimension], "");
        index = LLVMBuildNSWAdd(w->builder, index, position(w, dimension, row), "");
    }
    return index;
}

static LLVMValueRef global_id(const struct lw_widener *w, LLVMValueRef call, unsigned row)
{
    LLVMValueRef first = w->frame->first_id[lw_primitive_number(call)];
    LLVMValueRef within = position(w, lw_primitive_number(call), row);
    if (LLVMTypeOf(call) == w->unit->i32)
        return LLVMBuildNSWAdd(w->builder, LLVMBuildTrunc(w->builder, first, w->unit->i32, ""), within, "");
    return LLVMBuildAdd(w->builder, first, LLVMBuildZExt(w->builder, within, w->unit->i64, ""), "");
}

static LLVMValueRef launch_value(const struct lw_widener *w, LLVMValueRef call, enum lw_primitive primitive,
                                 unsigned row)
{
    const struct lw_frame *frame = w->frame;
    struct lw_unit *unit = w->unit;
    switch (primitive) {
    case LW_GLOBAL_ID:
        return global_id(w, call, row);
    case LW_LOCAL_ID:
        return position(w, lw_primitive_number(call), row);
    case LW_LOCAL_LINEAR_ID:
    case LW_ROUND:
        return position(w, 0, row);
    case LW_GROUP_ID:
        return frame->tile[lw_primitive_number(call)];
    case LW_LOCAL_SIZE:
        return frame->size[lw_primitive_number(call)];
    case LW_GLOBAL_SIZE:
        return field_of_dimension(w, offsetof(struct lw_launch, global_size), call);
    case LW_GLOBAL_OFFSET:
        return field_of_dimension(w, offsetof(struct lw_launch, global_offset), call);
    case LW_ENQUEUED_LOCAL_SIZE:
        return field_of_dimension(w, offsetof(struct lw_launch, local_size), call);
    case LW_GROUP_COUNT:
        return field_of_dimension(w, offsetof(struct lw_launch, group_count), call);
    case LW_WORK_DIM:
        return lw_launch_field(unit, frame, offsetof(struct lw_launch, work_dim), unit->i64);
    case LW_LAUNCH:
        return frame->launch;
    case LW_LOCAL_AT:
        return lw_offset(unit, frame->local_memory, lw_primitive_number(call));
    case LW_PRIVATE_AT:
        return lw_element_at(unit, unit->i8, frame->private_memory, bytes_of_slots(w, lw_primitive_number(call)));
    case LW_SLOT:
        return slot(w, row);
    case LW_SLOT_COUNT:
        return slot_count(w);
    case LW_KEPT:
        return frame->kept[lw_primitive_number(call)];
    default: /* LW_LANE */
        return lw_int(unit->i32, 0);
    }
}

static LLVMValueRef lies_in(struct lw_widener *w, LLVMValueRef address, enum lw_primitive primitive)
{
    struct lw_unit *unit = w->unit;
    LLVMValueRef start = primitive == LW_IS_LOCAL ? w->frame->local_memory : w->frame->private_memory;
    LLVMValueRef size = primitive == LW_IS_LOCAL
                            ? lw_launch_field(unit, w->frame, offsetof(struct lw_launch, local_bytes), unit->i64)
                            : bytes_of_slots(w, unit->item_bytes);
    start = LLVMBuildPtrToInt(w->builder, start, unit->i64, "");
    if (lw_is_vector(LLVMTypeOf(address))) {
        start = lw_splat(unit, start, w->lanes);
        size = lw_splat(unit, size, w->lanes);
    }
    LLVMValueRef inside = LLVMBuildICmp(w->builder, LLVMIntULE, LLVMBuildSub(w->builder, address, start, ""), size, "");
    return LLVMBuildZExt(w->builder, inside, lw_type_like(LLVMTypeOf(address), unit->i32), "");
}

static LLVMValueRef ballot(struct lw_widener *w, LLVMValueRef call)
{
    LLVMValueRef votes = lw_vector_or(w, LLVMGetOperand(call, 0), 0, lw_int(w->unit->i32, 0));
    return LLVMBuildZExt(w->builder, lw_mask_bits(w, LLVMBuildIsNotNull(w->builder, votes, "")), w->unit->i64, "");
}

LLVMValueRef lw_any_lane_is(struct lw_widener *w, LLVMValueRef condition, bool wanted)
{
    LLVMValueRef votes[LW_MAX_PARTS], other = lw_int(w->unit->i1, !wanted);
    if (lw_is_uniform(w->shapes, condition))
        return LLVMBuildXor(w->builder, lw_scalar(w, condition, 0), other, "");
    for (unsigned part = 0; part < w->parts; part++)
        votes[part] =
            LLVMBuildXor(w->builder, lw_vector_or(w, condition, part, other), lw_splat(w->unit, other, w->lanes), "");
    return lw_any_on(w, votes, w->parts);
}

/* LLVM finds the permute instruction in these, or a fixed shuffle if the lanes are constants. */
static LLVMValueRef shuffle(struct lw_widener *w, LLVMValueRef call)
{
    LLVMValueRef values = LLVMBuildFreeze(w->builder, lw_vector(w, LLVMGetOperand(call, 0), 0), "");
    LLVMValueRef sources = LLVMBuildFreeze(w->builder, lw_vector(w, LLVMGetOperand(call, 1), 0), "");
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(values));
    sources = LLVMBuildAnd(w->builder, sources, lw_int(LLVMTypeOf(sources), w->lanes - 1), "");
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        LLVMValueRef source = LLVMBuildExtractElement(w->builder, sources, lw_int(w->unit->i64, lane), "");
        LLVMValueRef value = LLVMBuildExtractElement(w->builder, values, source, "");
        if (!lw_varies(w, call))
            return value;
        result = lw_set_lane(w, result, lane, value);
    }
    return result;
}

static LLVMValueRef form_of(struct lw_widener *w, LLVMValueRef call, enum lw_primitive primitive, unsigned part)
{
    if (primitive == LW_BALLOT)
        return ballot(w, call);
    if (primitive == LW_ANY_LANE)
        return lw_any_lane_is(w, LLVMGetOperand(call, 0), true);
    if (primitive == LW_USUAL && lw_shape_of(w->shapes, call).speculated)
        return lw_int(w->unit->i1, 1);
    if (primitive == LW_USUAL)
        return (lw_varies(w, call) ? lw_vector : lw_scalar)(w, LLVMGetOperand(call, 0), part);
    if (primitive == LW_SHUFFLE)
        return shuffle(w, call);
    if (primitive == LW_IS_LOCAL || primitive == LW_IS_PRIVATE) {
        LLVMValueRef address = LLVMGetOperand(call, 0);
        return lies_in(w, lw_varies(w, call) ? lw_vector(w, address, part) : lw_scalar(w, address, part), primitive);
    }
    LLVMValueRef value = launch_value(w, call, primitive, part);
    if (LLVMTypeOf(value) == LLVMTypeOf(call))
        return value;
    return lw_is_pointer(LLVMTypeOf(call)) ? LLVMBuildAddrSpaceCast(w->builder, value, LLVMTypeOf(call), "")
                                           : LLVMBuildTrunc(w->builder, value, LLVMTypeOf(call), "");
}

void lw_widen_primitive(struct lw_widener *w, LLVMValueRef call, enum lw_primitive primitive)
{
    if (primitive == LW_GIVE || primitive == LW_TAKE) {
        lw_widen_result(w, call, primitive);
    } else if (lw_is_on_registers(primitive)) {
        lw_widen_on_registers(w, call, primitive);
    } else if (primitive == LW_KEEP) {
        LLVMBuildStore(w->builder, lw_any_lane(w, LLVMGetOperand(call, 1)),
                       w->frame->kept_variables[lw_primitive_number(call)]);
    } else if (primitive == LW_LIMIT) {
        LLVMBuildStore(w->builder, lw_scalar(w, LLVMGetOperand(call, 0), 0), w->frame->limit);
    } else if (primitive != LW_LANE_BARRIER) {
        LLVMValueRef *forms = lw_new_forms(w, call);
        for (unsigned part = 0; part < lw_distinct_parts(w, call); part++)
            forms[part] = form_of(w, call, primitive, part);
        lw_share_rows(w, call, forms);
    }
}
