/* Workgroup variables with a null initializer, which OpenCL C cannot have. Each kernel that reaches one begins with
 *
 *     if (get_local_linear_id() == 0) memset(&variable, 0, sizeof variable);
 *     barrier(CLK_LOCAL_MEM_FENCE);
 */
#include "compiler/frontend/spirv/reader.h"

/* Returns the block that the first work-item runs. */
static LLVMBasicBlockRef add_prologue(struct lw_spv_reader *r, LLVMValueRef kernel)
{
    LLVMBuilderRef builder = r->unit.builder;
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(kernel);
    LLVMValueRef first = LLVMGetFirstInstruction(entry);
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    LLVMBasicBlockRef rest = lw_split_block(first), zeroing = LLVMInsertBasicBlockInContext(r->unit.context, rest, "");
    lw_build_before(&r->unit, first);
    LW_SPV_CALL(r, "barrier", "u", r->unit.nothing, {lw_int(r->unit.i32, 1)});
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(entry));
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMValueRef id = lw_spv_call(r, "get_local_linear_id", "u", r->unit.i64, NULL, 0);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, id, ""), zeroing, rest);
    LLVMPositionBuilderAtEnd(builder, zeroing);
    LLVMBuildBr(builder, rest);
    return zeroing;
}

/* The variable, and the constants and functions that lead to it. */
static struct lw_list holders_of(struct lw_spv_reader *r, LLVMValueRef variable)
{
    struct lw_list holders = {0};
    struct lw_map seen = {0};
    lw_list_add(r->unit.pool, &holders, variable);
    lw_each(LLVMValueRef, holder, &holders)
        lw_each_use(use, holder) {
            LLVMValueRef user = LLVMGetUser(use);
            if (LLVMIsAInstruction(user))
                user = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
            if (lw_map_mark(r->unit.pool, &seen, user))
                lw_list_add(r->unit.pool, &holders, user);
        }
    return holders;
}

void lw_spv_zero_local_variables(struct lw_spv_reader *r)
{
    struct lw_map prologues = {0};
    lw_each(LLVMValueRef, variable, &r->zeroed) {
        struct lw_list holders = holders_of(r, variable);
        uint64_t size = LLVMABISizeOfType(r->unit.layout, LLVMGlobalGetValueType(variable));
        lw_each(LLVMValueRef, kernel, &holders) {
            if (!LLVMIsAFunction(kernel) || !lw_is_kernel_function(kernel))
                continue;
            if (!lw_map_get(&prologues, kernel))
                lw_map_set(r->unit.pool, &prologues, kernel, add_prologue(r, kernel));
            lw_build_before(&r->unit, LLVMGetBasicBlockTerminator(lw_map_get(&prologues, kernel)));
            LLVMBuildMemSet(r->unit.builder, variable, lw_int(r->unit.i8, 0), lw_int(r->unit.i64, (int64_t)size), 1);
        }
    }
}
