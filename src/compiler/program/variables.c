#include "compiler/program/variables.h"

#include "abi/launch.h"
#include "abi/limits.h"
#include "compiler/ir/module.h"
#include "compiler/result.h"

#include <llvm-c/Target.h>
#include <stdlib.h>

struct placement {
    uint64_t bytes;
    struct lw_buffer *log;
};

static const char offset_name[] = "lanewise.offset";

static unsigned kind_of(LLVMContextRef context, const char *name)
{
    return LLVMGetMDKindIDInContext(context, name, (unsigned)strlen(name));
}

/* The first operand of that metadata, or NULL. */
static LLVMValueRef note_on(LLVMValueRef variable, const char *name)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(variable));
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(variable, &count);
    LLVMValueRef note = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == kind_of(context, name))
            note = LLVMGetOperand(LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i)), 0);
    LLVMDisposeValueMetadataEntries(entries);
    return note;
}

bool lw_variable_offset(LLVMValueRef variable, uint64_t *offset)
{
    LLVMValueRef note = note_on(variable, offset_name);
    if (note)
        *offset = LLVMConstIntGetZExtValue(note);
    return note;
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
    LLVMGlobalSetMetadata(variable, kind_of(context, offset_name), LLVMMDNodeInContext2(context, &number, 1));
    return place_holders(placement, variable);
}

static bool list_for_host(LLVMValueRef variable, struct lw_program_info *info)
{
    LLVMValueRef note = note_on(variable, LW_HOST_NAME_METADATA);
    uint64_t offset;
    if (!note || !lw_variable_offset(variable, &offset))
        return true;
    struct lw_host_variable *list = reallocarray(info->host_variables, info->host_variable_count + 1, sizeof *list);
    if (!list)
        return false;
    unsigned length;
    const char *text = LLVMGetMDString(note, &length);
    char *name = strndup(text, length);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable));
    info->host_variables = list;
    list[info->host_variable_count++] =
        (struct lw_host_variable){name, offset, LLVMABISizeOfType(layout, LLVMGlobalGetValueType(variable))};
    return name;
}

bool lw_place_variables(LLVMModuleRef module, struct lw_program_info *info, struct lw_buffer *log)
{
    struct placement placement = {.log = log};
    lw_each_global(variable, module) {
        if (LLVMIsDeclaration(variable))
            return lw_reject(log, "variable '%s' is used but not defined", lw_symbol_of(variable));
        if (lw_space_of(variable) == LW_SPACE_GLOBAL && !place(&placement, variable))
            return false;
        if (!list_for_host(variable, info))
            return lw_reject(log, "out of memory");
    }
    info->variable_bytes = placement.bytes;
    return true;
}
