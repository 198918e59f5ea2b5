extern "C" {
#include "compiler/program/tail_recursion.h"

#include "compiler/ir/module.h"
#include "compiler/library/signature.h"
#include "compiler/program/promote.h"
}

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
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

/* Follows the addresses of a function's variables, also through the functions that it calls. */
class Escapes
{
  public:
    explicit Escapes(Function &function) : owner(function)
    {
        for (Argument &argument : function.args())
            if (argument.hasByValAttr())
                addresses.insert(&argument);
        for (Instruction &instruction : instructions(function))
            if (isa<AllocaInst>(instruction))
                addresses.insert(&instruction);
    }

    /* Whether one may be left in memory or made a number, where a later call of the function could find it. */
    bool any()
    {
        for (size_t i = 0; i < addresses.size(); i++)
            for (Use &use : addresses[i]->uses())
                if (!follow(use))
                    return true;
        return false;
    }

  private:
    bool followInto(CallInst &call, Use &use)
    {
        Function *callee = call.getCalledFunction();
        if (!callee || use.getOperandNo() >= callee->arg_size())
            return callee && callee->isDeclaration();
        if (call.getType()->isPointerTy())
            addresses.insert(&call);
        /* A built-in keeps no address, unless it stores its operand. */
        if (callee->isDeclaration())
            return !callee->getName().contains("atomic") || use.getOperandNo() == 0;
        if (callee != &owner && promoted.insert(callee).second)
            lw_promote_variables(wrap(callee));
        addresses.insert(callee->getArg(use.getOperandNo()));
        return true;
    }

    bool follow(Use &use)
    {
        User *user = use.getUser();
        if (auto *call = dyn_cast<CallInst>(user))
            return followInto(*call, use);
        if (isa<StoreInst>(user))
            return use.getOperandNo() == StoreInst::getPointerOperandIndex();
        if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst, FreezeInst>(user))
            addresses.insert(user);
        return isa<LoadInst, ICmpInst, ReturnInst>(user) || addresses.contains(user);
    }

    Function &owner;
    SetVector<Value *> addresses;
    SmallPtrSet<Function *, 4> promoted;
};

void makeLoop(Function &function)
{
    lw_promote_variables(wrap(&function));
    /* The loop's rounds share the variables. LLVM gives up once any other function has seen the address of one. */
    bool escapes = Escapes(function).any();
    for (CallInst *call : callsOfItself(function))
        if (!escapes && !mayPassPrivateAddress(*call))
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
