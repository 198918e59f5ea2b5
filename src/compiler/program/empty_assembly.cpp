extern "C" {
#include "compiler/program/empty_assembly.h"
}

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace
{

/* A tied input may have another type than its output. */
Value *reinterpret(IRBuilder<> &builder, Value *value, Type *type)
{
    if (value->getType()->isIntegerTy() && type->isIntegerTy())
        return builder.CreateZExtOrTrunc(value, type);
    if (CastInst::isBitOrNoopPointerCastable(value->getType(), type, builder.GetInsertBlock()->getDataLayout()))
        return builder.CreateBitOrPointerCast(value, type);
    return nullptr;
}

/* Outputs in registers make up the result. Those in memory are arguments, like the inputs. */
Value *resultOf(IRBuilder<> &builder, CallInst &call, const InlineAsm::ConstraintInfoVector &operands)
{
    SmallVector<unsigned> places;
    unsigned results = 0, arguments = 0;
    for (const InlineAsm::ConstraintInfo &operand : operands)
        places.push_back(operand.hasArg() ? arguments++ : results++);
    auto *several = dyn_cast<StructType>(call.getType());
    Value *result = Constant::getNullValue(call.getType());
    for (auto [operand, place] : zip(operands, places)) {
        if (operand.hasArg() || !operand.hasMatchingInput())
            continue;
        Type *type = several ? several->getElementType(place) : call.getType();
        Value *value = reinterpret(builder, call.getArgOperand(places[operand.MatchingInput]), type);
        if (!value)
            return nullptr;
        result = several ? builder.CreateInsertValue(result, value, place) : value;
    }
    return result;
}

void remove(CallInst &call, const InlineAsm &assembly)
{
    IRBuilder<> builder(&call);
    if (!call.getType()->isVoidTy()) {
        Value *result = resultOf(builder, call, assembly.ParseConstraints());
        if (!result)
            return;
        call.replaceAllUsesWith(result);
    }
    if (StringRef(assembly.getConstraintString()).contains("~{memory}"))
        builder.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
    call.eraseFromParent();
}

} // namespace

void lw_remove_empty_assembly(LLVMModuleRef module)
{
    for (Function &function : *unwrap(module)) {
        for (Instruction &instruction : make_early_inc_range(instructions(function))) {
            auto *call = dyn_cast<CallInst>(&instruction);
            auto *assembly = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
            if (assembly && StringRef(assembly->getAsmString()).trim().empty())
                remove(*call, *assembly);
        }
    }
}
