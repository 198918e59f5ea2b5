/* One spelling for the parts of LLVM's C++ interface that differ between its releases. */
#pragma once

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Function.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace compat
{

inline llvm::ScalarizerPass scalarizerOfAccessesToo()
{
#if LLVM_VERSION_MAJOR >= 20
    llvm::ScalarizerPassOptions options;
    options.ScalarizeLoadStore = true;
    return llvm::ScalarizerPass(options);
#else
    llvm::ScalarizerPass pass;
    pass.setScalarizeLoadStore(true);
    return pass;
#endif
}

/* Of an intrinsic's wide form. The result is argument -1. */
inline bool isOverloadedOn(llvm::Intrinsic::ID id, int argument)
{
#if LLVM_VERSION_MAJOR >= 20
    return llvm::isVectorIntrinsicWithOverloadTypeAtArg(id, argument, nullptr);
#else
    return llvm::isVectorIntrinsicWithOverloadTypeAtArg(id, argument);
#endif
}

inline bool staysScalar(llvm::Intrinsic::ID id, unsigned argument)
{
#if LLVM_VERSION_MAJOR >= 20
    return llvm::isVectorIntrinsicWithScalarOpAtArg(id, argument, nullptr);
#else
    return llvm::isVectorIntrinsicWithScalarOpAtArg(id, argument);
#endif
}

inline llvm::SCEVExpander expanderOf(llvm::ScalarEvolution &evolution)
{
#if LLVM_VERSION_MAJOR >= 22
    return llvm::SCEVExpander(evolution, "");
#else
    return llvm::SCEVExpander(evolution, evolution.getDataLayout(), "");
#endif
}

/* Before blocks move from one function to the other. */
inline void copyDebugFormat([[maybe_unused]] const llvm::Function &from, [[maybe_unused]] llvm::Function &to)
{
#if LLVM_VERSION_MAJOR < 21
    to.setIsNewDbgInfoFormat(from.IsNewDbgInfoFormat);
#endif
}

} // namespace compat
