/* link_bitcode FILE VARIANT links the built-in library into spir64 bitcode, and prints what is left undefined. */
#include "compiler/frontend/opaque_types.h"
#include "compiler/library/library.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>

#include <stdio.h>
#include <stdlib.h>

static void print_declarations(LLVMModuleRef module)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function)) {
        size_t size = 0;
        if (LLVMIsDeclaration(function))
            puts(LLVMGetValueName2(function, &size));
    }
}

int main(int count, char **arguments)
{
    const struct lw_variant *variant = count == 3 ? lw_variant_named(arguments[2]) : NULL;
    LLVMMemoryBufferRef file = NULL;
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (!variant || LLVMCreateMemoryBufferWithContentsOfFile(arguments[1], &file, &message) ||
        LLVMParseIRInContext(LLVMContextCreate(), file, &module, &message)) {
        fprintf(stderr, "%s\n", message ? message : "usage: link_bitcode FILE VARIANT");
        return EXIT_FAILURE;
    }
    lw_remap_opaque_types(module);
    struct lw_buffer log = {0};
    bool linked = lw_link_library(module, variant, &log) && !LLVMVerifyModule(module, LLVMPrintMessageAction, NULL);
    fputs(lw_buffer_text(&log), stderr);
    print_declarations(module);
    lw_buffer_free(&log);
    LLVMDisposeModule(module);
    return linked ? EXIT_SUCCESS : EXIT_FAILURE;
}
