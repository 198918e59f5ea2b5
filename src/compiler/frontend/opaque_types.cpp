#include "compiler/frontend/opaque_types.h"

#include "compiler/compat/llvm_cxx.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace
{

enum AddressSpace : uint8_t { PRIVATE, GLOBAL, CONSTANT };

class Remapper final : public ValueMapTypeRemapper, public ValueMaterializer
{
  public:
    Type *remapType(Type *type) override
    {
        if (Type *known = remapped.lookup(type))
            return known;
        Type *result = rebuild(type);
        remapped[type] = result;
        return result;
    }

    /* LLVM's mapper knows no constant of a target extension type. Clang makes null ones, and casts of numbers. */
    Value *materialize(Value *value) override
    {
        if (!isa<Constant>(value) || isa<UndefValue>(value) || !value->getType()->isTargetExtTy())
            return nullptr;
        Type *type = remapType(value->getType());
        auto *converted = dyn_cast<ConstantExpr>(value);
        if (!converted)
            return Constant::getNullValue(type);
        Constant *bits = converted->getOperand(0);
        return bits->getType()->isPointerTy() ? ConstantExpr::getPointerBitCastOrAddrSpaceCast(bits, type)
                                              : ConstantExpr::getIntToPtr(bits, type);
    }

  private:
    static AddressSpace spaceOf(StringRef name)
    {
        if (name == "spirv.Sampler")
            return CONSTANT;
        return name == "spirv.Image" || name == "spirv.Pipe" ? GLOBAL : PRIVATE;
    }

    Type *rebuild(Type *type)
    {
        if (auto *opaque = dyn_cast<TargetExtType>(type))
            return PointerType::get(type->getContext(), spaceOf(opaque->getName()));
        SmallVector<Type *> parts;
        for (Type *part : type->subtypes())
            parts.push_back(remapType(part));
        if (ArrayRef(parts) == type->subtypes())
            return type;
        if (auto *function = dyn_cast<FunctionType>(type))
            return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), function->isVarArg());
        if (auto *record = dyn_cast<StructType>(type))
            return StructType::get(type->getContext(), parts, record->isPacked());
        return ArrayType::get(parts[0], type->getArrayNumElements());
    }

    DenseMap<Type *, Type *> remapped;
};

void replace(GlobalObject &old, GlobalObject &fresh)
{
    fresh.copyMetadata(&old, 0);
    fresh.takeName(&old);
    old.replaceAllUsesWith(&fresh);
    old.eraseFromParent();
}

void retype(Function &old, FunctionType *type)
{
    Function *fresh = Function::Create(type, old.getLinkage(), old.getAddressSpace());
    old.getParent()->getFunctionList().insert(old.getIterator(), fresh);
    compat::copyDebugFormat(old, *fresh);
    fresh->copyAttributesFrom(&old);
    fresh->splice(fresh->begin(), &old);
    for (auto [from, to] : zip(old.args(), fresh->args())) {
        from.mutateType(to.getType());
        from.replaceAllUsesWith(&to);
        to.takeName(&from);
    }
    replace(old, *fresh);
}

void retype(GlobalVariable &old, Type *type, ValueMapper &mapper)
{
    Constant *value = old.hasInitializer() ? mapper.mapConstant(*old.getInitializer()) : nullptr;
    auto *fresh = new GlobalVariable(*old.getParent(), type, old.isConstant(), old.getLinkage(), value, "", &old,
                                     old.getThreadLocalMode(), old.getAddressSpace());
    fresh->copyAttributesFrom(&old);
    replace(old, *fresh);
}

} // namespace

void lw_remap_opaque_types(LLVMModuleRef module)
{
    Remapper remapper;
    ValueToValueMapTy values;
    ValueMapper mapper(values, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals, &remapper, &remapper);
    for (GlobalVariable &variable : make_early_inc_range(unwrap(module)->globals()))
        if (Type *type = remapper.remapType(variable.getValueType()); type != variable.getValueType())
            retype(variable, type, mapper);
    for (Function &function : make_early_inc_range(*unwrap(module)))
        if (Type *type = remapper.remapType(function.getFunctionType()); type != function.getFunctionType())
            retype(function, cast<FunctionType>(type));
    for (Function &function : *unwrap(module))
        if (!function.isDeclaration())
            mapper.remapFunction(function);
}
