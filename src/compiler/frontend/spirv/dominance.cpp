#include "compiler/frontend/spirv/dominance.h"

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
