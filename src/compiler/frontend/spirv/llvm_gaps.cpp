#include "compiler/frontend/spirv/llvm_gaps.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

LLVMValueRef lw_find_stray_definition(LLVMModuleRef module)
{
    for (Function &function : *unwrap(module)) {
        if (function.isDeclaration())
            continue;
        const DominatorTree tree(function);
        for (Instruction &instruction : instructions(function))
            if (any_of(instruction.uses(), [&](const Use &use) { return !tree.dominates(&instruction, use); }))
                return wrap(&instruction);
    }
    return nullptr;
}

LLVMValueRef lw_fold_constant(LLVMTargetDataRef layout, LLVMValueRef constant)
{
    return wrap(ConstantFoldConstant(unwrap<Constant>(constant), *unwrap(layout)));
}
