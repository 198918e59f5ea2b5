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

    bool is_known_before(llvm::Loop &loop, const llvm::SCEV *form)
    {
        return evolution.isLoopInvariant(form, &loop) &&
               expander.isSafeToExpandAt(form, loop.getLoopPreheader()->getTerminator());
    }

    llvm::Value *expand_before(llvm::Loop &loop, const llvm::SCEV *form)
    {
        return expander.expandCodeFor(form, form->getType(), loop.getLoopPreheader()->getTerminator());
    }

    /* Null unless each round adds the same to the value, and that and its start are known before the loop. */
    const llvm::SCEVAddRecExpr *counter_of(llvm::Loop &loop, llvm::Value *value)
    {
        bool is_number = evolution.isSCEVable(value->getType()) && evolution.getTypeSizeInBits(value->getType()) <= 64;
        auto *counter = is_number ? llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(value)) : nullptr;
        bool counts = counter && counter->getLoop() == &loop && counter->isAffine() &&
                      is_known_before(loop, counter->getStart()) && is_known_before(loop, counter->getOperand(1));
        return counts ? counter : nullptr;
    }

    /* The constant that is added to one other term, or zero; and the rest. */
    std::pair<const llvm::SCEV *, const llvm::SCEV *> without_constant(const llvm::SCEV *form)
    {
        auto *sum = llvm::dyn_cast<llvm::SCEVAddExpr>(form);
        if (sum && sum->getNumOperands() == 2 && llvm::isa<llvm::SCEVConstant>(sum->getOperand(0)))
            return {sum->getOperand(0), sum->getOperand(1)};
        return {evolution.getZero(form->getType()), form};
    }

    /* Whether a round that the loop would not have come to can run this block. */
    bool is_harmless(llvm::Loop &loop, llvm::BasicBlock &block) const
    {
        return loops.getLoopFor(&block) == &loop && llvm::all_of(block, [](const llvm::Instruction &value) {
                   return llvm::isa<llvm::PHINode, llvm::BranchInst>(value) ||
                          (llvm::isSafeToSpeculativelyExecute(&value) && !value.mayReadFromMemory());
               });
    }

    /* And all as far as the end of this one. */
    bool comes_first(llvm::Loop &loop, llvm::BasicBlock &exiting) const
    {
        return llvm::all_of(loop.blocks(), [&](llvm::BasicBlock *block) {
            return dominators.properlyDominates(&exiting, block) || is_harmless(loop, *block);
        });
    }

    /* position < end, or <=. The position is a counter, and the end stands still. */
    struct Bound {
        llvm::Value *position, *end;
        const llvm::SCEVAddRecExpr *counter;
        llvm::CmpInst::Predicate order;
    };

    /* What `compare == answer` says, if it is such a bound. */
    std::optional<Bound> bound_of(llvm::Loop &loop, llvm::ICmpInst &compare, bool answer)
    {
        bool is_swapped = loop.isLoopInvariant(compare.getOperand(0));
        llvm::CmpInst::Predicate order = is_swapped ? compare.getSwappedPredicate() : compare.getPredicate();
        Bound bound = {compare.getOperand(is_swapped), compare.getOperand(!is_swapped), nullptr,
                       answer ? order : llvm::CmpInst::getInversePredicate(order)};
        bool is_upper = llvm::ICmpInst::isLT(bound.order) || llvm::ICmpInst::isLE(bound.order);
        if (is_upper && bound.end->getType()->isIntegerTy() && loop.isLoopInvariant(bound.end))
            bound.counter = counter_of(loop, bound.position);
        return bound.counter ? std::optional(bound) : std::nullopt;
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
