#include "compiler/program/recent.h"

#include "compiler/ir/module.h"
#include "compiler/program/bitcode.h"
#include "compiler/program/extras.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { MANY_KERNELS = 200 };

static struct {
    struct lw_buffer bitcode;
    LLVMContextRef context; /* owned */
    LLVMModuleRef module;   /* NULL if there is no such program */
} recent;

static bool is_worth_keeping(LLVMModuleRef module)
{
    size_t kernels = 0;
    lw_each_function(function, module)
        kernels += lw_is_kernel_function(function);
    return kernels >= MANY_KERNELS && !LLVMGetModuleDebugMetadataVersion(module) && !LLVMGetFirstGlobalAlias(module);
}

static void keep(struct lw_bytes bitcode)
{
    LLVMContextDispose(recent.context);
    lw_buffer_free(&recent.bitcode);
    lw_buffer_append(&recent.bitcode, bitcode.data, bitcode.size);
    recent.context = LLVMContextCreate();
    recent.module = recent.bitcode.failed ? NULL : lw_open_bitcode(recent.context, lw_bytes_of(&recent.bitcode));
}

static bool is_recent(struct lw_bytes bitcode)
{
    return recent.module && bitcode.size == recent.bitcode.size &&
           memcmp(bitcode.data, recent.bitcode.data, bitcode.size) == 0;
}

/* Only bitcode can carry a module from one context to another. */
static LLVMModuleRef copy_from_recent(LLVMContextRef context, const char *kernel)
{
    LLVMValueRef function = LLVMGetNamedFunction(recent.module, kernel);
    LLVMModuleRef part = function ? lw_copy_reached(function) : NULL;
    if (!part)
        return NULL;
    struct lw_buffer bitcode = {0};
    lw_write_bitcode(part, &bitcode);
    LLVMDisposeModule(part);
    LLVMModuleRef module = bitcode.failed ? NULL : lw_read_bitcode(context, lw_bytes_of(&bitcode));
    lw_buffer_free(&bitcode);
    return module;
}

LLVMModuleRef lw_open_for_kernel(LLVMContextRef context, struct lw_bytes bitcode, const char *kernel)
{
    bool known = is_recent(bitcode);
    LLVMModuleRef module = known ? copy_from_recent(context, kernel) : NULL;
    if (module)
        return module;
    module = lw_open_bitcode(context, bitcode);
    if (module && !known && is_worth_keeping(module))
        keep(bitcode);
    return module;
}
