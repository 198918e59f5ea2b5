/* Replaces what is known about the launch with constants, and tells LLVM the ranges of the rest. */
#include "abi/sub_group_size.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

/* LLVM assumes that a call leaves a noalias argument's memory alone unless it is given the pointer. */
static void show_shared_memory(struct lw_unit *unit, LLVMValueRef call, enum lw_primitive primitive)
{
    LLVMValueRef *pointers = LW_NEW(unit->pool, LLVMValueRef, LLVMCountParams(unit->kernel));
    unsigned count = 0;
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++)
        if (lw_has_attribute(unit->kernel, i + 1, "noalias") && !lw_has_attribute(unit->kernel, i + 1, "readonly"))
            pointers[count++] = LLVMGetParam(unit->kernel, i);
    lw_call_primitive(unit, primitive, unit->nothing, pointers, count);
    LLVMInstructionEraseFromParent(call);
}

static void bind(struct lw_unit *unit, LLVMValueRef call, enum lw_primitive primitive)
{
    bool is_alone = unit->local_size[0] * unit->local_size[1] * unit->local_size[2] == 1;
    lw_build_before(unit, call);
    if (lw_is_size(primitive)) {
        if (LLVMTypeOf(call) == unit->i64)
            lw_replace(call, lw_query(unit, primitive, lw_operand_count(call) ? lw_primitive_number(call) : 0));
        return;
    }
    if (primitive == LW_REQUIRED_LANES)
        lw_replace(call, lw_int(unit->i32, lw_sub_group_size(unit->job->kernel, 0)));
    else if (primitive == LW_LANES || (primitive == LW_LANE && unit->lanes == 1))
        lw_replace(call, lw_int(unit->i32, primitive == LW_LANES ? unit->lanes : 0));
    else if ((primitive == LW_BARRIER || primitive == LW_LANE_BARRIER) && is_alone)
        LLVMInstructionEraseFromParent(call);
    else if (primitive == LW_BARRIER || primitive == LW_LANE_BARRIER)
        show_shared_memory(unit, call, primitive);
}

void lw_bind_launch(struct lw_unit *unit)
{
    struct lw_list functions = lw_definitions(unit);
    lw_each(LLVMValueRef, function, &functions) {
        struct lw_list all = lw_instructions(unit, function);
        lw_each(LLVMValueRef, instruction, &all)
            bind(unit, instruction, lw_primitive_of(unit, instruction));
    }
}
