/* Sums wrap, so LLVM must extend a 32-bit index anew in each round, and cannot tell that it walks along an array. But
 * where two rounds in a row both use it, both indices lie in one small object, and the step between them is exact. */
#include "compiler/ir/recurrences.h"

#include "compiler/ir/evolution.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace
{

class Recurrences : Evolution
{
  public:
    using Evolution::Evolution;

    void find_trip_counts(void (*found)(void *, LLVMBasicBlockRef, unsigned), void *context)
    {
        enum { MOST_LOOPS = 300, TELLING_BOUND = 16 }; /* its time grows faster than their number */
        SmallVector<Loop *, 4> all = loops.getLoopsInPreorder();
        for (Loop *loop : all.size() <= MOST_LOOPS ? ArrayRef(all) : ArrayRef<Loop *>()) {
            unsigned exact = evolution.getSmallConstantTripCount(loop);
            unsigned most = exact ? exact : evolution.getSmallConstantMaxTripCount(loop);
            unsigned usual = usual_value(evolution.getSymbolicMaxBackedgeTakenCount(loop), 0);
            if (exact || (most && most < TELLING_BOUND) || usual)
                found(context, wrap(loop->getHeader()), exact || !usual ? most : usual + 1);
        }
    }

    Value *test_guard(BasicBlock &header, ICmpInst &guard, bool answer, function_ref<bool(Value *)> is_shared)
    {
        Loop &loop = *loops.getLoopFor(&header);
        std::optional<Bound> bound = bound_of(loop, guard, answer);
        auto is_common = [&](const SCEV *form) {
            return !isa<SCEVCouldNotCompute>(form) && is_known_before(loop, form) &&
                   !SCEVExprContains(form, [&](const SCEV *term) {
                       return isa<SCEVUnknown>(term) && !is_shared(cast<SCEVUnknown>(term)->getValue());
                   });
        };
        SmallVector<BasicBlock *> exiting;
        loop.getExitingBlocks(exiting);
        auto *counted =
            find_if(exiting, [&](BasicBlock *block) { return is_common(evolution.getExitCount(&loop, block)); });
        if (!bound || counted == exiting.end() || !is_common(bound->counter->getOperand(1)) ||
            !is_common(evolution.getSCEV(bound->end)))
            return nullptr;
        IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
        auto defined = [&](const SCEV *form) { return builder.CreateFreeze(expand_before(loop, form)); };
        Type *type = bound->end->getType();
        Value *repeats = defined(evolution.getExitCount(&loop, *counted));
        Value *product =
            builder.CreateBinaryIntrinsic(Intrinsic::umul_with_overflow, defined(bound->counter->getOperand(1)),
                                          builder.CreateZExtOrTrunc(repeats, type));
        Value *fits = builder.CreateAnd(
            builder.CreateNot(builder.CreateExtractValue(product, 1)),
            builder.CreateICmpEQ(
                builder.CreateZExtOrTrunc(builder.CreateZExtOrTrunc(repeats, type), repeats->getType()), repeats));
        Value *first = defined(bound->counter->getStart()), *end = defined(evolution.getSCEV(bound->end));
        Value *last = builder.CreateAdd(first, builder.CreateExtractValue(product, 0));
        return builder.CreateAnd({fits, builder.CreateICmp(CmpInst::getNonStrictPredicate(bound->order), first, last),
                                  builder.CreateICmp(bound->order, last, end)});
    }

    bool run()
    {
        bool changed = false;
        for (Loop *loop : loops.getLoopsInPreorder())
            for (BasicBlock *block : loop->blocks())
                if (loop->isLoopSimplifyForm() && loops.getLoopFor(block) == loop &&
                    dominators.dominates(block, loop->getLoopLatch()))
                    for (Instruction &access : *block)
                        changed |= isa<LoadInst, StoreInst>(access) && widen(*loop, access);
        return changed;
    }

  private:
    /* As 7 of min(first + 8, n) - first - 1: the largest constant that some choice at each min and max gives, or 0. */
    unsigned usual_value(const SCEV *value, unsigned depth)
    {
        enum { DEEPEST = 4, LARGEST = 1 << 24 };
        if (auto *constant = dyn_cast<SCEVConstant>(value))
            return constant->getAPInt().ult(LARGEST) ? static_cast<unsigned>(constant->getAPInt().getZExtValue()) : 0;
        if (isa<SCEVCouldNotCompute>(value) || depth == DEEPEST)
            return 0;
        if (auto *cast = dyn_cast<SCEVIntegralCastExpr>(value))
            return usual_value(cast->getOperand(), depth + 1);
        for (const SCEV *term : isa<SCEVAddExpr>(value) ? value->operands() : ArrayRef(value)) {
            if (!isa<SCEVMinMaxExpr, SCEVSequentialMinMaxExpr>(term))
                continue;
            unsigned largest = 0;
            for (const SCEV *choice : term->operands())
                largest = std::max(
                    largest, usual_value(evolution.getAddExpr(evolution.getMinusSCEV(value, term), choice), depth + 1));
            return largest;
        }
        return 0;
    }

    Value *count_rounds(Loop &loop)
    {
        Value *&counter = counters[&loop];
        if (counter)
            return counter;
        IRBuilder<> builder(loop.getHeader(), loop.getHeader()->begin());
        PHINode *phi = builder.CreatePHI(builder.getInt64Ty(), 2);
        builder.SetInsertPoint(loop.getLoopLatch()->getTerminator());
        phi->addIncoming(builder.getInt64(0), loop.getLoopPreheader());
        phi->addIncoming(builder.CreateAdd(phi, builder.getInt64(1), "", true, true), loop.getLoopLatch());
        return counter = phi;
    }

    bool widen(Loop &loop, Instruction &access)
    {
        Use &use = access.getOperandUse(isa<StoreInst>(access));
        int64_t offset = 0;
        GetElementPtrInst *pointer = without_constants(use.get(), offset);
        Value *index = index_of(pointer);
        auto *moving = index ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(index)) : nullptr;
        Instruction *before = loop.getLoopPreheader()->getTerminator();
        bool steps_evenly = moving && moving->getLoop() == &loop && moving->isAffine();
        auto is_known_before = [&](const SCEV *term) { return expander.isSafeToExpandAt(term, before); };
        if (!steps_evenly || !all_of(moving->operands(), is_known_before) ||
            !loop.isLoopInvariant(pointer->getPointerOperand()) || pointer->getType() != use->getType())
            return false;
        IRBuilder<> builder(before);
        auto extend = [&](const SCEV *term) {
            return builder.CreateSExt(expander.expandCodeFor(term, index->getType(), before), builder.getInt64Ty());
        };
        Type *element = pointer->getSourceElementType()->getStructElementType(0);
        Value *first = builder.CreateGEP(element, pointer->getPointerOperand(), extend(moving->getOperand(0)));
        first = builder.CreatePtrAdd(first, builder.getInt64(static_cast<uint64_t>(offset)));
        Value *step = extend(moving->getOperand(1)), *rounds = count_rounds(loop);
        builder.SetInsertPoint(&access);
        use.set(builder.CreateInBoundsGEP(element, first, builder.CreateNSWMul(rounds, step)));
        return true;
    }

    DenseMap<Loop *, Value *> counters;
};

} // namespace

LLVMValueRef lw_test_guard(LLVMBasicBlockRef header, LLVMValueRef guard, bool answer,
                           bool (*is_shared)(void *, LLVMValueRef), void *context)
{
    return wrap(Recurrences(*unwrap(header)->getParent())
                    .test_guard(*unwrap(header), *unwrap<ICmpInst>(guard), answer,
                                [&](Value *value) { return is_shared(context, wrap(value)); }));
}

bool lw_widen_recurrences(LLVMValueRef function)
{
    return Recurrences(*unwrap<Function>(function)).run();
}

void lw_find_trip_counts(LLVMValueRef function, void (*found)(void *context, LLVMBasicBlockRef header, unsigned count),
                         void *context)
{
    if (LLVMCountBasicBlocks(function) > 1)
        Recurrences(*unwrap<Function>(function)).find_trip_counts(found, context);
}
