#include "compiler/program/variables.h"

#include "abi/launch.h"
#include "abi/limits.h"
#include "compiler/ir/module.h"
#include "compiler/result.h"

#include <llvm-c/Target.h>

struct placement {
    uint64_t bytes;
    struct lw_buffer *log;
};

static unsigned offset_kind(LLVMContextRef context)
{
    static const char name[] = "lanewise.offset";
    return LLVMGetMDKindIDInContext(context, name, sizeof name - 1);
}

bool lw_variable_offset(LLVMValueRef variable, uint64_t *offset)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(variable));
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(variable, &count);
    bool placed = false;
    for (unsigned i = 0; i < count; i++) {
        if (LLVMValueMetadataEntriesGetKind(entries, i) == offset_kind(context)) {
            LLVMValueRef node = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i));
            *offset = LLVMConstIntGetZExtValue(LLVMGetOperand(node, 0));
            placed = true;
        }
    }
    LLVMDisposeValueMetadataEntries(entries);
    return placed;
}

bool lw_holds_placed_address(LLVMValueRef constant)
{
    uint64_t offset;
    if (LLVMIsAGlobalValue(constant))
        return LLVMIsAGlobalVariable(constant) && lw_variable_offset(constant, &offset);
    for (int i = 0; i < LLVMGetNumOperands(constant); i++)
        if (lw_holds_placed_address(LLVMGetOperand(constant, (unsigned)i)))
            return true;
    return false;
}

static bool place(struct placement *placement, LLVMValueRef variable);

static bool place_holders(struct placement *placement, LLVMValueRef constant)
{
    for (LLVMUseRef use = LLVMGetFirstUse(constant); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAConstant(user) &&
            !(LLVMIsAGlobalVariable(user) ? place(placement, user) : place_holders(placement, user)))
            return false;
    }
    return true;
}

static bool place(struct placement *placement, LLVMValueRef variable)
{
    uint64_t offset;
    if (lw_variable_offset(variable, &offset))
        return true;
    LLVMModuleRef module = LLVMGetGlobalParent(variable);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    unsigned long long size = LLVMABISizeOfType(layout, LLVMGlobalGetValueType(variable));
    unsigned alignment = LLVMPreferredAlignmentOfGlobal(layout, variable);
    if (size > LW_MAX_VARIABLE_BYTES)
        return lw_reject(placement->log, "variable '%s' has %llu bytes, and the limit is %d", lw_symbol_of(variable),
                         size, LW_MAX_VARIABLE_BYTES);
    if (alignment > LW_ALIGNMENT)
        return lw_reject(placement->log, "variable '%s' is aligned to %u bytes, and the limit is %d",
                         lw_symbol_of(variable), alignment, LW_ALIGNMENT);
    offset = LW_ROUND_UP(placement->bytes, alignment);
    placement->bytes = offset + LW_MAX(size, 1);
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMMetadataRef number = LLVMValueAsMetadata(LLVMConstInt(LLVMInt64TypeInContext(context), offset, false));
    LLVMGlobalSetMetadata(variable, offset_kind(context), LLVMMDNodeInContext2(context, &number, 1));
    return place_holders(placement, variable);
}

bool lw_place_variables(LLVMModuleRef module, uint64_t *bytes, struct lw_buffer *log)
{
    struct placement placement = {.log = log};
    lw_each_global(variable, module) {
        if (LLVMIsDeclaration(variable))
            return lw_reject(log, "variable '%s' is used but not defined", lw_symbol_of(variable));
        if (lw_space_of(variable) == LW_SPACE_GLOBAL && !place(&placement, variable))
            return false;
    }
    *bytes = placement.bytes;
    return true;
}
