/* Accesses whose lanes lie anywhere: a gather instruction where that is fast, or else a scalar one for each lane. */
#include "compiler/analysis/address.h"
#include "compiler/vectorize/widen.h"

/* Idle lanes may read the start of the object, which a lane that is on shows to be large enough for the access. */
static struct lw_places find_places(struct lw_widener *w, LLVMValueRef access, unsigned part, int64_t start,
                                    bool reaches_idle_lanes)
{
    struct lw_unit *unit = w->unit;
    struct lw_address address = lw_address_of(unit, access);
    LLVMValueRef pointer = lw_pointer_of(access);
    LLVMValueRef root = lw_is_indexed(unit, address.base) ? LLVMGetOperand(address.base, 0) : NULL;
    address.offset += start;
    if (!lw_varies(w, pointer) && !w->masks) {
        int64_t stride = lw_shape_of(w->shapes, pointer).stride;
        LLVMValueRef steps = lw_ramp(unit->i64, w->lanes, stride * (part % w->spans) * w->lanes, stride);
        return (struct lw_places){lw_offset(unit, lw_row_address(w, access, part / w->spans), start), unit->i8, steps,
                                  NULL};
    }
    if (!root || !lw_is_uniform(w->shapes, root) || (reaches_idle_lanes && !lw_is_object_start(unit, root))) {
        LLVMValueRef pointers = lw_offset(unit, lw_vector(w, pointer, part), start);
        if (reaches_idle_lanes) {
            LLVMValueRef harmless = LLVMBuildPointerCast(w->builder, w->frame->private_memory, LLVMTypeOf(pointer), "");
            pointers = lw_blend(w, w->masks[part], pointers, lw_splat(unit, harmless, w->lanes));
        }
        return (struct lw_places){NULL, NULL, pointers, NULL};
    }
    struct lw_places places = {lw_scalar(w, root, 0), LLVMGetGEPSourceElementType(address.base),
                               lw_vector(w, LLVMGetOperand(address.base, 1), part), NULL};
    int64_t scale = (int64_t)lw_size_of(unit, places.element);
    if (!reaches_idle_lanes) {
        places.base = lw_offset(unit, places.base, address.offset);
        return places;
    }
    LLVMTypeRef type = LLVMTypeOf(places.indices);
    if (address.offset % scale) {
        places.indices = LLVMBuildMul(w->builder, places.indices, lw_int(type, scale), "");
        places.element = unit->i8;
        scale = 1;
    }
    places.indices = LLVMBuildAdd(w->builder, places.indices, lw_int(type, address.offset / scale), "");
    places.indices = lw_blend(w, w->masks[part], places.indices, LLVMConstNull(type));
    return places;
}

struct lw_places lw_find_places(struct lw_widener *w, LLVMValueRef access, unsigned part, int64_t start)
{
    return find_places(w, access, part, start, w->masks != NULL);
}

/* A store and a load for each lane take fewer instructions than extracting the lanes. The store is volatile so that
 * LLVM leaves it. */
LLVMValueRef lw_place_of_lane(struct lw_widener *w, struct lw_places *places, unsigned lane)
{
    LLVMTypeRef type = LLVMGetElementType(LLVMTypeOf(places->indices));
    LLVMValueRef index = lw_int(w->unit->i64, lane);
    if (LLVMIsAConstant(places->indices)) {
        index = LLVMBuildExtractElement(w->builder, places->indices, index, "");
    } else {
        if (!places->spilled) {
            places->spilled = lw_spill_array(w, type, 0);
            LLVMSetVolatile(LLVMBuildStore(w->builder, places->indices, places->spilled), true);
        }
        index = LLVMBuildLoad2(w->builder, type, lw_element_at(w->unit, type, places->spilled, index), "");
    }
    return places->base ? lw_element_at(w->unit, places->element, places->base, index) : index;
}

static LLVMValueRef gather_part(struct lw_widener *w, LLVMValueRef load, unsigned part)
{
    LLVMTypeRef type = LLVMTypeOf(load), wide = lw_wide_type(w, type);
    uint64_t size = lw_size_of(w->unit, type);
    unsigned alignment = (unsigned)LW_MIN(LLVMGetAlignment(load), size);
    LLVMValueRef found = lw_look_up(w, load, part);
    if (found)
        return found;
    bool has_instruction = size >= 4 && w->lanes >= 8 && !lw_is_vector(type) && !LLVMGetVolatile(load);
    if (has_instruction && lw_prefers_gather(w->unit->job->specialization)) {
        struct lw_places places = find_places(w, load, part, 0, false);
        LLVMValueRef pointers =
            places.base ? lw_element_at(w->unit, places.element, places.base, places.indices) : places.indices;
        return lw_build_masked_load(w->builder, wide, pointers, alignment, lw_mask(w, part));
    }
    struct lw_places places = lw_find_places(w, load, part, 0);
    LLVMValueRef vector = LLVMGetPoison(wide);
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        LLVMValueRef value = lw_load(w->unit, type, lw_place_of_lane(w, &places, lane), w->masks ? 1 : alignment);
        LLVMSetVolatile(value, LLVMGetVolatile(load));
        vector = lw_set_lane(w, vector, lane, value);
    }
    return vector;
}

static void gather_all(struct lw_widener *w, LLVMValueRef load)
{
    LLVMValueRef *forms = lw_new_forms(w, load);
    for (unsigned part = 0; part < lw_distinct_parts(w, load); part++)
        forms[part] = gather_part(w, load, part);
    lw_share_rows(w, load, forms);
}

void lw_gather(struct lw_widener *w, LLVMValueRef load)
{
    if (!lw_may_lie_near(w, load)) {
        gather_all(w, load);
        return;
    }
    struct lw_versions versions = lw_load_if_near(w, load);
    gather_all(w, load);
    lw_end_versions(w, &versions);
}

static void scatter_all(struct lw_widener *w, LLVMValueRef store)
{
    int pointer = lw_pointer_index(store);
    for (unsigned part = 0; part < lw_distinct_parts(w, store); part++) {
        struct lw_places places = lw_find_places(w, store, part, 0);
        for (unsigned lane = 0; lane < w->lanes; lane++) {
            LLVMValueRef operands[2];
            operands[pointer] = lw_place_of_lane(w, &places, lane);
            operands[!pointer] = lw_lane_of(w, LLVMGetOperand(store, !pointer), part, lane);
            lw_copy_with(w, store, operands);
        }
    }
}

/* The instruction writes its lanes in order. */
static void scatter_by_hardware(struct lw_widener *w, LLVMValueRef store)
{
    for (unsigned part = 0; part < lw_distinct_parts(w, store); part++) {
        struct lw_places places = find_places(w, store, part, 0, false);
        LLVMValueRef pointers =
            places.base ? lw_element_at(w->unit, places.element, places.base, places.indices) : places.indices;
        LLVMValueRef values = lw_vector(w, LLVMGetOperand(store, 0), part);
        lw_build_masked_store(w->builder, values, pointers, 1, lw_mask(w, part));
    }
}

bool lw_has_masked_scatter(const struct lw_widener *w, LLVMValueRef store)
{
    return w->masks && lw_is_plain_access(w->unit, store) && w->lanes >= 8 && !LLVMGetVolatile(store) &&
           lw_prefers_masked_scatter(w->unit->job->specialization, lw_size_of(w->unit, lw_access_type(store)));
}

void lw_scatter(struct lw_widener *w, LLVMValueRef store)
{
    if (!w->masks) {
        scatter_all(w, store);
        return;
    }
    if (lw_is_uniform(w->shapes, lw_pointer_of(store))) {
        lw_lane_by_lane(w, store);
        return;
    }
    if (lw_has_masked_scatter(w, store)) {
        scatter_by_hardware(w, store);
        return;
    }
    struct lw_versions versions = lw_if_fast(w, lw_all_on(w), true);
    scatter_all(w, store);
    lw_else_slow(w, &versions, NULL, 0);
    lw_lane_by_lane(w, store);
    lw_end_versions(w, &versions);
}
