/* The builders of ir.h. */
#include "compiler/ir/ir.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

LLVMValueRef lw_int(LLVMTypeRef type, int64_t number)
{
    if (lw_is_vector(type))
        return lw_ramp(LLVMGetElementType(type), LLVMGetVectorSize(type), number, 0);
    return LLVMConstInt(type, (uint64_t)number, true);
}

LLVMValueRef lw_ramp(LLVMTypeRef element, unsigned lanes, int64_t first, int64_t step)
{
    LLVMValueRef numbers[lanes];
    for (unsigned i = 0; i < lanes; i++)
        numbers[i] = LLVMConstInt(element, (uint64_t)first + i * (uint64_t)step, true);
    return LLVMConstVector(numbers, lanes);
}

void lw_build_before(struct lw_unit *unit, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(unit->builder, instruction);
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(instruction));
}

void lw_build_after(struct lw_unit *unit, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(unit->builder, LLVMIsAPHINode(instruction)
                                                 ? lw_first_after_phis(LLVMGetInstructionParent(instruction))
                                                 : LLVMGetNextInstruction(instruction));
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(instruction));
}

void lw_build_at_entry(struct lw_unit *unit, LLVMValueRef function)
{
    lw_build_before(unit, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
}

LLVMBasicBlockRef lw_new_block(struct lw_unit *unit, const char *name)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(unit->builder));
    return LLVMAppendBasicBlockInContext(unit->context, function, name);
}

LLVMValueRef lw_variable(struct lw_unit *unit, LLVMTypeRef type)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(LLVMGetInsertBlock(unit->builder)));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(unit->context);
    LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef variable = LLVMBuildAlloca(builder, type, "");
    LLVMDisposeBuilder(builder);
    return variable;
}

LLVMValueRef lw_read(struct lw_unit *unit, LLVMValueRef variable)
{
    return LLVMBuildLoad2(unit->builder, LLVMGetAllocatedType(variable), variable, "");
}

LLVMValueRef lw_conceal(struct lw_unit *unit, LLVMValueRef value)
{
    LLVMValueRef variable = lw_variable(unit, LLVMTypeOf(value));
    LLVMSetVolatile(LLVMBuildStore(unit->builder, value, variable), true);
    value = lw_read(unit, variable);
    LLVMSetVolatile(value, true);
    return value;
}

LLVMValueRef lw_load(struct lw_unit *unit, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment)
{
    LLVMValueRef load = LLVMBuildLoad2(unit->builder, type, pointer, "");
    LLVMSetAlignment(load, alignment);
    return load;
}

LLVMValueRef lw_store(struct lw_unit *unit, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment)
{
    LLVMValueRef store = LLVMBuildStore(unit->builder, value, pointer);
    LLVMSetAlignment(store, alignment);
    return store;
}

LLVMValueRef lw_element_at(struct lw_unit *unit, LLVMTypeRef element, LLVMValueRef pointer, LLVMValueRef index)
{
    return LLVMBuildGEP2(unit->builder, element, pointer, &index, 1, "");
}

LLVMValueRef lw_align_up(struct lw_unit *unit, LLVMValueRef pointer, uint64_t alignment)
{
    LLVMValueRef lack = LLVMBuildNeg(unit->builder, LLVMBuildPtrToInt(unit->builder, pointer, unit->i64, ""), "");
    lack = LLVMBuildAnd(unit->builder, lack, lw_int(unit->i64, (int64_t)alignment - 1), "");
    return lw_element_at(unit, unit->i8, pointer, lack);
}

LLVMValueRef lw_offset(struct lw_unit *unit, LLVMValueRef pointer, int64_t bytes)
{
    return bytes ? lw_element_at(unit, unit->i8, pointer, lw_int(unit->i64, bytes)) : pointer;
}

LLVMValueRef lw_splat(struct lw_unit *unit, LLVMValueRef value, unsigned lanes)
{
    LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), lanes));
    LLVMValueRef first = LLVMBuildInsertElement(unit->builder, empty, value, lw_int(unit->i64, 0), "");
    return LLVMBuildShuffleVector(unit->builder, first, empty, LLVMConstNull(LLVMVectorType(unit->i32, lanes)), "");
}

LLVMValueRef lw_shuffle(struct lw_unit *unit, LLVMValueRef a, LLVMValueRef b, const int *picks, unsigned count)
{
    LLVMValueRef *lanes = LW_NEW(unit->pool, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = picks[i] < 0 ? LLVMGetPoison(unit->i32) : lw_int(unit->i32, picks[i]);
    return LLVMBuildShuffleVector(unit->builder, a, b ? b : LLVMGetPoison(LLVMTypeOf(a)), LLVMConstVector(lanes, count),
                                  "");
}

LLVMValueRef lw_concatenate(struct lw_unit *unit, const LLVMValueRef *vectors, unsigned count)
{
    if (count == 1)
        return vectors[0];
    unsigned half = 1U << (31 - __builtin_clz(count - 1));
    LLVMValueRef low = lw_concatenate(unit, vectors, half), high = lw_concatenate(unit, vectors + half, count - half);
    unsigned length = LLVMGetVectorSize(LLVMTypeOf(low)), filled = LLVMGetVectorSize(LLVMTypeOf(high));
    int *picks = LW_NEW(unit->pool, int, 2 * (size_t)length);
    for (unsigned i = 0; i < 2 * length; i++)
        picks[i] = i < filled ? (int)i : -1;
    high = filled < length ? lw_shuffle(unit, high, NULL, picks, length) : high;
    for (unsigned i = 0; i < 2 * length; i++)
        picks[i] = (int)i;
    return lw_shuffle(unit, low, high, picks, 2 * length);
}

LLVMValueRef lw_reinterpret(struct lw_unit *unit, LLVMValueRef value, LLVMTypeRef type)
{
    if (LLVMTypeOf(value) == type)
        return value;
    if (lw_holds_pointers(LLVMTypeOf(value)))
        value = LLVMBuildPtrToInt(unit->builder, value, lw_type_like(LLVMTypeOf(value), unit->i64), "");
    if (!lw_holds_pointers(type))
        return LLVMBuildBitCast(unit->builder, value, type, "");
    value = LLVMBuildBitCast(unit->builder, value, lw_type_like(type, unit->i64), "");
    return LLVMBuildIntToPtr(unit->builder, value, type, "");
}

LLVMValueRef lw_call(struct lw_unit *unit, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                     unsigned count)
{
    LLVMTypeRef *types = LW_NEW(unit->pool, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    return LLVMBuildCall2(unit->builder, type, function ? function : LLVMAddFunction(unit->module, name, type),
                          arguments, count, "");
}

LLVMValueRef lw_overloaded_intrinsic(struct lw_unit *unit, const char *name, LLVMTypeRef *overloads,
                                     unsigned overload_count, LLVMValueRef *arguments, unsigned count)
{
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    overload_count = LLVMIntrinsicIsOverloaded(id) ? overload_count : 0;
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(unit->module, id, overloads, overload_count);
    return LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
}

LLVMValueRef lw_intrinsic(struct lw_unit *unit, const char *name, LLVMValueRef *arguments, unsigned count)
{
    return lw_overloaded_intrinsic(unit, name, (LLVMTypeRef[]){LLVMTypeOf(arguments[0])}, 1, arguments, count);
}

LLVMValueRef lw_intrinsic2(struct lw_unit *unit, const char *name, LLVMValueRef a, LLVMValueRef b)
{
    return lw_intrinsic(unit, name, (LLVMValueRef[]){a, b}, 2);
}

LLVMValueRef lw_build_choice(struct lw_unit *unit, const LLVMValueRef *elements, unsigned count, LLVMValueRef index)
{
    if (count == 1)
        return elements[0];
    unsigned half = 1U << (31 - __builtin_clz(count - 1));
    LLVMValueRef low = lw_build_choice(unit, elements, half, index);
    LLVMValueRef high = lw_build_choice(unit, elements + half, count - half, index);
    LLVMValueRef bit = LLVMBuildAnd(unit->builder, index, lw_int(LLVMTypeOf(index), half), "");
    return LLVMBuildSelect(unit->builder, LLVMBuildIsNull(unit->builder, bit, ""), low, high, "");
}

void lw_mark_odds(struct lw_unit *unit, LLVMValueRef branch, unsigned successor, unsigned against)
{
    static const char kind[] = "branch_weights";
    LLVMValueRef weights[] = {LLVMMDStringInContext(unit->context, kind, sizeof kind - 1), lw_int(unit->i32, against),
                              lw_int(unit->i32, against)};
    weights[1 + successor] = lw_int(unit->i32, 1);
    lw_mark(unit, branch, "prof", weights, LW_COUNT(weights));
}

void lw_mark_unlikely(struct lw_unit *unit, LLVMValueRef branch, unsigned successor)
{
    lw_mark_odds(unit, branch, successor, 1000);
}

void lw_branch_likely(struct lw_unit *unit, LLVMValueRef condition, LLVMBasicBlockRef likely, LLVMBasicBlockRef rare)
{
    lw_mark_unlikely(unit, LLVMBuildCondBr(unit->builder, condition, likely, rare), 1);
}

void lw_mark(struct lw_unit *unit, LLVMValueRef instruction, const char *kind, LLVMValueRef *values, unsigned count)
{
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(unit->context, kind, (unsigned)strlen(kind)),
                    LLVMMDNodeInContext(unit->context, values, count));
}

LLVMValueRef lw_build_operation(struct lw_unit *unit, LLVMValueRef model, LLVMTypeRef type,
                                const LLVMValueRef *operands)
{
    LLVMOpcode opcode = lw_opcode(model);
    LLVMValueRef a = operands[0];
    if (LLVMIsACastInst(model)) {
        /* x86 converts signed numbers only. */
        opcode = opcode == LLVMUIToFP && LLVMGetNNeg(model) ? LLVMSIToFP : opcode;
        return LLVMBuildCast(unit->builder, opcode, a, type, "");
    }
    if (opcode == LLVMFNeg || opcode == LLVMFreeze)
        return opcode == LLVMFNeg ? LLVMBuildFNeg(unit->builder, a, "") : LLVMBuildFreeze(unit->builder, a, "");
    if (opcode == LLVMICmp)
        return LLVMBuildICmp(unit->builder, LLVMGetICmpPredicate(model), a, operands[1], "");
    if (opcode == LLVMFCmp)
        return LLVMBuildFCmp(unit->builder, LLVMGetFCmpPredicate(model), a, operands[1], "");
    return LLVMBuildBinOp(unit->builder, opcode, a, operands[1], "");
}

void lw_replace(LLVMValueRef instruction, LLVMValueRef value)
{
    LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

void lw_add_attribute(struct lw_unit *unit, LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                      uint64_t value)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, index, LLVMCreateEnumAttribute(unit->context, kind, value));
}

void lw_remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    if (LLVMIsACallInst(function))
        LLVMRemoveCallSiteEnumAttribute(function, index, kind);
    else
        LLVMRemoveEnumAttributeAtIndex(function, index, kind);
}

struct lw_counted_loop lw_begin_loop(struct lw_unit *unit, LLVMValueRef first)
{
    LLVMBasicBlockRef before = LLVMGetInsertBlock(unit->builder), head = lw_new_block(unit, "loop");
    LLVMBuildBr(unit->builder, head);
    LLVMPositionBuilderAtEnd(unit->builder, head);
    LLVMValueRef index = LLVMBuildPhi(unit->builder, LLVMTypeOf(first), "");
    LLVMAddIncoming(index, &first, &before, 1);
    return (struct lw_counted_loop){head, index};
}

void lw_end_loop(struct lw_unit *unit, struct lw_counted_loop loop, int64_t step, LLVMValueRef end)
{
    lw_end_loop_by(unit, loop, lw_int(LLVMTypeOf(end), step), end);
}

void lw_end_loop_by(struct lw_unit *unit, struct lw_counted_loop loop, LLVMValueRef step, LLVMValueRef end)
{
    LLVMBasicBlockRef last = LLVMGetInsertBlock(unit->builder), after = lw_new_block(unit, "after");
    LLVMValueRef next = LLVMBuildNSWAdd(unit->builder, loop.index, step, "");
    LLVMAddIncoming(loop.index, &next, &last, 1);
    LLVMBuildCondBr(unit->builder, LLVMBuildICmp(unit->builder, LLVMIntSLT, next, end, ""), loop.head, after);
    LLVMPositionBuilderAtEnd(unit->builder, after);
}

LLVMValueRef lw_advance(struct lw_unit *unit, LLVMValueRef first, LLVMValueRef step, LLVMValueRef rounds)
{
    LLVMValueRef count = LLVMBuildIntCast2(unit->builder, rounds, LLVMTypeOf(step), false, "");
    LLVMValueRef distance = LLVMBuildMul(unit->builder, count, step, "");
    if (lw_is_pointer(LLVMTypeOf(first)))
        return lw_element_at(unit, unit->i8, first, distance);
    return LLVMBuildAdd(unit->builder, first, distance, "");
}
