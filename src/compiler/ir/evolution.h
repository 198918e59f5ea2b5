/* ScalarEvolution with the analyses that it needs, and indexed pointers (indexed.h) as it sees them. For C++. */
#pragma once

#include "compiler/compat/llvm_cxx.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

struct Evolution {
    explicit Evolution(llvm::Function &function)
        : layout(function.getDataLayout()), dominators(function), loops(dominators), assumptions(function),
          library(llvm::Triple(function.getParent()->getTargetTriple())), calls(library),
          evolution(function, calls, assumptions, dominators, loops), expander(compat::expanderOf(evolution))
    {
    }

    /* The first getelementptr on the way to the pointer that is not constant, or null. Adds up those after it. */
    llvm::GetElementPtrInst *without_constants(llvm::Value *value, int64_t &offset) const
    {
        auto *pointer = llvm::dyn_cast<llvm::GetElementPtrInst>(value);
        for (llvm::APInt more(64, 0); pointer && pointer->accumulateConstantOffset(layout, more); more = 0) {
            offset += more.getSExtValue();
            pointer = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer->getPointerOperand());
        }
        return pointer;
    }

    /* The 32-bit index of an indexed pointer, else null. */
    static llvm::Value *index_of(llvm::GetElementPtrInst *pointer)
    {
        using namespace llvm::PatternMatch;
        auto *element = pointer ? llvm::dyn_cast<llvm::StructType>(pointer->getSourceElementType()) : nullptr;
        if (!element || !element->isLiteral() || !element->isPacked() || pointer->getNumIndices() != 1)
            return nullptr;
        llvm::Value *index = pointer->getOperand(1);
        match(index, m_SExtLike(m_Value(index)));
        return index->getType()->isIntegerTy(32) ? index : nullptr;
    }

    const llvm::DataLayout &layout;
    llvm::DominatorTree dominators;
    llvm::LoopInfo loops;
    llvm::AssumptionCache assumptions;
    llvm::TargetLibraryInfoImpl library;
    llvm::TargetLibraryInfo calls;
    llvm::ScalarEvolution evolution;
    llvm::SCEVExpander expander;
};
