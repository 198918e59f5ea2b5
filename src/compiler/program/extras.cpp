extern "C" {
#include "compiler/program/extras.h"

#include "compiler/compat/llvm.h"
#include "compiler/ir/module.h"
#include "compiler/result.h"
}

#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace
{

using Reached = SetVector<Constant *>;

void addOperands(User &user, Reached &reached)
{
    for (Value *operand : user.operands())
        if (auto *constant = dyn_cast_or_null<Constant>(operand); constant && !isa<ConstantData>(constant))
            reached.insert(constant);
}

Error follow(Reached &reached)
{
    for (size_t i = 0; i < reached.size(); i++) {
        addOperands(*reached[i], reached);
        if (auto *function = dyn_cast<Function>(reached[i])) {
            if (Error error = function->materialize())
                return error;
            for (Instruction &instruction : instructions(function))
                addOperands(instruction, reached);
        }
    }
    return Error::success();
}

Error keepOnly(Module &module, Reached &reached)
{
    if (Error error = follow(reached))
        return error;
    for (Function &function : module)
        if (!reached.contains(&function))
            function.deleteBody();
    /* The reader refers to every function until it has finished. */
    if (!lw_finish_reading(wrap(&module)))
        return createStringError("it cannot be read to its end");
    SmallVector<GlobalValue *> unreached;
    for (GlobalValue &global : module.global_values())
        if (!reached.contains(&global))
            unreached.push_back(&global);
    for (GlobalValue *global : unreached) {
        global->replaceAllUsesWith(PoisonValue::get(global->getType()));
        global->eraseFromParent();
    }
    return Error::success();
}

GlobalValue *declareLike(GlobalValue &model, Module &module)
{
    if (auto *function = dyn_cast<Function>(&model)) {
        Function *copy = Function::Create(function->getFunctionType(), model.getLinkage(), model.getAddressSpace(),
                                          model.getName(), &module);
        copy->copyAttributesFrom(function);
        return copy;
    }
    auto &variable = cast<GlobalVariable>(model);
    auto *copy = new GlobalVariable(module, model.getValueType(), variable.isConstant(), model.getLinkage(), nullptr,
                                    model.getName(), nullptr, GlobalValue::NotThreadLocal, model.getAddressSpace());
    copy->copyAttributesFrom(&variable);
    copy->copyMetadata(&variable, 0);
    return copy;
}

void copyInto(Module &module, const Reached &reached)
{
    ValueToValueMapTy copies;
    for (Constant *constant : reached)
        if (auto *global = dyn_cast<GlobalObject>(constant))
            copies[global] = declareLike(*global, module);
    for (Constant *constant : reached) {
        if (auto *function = dyn_cast<Function>(constant); function && !function->isDeclaration()) {
            auto *copy = cast<Function>(copies[function]);
            for (auto [from, to] : zip(function->args(), copy->args()))
                copies[&from] = &to;
            SmallVector<ReturnInst *> returns;
            CloneFunctionInto(copy, function, copies, CloneFunctionChangeType::DifferentModule, returns);
        } else if (auto *variable = dyn_cast<GlobalVariable>(constant); variable && variable->hasInitializer()) {
            cast<GlobalVariable>(copies[variable])->setInitializer(MapValue(variable->getInitializer(), copies));
        }
    }
}

} // namespace

LLVMModuleRef lw_copy_reached(LLVMValueRef root)
{
    auto *function = unwrap<Function>(root);
    Reached reached;
    reached.insert(function);
    if (errorToBool(follow(reached)))
        return nullptr;
    auto *copy = new Module("part", function->getContext());
    copy->setTargetTriple(function->getParent()->getTargetTriple());
    copy->setDataLayout(function->getParent()->getDataLayout());
    copyInto(*copy, reached);
    return wrap(copy);
}

bool lw_keep_reached(LLVMModuleRef module, const LLVMValueRef *roots, size_t count, lw_buffer *log)
{
    Reached reached;
    for (LLVMValueRef root : ArrayRef(roots, count))
        reached.insert(unwrap<Constant>(root));
    for (GlobalVariable &variable : unwrap(module)->globals())
        if (variable.getAddressSpace() == LW_SPACE_GLOBAL && !variable.isDeclaration() &&
            !variable.hasAppendingLinkage())
            reached.insert(&variable);
    if (Error error = keepOnly(*unwrap(module), reached))
        return lw_reject(log, "the program's bitcode is damaged: %s", toString(std::move(error)).c_str());
    return true;
}

bool lw_is_invalid_cast(LLVMValueRef instruction)
{
    auto *cast = dyn_cast<CastInst>(unwrap(instruction));
    return cast && !CastInst::castIsValid(cast->getOpcode(), cast->getSrcTy(), cast->getDestTy());
}

void lw_demangle(const char *symbol, lw_buffer *name)
{
    lw_buffer_printf(name, "%s", demangle(symbol).c_str());
}
