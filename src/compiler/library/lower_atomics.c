#include "compiler/ir/module.h"
#include "compiler/library/lower.h"
#include "support/macros.h"

#include <llvm-c/Target.h>

static void align(LLVMValueRef access, LLVMTargetDataRef layout)
{
    unsigned size = (unsigned)LLVMABISizeOfType(layout, lw_access_type(access));
    LLVMSetAlignment(access, LW_MAX(LLVMGetAlignment(access), size));
}

void lw_align_atomics(LLVMModuleRef module)
{
    lw_each_function(function, module)
        lw_each_block(block, function)
            lw_each_instruction(at, block)
                if (lw_pointer_index(at) >= 0 && lw_is_atomic(at))
                    align(at, LLVMGetModuleDataLayout(module));
}
