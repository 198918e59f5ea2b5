/* LLVM optimizes a copy, with a marker before each fault. The program itself stays as it was written. */
extern "C" {
#include "compiler/program/dead_faults.h"

#include "compiler/ir/module.h"
#include "compiler/program/constructors.h"
#include "compiler/program/promote.h"
#include "compiler/program/support.h"
}

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace
{

using Faults = SetVector<Instruction *>;

void addUsers(Value &value, Faults &faults)
{
    for (User *user : value.users()) {
        if (auto *instruction = dyn_cast<Instruction>(user))
            faults.insert(instruction);
        else if (!isa<GlobalValue>(user))
            addUsers(*user, faults);
    }
}

Faults faultsOf(Module &module)
{
    Faults faults;
    for (GlobalObject &global : module.global_objects())
        if (lw_is_missing(wrap(&global)))
            addUsers(global, faults);
    for (Function &function : module)
        for (Instruction &instruction : instructions(function))
            if (lw_unsupported_part(wrap(&instruction)))
                faults.insert(&instruction);
    faults.remove_if([](Instruction *fault) { return fault->isTerminator() || isa<PHINode>(fault); });
    return faults;
}

std::string markerName(size_t index)
{
    return "fault." + std::to_string(index);
}

std::unique_ptr<Module> markedCopy(Module &module, const Faults &faults)
{
    ValueToValueMapTy copies;
    std::unique_ptr<Module> copy = CloneModule(module, copies);
    for (auto [index, fault] : enumerate(faults)) {
        IRBuilder<> builder(cast<Instruction>(copies[fault]));
        builder.CreateCall(copy->getOrInsertFunction(markerName(index), builder.getVoidTy()));
    }
    for (Function &function : *copy) {
        if (function.isDeclaration())
            continue;
        lw_promote_variables(wrap(&function));
        if (!lw_is_kernel_function(wrap(&function)) && function.getName() != LW_CONSTRUCTOR) {
            function.setComdat(nullptr);
            function.setLinkage(GlobalValue::InternalLinkage);
        }
    }
    return copy;
}

void optimize(Module &module)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(LLVMRunPasses(wrap(&module),
                                   "function(early-cse),ipsccp,"
                                   "cgscc(inline,function(sroa,early-cse,sccp,simplifycfg)),ipsccp,"
                                   "function(correlated-propagation,simplifycfg),globaldce",
                                   nullptr, options));
    LLVMDisposePassBuilderOptions(options);
}

} // namespace

bool lw_remove_dead_faults(LLVMModuleRef module)
{
    Faults faults = faultsOf(*unwrap(module));
    if (faults.empty())
        return false;
    std::unique_ptr<Module> copy = markedCopy(*unwrap(module), faults);
    optimize(*copy);
    for (auto [index, fault] : enumerate(faults)) {
        if (copy->getFunction(markerName(index)))
            continue;
        if (!fault->use_empty())
            fault->replaceAllUsesWith(Constant::getNullValue(fault->getType()));
        fault->eraseFromParent();
    }
    return true;
}
