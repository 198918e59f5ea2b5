extern "C" {
#include "compiler/program/tail_recursion.h"

#include "compiler/library/signature.h"
#include "compiler/program/module.h"
}

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace
{

SmallVector<CallInst *> callsOfItself(Function &function)
{
    SmallVector<CallInst *> calls;
    for (User *user : function.users())
        if (auto *call = dyn_cast<CallInst>(user); call && call->getFunction() == &function)
            calls.push_back(call);
    return calls;
}

/* LLVM would take a branch on an unset variable for one that is never reached. */
void setVariables(Function &function)
{
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        auto *variable = dyn_cast<AllocaInst>(&instruction);
        if (instruction.isLifetimeStartOrEnd())
            instruction.eraseFromParent();
        else if (variable && variable->getAllocatedType()->isSingleValueType())
            IRBuilder<>(variable->getNextNode())
                .CreateStore(Constant::getNullValue(variable->getAllocatedType()), variable);
    }
}

void settleUnspecifiedValues(Function &function)
{
    for (Instruction &instruction : instructions(function)) {
        instruction.dropPoisonGeneratingAnnotations();
        for (Use &operand : instruction.operands())
            if (isa<UndefValue>(operand))
                operand = Constant::getNullValue(operand->getType());
    }
}

bool mayPassPrivateAddress(const CallInst &call)
{
    return any_of(call.args(), [](const Use &argument) {
        Type *type = argument->getType();
        if (!type->isPointerTy())
            return type->isAggregateType();
        return type->getPointerAddressSpace() == LW_SPACE_PRIVATE || type->getPointerAddressSpace() == LW_GENERIC_SPACE;
    });
}

void makeLoop(Function &function)
{
    setVariables(function);
    lw_run_passes(wrap(&function), nullptr, "sroa");
    settleUnspecifiedValues(function);
    /* LLVM gives up once any other function has seen the address of a variable. */
    for (CallInst *call : callsOfItself(function))
        if (!mayPassPrivateAddress(*call))
            call->setTailCall();
    /* Clang returns from an inner scope through a chain of switches. */
    lw_run_passes(wrap(&function), nullptr, "jump-threading,simplifycfg<no-speculate-blocks>,tailcallelim");
}

} // namespace

void lw_remove_tail_recursion(LLVMModuleRef module)
{
    for (Function &function : *unwrap(module))
        if (!callsOfItself(function).empty())
            makeLoop(function);
}
