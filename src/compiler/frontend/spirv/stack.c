/* The lifetimes of private variables, and arrays of variable length.
 *
 * The pipeline must know the size of private memory. So an array whose length is no constant lies in an arena of its
 * function, and to save and restore memory is to read and set the arena's top. */
#include "abi/limits.h"
#include "compiler/frontend/spirv/reader.h"

enum { ARENA_BYTES = 64 << 10, ARENA_ALIGNMENT = 128 };

/* Those of a part of a variable are dropped. From LLVM 22 on the markers have no size. */
static LLVMValueRef lifetime(struct lw_spv_reader *r)
{
    LLVMValueRef variable = lw_spv_operand(r, 0, LW_SPV_POINTER);
    uint32_t size = lw_spv_word(r, 1);
    if (!LLVMIsAAllocaInst(variable) || (size && size < lw_variable_size(&r->unit, variable)))
        return NULL;
    const char *name = r->now.rule->name;
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    unsigned count = LLVMCountParamTypes(LLVMIntrinsicGetType(r->unit.context, id, &r->unit.pointer, 1));
    LLVMValueRef arguments[] = {lw_int(r->unit.i64, (int64_t)lw_variable_size(&r->unit, variable)), variable};
    return lw_overloaded_intrinsic(&r->unit, name, &r->unit.pointer, 1, arguments + LW_COUNT(arguments) - count, count);
}

/* A variable with the number of bytes in use. */
static LLVMValueRef arena_top(struct lw_spv_reader *r)
{
    struct lw_spv_function *function = r->function;
    if (!function->arena_top) {
        LLVMBasicBlockRef here = LLVMGetInsertBlock(r->unit.builder);
        function->arena_top = lw_variable(&r->unit, r->unit.i64);
        LLVMPositionBuilderBefore(r->unit.builder,
                                  LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function->id->value)));
        LLVMBuildStore(r->unit.builder, lw_int(r->unit.i64, 0), function->arena_top);
        LLVMPositionBuilderAtEnd(r->unit.builder, here);
    }
    return function->arena_top;
}

static void fail_launch_unless(struct lw_spv_reader *r, LLVMValueRef fits)
{
    static const char message[] = "a function's arrays of variable length need more than 64 KiB";
    LLVMBasicBlockRef full = lw_new_block(&r->unit, ""), rest = lw_new_block(&r->unit, "");
    lw_branch_likely(&r->unit, fits, rest, full);
    LLVMPositionBuilderAtEnd(r->unit.builder, full);
    LLVMValueRef text = lw_spv_home_of(r, LLVMConstStringInContext2(r->unit.context, message, strlen(message), false));
    LLVMTypeRef type = LLVMFunctionType(r->unit.nothing, (LLVMTypeRef[]){LLVMTypeOf(text)}, 1, false);
    lw_spv_build_call(r, lw_spv_declare(r, "__lanewise_fail_launch", type), &text, 1);
    lw_overloaded_intrinsic(&r->unit, "llvm.trap", NULL, 0, NULL, 0);
    LLVMBuildUnreachable(r->unit.builder);
    LLVMPositionBuilderAtEnd(r->unit.builder, rest);
}

static LLVMValueRef take_from_arena(struct lw_spv_reader *r, LLVMValueRef count, uint64_t size, unsigned alignment)
{
    LLVMBuilderRef builder = r->unit.builder;
    LLVMTypeRef i64 = r->unit.i64;
    if (alignment > ARENA_ALIGNMENT)
        return lw_spv_defer(r, "an alignment of more than 128 bytes");
    if (!r->function->arena) {
        r->function->arena = lw_variable(&r->unit, LLVMArrayType2(r->unit.i8, ARENA_BYTES));
        LLVMSetAlignment(r->function->arena, ARENA_ALIGNMENT);
    }
    LLVMValueRef start = LLVMBuildAdd(builder, lw_read(&r->unit, arena_top(r)), lw_int(i64, alignment - 1), "");
    start = LLVMBuildAnd(builder, start, lw_int(i64, -(int64_t)alignment), "");
    count = lw_intrinsic2(&r->unit, "llvm.umin", count, lw_int(i64, ARENA_BYTES + 1));
    LLVMValueRef end = LLVMBuildAdd(builder, start, LLVMBuildMul(builder, count, lw_int(i64, (int64_t)size), ""), "");
    fail_launch_unless(r, LLVMBuildICmp(builder, LLVMIntULE, end, lw_int(i64, ARENA_BYTES), ""));
    LLVMBuildStore(builder, end, arena_top(r));
    return lw_element_at(&r->unit, r->unit.i8, r->function->arena, start);
}

/* One of constant length is a plain variable, if it is made once or given back before it is made again. */
static LLVMValueRef array(struct lw_spv_reader *r)
{
    bool is_untyped = r->now.opcode == LW_OP_UNTYPED_VARIABLE_LENGTH_ARRAY;
    lw_spv_require(r, r->now.type->value == r->unit.pointer, "its type is no pointer to Function storage");
    const struct lw_spv_type *element =
        is_untyped ? lw_spv_id(r, 0, LW_SPV_TYPE)->type : lw_spv_element(r, r->now.type);
    LLVMValueRef count = lw_spv_unsigned(r, is_untyped, r->unit.i64);
    uint64_t size = lw_spv_size(r, element);
    unsigned alignment = lw_spv_alignment(r, r->now.result, element->stored);
    if (!LLVMIsAConstantInt(count) || (r->block != r->function->labels.items[0] && !r->function->saves_memory))
        return take_from_arena(r, count, size, alignment);
    uint64_t length = LW_MIN(LLVMConstIntGetZExtValue(count), LW_MAX_PRIVATE_BYTES / LW_MAX(size, 1) + 1);
    LLVMValueRef variable = lw_variable(&r->unit, LLVMArrayType2(element->stored, length));
    LLVMSetAlignment(variable, alignment);
    lw_spv_name_local(r, r->now.result, variable);
    return variable;
}

static LLVMValueRef save_memory(struct lw_spv_reader *r)
{
    r->function->saves_memory = true;
    return LLVMBuildIntToPtr(r->unit.builder, lw_read(&r->unit, arena_top(r)), lw_spv_result(r, LW_SPV_POINTER), "");
}

static LLVMValueRef restore_memory(struct lw_spv_reader *r)
{
    LLVMValueRef top = LLVMBuildPtrToInt(r->unit.builder, lw_spv_operand(r, 0, LW_SPV_POINTER), r->unit.i64, "");
    return LLVMBuildStore(r->unit.builder, top, arena_top(r));
}

const struct lw_spv_rule lw_spv_stack_rules[] = {
    {SpvOpLifetimeStart, lifetime, .name = "llvm.lifetime.start"},
    {SpvOpLifetimeStop, lifetime, .name = "llvm.lifetime.end"},
    {SpvOpVariableLengthArrayINTEL, array},
    {LW_OP_UNTYPED_VARIABLE_LENGTH_ARRAY, array},
    {SpvOpSaveMemoryINTEL, save_memory},
    {SpvOpRestoreMemoryINTEL, restore_memory},
    {0},
};
