/* Continuation-based synchronization (Meyer, Alpay, Hack and others): a function for each stretch of the kernel from
 * its entry or a barrier to the next barriers. Each returns where the work-item goes on. Where the analysis cannot
 * prove that a whole group reaches each barrier together, every work-item also remembers that for itself.
 *
 *     a; barrier(); b;
 * becomes
 *     region 0: a; save what b needs; return 1;      region 1: recover it; b; return END;
 *
 * Pauses and meetings start regions too, at which only some work-items stand. They get the lowest numbers, in the
 * graph's order, and the group goes on with the lowest: so a barrier opens only once nobody has paused. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/coalescing.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/private_memory.h"

#include <llvm-c/DebugInfo.h>

enum { LARGEST_COPY = 8000000 }; /* instructions in all regions */

struct splitter {
    struct lw_unit *unit;
    const struct lw_graph *graph;
    struct lw_liveness *at_barriers, *at_pauses;
    unsigned resume_offset;
    uint64_t copied;
};

struct region {
    struct splitter *splitter;
    const struct lw_start *start;
    LLVMValueRef function;
    bool remembers; /* each work-item notes where it goes on */
    struct lw_list blocks, *saves;
    struct lw_map copy_of;     /* from the kernel's values and blocks */
    struct lw_map variable_of; /* from a live value to the alloca that holds it here */
};

static void end_blocks_at_stops(struct lw_unit *unit)
{
    struct lw_list all = lw_instructions(unit, unit->kernel);
    for (LLVMValueRef call; (call = lw_list_pop(&all));)
        if (lw_is_stop(lw_primitive_of(unit, call)))
            lw_split_block(LLVMGetNextInstruction(call));
}

static void assign_places(struct lw_unit *unit, struct lw_liveness *liveness)
{
    lw_coalesce_slots(liveness);
    lw_each(struct lw_live_value *, carried, &liveness->all) {
        LLVMTypeRef type = LLVMTypeOf(carried->value);
        if (carried->recovery == LW_REMATERIALIZED && carried->cost) {
            lw_apply(unit, LW_OPT_REMATERIALIZE);
        } else if (carried->recovery == LW_SAVED) {
            carried->place = carried->owner != carried
                                 ? carried->owner->place
                                 : lw_reserve_private(unit, LLVMABISizeOfType(unit->layout, type), 4);
        } else if (carried->recovery == LW_KEPT_ONCE) {
            carried->place = unit->kept_types.count;
            lw_list_add(unit->pool, &unit->kept_types, type);
        }
    }
}

static LLVMValueRef saved_address(struct lw_unit *unit, const struct lw_live_value *carried)
{
    return lw_build_private_address(unit, carried->place, LLVMABISizeOfType(unit->layout, LLVMTypeOf(carried->value)),
                                    NULL);
}

/* What stands for one of the kernel's values where the builder is. */
static LLVMValueRef value_here(const struct region *region, LLVMValueRef value)
{
    LLVMValueRef variable = lw_map_get(&region->variable_of, value), copy = lw_map_get(&region->copy_of, value);
    if (variable)
        return lw_read(region->splitter->unit, variable);
    return copy ? copy : value;
}

static LLVMValueRef copy_instruction(const struct region *region, LLVMValueRef instruction)
{
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++)
        LLVMSetOperand(copy, i, value_here(region, LLVMGetOperand(instruction, i)));
    LLVMInsertIntoBuilder(region->splitter->unit->builder, copy);
    return copy;
}

static LLVMValueRef recover(const struct region *region, const struct lw_live_value *carried)
{
    struct lw_unit *unit = region->splitter->unit;
    LLVMTypeRef type = LLVMTypeOf(carried->value);
    if (carried->recovery == LW_REMATERIALIZED)
        return copy_instruction(region, carried->value);
    if (carried->recovery == LW_KEPT_ONCE)
        return lw_call_primitive(unit, LW_KEPT, type, (LLVMValueRef[]){lw_int(unit->i32, carried->place)}, 1);
    if (type != unit->i1)
        return lw_load(unit, type, saved_address(unit, carried), 1);
    return LLVMBuildTrunc(unit->builder, lw_load(unit, unit->i8, saved_address(unit, carried), 1), type, "");
}

static void save(const struct region *region, const struct lw_start *next, const struct lw_live_value *carried)
{
    struct lw_unit *unit = region->splitter->unit;
    const struct lw_block *home = lw_block_of(region->splitter->graph, carried->value);
    bool is_in_place = next->liveness == region->start->liveness && !lw_map_get(&region->copy_of, home);
    if (carried->recovery == LW_REMATERIALIZED || is_in_place)
        return;
    LLVMValueRef value = value_here(region, carried->value);
    if (carried->recovery == LW_KEPT_ONCE) {
        lw_call_primitive(unit, LW_KEEP, unit->nothing, (LLVMValueRef[]){lw_int(unit->i32, carried->place), value}, 2);
        return;
    }
    if (LLVMTypeOf(value) == unit->i1)
        value = LLVMBuildZExt(unit->builder, value, unit->i8, "");
    lw_list_add(unit->pool, region->saves, lw_store(unit, value, saved_address(unit, carried), 1));
}

static void build_exit(const struct region *region, const struct lw_start *next)
{
    struct lw_unit *unit = region->splitter->unit;
    LLVMValueRef index = lw_int(unit->i32, next ? next->index : LW_KERNEL_END);
    if (next)
        lw_each(struct lw_live_value *, carried, &next->needs)
            save(region, next, carried);
    if (region->remembers)
        lw_store(unit, index, lw_build_private_address(unit, region->splitter->resume_offset, 4, NULL), 4);
    LLVMBuildRet(unit->builder, index);
}

static const struct lw_start *start_after(const struct splitter *splitter, const struct lw_block *block)
{
    const struct lw_start *start = lw_map_get(&splitter->at_barriers->start_of, block->successors[0]);
    return start ? start : lw_map_get(&splitter->at_pauses->start_of, block->successors[0]);
}

static bool begins_at_pause(const struct region *region)
{
    return region->start->liveness == region->splitter->at_pauses;
}

/* A region that begins at one pause ends at every other, due or not. Else each would hold all that comes after it. */
static bool may_pass(const struct region *region, const struct lw_block *block, LLVMValueRef stop)
{
    return lw_primitive_of(region->splitter->unit, stop) == LW_PAUSE &&
           (!begins_at_pause(region) || block->successors[0] == region->start->block);
}

static void build_stop(const struct region *region, const struct lw_block *block, LLVMValueRef stop)
{
    struct lw_unit *unit = region->splitter->unit;
    if (may_pass(region, block, stop)) {
        LLVMBasicBlockRef pause = lw_new_block(unit, "pause");
        lw_branch_likely(unit, LLVMBuildNot(unit->builder, value_here(region, LLVMGetOperand(stop, 0)), ""),
                         lw_map_get(&region->copy_of, block->successors[0]), pause);
        LLVMPositionBuilderAtEnd(unit->builder, pause);
    }
    build_exit(region, start_after(region->splitter, block));
}

/* Lanes go on from a meeting only when none of their sub-group stands at an earlier place. */
static LLVMValueRef has_met(const struct region *region, LLVMValueRef resume)
{
    struct lw_unit *unit = region->splitter->unit;
    if (lw_primitive_of(unit, lw_stop_of(unit, region->start->block->predecessors.items[0])) != LW_MEET)
        return lw_int(unit->i1, 1);
    LLVMValueRef is_late =
        LLVMBuildICmp(unit->builder, LLVMIntULT, resume, lw_int(unit->i32, region->start->index), "");
    is_late = LLVMBuildZExt(unit->builder, is_late, unit->i32, "");
    return LLVMBuildIsNull(unit->builder, lw_call_primitive(unit, LW_BALLOT, unit->i64, &is_late, 1), "");
}

static void pass_by_unless_resumed_here(const struct region *region)
{
    struct lw_unit *unit = region->splitter->unit;
    LLVMValueRef resume =
        lw_load(unit, unit->i32, lw_build_private_address(unit, region->splitter->resume_offset, 4, NULL), 4);
    LLVMBasicBlockRef here = lw_new_block(unit, "resume"), elsewhere = lw_new_block(unit, "elsewhere");
    LLVMValueRef is_here = LLVMBuildICmp(unit->builder, LLVMIntEQ, resume, lw_int(unit->i32, region->start->index), "");
    /* Most groups lie clear of the edge at which work-items part ways. */
    if (!begins_at_pause(region) && !unit->tier.is_quick && lw_apply(unit, LW_OPT_WHOLE_GROUPS))
        is_here = lw_call_primitive(unit, LW_USUAL, unit->i1, &is_here, 1);
    LLVMBuildCondBr(unit->builder, LLVMBuildAnd(unit->builder, is_here, has_met(region, resume), ""), here, elsewhere);
    LLVMPositionBuilderAtEnd(unit->builder, elsewhere);
    LLVMBuildRet(unit->builder, resume);
    LLVMPositionBuilderAtEnd(unit->builder, here);
}

static void build_start(struct region *region)
{
    struct lw_unit *unit = region->splitter->unit;
    if ((unit->tracked && region->start->index) || begins_at_pause(region))
        pass_by_unless_resumed_here(region);
    lw_each(struct lw_live_value *, carried, &region->start->needs) {
        LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(carried->value));
        LLVMValueRef value = recover(region, carried), variable = lw_variable(unit, LLVMTypeOf(value));
        LLVMBuildStore(unit->builder, value, variable);
        lw_map_set(unit->pool, &region->variable_of, carried->value, variable);
    }
    LLVMBuildBr(unit->builder, lw_map_get(&region->copy_of, region->start->block));
}

static void define(struct region *region, LLVMValueRef value, LLVMValueRef copy)
{
    LLVMValueRef variable = lw_map_get(&region->variable_of, value);
    if (variable)
        LLVMBuildStore(region->splitter->unit->builder, copy, variable);
    lw_map_set(region->splitter->unit->pool, &region->copy_of, value, copy);
}

static void copy_block(struct region *region, const struct lw_block *block)
{
    struct lw_unit *unit = region->splitter->unit;
    LLVMPositionBuilderAtEnd(unit->builder, lw_map_get(&region->copy_of, block));
    lw_each_phi(phi, block->ref)
        lw_map_set(unit->pool, &region->copy_of, phi, LLVMBuildPhi(unit->builder, LLVMTypeOf(phi), ""));
    lw_each_instruction(value, block->ref) {
        region->splitter->copied++;
        LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(value));
        if (lw_is_stop(lw_primitive_of(unit, value))) {
            build_stop(region, block, value);
            return;
        }
        if (LLVMIsAReturnInst(value)) {
            build_exit(region, NULL);
            return;
        }
        define(region, value,
               LLVMIsAPHINode(value) ? lw_map_get(&region->copy_of, value) : copy_instruction(region, value));
    }
}

static void connect_phis(const struct region *region, const struct lw_block *block)
{
    struct lw_unit *unit = region->splitter->unit;
    lw_each_phi(phi, block->ref)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMBasicBlockRef from = lw_map_get(&region->copy_of, LLVMGetIncomingBlock(phi, i));
            if (!from)
                continue;
            lw_build_before(unit, LLVMGetBasicBlockTerminator(from));
            LLVMValueRef value = value_here(region, LLVMGetIncomingValue(phi, i));
            LLVMAddIncoming(lw_map_get(&region->copy_of, phi), &value, &from, 1);
        }
}

static void add_block(struct region *region, const struct lw_block *block)
{
    struct lw_unit *unit = region->splitter->unit;
    if (lw_map_get(&region->copy_of, block))
        return;
    LLVMBasicBlockRef copy = lw_new_block(unit, "");
    lw_map_set(unit->pool, &region->copy_of, block, copy);
    lw_map_set(unit->pool, &region->copy_of, block->ref, copy);
    lw_list_add(unit->pool, &region->blocks, (void *)block);
}

/* A place changes only at a region's exits, so a value that comes from it need not go back. */
static void drop_needless_saves(const struct region *region)
{
    struct lw_unit *unit = region->splitter->unit;
    lw_each(LLVMValueRef, store, region->saves) {
        LLVMValueRef value = LLVMGetOperand(store, 0);
        while (LLVMIsAPHINode(value) && LLVMCountIncoming(value) == 1)
            value = LLVMGetIncomingValue(value, 0);
        if (!LLVMIsALoadInst(value))
            continue;
        LLVMValueRef from = lw_address_of(unit, value).root, to = lw_address_of(unit, store).root;
        if (lw_primitive_of(unit, from) == LW_PRIVATE_AT && lw_primitive_number(from) == lw_primitive_number(to))
            LLVMInstructionEraseFromParent(store);
    }
}

/* Blocks are copied in the order in which a walk from the start finds them, so a definition comes before each use that
 * it dominates in the region. The other uses are of values that are live at the start, which have variables. */
static LLVMValueRef build_region(struct splitter *splitter, const struct lw_start *start)
{
    struct lw_unit *unit = splitter->unit;
    unsigned count = LLVMCountParams(unit->kernel);
    LLVMTypeRef *types = LW_NEW(unit->pool, LLVMTypeRef, count);
    LLVMGetParamTypes(LLVMGlobalGetValueType(unit->kernel), types);
    struct region region = {.splitter = splitter, .start = start, .saves = &(struct lw_list){0}};
    region.function = LLVMAddFunction(unit->module, "lw.region", LLVMFunctionType(unit->i32, types, count, false));
    for (unsigned i = 0; i < count; i++)
        lw_map_set(unit->pool, &region.copy_of, LLVMGetParam(unit->kernel, i), LLVMGetParam(region.function, i));

    LLVMPositionBuilderAtEnd(unit->builder, LLVMAppendBasicBlockInContext(unit->context, region.function, ""));
    add_block(&region, start->block);
    region.remembers = unit->tracked || begins_at_pause(&region);
    lw_each(struct lw_block *, block, &region.blocks) {
        LLVMValueRef stop = lw_stop_of(unit, block);
        region.remembers |= stop && lw_primitive_of(unit, stop) != LW_BARRIER;
        for (unsigned i = 0; i < block->successor_count && (!stop || may_pass(&region, block, stop)); i++)
            add_block(&region, block->successors[i]);
    }
    build_start(&region);
    lw_each(struct lw_block *, block, &region.blocks)
        copy_block(&region, block);
    lw_each(struct lw_block *, block, &region.blocks)
        connect_phis(&region, block);
    lw_transform(unit, region.function, "mem2reg");
    drop_needless_saves(&region);
    lw_transform(unit, region.function, "early-cse,adce");
    return region.function;
}

/* The entry, the pauses and meetings, and the barriers. */
static struct lw_list number_starts(const struct splitter *splitter)
{
    struct lw_pool *pool = splitter->unit->pool;
    struct lw_list starts = {0};
    lw_list_add(pool, &starts, splitter->at_barriers->starts.items[0]);
    lw_each(struct lw_start *, start, &splitter->at_pauses->starts)
        lw_list_add(pool, &starts, start);
    for (unsigned i = 1; i < splitter->at_barriers->starts.count; i++)
        lw_list_add(pool, &starts, splitter->at_barriers->starts.items[i]);
    for (unsigned i = 0; i < starts.count; i++)
        ((struct lw_start *)starts.items[i])->index = i;
    return starts;
}

void lw_split_barriers(struct lw_unit *unit)
{
    if (!unit->has_barriers) {
        lw_list_add(unit->pool, &unit->regions, unit->kernel);
        return;
    }
    end_blocks_at_stops(unit);
    struct splitter splitter = {.unit = unit, .graph = lw_normalized_graph(unit, unit->kernel)};
    const struct lw_shapes *shapes = lw_find_group_shapes(unit, splitter.graph);
    lw_each(struct lw_block *, block, &splitter.graph->blocks) {
        LLVMValueRef stop = lw_stop_of(unit, block);
        unit->tracked |= stop && lw_primitive_of(unit, stop) == LW_BARRIER && !lw_is_full(shapes, block);
    }
    splitter.at_barriers = lw_find_live_values(shapes);
    splitter.at_pauses = lw_find_paused_values(splitter.at_barriers);
    unit->pauses = splitter.at_pauses->starts.count;
    assign_places(unit, splitter.at_barriers);
    assign_places(unit, splitter.at_pauses);
    if (unit->tracked || unit->pauses)
        splitter.resume_offset = lw_reserve_private(unit, 4, 4);
    struct lw_list starts = number_starts(&splitter);
    lw_each(struct lw_start *, start, &starts) {
        lw_list_add(unit->pool, &unit->regions, build_region(&splitter, start));
        if (splitter.copied > LARGEST_COPY) {
            lw_refuse(unit, "its barriers divide it into more than %d instructions", LARGEST_COPY);
            return;
        }
    }
}
