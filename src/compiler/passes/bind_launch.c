/* Replaces what is known about the launch with constants, and tells LLVM the ranges of the rest. */
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

enum { LARGEST_GROUP = 1 << 16 };

static void set_range(struct lw_unit *unit, LLVMValueRef call, int64_t lowest, int64_t end)
{
    LLVMValueRef bounds[] = {lw_int(LLVMTypeOf(call), lowest), lw_int(LLVMTypeOf(call), end)};
    lw_mark(unit, call, "range", bounds, 2);
}

/* LLVM assumes that a call leaves a noalias argument's memory alone unless it is given the pointer. */
static void show_shared_memory(struct lw_unit *unit, LLVMValueRef call, enum lw_primitive primitive)
{
    LLVMValueRef *pointers = LW_NEW(unit->pool, LLVMValueRef, LLVMCountParams(unit->kernel));
    unsigned count = 0;
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++)
        if (lw_has_attribute(unit->kernel, i + 1, "noalias") && !lw_has_attribute(unit->kernel, i + 1, "readonly"))
            pointers[count++] = LLVMGetParam(unit->kernel, i);
    lw_build_before(unit, call);
    lw_call_primitive(unit, primitive, unit->nothing, pointers, count);
    LLVMInstructionEraseFromParent(call);
}

static void bind_id(struct lw_unit *unit, LLVMValueRef call, uint64_t count)
{
    if (count == 1)
        lw_replace(call, lw_int(LLVMTypeOf(call), 0));
    else
        set_range(unit, call, 0, count ? (int64_t)count : LARGEST_GROUP);
}

static void bind(struct lw_unit *unit, LLVMValueRef call, enum lw_primitive primitive)
{
    const uint32_t *size = unit->local_size;
    uint64_t items = (uint64_t)size[0] * size[1] * size[2];
    switch (primitive) {
    case LW_LOCAL_SIZE:
    case LW_ENQUEUED_LOCAL_SIZE:
        if (items)
            lw_replace(call, lw_int(unit->i64, size[lw_primitive_number(call)]));
        else
            set_range(unit, call, 1, LARGEST_GROUP);
        break;
    case LW_LOCAL_ID:
        bind_id(unit, call, size[lw_primitive_number(call)]);
        break;
    case LW_LOCAL_LINEAR_ID:
        bind_id(unit, call, items);
        break;
    case LW_LANE:
        bind_id(unit, call, unit->lanes);
        break;
    case LW_LANES:
        lw_replace(call, lw_int(unit->i32, unit->lanes));
        break;
    case LW_GLOBAL_ID:
    case LW_GROUP_ID:
    case LW_GLOBAL_OFFSET:
    case LW_GLOBAL_SIZE:
    case LW_GROUP_COUNT:
        if (unit->flags & LW_CODE_SMALL_RANGE)
            set_range(unit, call, 0, LW_SMALL_LIMIT);
        break;
    case LW_BARRIER:
    case LW_LANE_BARRIER:
        if (items == 1)
            LLVMInstructionEraseFromParent(call);
        else
            show_shared_memory(unit, call, primitive);
        break;
    default:
        break;
    }
}

void lw_bind_launch(struct lw_unit *unit)
{
    struct lw_list all = lw_instructions(unit, unit->kernel);
    lw_each(LLVMValueRef, instruction, &all)
        bind(unit, instruction, lw_primitive_of(unit, instruction));
}
