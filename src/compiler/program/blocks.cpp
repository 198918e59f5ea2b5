extern "C" {
#include "compiler/program/blocks.h"

#include "compiler/ir/module.h"
}

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace
{

constexpr const char *BLOCK_ATTRIBUTE = "lanewise-block";

Function *kernelAround(Function &body)
{
    Function *kernel = Function::Create(body.getFunctionType(), GlobalValue::ExternalLinkage,
                                        body.getName() + "_kernel", body.getParent());
    kernel->setCallingConv(CallingConv::SPIR_KERNEL);
    IRBuilder<> builder(BasicBlock::Create(body.getContext(), "", kernel));
    SmallVector<Value *> arguments(make_pointer_range(kernel->args()));
    builder.CreateCall(&body, arguments)->setCallingConv(body.getCallingConv());
    builder.CreateRetVoid();
    return kernel;
}

bool isBlockBody(const Function &function)
{
    return !function.isDeclaration() && function.getReturnType()->isVoidTy() && !function.arg_empty() &&
           function.getArg(0)->getType()->isPointerTy() &&
           all_of(drop_begin(function.args()), [](const Argument &each) {
               return each.getType()->isPointerTy() && each.getType()->getPointerAddressSpace() == LW_SPACE_LOCAL;
           });
}

void number(CallInst &call, MapVector<Function *, unsigned> &blocks)
{
    for (Use &argument : call.args()) {
        /* Clang passes the range of one of its functions by value, and declares it as a pointer. */
        call.removeParamAttr(argument.getOperandNo(), Attribute::ByVal);
        auto *body = dyn_cast<Function>(argument->stripPointerCasts());
        if (!body || !isBlockBody(*body))
            continue;
        unsigned index = blocks.insert({body, blocks.size()}).first->second;
        argument = ConstantExpr::getIntToPtr(ConstantInt::get(Type::getInt64Ty(call.getContext()), index),
                                             argument->getType());
    }
}

} // namespace

void lw_number_blocks(LLVMModuleRef module, lw_buffer *kernels)
{
    MapVector<Function *, unsigned> blocks;
    for (Function &function : *unwrap(module))
        if (function.getName().starts_with("__enqueue_kernel_") || function.getName().starts_with("__get_kernel_"))
            for (User *user : function.users())
                if (auto *call = dyn_cast<CallInst>(user); call && function.isDeclaration())
                    number(*call, blocks);
    for (auto [body, index] : blocks) {
        body->removeDeadConstantUsers();
        Function *kernel = lw_is_kernel_function(wrap(body)) ? body : kernelAround(*body);
        kernel->addFnAttr(BLOCK_ATTRIBUTE, "true");
        /* The launch has a copy of its own, which nothing writes. */
        kernel->addParamAttr(0, Attribute::NoAlias);
        kernel->addParamAttr(0, Attribute::ReadOnly);
        LLVMValueRef wrapped = wrap(kernel);
        lw_buffer_append(kernels, static_cast<const void *>(&wrapped), sizeof wrapped);
    }
}

bool lw_is_block(LLVMValueRef kernel)
{
    return lw_attribute_is_true(kernel, BLOCK_ATTRIBUTE);
}

bool lw_is_debugged(LLVMModuleRef module)
{
    return any_of(unwrap(module)->debug_compile_units(),
                  [](const DICompileUnit *unit) { return unit->getEmissionKind() == DICompileUnit::FullDebug; });
}
