/* Entry points. Each becomes a kernel that calls its function, since a function may have several, or be called too.
 * Where the kernel is the only caller it takes over the body, and again if that only calls another, as those of
 * Khronos's translator do. */
#include "compiler/frontend/spirv/reader.h"
#include "compiler/ir/calls.h"

static LLVMAttributeRef attribute_of(LLVMValueRef function, unsigned parameter, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, parameter + 1, LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

static bool is_aggregate(const struct lw_spv_type *type)
{
    return type->opcode == SpvOpTypeStruct || type->opcode == SpvOpTypeArray;
}

static LLVMValueRef declare_kernel(struct lw_spv_reader *r, const struct lw_spv_function *function)
{
    unsigned count = function->parameters.count;
    LLVMTypeRef *types = LW_NEW(r->unit.pool, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++) {
        const struct lw_spv_type *type = function->id->type->members[i];
        types[i] = is_aggregate(type) ? r->unit.pointer : type->stored;
    }
    LLVMValueRef kernel = LLVMAddFunction(r->unit.module, "", LLVMFunctionType(r->unit.nothing, types, count, false));
    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
    lw_add_attribute(&r->unit, kernel, LLVMAttributeFunctionIndex, "nounwind", 0);
    lw_add_attribute(&r->unit, kernel, LLVMAttributeFunctionIndex, "convergent", 0);
    return kernel;
}

/* As from Clang, a struct arrives behind a pointer. A private pointer can be nothing else. */
static LLVMValueRef take_argument(struct lw_spv_reader *r, LLVMValueRef kernel, unsigned index,
                                  const struct lw_spv_id *parameter)
{
    const struct lw_spv_type *type = parameter->type;
    LLVMValueRef value = LLVMGetParam(kernel, index);
    lw_spv_name_local(r, parameter, value);
    bool is_private =
        type->opcode == SpvOpTypePointer && (type->value == r->unit.pointer || lw_spv_has(parameter, LW_SPV_BY_VALUE));
    if (is_private && !type->element)
        lw_spv_refuse(r, "a kernel's struct argument behind an untyped pointer, which does not tell its size");
    if (type->value == lw_spv_pointer_type(r, LW_SPACE_LOCAL))
        lw_add_attribute(&r->unit, kernel, index + 1, "align", lw_spv_alignment(r, parameter, r->unit.i8));
    if (!is_aggregate(type) && !is_private)
        return lw_spv_unpack(r, value, type);
    LLVMTypeRef content = lw_spv_stored(r, is_private ? lw_spv_element(r, type) : type);
    LLVMAddAttributeAtIndex(kernel, index + 1, lw_spv_by_value(r, content));
    lw_add_attribute(&r->unit, kernel, index + 1, "align", lw_spv_alignment(r, parameter, content));
    return is_private ? value : LLVMBuildLoad2(r->unit.builder, content, value, "");
}

static void add_kernel(struct lw_spv_reader *r)
{
    if (lw_spv_word(r, 0) != SpvExecutionModelKernel)
        lw_spv_refuse(r, "an execution model other than Kernel");
    struct lw_spv_function *function = lw_spv_id(r, 1, LW_SPV_FUNCTION)->owner;
    lw_spv_require(r, LLVMGetReturnType(function->id->type->value) == r->unit.nothing, "its function returns a value");
    struct lw_spv_kernel *kernel = LW_NEW(r->unit.pool, struct lw_spv_kernel, 1);
    *kernel = (struct lw_spv_kernel){declare_kernel(r, function), lw_spv_string(r, &(uint32_t){2}), r->now.at,
                                     function->kernel};
    function->kernel = kernel;
    lw_list_add(r->unit.pool, &r->kernels, kernel);

    LLVMPositionBuilderAtEnd(r->unit.builder, LLVMAppendBasicBlockInContext(r->unit.context, kernel->value, ""));
    LLVMValueRef *arguments = LW_NEW(r->unit.pool, LLVMValueRef, function->parameters.count);
    for (unsigned i = 0; i < function->parameters.count; i++)
        arguments[i] = take_argument(r, kernel->value, i, function->parameters.items[i]);
    lw_spv_pass_by_value(r, function, lw_spv_build_call(r, function->id->value, arguments, function->parameters.count));
    LLVMBuildRetVoid(r->unit.builder);
    lw_spv_describe_arguments(r, function, kernel);
}

/* The call that is all that the kernel does, if that passes on its parameters as they are; else NULL. */
static LLVMValueRef forwarding_call(LLVMValueRef kernel)
{
    LLVMValueRef call = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel));
    if (LLVMIsABranchInst(call))
        call = LLVMGetFirstInstruction(LLVMGetSuccessor(call, 0));
    LLVMValueRef callee = lw_defined_callee(call);
    if (!callee || !LLVMIsAReturnInst(LLVMGetNextInstruction(call)) ||
        LLVMGlobalGetValueType(callee) != LLVMGlobalGetValueType(kernel))
        return NULL;
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        if (LLVMGetOperand(call, i) != LLVMGetParam(kernel, i) ||
            attribute_of(kernel, i, "byval") != attribute_of(callee, i, "byval"))
            return NULL;
    return call;
}

static void take_body(struct lw_spv_reader *r, LLVMValueRef kernel, LLVMValueRef function)
{
    lw_each_block(block, kernel)
        for (LLVMValueRef last; (last = LLVMGetLastInstruction(block));)
            LLVMInstructionEraseFromParent(last);
    while (LLVMGetFirstBasicBlock(kernel))
        LLVMDeleteBasicBlock(LLVMGetFirstBasicBlock(kernel));
    lw_move_body(function, kernel);
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        LLVMReplaceAllUsesWith(LLVMGetParam(function, i), LLVMGetParam(kernel, i));
        if (attribute_of(function, i, "align"))
            LLVMAddAttributeAtIndex(kernel, i + 1, attribute_of(function, i, "align"));
    }
    LLVMGlobalEraseMetadata(kernel, LLVMGetMDKindIDInContext(r->unit.context, "dbg", strlen("dbg")));
    if (LLVMGetSubprogram(function))
        LLVMSetSubprogram(kernel, LLVMGetSubprogram(function));
    LLVMDeleteFunction(function);
}

/* The kernel stands in for a function that is exported under its name. */
static void absorb_callees(struct lw_spv_reader *r, const struct lw_spv_kernel *kernel, const struct lw_map *ids)
{
    for (LLVMValueRef call; (call = forwarding_call(kernel->value));) {
        struct lw_spv_id *id = lw_map_get(ids, lw_callee(call));
        if (LLVMGetNextUse(LLVMGetFirstUse(id->value)) ||
            (lw_spv_has(id, LW_SPV_LINKAGE) && strcmp(id->marks->symbol, kernel->name) != 0))
            return;
        take_body(r, kernel->value, id->value);
        id->value = NULL;
    }
}

/* Without optimization, Clang forbids the inlining of everything, kernels included. That is no wish of the program. */
static void keep_calls(struct lw_spv_reader *r)
{
    lw_each(struct lw_spv_id *, id, &r->functions)
        if (id->owner->kernel && id->owner->control & SpvFunctionControlDontInlineMask)
            return;
    lw_each(struct lw_spv_id *, id, &r->functions)
        if (id->value && (id->owner->control & (SpvFunctionControlDontInlineMask | LW_SPV_OPT_NONE)) ==
                             SpvFunctionControlDontInlineMask)
            lw_add_attribute(&r->unit, id->value, LLVMAttributeFunctionIndex, "noinline", 0);
}

void lw_spv_make_kernels(struct lw_spv_reader *r)
{
    struct lw_map ids = {0};
    LLVMSetCurrentDebugLocation2(r->unit.builder, NULL);
    lw_each(struct lw_spv_id *, id, &r->functions)
        lw_map_set(r->unit.pool, &ids, id->value, id);
    lw_each(struct lw_spv_instruction *, entry_point, &r->entry_points) {
        r->now = *entry_point;
        add_kernel(r);
    }
    lw_each(struct lw_spv_kernel *, kernel, &r->kernels)
        absorb_callees(r, kernel, &ids);
    keep_calls(r);
}
