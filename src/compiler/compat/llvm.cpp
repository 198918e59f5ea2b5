#include "compiler/compat/llvm.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

using namespace llvm;

/* The alignment is an operand up to LLVM 21, and then an attribute. The builder knows which. */
LLVMValueRef lw_build_masked_load(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef from, unsigned alignment,
                                  LLVMValueRef mask)
{
    Value *place = unwrap(from), *zeros = Constant::getNullValue(unwrap(type));
    if (place->getType()->isVectorTy())
        return wrap(unwrap(builder)->CreateMaskedGather(unwrap(type), place, Align(alignment), unwrap(mask), zeros));
    return wrap(unwrap(builder)->CreateMaskedLoad(unwrap(type), place, Align(alignment), unwrap(mask), zeros));
}

LLVMValueRef lw_build_masked_store(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef to, unsigned alignment,
                                   LLVMValueRef mask)
{
    if (unwrap(to)->getType()->isVectorTy())
        return wrap(unwrap(builder)->CreateMaskedScatter(unwrap(value), unwrap(to), Align(alignment), unwrap(mask)));
    return wrap(unwrap(builder)->CreateMaskedStore(unwrap(value), unwrap(to), Align(alignment), unwrap(mask)));
}

void lw_merge_returns(LLVMValueRef function)
{
    Function &whole = *unwrap<Function>(function);
    SmallVector<ReturnInst *> returns;
    for (BasicBlock &block : whole)
        if (auto *last = dyn_cast<ReturnInst>(block.getTerminator()))
            returns.push_back(last);
    if (returns.size() < 2)
        return;
    BasicBlock *end = BasicBlock::Create(whole.getContext(), "end", &whole);
    IRBuilder<> builder(end);
    PHINode *result =
        whole.getReturnType()->isVoidTy() ? nullptr : builder.CreatePHI(whole.getReturnType(), returns.size());
    if (result)
        builder.CreateRet(result);
    else
        builder.CreateRetVoid();
    for (ReturnInst *last : returns) {
        if (result)
            result->addIncoming(last->getReturnValue(), last->getParent());
        IRBuilder<>(last).CreateBr(end);
        last->eraseFromParent();
    }
}

/* From LLVM 21 on no call may have a kernel's convention, and the reader aborts at one if there is debug information.
 */
static Error read_functions(Module &module)
{
    for (Function &function : module) {
        if (Error error = function.materialize())
            return error;
        for (Instruction &instruction : instructions(function))
            if (auto *call = dyn_cast<CallInst>(&instruction);
                call && call->getCallingConv() == CallingConv::SPIR_KERNEL)
                call->setCallingConv(CallingConv::SPIR_FUNC);
    }
    return module.materializeAll();
}

bool lw_finish_reading(LLVMModuleRef module)
{
    Error error = read_functions(*unwrap(module));
    if (!error)
        return true;
    unwrap(module)->getContext().emitError(toString(std::move(error)));
    return false;
}

bool lw_noalias_defeats_fences()
{
    return LLVM_VERSION_MAJOR >= 23;
}

static void take_body(Function &kernel, Function &body)
{
    while (!kernel.empty()) {
        for (BasicBlock &block : kernel)
            block.dropAllReferences();
        kernel.back().eraseFromParent();
    }
    kernel.splice(kernel.begin(), &body);
    for (auto [from, to] : zip(body.args(), kernel.args())) {
        from.replaceAllUsesWith(&to);
        to.takeName(&from);
    }
    kernel.setSubprogram(body.getSubprogram());
    if (body.getSubprogram())
        body.getSubprogram()->replaceLinkageName(nullptr);
}

/* Calls keep the convention of a function, since these releases forbid a kernel's. */
void lw_merge_kernel_stubs(LLVMModuleRef module)
{
    for (Function &body : make_early_inc_range(*unwrap(module))) {
        StringRef name = body.getName();
        if (!name.consume_front("__clang_ocl_kern_imp_"))
            continue;
        Function *kernel = unwrap(module)->getFunction(name);
        if (!kernel && body.isDeclaration()) {
            body.setName(name.str());
            body.setCallingConv(CallingConv::SPIR_KERNEL);
        } else if (kernel && kernel->getFunctionType() == body.getFunctionType()) {
            if (!body.isDeclaration())
                take_body(*kernel, body);
            body.replaceAllUsesWith(kernel);
            body.eraseFromParent();
        }
    }
}
