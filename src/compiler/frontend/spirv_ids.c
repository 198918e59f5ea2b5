#include "compiler/frontend/spirv_ids.h"

#include "compiler/frontend/spirv_strip.h"
#include "compiler/ir/llvm_extra.h"
#include "compiler/ir/module.h"
#include "compiler/library/rewrite.h"
#include "compiler/library/types.h"
#include "compiler/result.h"

#include <llvm-c/Target.h>
#include <stdio.h>
#include <stdlib.h>

enum form { SIZES, SIZE, UINT, MASK };

/* What the variable holds. Three sizes take the room of four. */
static const struct {
    unsigned bits, count;
} forms[] = {[SIZES] = {64, 4}, [SIZE] = {64, 1}, [UINT] = {32, 1}, [MASK] = {32, 4}};

static const struct built_in {
    unsigned number;
    enum form form;
    const char *function;
} built_ins[] = {
    {24, SIZES, "get_num_groups"},
    {25, SIZES, "get_local_size"},
    {26, SIZES, "get_group_id"},
    {27, SIZES, "get_local_id"},
    {28, SIZES, "get_global_id"},
    {29, SIZE, "get_local_linear_id"},
    {30, UINT, "get_work_dim"},
    {31, SIZES, "get_global_size"},
    {32, SIZES, "get_enqueued_local_size"},
    {33, SIZES, "get_global_offset"},
    {34, SIZE, "get_global_linear_id"},
    {36, UINT, "get_sub_group_size"},
    {37, UINT, "get_max_sub_group_size"},
    {38, UINT, "get_num_sub_groups"},
    {39, UINT, "get_enqueued_num_sub_groups"},
    {40, UINT, "get_sub_group_id"},
    {41, UINT, "get_sub_group_local_id"},
    {4416, MASK, "get_sub_group_eq_mask"},
    {4417, MASK, "get_sub_group_ge_mask"},
    {4418, MASK, "get_sub_group_gt_mask"},
    {4419, MASK, "get_sub_group_le_mask"},
    {4420, MASK, "get_sub_group_lt_mask"},
};

struct reader {
    const struct built_in *built_in;
    LLVMBuilderRef builder;
    LLVMTargetDataRef layout;
    LLVMTypeRef i32, i64;
};

static LLVMValueRef build_whole(const struct reader *reader)
{
    enum form form = reader->built_in->form;
    const char *name = reader->built_in->function;
    char symbol[64];
    snprintf(symbol, sizeof symbol, "_Z%zu%s%c", strlen(name), name, form == SIZES ? 'j' : 'v');
    LLVMTypeRef element = forms[form].bits == 64 ? reader->i64 : reader->i32;
    if (form != SIZES)
        return lw_call_symbol(reader->builder, symbol, form == MASK ? LLVMVectorType(element, 4) : element, NULL, 0);
    LLVMValueRef whole = LLVMConstNull(LLVMVectorType(element, forms[form].count));
    for (unsigned dimension = 0; dimension < 3; dimension++) {
        LLVMValueRef number = lw_int(reader->i32, dimension);
        LLVMValueRef size = lw_call_symbol(reader->builder, symbol, element, &number, 1);
        whole = LLVMBuildInsertElement(reader->builder, whole, size, number, "");
    }
    return whole;
}

/* NULL if the variable is not made of such values. */
static LLVMValueRef build_load(const struct reader *reader, LLVMTypeRef type, LLVMValueRef offset)
{
    LLVMBuilderRef builder = reader->builder;
    unsigned bits = lw_lane_bits(type),
             all_bits = forms[reader->built_in->form].bits * forms[reader->built_in->form].count;
    if (bits < 8 || all_bits % bits)
        return NULL;
    LLVMTypeRef pieces = LLVMVectorType(lw_lane_type(type), all_bits / bits);
    LLVMValueRef whole = LLVMBuildBitCast(builder, build_whole(reader), pieces, "");
    LLVMValueRef first = LLVMBuildUDiv(builder, offset, lw_int(reader->i64, bits / 8), "");
    if (!lw_is_vector(type))
        return LLVMBuildExtractElement(builder, whole, first, "");
    LLVMValueRef value = LLVMConstNull(type);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef lane = lw_int(reader->i64, i);
        LLVMValueRef piece = LLVMBuildExtractElement(builder, whole, LLVMBuildAdd(builder, first, lane, ""), "");
        value = LLVMBuildInsertElement(builder, value, piece, lane, "");
    }
    return value;
}

/* NULL if it steps into a struct. */
static LLVMValueRef advance(const struct reader *reader, LLVMValueRef gep, LLVMValueRef offset)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (unsigned i = 1; i < lw_operand_count(gep); i++) {
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind)
            return NULL;
        type = i > 1 ? LLVMGetElementType(type) : type;
        LLVMValueRef index = LLVMBuildIntCast2(reader->builder, LLVMGetOperand(gep, i), reader->i64, true, "");
        LLVMValueRef step = lw_int(reader->i64, (int64_t)LLVMABISizeOfType(reader->layout, type));
        offset = LLVMBuildAdd(reader->builder, offset, LLVMBuildMul(reader->builder, index, step, ""), "");
    }
    return offset;
}

/* `pointer` lies `offset` bytes into the variable. */
static bool replace_reads(const struct reader *reader, LLVMValueRef pointer, LLVMValueRef offset)
{
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetFirstUse(pointer)) {
        LLVMValueRef user = LLVMGetUser(use), value = NULL;
        if (!LLVMIsAInstruction(user))
            return false;
        LLVMPositionBuilderBefore(reader->builder, user);
        if (LLVMIsALoadInst(user))
            value = build_load(reader, LLVMTypeOf(user), offset);
        else if (LLVMIsAGetElementPtrInst(user))
            value = advance(reader, user, offset);
        else if (LLVMIsABitCastInst(user) || LLVMIsAAddrSpaceCastInst(user))
            value = offset;
        if (!value || (!LLVMIsALoadInst(user) && !replace_reads(reader, user, value)))
            return false;
        if (LLVMIsALoadInst(user))
            LLVMReplaceAllUsesWith(user, value);
        LLVMInstructionEraseFromParent(user);
    }
    return true;
}

static bool define(struct reader *reader, LLVMValueRef variable, struct lw_buffer *log)
{
    unsigned long number = strtoul(lw_symbol_of(variable) + strlen(LW_SPIRV_ID_PREFIX), NULL, 10);
    reader->built_in = NULL;
    for (size_t i = 0; i < LW_COUNT(built_ins); i++)
        if (built_ins[i].number == number)
            reader->built_in = &built_ins[i];
    lw_expand_constant_users(variable);
    if (!reader->built_in && LLVMGetFirstUse(variable))
        return lw_reject(log, "the device does not support the SPIR-V BuiltIn %lu", number);
    if (reader->built_in && !replace_reads(reader, variable, lw_int(reader->i64, 0)))
        return lw_reject(log, "the SPIR-V BuiltIn %lu can only be read, and not passed on by its address", number);
    LLVMDeleteGlobal(variable);
    return true;
}

bool lw_define_spirv_ids(LLVMModuleRef module, struct lw_buffer *log)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    struct reader reader = {.builder = LLVMCreateBuilderInContext(context),
                            .layout = LLVMGetModuleDataLayout(module),
                            .i32 = LLVMInt32TypeInContext(context),
                            .i64 = LLVMInt64TypeInContext(context)};
    bool defined = true;
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module), next; defined && variable; variable = next) {
        next = LLVMGetNextGlobal(variable);
        if (strncmp(lw_symbol_of(variable), LW_SPIRV_ID_PREFIX, strlen(LW_SPIRV_ID_PREFIX)) == 0)
            defined = define(&reader, variable, log);
    }
    LLVMDisposeBuilder(reader.builder);
    return defined;
}
