#include "abi/launch.h"
#include "compiler/backend/lower.h"
#include "compiler/ir/module.h"
#include "support/buffer.h"
#include "support/macros.h"

#include <llvm-c/Target.h>

enum { VALUE_ALIGNMENT = 8 };

static LLVMValueRef add_sizes(LLVMModuleRef module, struct lw_buffer *sizes)
{
    LLVMValueRef contents =
        LLVMConstStringInContext2(LLVMGetModuleContext(module), lw_buffer_text(sizes), sizes->size, false);
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(contents), "lw.sizes", LW_SPACE_CONSTANT);
    LLVMSetInitializer(variable, contents);
    LLVMSetGlobalConstant(variable, true);
    LLVMSetLinkage(variable, LLVMPrivateLinkage);
    return variable;
}

static void lower_call(LLVMModuleRef module, LLVMBuilderRef builder, LLVMValueRef call)
{
    /* The runtime reports a format that wants more values than it is given. */
    struct lw_buffer sizes = {0};
    uint64_t bytes = 0;
    for (unsigned i = 0; i + 1 < LLVMGetNumArgOperands(call); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, i + 1));
        unsigned long long size = LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type);
        if (!size || size > LW_ALIGNMENT)
            break;
        lw_buffer_append(&sizes, &(uint8_t){(uint8_t)size}, 1);
        bytes += LW_ROUND_UP(size, VALUE_ALIGNMENT);
    }

    lw_position_at_entry(builder, call);
    LLVMTypeRef word = LLVMInt64TypeInContext(LLVMGetModuleContext(module));
    LLVMValueRef values = LLVMBuildAlloca(builder, LLVMArrayType2(word, LW_MAX(bytes / VALUE_ALIGNMENT, 1)), "values");
    LLVMPositionBuilderBefore(builder, call);
    size_t offset = 0;
    for (unsigned i = 0; i < sizes.size; i++) {
        LLVMValueRef place = lw_build_byte_offset(builder, values, offset);
        LLVMSetAlignment(LLVMBuildStore(builder, LLVMGetOperand(call, i + 1), place), VALUE_ALIGNMENT);
        offset += LW_ROUND_UP((uint8_t)lw_buffer_text(&sizes)[i], VALUE_ALIGNMENT);
    }

    LLVMValueRef arguments[] = {lw_build_launch(builder), LLVMGetOperand(call, 0), add_sizes(module, &sizes), values};
    lw_buffer_free(&sizes);
    LLVMTypeRef types[LW_COUNT(arguments)];
    for (size_t i = 0; i < LW_COUNT(arguments); i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMValueRef print = lw_build_launch_pointer(builder, offsetof(struct lw_launch, print), LW_SPACE_PRIVATE);
    LLVMTypeRef type = LLVMFunctionType(LLVMTypeOf(call), types, LW_COUNT(types), false);
    LLVMReplaceAllUsesWith(call, LLVMBuildCall2(builder, type, print, arguments, LW_COUNT(arguments), ""));
    LLVMInstructionEraseFromParent(call);
}

void lw_lower_printf(LLVMModuleRef module)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, "printf");
    if (!function || !LLVMIsDeclaration(function))
        return;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    while (LLVMGetFirstUse(function))
        lower_call(module, builder, LLVMGetUser(LLVMGetFirstUse(function)));
    LLVMDisposeBuilder(builder);
    LLVMDeleteFunction(function);
}
