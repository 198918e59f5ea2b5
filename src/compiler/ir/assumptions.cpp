/* The functions of llvm_extra.h that take undefined behaviour out of LLVM's hands. */
#include "compiler/ir/llvm_extra.h"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace
{
/* The alignment of a struct that is passed by value is no assumption, but where its copy goes. */
AttributeList without_assumptions(LLVMContext &context, AttributeList list, unsigned parameters)
{
    AttributeMask values;
    for (Attribute::AttrKind kind : {Attribute::NoUndef, Attribute::NonNull, Attribute::NoAlias, Attribute::NoFPClass,
                                     Attribute::Range, Attribute::Dereferenceable, Attribute::DereferenceableOrNull})
        values.addAttribute(kind);
    list = list.removeRetAttributes(context, values).removeRetAttribute(context, Attribute::Alignment);
    for (unsigned i = 0; i < parameters; i++) {
        list = list.removeParamAttributes(context, i, values);
        if (!list.hasParamAttr(i, Attribute::ByVal))
            list = list.removeParamAttribute(context, i, Attribute::Alignment);
    }
    return list;
}

void forget_of_call(CallInst &call)
{
    if (call.getIntrinsicID() == Intrinsic::not_intrinsic || !call.getType()->isVoidTy())
        call.setAttributes(without_assumptions(call.getContext(), call.getAttributes(), call.arg_size()));
    if (call.getCalledFunction() && !call.getCalledFunction()->isDeclaration())
        call.removeFnAttr(Attribute::Memory);
}

Constant *zero_undefined(Constant *constant)
{
    if (isa<UndefValue>(constant))
        return Constant::getNullValue(constant->getType());
    if (!isa<ConstantAggregate>(constant))
        return constant;
    SmallVector<Constant *> parts;
    for (Value *part : constant->operands())
        parts.push_back(zero_undefined(cast<Constant>(part)));
    if (auto *type = dyn_cast<StructType>(constant->getType()))
        return ConstantStruct::get(type, parts);
    if (auto *type = dyn_cast<ArrayType>(constant->getType()))
        return ConstantArray::get(type, parts);
    return ConstantVector::get(parts);
}
} // namespace

void lw_forget_assumptions(LLVMValueRef value)
{
    if (auto *function = dyn_cast<Function>(unwrap(value))) {
        if (!function->isIntrinsic())
            function->setAttributes(without_assumptions(function->getContext(), function->getAttributes(),
                                                        static_cast<unsigned>(function->arg_size())));
        if (!function->isDeclaration())
            function->removeFnAttr(Attribute::Memory);
        return;
    }
    auto *instruction = unwrap<Instruction>(value);
    instruction->dropPoisonGeneratingAnnotations();
    for (unsigned kind : {LLVMContext::MD_noundef, LLVMContext::MD_alias_scope, LLVMContext::MD_noalias,
                          LLVMContext::MD_tbaa, LLVMContext::MD_nontemporal})
        instruction->setMetadata(kind, nullptr);
    if (isa<FPMathOperator>(instruction))
        instruction->copyFastMathFlags(FastMathFlags());
    if (auto *call = dyn_cast<CallInst>(instruction))
        forget_of_call(*call);
}

LLVMValueRef lw_zero_undefined(LLVMValueRef value)
{
    auto *constant = dyn_cast<Constant>(unwrap(value));
    return constant ? wrap(zero_undefined(constant)) : value;
}

void lw_zero_undefined_operands(LLVMValueRef instruction)
{
    for (Use &operand : unwrap<Instruction>(instruction)->operands())
        if (isa<UndefValue, ConstantAggregate>(operand))
            operand.set(zero_undefined(cast<Constant>(operand)));
}
