extern "C" {
#include "compiler/program/promote.h"

#include "compiler/ir/llvm_extra.h"
}

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace
{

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

} // namespace

void lw_promote_variables(LLVMValueRef function)
{
    setVariables(*unwrap<Function>(function));
    lw_run_passes(function, nullptr, "sroa");
    settleUnspecifiedValues(*unwrap<Function>(function));
}
