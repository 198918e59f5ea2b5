/* The wide forms of the functions that stay calls. Each takes a vector for an argument that varies and else the first
 * lane's value, and then what it needs of its caller's frame. Its own private memory is on the stack. */
#include "compiler/ir/calls.h"
#include "compiler/vectorize/widen.h"

#include <llvm-c/DebugInfo.h>

enum { PRIVATE_MEMORY, RESULTS, MASK }; /* the parameters after its own; the mask is a bit a lane */

/* Where one component of a result lies among the others. */
static uint64_t result_offset(const struct lw_unit *unit, unsigned component)
{
    return component * LW_ROUND_UP(unit->result_bytes * LW_MAX_LANES, LW_ALIGNMENT);
}

static LLVMValueRef results_of(struct lw_widener *w)
{
    if (!w->frame->results) {
        w->frame->results =
            lw_variable(w->unit, LLVMArrayType2(w->unit->i8, result_offset(w->unit, w->unit->most_results)));
        LLVMSetAlignment(w->frame->results, LW_ALIGNMENT);
    }
    return w->frame->results;
}

static LLVMValueRef wide_form(struct lw_unit *unit, struct lw_callee *callee)
{
    if (callee->wide)
        return callee->wide;
    unsigned count = LLVMCountParams(callee->function);
    LLVMTypeRef *types = LW_NEW(unit->pool, LLVMTypeRef, count + MASK + 1);
    for (unsigned i = 0; i < count; i++) {
        types[i] = LLVMTypeOf(LLVMGetParam(callee->function, i));
        types[i] = callee->parameters[i].varying ? LLVMVectorType(types[i], callee->shapes->pack.lanes) : types[i];
    }
    types[count + PRIVATE_MEMORY] = types[count + RESULTS] = unit->pointer;
    types[count + MASK] = LLVMIntTypeInContext(unit->context, callee->shapes->pack.lanes);
    LLVMTypeRef type = LLVMFunctionType(unit->nothing, types, count + MASK + callee->masked, false);
    return callee->wide = lw_succeed_function(unit, callee->function, type);
}

void lw_widen_call(struct lw_widener *w, LLVMValueRef call, struct lw_callee *callee)
{
    lw_assert(w->unit, w->parts == 1 && w->lanes == callee->shapes->pack.lanes, "a wide function takes one vector");
    unsigned count = lw_operand_count(call);
    LLVMValueRef wide = wide_form(w->unit, callee), *arguments = LW_NEW(w->unit->pool, LLVMValueRef, count + MASK + 1);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = (callee->parameters[i].varying ? lw_vector : lw_scalar)(w, LLVMGetOperand(call, i), 0);
    arguments[count + PRIVATE_MEMORY] = w->frame->private_memory;
    arguments[count + RESULTS] = results_of(w);
    arguments[count + MASK] = lw_mask_bits(w, lw_mask(w, 0));
    LLVMBuildCall2(w->builder, LLVMGlobalGetValueType(wide), wide, arguments, LLVMCountParams(wide), "");
}

void lw_widen_result(struct lw_widener *w, LLVMValueRef call, enum lw_primitive primitive)
{
    unsigned component = lw_primitive_number(call) % w->unit->most_results;
    LLVMValueRef at = lw_offset(w->unit, results_of(w), (int64_t)result_offset(w->unit, component));
    if (primitive == LW_GIVE)
        lw_store(w->unit, lw_vector(w, LLVMGetOperand(call, 1), 0), at, 1);
    else
        lw_new_forms(w, call)[0] =
            lw_load(w->unit, lw_varies(w, call) ? lw_wide_type(w, LLVMTypeOf(call)) : LLVMTypeOf(call), at, 1);
}

LLVMValueRef lw_stack_scratch(struct lw_unit *unit, uint64_t bytes)
{
    LLVMValueRef memory = lw_variable(unit, LLVMArrayType2(unit->i8, bytes + 2UL * LW_SCRATCH_MARGIN));
    LLVMSetAlignment(memory, LW_ALIGNMENT);
    /* LLVM would take what nothing has stored for undefined. */
    return lw_offset(unit, lw_conceal(unit, memory), LW_SCRATCH_MARGIN);
}

static void widen_callee(struct lw_unit *unit, struct lw_frame *outer, struct lw_callee *callee)
{
    LLVMValueRef wide = callee->wide, mask = NULL;
    unsigned count = LLVMCountParams(callee->function);
    LLVMMetadataRef subprogram = LLVMGetSubprogram(wide);
    LLVMPositionBuilderAtEnd(unit->builder, LLVMAppendBasicBlockInContext(unit->context, wide, ""));
    LLVMSetCurrentDebugLocation2(
        unit->builder, subprogram ? LLVMDIBuilderCreateDebugLocation(unit->context, 0, 0, subprogram, NULL) : NULL);
    struct lw_frame frame = {.arguments = LW_NEW(unit->pool, LLVMValueRef, LLVMCountParams(wide)),
                             .results = LLVMGetParam(wide, count + RESULTS)};
    LLVMGetParams(wide, frame.arguments);
    frame.private_memory = callee->item_bytes ? lw_stack_scratch(unit, callee->item_bytes * callee->shapes->pack.lanes)
                                              : LLVMGetParam(wide, count + PRIVATE_MEMORY);
    if (callee->masked)
        mask = LLVMBuildBitCast(unit->builder, LLVMGetParam(wide, count + MASK),
                                LLVMVectorType(unit->i1, callee->shapes->pack.lanes), "");
    struct lw_pack_site site = {.masks = mask ? &mask : NULL, .done = lw_new_block(unit, "done"), .explains = true};
    lw_widen_pack(&frame, callee->shapes, &site);
    LLVMPositionBuilderAtEnd(unit->builder, site.done);
    LLVMBuildRetVoid(unit->builder);
    outer->gathers += frame.gathers;
}

void lw_widen_callees(struct lw_unit *unit, struct lw_frame *frame)
{
    lw_each(struct lw_callee *, callee, &unit->callees)
        if (callee->wide)
            widen_callee(unit, frame, callee);
    unit->callees.count = 0;
    unit->callee_of = (struct lw_map){0};
}
