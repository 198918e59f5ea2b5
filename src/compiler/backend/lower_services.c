/* The library's calls into the runtime go through the launch, as those of printf do. */
#include "abi/launch.h"
#include "compiler/backend/lower.h"
#include "compiler/ir/module.h"
#include "compiler/program/blocks.h"
#include "support/macros.h"

enum { MOST_ARGUMENTS = 11 };

static const struct {
    const char *name;
    size_t offset;
} services[] = {
    {"lw_use_pipe", offsetof(struct lw_launch, use_pipe)},
    {"lw_enqueue", offsetof(struct lw_launch, enqueue)},
    {"lw_ask", offsetof(struct lw_launch, ask)},
    {"lw_fail_assertion", offsetof(struct lw_launch, fail_assertion)},
    {"lw_fail_launch", offsetof(struct lw_launch, fail_launch)},
};

static LLVMValueRef build_call(LLVMBuilderRef builder, LLVMValueRef call, size_t offset)
{
    unsigned count = LLVMGetNumArgOperands(call) + 1;
    LLVMValueRef arguments[MOST_ARGUMENTS];
    LLVMTypeRef types[MOST_ARGUMENTS];
    LLVMPositionBuilderBefore(builder, call);
    for (unsigned i = 0; i < count; i++) {
        arguments[i] = i ? LLVMGetOperand(call, i - 1) : lw_build_launch(builder);
        types[i] = LLVMTypeOf(arguments[i]);
    }
    return LLVMBuildCall2(builder, LLVMFunctionType(LLVMTypeOf(call), types, count, false),
                          lw_build_launch_pointer(builder, offset, LW_SPACE_PRIVATE), arguments, count, "");
}

static LLVMValueRef first_call(LLVMModuleRef module, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (function && LLVMGetFirstUse(function))
        return LLVMGetUser(LLVMGetFirstUse(function));
    if (function)
        LLVMDeleteFunction(function);
    return NULL;
}

void lw_lower_services(LLVMModuleRef module)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    for (size_t i = 0; i < LW_COUNT(services); i++)
        for (LLVMValueRef call; (call = first_call(module, services[i].name));)
            lw_replace(call, build_call(builder, call, services[i].offset));
    for (LLVMValueRef call; (call = first_call(module, "lw_is_debugged"));)
        lw_replace(call, LLVMConstInt(LLVMTypeOf(call), lw_is_debugged(module), false));
    LLVMDisposeBuilder(builder);
}
