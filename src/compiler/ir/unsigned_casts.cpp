#include "compiler/ir/unsigned_casts.h"

#include <llvm/Analysis/SimplifyQuery.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace
{
const char *const VEIL = "lanewise-veil";

/* Only what has several copies of its sign can be narrowed. */
bool isAtRisk(const Value *number, const DataLayout &layout)
{
    return ComputeNumSignBits(number, layout) > 1 && !isKnownNonNegative(number, SimplifyQuery(layout));
}
} // namespace

void lw_veil_unsigned_casts(LLVMValueRef function)
{
    Module *module = unwrap<Function>(function)->getParent();
    for (Instruction &cast : instructions(unwrap<Function>(function))) {
        if (!isa<UIToFPInst>(cast) || !isAtRisk(cast.getOperand(0), module->getDataLayout()))
            continue;
        Type *type = cast.getOperand(0)->getType();
        Function *veil =
            Function::Create(FunctionType::get(type, type, false), Function::ExternalLinkage, VEIL, module);
        veil->addFnAttr(VEIL);
        veil->addFnAttr(Attribute::NoUnwind);
        veil->addFnAttr(Attribute::WillReturn);
        veil->setDoesNotAccessMemory();
        cast.setOperand(0, IRBuilder<>(&cast).CreateCall(veil, cast.getOperand(0)));
    }
}

void lw_unveil_unsigned_casts(LLVMValueRef function)
{
    for (Function &veil : make_early_inc_range(*unwrap<Function>(function)->getParent())) {
        if (!veil.hasFnAttribute(VEIL))
            continue;
        for (User *call : make_early_inc_range(veil.users())) {
            call->replaceAllUsesWith(call->getOperand(0));
            cast<Instruction>(call)->eraseFromParent();
        }
        veil.eraseFromParent();
    }
}
