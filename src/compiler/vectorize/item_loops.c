/* Fills the entry function's gap for each region with the loops that take it through the work-items of a tile. */
#include "compiler/vectorize/frame.h"
#include "compiler/vectorize/plan.h"
#include "compiler/vectorize/vectorize.h"

struct loops {
    struct lw_unit *unit;
    struct lw_frame *frame;
    const struct lw_region_plan *region;
    unsigned along, across; /* the dimensions of lanes and of rows */
    LLVMValueRef extent[3];
    struct lw_pack_site site;
};

static void run_pack(struct loops *loops, const struct lw_shapes *shapes, struct lw_pack_site site)
{
    site.done = lw_new_block(loops->unit, "done");
    site.explains = shapes == loops->region->fast || !loops->region->fast;
    lw_widen_pack(loops->frame, shapes, &site);
    LLVMPositionBuilderAtEnd(loops->unit->builder, site.done);
}

static LLVMValueRef limited(const struct loops *loops, LLVMValueRef end)
{
    if (!loops->region->is_limited)
        return end;
    return lw_intrinsic2(loops->unit, "llvm.smin", end, lw_read(loops->unit, loops->frame->limit));
}

/* The masks of a pack of which so many lanes and rows, at least one of each, lie in the tile. */
static const LLVMValueRef *mask_box(struct lw_unit *unit, const struct lw_pack *pack, LLVMValueRef lanes,
                                    LLVMValueRef rows)
{
    LLVMValueRef *masks = LW_NEW(unit->pool, LLVMValueRef, (size_t)pack->rows * pack->spans);
    for (unsigned row = 0; row < pack->rows; row++) {
        LLVMValueRef exists = LLVMBuildICmp(unit->builder, LLVMIntSGT, rows, lw_int(unit->i32, row), "");
        LLVMValueRef left = row ? LLVMBuildSelect(unit->builder, exists, lanes, lw_int(unit->i32, 0), "") : lanes;
        left = lw_splat(unit, left, pack->lanes);
        for (unsigned span = 0; span < pack->spans; span++)
            masks[row * pack->spans + span] = LLVMBuildICmp(
                unit->builder, LLVMIntSGT, left, lw_ramp(unit->i32, pack->lanes, (int64_t)span * pack->lanes, 1), "");
    }
    return masks;
}

/* Covers the box from the site's position up to these ends with general packs. */
static void cover(struct loops *loops, LLVMValueRef lane_end, LLVMValueRef row_end)
{
    struct lw_unit *unit = loops->unit;
    const struct lw_pack *pack = &loops->region->general->pack;
    struct lw_pack_site site = loops->site;
    struct lw_counted_loop rows = lw_begin_loop(unit, site.position[loops->across]);
    struct lw_counted_loop lanes = lw_begin_loop(unit, site.position[loops->along]);
    site.position[loops->across] = rows.index;
    site.position[loops->along] = lanes.index;
    if (pack->masked)
        site.masks = mask_box(unit, pack, LLVMBuildSub(unit->builder, lane_end, lanes.index, ""),
                              LLVMBuildSub(unit->builder, row_end, rows.index, ""));
    run_pack(loops, loops->region->general, site);
    lw_end_loop(unit, lanes, pack->lanes * pack->spans, limited(loops, lane_end));
    lw_end_loop(unit, rows, pack->rows, row_end);
}

/* A pack that sticks out of the tile gives up. */
static void require_room(struct loops *loops, unsigned dimension, unsigned length)
{
    struct lw_unit *unit = loops->unit;
    LLVMValueRef end = LLVMBuildNSWAdd(unit->builder, loops->site.position[dimension], lw_int(unit->i32, length), "");
    unsigned extent = lw_extent(unit, dimension);
    if (length > 1 && !unit->plan->has_whole_rows && (!extent || extent % length)) {
        LLVMBasicBlockRef inside = lw_new_block(unit, "inside");
        lw_branch_likely(unit, LLVMBuildICmp(unit->builder, LLVMIntSLE, end, loops->extent[dimension], ""), inside,
                         loops->site.give_up);
        LLVMPositionBuilderAtEnd(unit->builder, inside);
    }
}

static LLVMValueRef clipped_end(struct loops *loops, unsigned dimension, unsigned length)
{
    struct lw_unit *unit = loops->unit;
    LLVMValueRef end = LLVMBuildNSWAdd(unit->builder, loops->site.position[dimension], lw_int(unit->i32, length), "");
    return length == 1 ? end : lw_intrinsic2(unit, "llvm.smin", end, loops->extent[dimension]);
}

/* Covers the box with packs that may give up, and the boxes of those that do with the next slower kind. */
static void cover_guessing(struct loops loops, const struct lw_shapes *shapes, LLVMValueRef lane_end,
                           LLVMValueRef row_end)
{
    struct lw_unit *unit = loops.unit;
    const struct lw_region_plan *region = loops.region;
    unsigned length = shapes->pack.lanes * shapes->pack.spans, height = shapes->pack.rows;
    struct lw_counted_loop rows = lw_begin_loop(unit, loops.site.position[loops.across]);
    struct lw_counted_loop lanes = lw_begin_loop(unit, loops.site.position[loops.along]);
    loops.site.position[loops.across] = rows.index;
    loops.site.position[loops.along] = lanes.index;
    loops.site.give_up = region->general ? lw_new_block(unit, "general") : NULL;
    require_room(&loops, loops.across, height);
    require_room(&loops, loops.along, length);
    run_pack(&loops, shapes, loops.site);
    if (region->general) {
        LLVMBasicBlockRef next = lw_new_block(unit, "next");
        LLVMBuildBr(unit->builder, next);
        LLVMPositionBuilderAtEnd(unit->builder, loops.site.give_up);
        LLVMValueRef own_lane_end = clipped_end(&loops, loops.along, length);
        LLVMValueRef own_row_end = clipped_end(&loops, loops.across, height);
        if (region->narrow && shapes == region->fast)
            cover_guessing(loops, region->narrow, own_lane_end, own_row_end);
        else
            cover(&loops, own_lane_end, own_row_end);
        LLVMBuildBr(unit->builder, next);
        LLVMPositionBuilderAtEnd(unit->builder, next);
    }
    lw_end_loop(unit, lanes, length, limited(&loops, lane_end));
    lw_end_loop(unit, rows, height, row_end);
}

void lw_build_item_loops(struct lw_unit *unit, struct lw_frame *frame, const struct lw_region_plan *region)
{
    const struct lw_plan *plan = unit->plan;
    LLVMValueRef zero = lw_int(unit->i32, 0), one = lw_int(unit->i32, 1);
    struct loops loops = {unit,
                          frame,
                          region,
                          plan->lane_dimension,
                          plan->row_dimension,
                          {frame->size[0], frame->size[1], frame->size[2]},
                          {.position = {zero, zero, zero}}};
    if (region->is_uniform) {
        run_pack(&loops, region->general, loops.site);
        return;
    }
    for (unsigned dimension = 1; unit->linear && dimension < 3; dimension++) {
        loops.extent[0] = LLVMBuildMul(unit->builder, loops.extent[0], loops.extent[dimension], "");
        loops.extent[dimension] = one;
    }
    /* A uniform branch may pass the call of LW_LIMIT by, and then nobody has anything of their own to do. */
    LLVMBuildStore(unit->builder, zero, frame->limit);
    unsigned outermost = 3 - loops.along - loops.across;
    struct lw_counted_loop planes = lw_begin_loop(unit, zero);
    loops.site.position[outermost] = planes.index;
    if (region->fast)
        cover_guessing(loops, region->fast, loops.extent[loops.along], loops.extent[loops.across]);
    else
        cover(&loops, loops.extent[loops.along], loops.extent[loops.across]);
    lw_end_loop(unit, planes, 1, loops.extent[outermost]);
}

void lw_widen_regions(struct lw_unit *unit)
{
    struct lw_frame *frame = unit->frame;
    for (unsigned i = 0; i < unit->regions.count; i++) {
        LLVMValueRef jump = LLVMGetBasicBlockTerminator(frame->gaps[i]);
        LLVMBasicBlockRef after = LLVMGetSuccessor(jump, 0);
        lw_build_before(unit, jump);
        LLVMInstructionEraseFromParent(jump);
        LLVMPositionBuilderAtEnd(unit->builder, frame->gaps[i]);
        frame->kept = frame->kept_at_gaps[i];
        lw_build_item_loops(unit, frame, &unit->plan->regions[i]);
        LLVMBuildBr(unit->builder, after);
    }
    lw_build_before(unit, frame->exit);
    if (frame->has_streamed)
        lw_overloaded_intrinsic(unit, lw_stream_fence, NULL, 0, NULL, 0);
    lw_widen_callees(unit, frame);
    lw_buffer_printf(&unit->summary, "%u gathers and scatters; ", frame->gathers);
    unit->kernel = LLVMGetBasicBlockParent(LLVMGetInstructionParent(frame->exit));
    unit->regions.count = 0;
    lw_remove_dead_functions(unit->module, unit->kernel);
    struct lw_list functions = lw_definitions(unit);
    lw_each(LLVMValueRef, function, &functions) {
        lw_lower_on_registers(unit, function);
        lw_make_local_atomics_plain(unit, function);
    }
}
