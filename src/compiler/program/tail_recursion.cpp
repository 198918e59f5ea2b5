extern "C" {
#include "compiler/program/tail_recursion.h"

#include "compiler/ir/module.h"
#include "compiler/library/signature.h"
#include "compiler/program/promote.h"
}

#include <llvm/IR/Instructions.h>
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
    lw_promote_variables(wrap(&function));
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
