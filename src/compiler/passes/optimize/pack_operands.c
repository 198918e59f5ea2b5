/* Packing, as in a matrix library. What all rows of a tile load in a stretch of a blocked loop (block_loops.c) is
 * copied once into local memory, with the columns side by side. So it is transposed or gathered only once, and does not
 * evict itself whatever its pitch is.
 *
 *     for (k in stretch) sum += a[y][k] * b[x][k];
 * becomes
 *     if (holds[x] != stretch) { for (k in stretch) packed[k][x] = b[x][k]; holds[x] = stretch; }
 *     for (k in stretch) sum += a[y][k] * packed[k][x];
 *
 * Whoever comes first fills a column, with loads that it would have made anyway. It assumes that nothing writes what
 * they read, and that the work-items of a pack that share a column are in one row of the range or load the same: the
 * lanes must lie along dimension 0. */
#include "compiler/passes/optimize/pack_operands.h"

#include "compiler/analysis/address.h"
#include "compiler/analysis/loops.h"
#include "compiler/analysis/speculation.h"
#include "compiler/ir/peel.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/types.h"
#include "compiler/passes/passes.h"

enum { COLUMNS = LW_ROW_MULTIPLE, PLACE_BITS = 16 /* more than a tile has work-items */ };
enum { ROUND_BYTES = 64 }; /* the most that a column gets in one round */

struct lw_packing lw_plan_packing(const struct lw_shapes *shapes, const struct lw_block *header)
{
    struct lw_unit *unit = shapes->unit;
    struct lw_packing packing = {0};
    struct lw_list all = lw_instructions_in(unit, shapes->graph, header);
    bool has_rows = false, writes = false;
    lw_each(LLVMValueRef, value, &all) {
        has_rows |= lw_shape_of(shapes, value).by_row;
        writes |= lw_may_write_memory(value);
    }
    if (!has_rows || writes || !lw_is_enabled(unit, LW_OPT_PACK_OPERANDS))
        return packing;
    lw_each(LLVMValueRef, load, &all) {
        const struct lw_block *block = lw_block_of(shapes->graph, load);
        if (!LLVMIsALoadInst(load) || block->loop != header || !lw_dominates(block, header->latch) ||
            !lw_is_element(lw_lane_type(LLVMTypeOf(load))) || !lw_is_read_only(unit, load))
            continue;
        struct lw_shape shape = lw_shape_of(shapes, lw_pointer_of(load));
        bool is_in_order =
            lw_trace_lane_stride(shapes, lw_pointer_of(load)) == (int64_t)lw_size_of(unit, LLVMTypeOf(load));
        uint64_t bytes = packing.round_bytes + lw_size_of(unit, LLVMTypeOf(load));
        if (shape.by_row || !(shape.stride || shape.varying) || bytes > ROUND_BYTES ||
            (is_in_order && lw_lanes_of_type(LLVMTypeOf(load)) > 1))
            continue;
        lw_list_add(unit->pool, &packing.loads, load);
        packing.round_bytes = bytes;
        packing.saves_gathers |= !is_in_order;
    }
    return packing;
}

static LLVMValueRef add_array(struct lw_unit *unit, LLVMTypeRef element, uint64_t length)
{
    LLVMTypeRef type = LLVMArrayType2(element, length);
    LLVMValueRef array = LLVMAddGlobalInAddressSpace(unit->module, type, "lw.packed", LW_SPACE_LOCAL);
    LLVMSetInitializer(array, LLVMGetUndef(type));
    LLVMSetLinkage(array, LLVMInternalLinkage);
    return array;
}

static LLVMValueRef own_column(struct lw_unit *unit)
{
    return LLVMBuildAnd(unit->builder, lw_query(unit, LW_LOCAL_ID, 0), lw_int(unit->i64, COLUMNS - 1), "");
}

/* Of a component of the load, in the round at hand. */
static LLVMValueRef place_of(struct lw_unit *unit, LLVMValueRef array, LLVMValueRef load, LLVMValueRef round,
                             unsigned component)
{
    LLVMValueRef row = LLVMBuildMul(unit->builder, round,
                                    lw_int(unit->i64, (int64_t)lw_lanes_of_type(LLVMTypeOf(load)) * COLUMNS), "");
    LLVMValueRef first = lw_element_at(unit, lw_lane_type(LLVMTypeOf(load)), array,
                                       LLVMBuildAdd(unit->builder, row, own_column(unit), ""));
    return lw_element_at(unit, lw_lane_type(LLVMTypeOf(load)), first, lw_int(unit->i64, (int64_t)component * COLUMNS));
}

static void pass_through_array(struct lw_unit *unit, LLVMValueRef load, LLVMValueRef copy, const LLVMValueRef rounds[2],
                               unsigned length)
{
    LLVMTypeRef element = lw_lane_type(LLVMTypeOf(load));
    LLVMValueRef array = add_array(unit, element, (uint64_t)length * lw_lanes_of_type(LLVMTypeOf(load)) * COLUMNS);
    LLVMValueRef value = LLVMGetPoison(LLVMTypeOf(load));
    unsigned alignment = (unsigned)lw_size_of(unit, element);
    bool is_vector = lw_is_vector(LLVMTypeOf(load));
    for (unsigned i = 0; i < lw_lanes_of_type(LLVMTypeOf(load)); i++) {
        lw_build_after(unit, copy);
        LLVMValueRef part = is_vector ? LLVMBuildExtractElement(unit->builder, copy, lw_int(unit->i64, i), "") : copy;
        lw_store(unit, part, place_of(unit, array, load, rounds[1], i), alignment);
        lw_build_before(unit, load);
        part = lw_load(unit, element, place_of(unit, array, load, rounds[0], i), alignment);
        value = is_vector ? LLVMBuildInsertElement(unit->builder, value, part, lw_int(unit->i64, i), "") : part;
    }
    lw_replace(load, value);
}

/* Tells the stretch, and the work-items that share a column in a wide or deep tile. */
static LLVMValueRef label_of(struct lw_unit *unit, LLVMValueRef from)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef place = LLVMBuildMul(builder, lw_query(unit, LW_LOCAL_ID, 2), lw_query(unit, LW_LOCAL_SIZE, 0), "");
    place = LLVMBuildAdd(builder, place, lw_query(unit, LW_LOCAL_ID, 0), "");
    return LLVMBuildAdd(builder, LLVMBuildShl(builder, from, lw_int(unit->i64, PLACE_BITS), ""), place, "");
}

void lw_pack_operands(struct lw_unit *unit, const struct lw_packing *packing, const struct lw_stretched_loop *loop)
{
    enum { HEADER, EXITING, ROUND, LOADS };
    struct lw_list copies = {0};
    lw_list_add(unit->pool, &copies, LLVMBasicBlockAsValue(loop->blocks.items[0]));
    lw_list_add(unit->pool, &copies, loop->test);
    lw_list_add(unit->pool, &copies, loop->round);
    lw_each(LLVMValueRef, load, &packing->loads)
        lw_list_add(unit->pool, &copies, load);
    LLVMValueRef *copy = (LLVMValueRef *)copies.items, labels = add_array(unit, unit->i64, COLUMNS);
    lw_copy_loop((LLVMBasicBlockRef *)loop->blocks.items, loop->blocks.count, copy, copies.count);
    for (unsigned i = 0; i < packing->loads.count; i++)
        pass_through_array(unit, packing->loads.items[i], copy[LOADS + i], (LLVMValueRef[]){loop->round, copy[ROUND]},
                           loop->length);

    lw_build_at_entry(unit, unit->kernel);
    lw_store(unit, lw_int(unit->i64, -1), lw_element_at(unit, unit->i64, labels, own_column(unit)), 8);

    LLVMBasicBlockRef before = LLVMGetInstructionParent(loop->way_in), ready = lw_split_block(loop->way_in);
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(before);
    lw_build_before(unit, jump);
    LLVMBasicBlockRef filled = lw_new_block(unit, "filled");
    LLVMValueRef label = label_of(unit, loop->from), at = lw_element_at(unit, unit->i64, labels, own_column(unit));
    LLVMValueRef is_stale = LLVMBuildICmp(unit->builder, LLVMIntNE, lw_load(unit, unit->i64, at, 8), label, "");
    is_stale = lw_call_primitive(unit, LW_ANY_LANE, unit->i1, &is_stale, 1);
    lw_mark_unlikely(unit, LLVMBuildCondBr(unit->builder, is_stale, LLVMValueAsBasicBlock(copy[HEADER]), ready), 0);
    LLVMInstructionEraseFromParent(jump);
    LLVMSetSuccessor(copy[EXITING], loop->exit, filled);
    LLVMPositionBuilderAtEnd(unit->builder, filled);
    lw_store(unit, label, at, 8);
    LLVMBuildBr(unit->builder, ready);
    unit->is_packed = true;
}
