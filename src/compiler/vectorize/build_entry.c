/* Builds the function that the runtime calls (abi/launch.h): a loop over tiles, and in it a gap for each region,
 * after which a variable says which runs next. */
#include "abi/launch.h"
#include "compiler/ir/primitive.h"
#include "compiler/target/machine.h"
#include "compiler/vectorize/frame.h"
#include "compiler/vectorize/plan.h"
#include "compiler/vectorize/vectorize.h"

#include <llvm-c/DebugInfo.h>
#include <stddef.h>
#include <string.h>

enum { LAUNCH, LOCAL_MEMORY, PRIVATE_MEMORY, FIRST, END }; /* parameters */

static LLVMValueRef declare_entry(struct lw_unit *unit)
{
    LLVMTypeRef local = LLVMPointerTypeInContext(unit->context, LW_SPACE_LOCAL);
    LLVMTypeRef types[] = {unit->pointer, local, unit->pointer, unit->i64, unit->i64};
    struct lw_buffer name = {0};
    /* Profilers show this name. The suffix keeps a kernel called memcpy from being taken for the C library's. */
    lw_buffer_printf(&name, "%s.kernel", unit->job->kernel->name);
    LLVMValueRef entry = LLVMAddFunction(unit->module, lw_buffer_text(&name),
                                         LLVMFunctionType(unit->nothing, types, LW_COUNT(types), false));
    lw_buffer_free(&name);
    LLVMSetLinkage(entry, LLVMInternalLinkage);
    lw_aim_function(entry, unit->job->specialization);
    lw_add_attribute(unit, entry, LLVMAttributeFunctionIndex, "uwtable", 2);
    lw_add_attribute(unit, entry, LAUNCH + 1, "dereferenceable", sizeof(struct lw_launch));
    lw_add_attribute(unit, entry, LAUNCH + 1, "align", 8);
    for (unsigned memory = LOCAL_MEMORY; memory <= PRIVATE_MEMORY; memory++)
        lw_add_attribute(unit, entry, memory + 1, "align", LW_ALIGNMENT);

    LLVMMetadataRef subprogram = LLVMGetSubprogram(unit->kernel), location = NULL;
    if (subprogram) {
        LLVMSetSubprogram(entry, subprogram);
        LLVMGlobalEraseMetadata(unit->kernel, LLVMGetMDKindIDInContext(unit->context, "dbg", strlen("dbg")));
        location =
            LLVMDIBuilderCreateDebugLocation(unit->context, LLVMDISubprogramGetLine(subprogram), 0, subprogram, NULL);
    }
    LLVMPositionBuilderAtEnd(unit->builder, LLVMAppendBasicBlockInContext(unit->context, entry, ""));
    LLVMSetCurrentDebugLocation2(unit->builder, location);
    return entry;
}

static LLVMValueRef local_argument(struct lw_unit *unit, const struct lw_frame *frame, LLVMValueRef offset_at)
{
    LLVMValueRef room = lw_element_at(unit, unit->i8, frame->local_memory, lw_load(unit, unit->i64, offset_at, 1));
    return unit->code.local_alignment ? lw_align_up(unit, room, unit->code.local_alignment) : room;
}

static void load_arguments(struct lw_unit *unit, struct lw_frame *frame)
{
    const struct lw_kernel_info *kernel = unit->job->kernel;
    LLVMValueRef block = lw_launch_field(unit, frame, offsetof(struct lw_launch, arguments), unit->pointer);
    frame->arguments = LW_NEW(unit->pool, LLVMValueRef, kernel->argument_count);
    for (unsigned i = 0; i < kernel->argument_count; i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(unit->kernel, i));
        LLVMValueRef at = lw_offset(unit, block, kernel->arguments[i].offset);
        if (kernel->arguments[i].kind == LW_ARGUMENT_LOCAL)
            frame->arguments[i] = local_argument(unit, frame, at);
        else if (kernel->arguments[i].kind == LW_ARGUMENT_VALUE && lw_is_pointer(type))
            frame->arguments[i] = LLVMBuildPointerCast(unit->builder, at, type, "");
        else
            frame->arguments[i] = lw_load(unit, type, at, 1);
    }
}

static LLVMValueRef field(struct lw_unit *unit, const struct lw_frame *frame, size_t array, unsigned dimension)
{
    return lw_launch_field(unit, frame, array + dimension * sizeof(uint64_t), unit->i64);
}

/* Variables for the tile's index in each dimension, which spare every tile two divisions. */
static void start_tiles(struct lw_unit *unit, const struct lw_frame *frame, LLVMValueRef first, LLVMValueRef *counters)
{
    for (unsigned dimension = 0; dimension < 3; dimension++) {
        LLVMValueRef count = field(unit, frame, offsetof(struct lw_launch, tile_count), dimension);
        counters[dimension] = lw_variable(unit, unit->i64);
        LLVMBuildStore(unit->builder, dimension < 2 ? LLVMBuildURem(unit->builder, first, count, "") : first,
                       counters[dimension]);
        first = LLVMBuildUDiv(unit->builder, first, count, "");
    }
}

/* How many tiles run at once: merged groups end with the range that the caller gave, and with their row. */
static LLVMValueRef count_tiles(struct lw_unit *unit, const struct lw_frame *frame, const LLVMValueRef *counters,
                                LLVMValueRef left)
{
    if (unit->merged_groups <= 1)
        return lw_int(unit->i64, 1);
    LLVMValueRef row = field(unit, frame, offsetof(struct lw_launch, tile_count), 0);
    left = lw_intrinsic2(unit, "llvm.umin", left, LLVMBuildSub(unit->builder, row, lw_read(unit, counters[0]), ""));
    return lw_intrinsic2(unit, "llvm.umin", left, lw_int(unit->i64, unit->merged_groups));
}

static void step_tiles(struct lw_unit *unit, const struct lw_frame *frame, const LLVMValueRef *counters,
                       LLVMValueRef carry)
{
    for (unsigned dimension = 0; dimension < 3; dimension++) {
        LLVMValueRef count = field(unit, frame, offsetof(struct lw_launch, tile_count), dimension);
        LLVMValueRef next = LLVMBuildAdd(unit->builder, frame->tile[dimension], carry, "");
        LLVMValueRef wraps = LLVMBuildICmp(unit->builder, LLVMIntEQ, next, count, "");
        LLVMBuildStore(unit->builder, LLVMBuildSelect(unit->builder, wraps, lw_int(unit->i64, 0), next, ""),
                       counters[dimension]);
        carry = LLVMBuildZExt(unit->builder, wraps, unit->i64, "");
    }
}

static void enter_tile(struct lw_unit *unit, struct lw_frame *frame, const LLVMValueRef *counters, LLVMValueRef tiles)
{
    LLVMBuilderRef builder = unit->builder;
    for (unsigned dimension = 0; dimension < 3; dimension++) {
        unsigned known = unit->member_row && !dimension ? unit->member_row : unit->local_size[dimension];
        LLVMValueRef size =
            known ? lw_int(unit->i64, known) : field(unit, frame, offsetof(struct lw_launch, tile_size), dimension);
        frame->tile[dimension] = lw_read(unit, counters[dimension]);
        LLVMValueRef before = LLVMBuildMul(builder, frame->tile[dimension], size, "");
        LLVMValueRef offset = field(unit, frame, offsetof(struct lw_launch, global_offset), dimension);
        frame->first_id[dimension] = LLVMBuildAdd(builder, before, offset, "");
        size = dimension ? size : LLVMBuildMul(builder, size, tiles, "");
        if (!known) {
            LLVMValueRef total = field(unit, frame, offsetof(struct lw_launch, extent), dimension);
            size = lw_intrinsic2(unit, "llvm.umin", size, LLVMBuildSub(builder, total, before, ""));
        }
        frame->size[dimension] = LLVMBuildTrunc(builder, size, unit->i32, "");
    }
}

static void count_slots(struct lw_unit *unit, struct lw_frame *frame)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef items = lw_int(unit->i32, 1);
    for (unsigned dimension = 0; dimension < 3; dimension++)
        items = LLVMBuildMul(builder, items, frame->size[dimension], "");
    /* An odd number of cache lines, so that an array's elements spread over the cache's sets. */
    items = LLVMBuildAnd(builder, LLVMBuildAdd(builder, items, lw_int(unit->i32, 15), ""), lw_int(unit->i32, -16), "");
    if (unit->has_barriers)
        frame->slots = lw_width(unit) > 1 ? LLVMBuildOr(builder, items, lw_int(unit->i32, 16), "") : items;
}

/* The regions that this one can return. */
static void add_successors(struct lw_unit *unit, LLVMValueRef choice, LLVMValueRef next, struct lw_map *seen,
                           const LLVMBasicBlockRef *starts)
{
    int64_t index;
    if (!lw_map_mark(unit->pool, seen, next))
        return;
    if (LLVMIsAPHINode(next)) {
        for (unsigned i = 0; i < LLVMCountIncoming(next); i++)
            add_successors(unit, choice, LLVMGetIncomingValue(next, i), seen, starts);
    } else if (!lw_constant(next, &index)) {
        for (unsigned i = 1; i < unit->regions.count; i++)
            add_successors(unit, choice, lw_int(unit->i32, i), seen, starts);
    } else if (index != LW_KERNEL_END) {
        LLVMAddCase(choice, next, starts[index]);
    }
}

static void run_regions(struct lw_unit *unit, struct lw_frame *frame)
{
    LLVMBasicBlockRef *starts = LW_NEW(unit->pool, LLVMBasicBlockRef, unit->regions.count);
    for (unsigned i = 0; i < unit->regions.count; i++)
        starts[i] = lw_new_block(unit, "region");
    LLVMBasicBlockRef end = lw_new_block(unit, "end");
    if (unit->plan->id_bounds.count)
        LLVMBuildCondBr(unit->builder, lw_clip_tile(unit, frame), starts[0], end);
    else
        LLVMBuildBr(unit->builder, starts[0]);
    for (unsigned i = 0; i < unit->regions.count; i++) {
        LLVMPositionBuilderAtEnd(unit->builder, starts[i]);
        LLVMBuildStore(unit->builder, lw_int(unit->i32, LW_KERNEL_END), frame->next_region);
        frame->kept = LW_NEW(unit->pool, LLVMValueRef, unit->kept_types.count);
        lw_each_block(block, (LLVMValueRef)unit->regions.items[i])
            lw_each_instruction(call, block)
                if (lw_primitive_of(unit, call) == LW_KEPT)
                    frame->kept[lw_primitive_number(call)] =
                        lw_read(unit, frame->kept_variables[lw_primitive_number(call)]);
        frame->gaps[i] = starts[i];
        frame->kept_at_gaps[i] = frame->kept;
        LLVMBasicBlockRef after = lw_new_block(unit, "");
        LLVMBuildBr(unit->builder, after);
        LLVMPositionBuilderAtEnd(unit->builder, after);
        /* Those who have paused later get their turn before any gets a second. */
        if (i > 0 && i < unit->pauses) {
            LLVMBuildBr(unit->builder, starts[i + 1]);
            continue;
        }

        LLVMValueRef choice = LLVMBuildSwitch(unit->builder, lw_read(unit, frame->next_region), end, 0);
        struct lw_map seen = {0};
        lw_each_block(block, (LLVMValueRef)unit->regions.items[i]) {
            LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
            if (LLVMIsAReturnInst(last) && lw_operand_count(last))
                add_successors(unit, choice, LLVMGetOperand(last, 0), &seen, starts);
        }
    }
    LLVMPositionBuilderAtEnd(unit->builder, end);
}

static void describe_code(struct lw_unit *unit, const struct lw_plan *plan)
{
    struct lw_code *code = &unit->code;
    code->width = plan->width;
    code->groupless = unit->groupless;
    code->merged_groups = LW_MAX(unit->merged_groups, 1);
    code->waits = unit->waits;
    code->flushes_subnormals = (unit->flags & LW_CODE_FLUSHES) != 0;
    code->ignored_flags |= plan->has_whole_rows ? 0 : LW_CODE_WHOLE_ROWS;
    code->long_dimension = lw_long_dimension(unit);
    for (unsigned dimension = 0; dimension < 3; dimension++)
        code->step[dimension] = plan->step[dimension];
    code->local_bytes = unit->local_bytes;
    code->private_bytes = unit->has_barriers ? 0 : unit->item_bytes * plan->most_items;
    code->item_bytes = unit->has_barriers ? unit->item_bytes : 0;
    /* A contest needs the times of the launches. */
    code->item_cost = plan->has_loops || code->rival_cost ? 0 : (uint64_t)(16 * plan->cycles) + 1;
    lw_describe_coarse_tiles(unit);
}

void lw_build_entry(struct lw_unit *unit)
{
    LLVMValueRef entry = declare_entry(unit), counters[3];
    struct lw_frame *frame = unit->frame = LW_NEW(unit->pool, struct lw_frame, 1);
    *frame = (struct lw_frame){.launch = LLVMGetParam(entry, LAUNCH),
                               .local_memory = LLVMGetParam(entry, LOCAL_MEMORY),
                               .private_memory = LLVMGetParam(entry, PRIVATE_MEMORY),
                               .kept_variables = LW_NEW(unit->pool, LLVMValueRef, unit->kept_types.count),
                               .limit = lw_variable(unit, unit->i32),
                               .next_region = lw_variable(unit, unit->i32),
                               .gaps = LW_NEW(unit->pool, LLVMBasicBlockRef, unit->regions.count),
                               .kept_at_gaps = LW_NEW(unit->pool, LLVMValueRef *, unit->regions.count)};
    for (unsigned i = 0; i < unit->kept_types.count; i++)
        frame->kept_variables[i] = lw_variable(unit, unit->kept_types.items[i]);
    load_arguments(unit, frame);
    lw_return_if_idle(unit, frame);
    start_tiles(unit, frame, LLVMGetParam(entry, FIRST), counters);
    struct lw_counted_loop tiles = lw_begin_loop(unit, LLVMGetParam(entry, FIRST));
    LLVMValueRef left = LLVMBuildSub(unit->builder, LLVMGetParam(entry, END), tiles.index, "");
    LLVMValueRef count = count_tiles(unit, frame, counters, left);
    enter_tile(unit, frame, counters, count);
    lw_begin_fine_tiles(unit, frame);
    count_slots(unit, frame);
    run_regions(unit, frame);
    lw_end_fine_tiles(unit, frame);
    step_tiles(unit, frame, counters, count);
    lw_end_loop_by(unit, tiles, count, LLVMGetParam(entry, END));
    frame->exit = LLVMBuildRetVoid(unit->builder);
    describe_code(unit, unit->plan);
}
