extern "C" {
#include "compiler/program/extras.h"

#include "compiler/program/module.h"
#include "compiler/result.h"
}

#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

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
    if (Error error = module.materializeAll())
        return error;
    SmallVector<GlobalValue *> unreached;
    for (GlobalValue &global : module.global_values())
        if (!reached.contains(&global) && !(isa<Function>(global) && !global.use_empty() && global.isDeclaration() &&
                                            cast<Function>(global).isIntrinsic()))
            unreached.push_back(&global);
    for (GlobalValue *global : unreached) {
        global->replaceAllUsesWith(PoisonValue::get(global->getType()));
        global->eraseFromParent();
    }
    return Error::success();
}

} // namespace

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

void lw_demangle(const char *symbol, lw_buffer *name)
{
    lw_buffer_printf(name, "%s", demangle(symbol).c_str());
}
