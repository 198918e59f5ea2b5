/* An exit is of one of two kinds. It may come after a number of rounds that the arguments decide, and then it limits
 * the count. Or it is a guard: it stands before all that the round does to memory, and once it has failed it would fail
 * in all later rounds, since it compares a rising counter with a bound that stands still. An end such as min(first + 4,
 * n) is one of each. */
#include "compiler/ir/coarse_loops.h"

#include "compiler/ir/evolution.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;
using namespace PatternMatch;

namespace
{

enum { MOST_GUARDED = 256 }; /* rounds, since those that a guard ends early are no longer free */

class CoarseLoop : Evolution
{
  public:
    CoarseLoop(BasicBlock &header, lw_is_fixed_value *is_fixed, void *context)
        : Evolution(*header.getParent()), loop(*loops.getLoopFor(&header)), wide(Type::getInt64Ty(header.getContext())),
          is_fixed(is_fixed), context(context)
    {
    }

    Value *even_out()
    {
        SmallVector<BasicBlock *> exiting;
        loop.getExitingBlocks(exiting);
        for (BasicBlock *block : exiting) {
            auto *branch = cast<BranchInst>(block->getTerminator());
            if (loops.getLoopFor(block) != &loop || !dominators.dominates(block, loop.getLoopLatch()) ||
                !add_exit(branch->getOperandUse(0), loop.contains(branch->getSuccessor(0)), comes_first(loop, *block)))
                return nullptr;
        }
        if (!count || (is_guarded && evolution.getUnsignedRangeMax(count).ugt(MOST_GUARDED)) ||
            !all_of(guards, [&](const Guard &guard) { return settle(guard); }))
            return nullptr;
        return expand_before(loop, count);
    }

    bool keep_one_round(Value *round, Value *id, Value *fine)
    {
        SmallVector<std::pair<Instruction *, const SCEV *>> forms;
        bool is_fused = false;
        for (BasicBlock *block : loop.blocks())
            for (Instruction &value : *block) {
                const SCEVAddRecExpr *counter = counter_of(loop, &value);
                bool is_carried = block == loop.getHeader() && isa<PHINode>(value);
                if (is_carried && !counter)
                    return false;
                if (!counter || (!is_carried && !value.getType()->isIntegerTy()))
                    continue;
                const SCEV *form = id ? by_fine_id(*counter, id, fine) : nullptr;
                is_fused |= form != nullptr;
                forms.emplace_back(&value,
                                   form ? form : after(counter->getStart(), *counter, evolution.getSCEV(round)));
            }
        if (id && !is_fused)
            return false;
        SmallVector<Value *> replacements;
        for (auto [value, form] : forms)
            replacements.push_back(expand_before(loop, form));
        expander.clear();
        for (auto [test, instead] : changes)
            test->set(instead);
        for (auto [value, replacement] : zip(make_first_range(forms), replacements)) {
            value->replaceAllUsesWith(replacement);
            value->eraseFromParent();
        }
        Instruction *jump = loop.getLoopLatch()->getTerminator();
        IRBuilder<>(jump).CreateRetVoid();
        jump->eraseFromParent();
        return true;
    }

  private:
    struct Guard : Bound {
        Use *test;
        bool answer;
        const SCEV *length, *other; /* if the end is min(first + length, other) */
    };

    const SCEV *after(const SCEV *start, const SCEVAddRecExpr &counter, const SCEV *rounds)
    {
        const SCEV *step = counter.getOperand(1);
        return evolution.getAddExpr(start,
                                    evolution.getMulExpr(evolution.getTruncateOrNoop(rounds, step->getType()), step));
    }

    /* Null unless the counter goes on, from work-item to work-item, where it has left off. */
    const SCEV *by_fine_id(const SCEVAddRecExpr &counter, Value *id, Value *fine)
    {
        const SCEV *earlier = evolution.getMulExpr(evolution.getSCEV(id), count);
        const SCEV *origin = after(counter.getStart(), counter, evolution.getNegativeSCEV(earlier));
        const SCEV *narrow = cast<SCEVCastExpr>(evolution.getSCEV(id))->getOperand();
        bool is_free = !SCEVExprContains(origin, [&](const SCEV *term) { return term == narrow; });
        return is_free ? after(origin, counter, evolution.getSCEV(fine)) : nullptr;
    }

    bool is_fixed_count(const SCEV *form)
    {
        return !isa<SCEVCouldNotCompute>(form) && form->getType()->getIntegerBitWidth() <= 64 &&
               is_known_before(loop, form) && !SCEVExprContains(form, [&](const SCEV *term) {
                   return isa<SCEVUnknown>(term) && !is_fixed(context, wrap(cast<SCEVUnknown>(term)->getValue()));
               });
    }

    void limit(const SCEV *rounds)
    {
        count = count ? evolution.getUMinExpr(count, rounds) : rounds;
    }

    /* The loop goes on while the test has this answer. */
    bool add_exit(Use &test, bool answer, bool is_first)
    {
        auto *both = dyn_cast<Instruction>(test.get());
        if (both && both->hasOneUse() && (answer ? match(both, m_LogicalAnd()) : match(both, m_LogicalOr())))
            return add_exit(both->getOperandUse(0), answer, is_first) &&
                   add_exit(both->getOperandUse(isa<SelectInst>(both) && !answer ? 2 : 1), answer, is_first);
        const SCEV *passed = evolution.computeExitLimitFromCond(&loop, test.get(), !answer, false).ExactNotTaken;
        if (!is_fixed_count(passed)) {
            is_guarded = true;
            return is_first && (loop.isLoopInvariant(test.get()) || add_guard(test, answer));
        }
        limit(
            evolution.getAddExpr(evolution.getNoopOrZeroExtend(passed, wide), evolution.getConstant(wide, !is_first)));
        if (is_first)
            changes.emplace_back(&test, ConstantInt::getBool(test->getType(), answer));
        return true;
    }

    bool add_guard(Use &test, bool answer)
    {
        auto *compare = dyn_cast<ICmpInst>(test.get());
        std::optional<Bound> guard = compare ? bound_of(loop, *compare, answer) : std::nullopt;
        if (!guard)
            return false;
        guards.push_back({*guard, &test, answer, nullptr, nullptr});
        if (ICmpInst::isLT(guard->order) && guard->counter->getOperand(1)->isOne())
            find_length(guards.back());
        return true;
    }

    /* LLVM moves a constant out of the minimum, where that cannot wrap. */
    void find_length(Guard &guard)
    {
        auto [moved, nearer] = without_constant(evolution.getSCEV(guard.end));
        if (!isa<SCEVSMinExpr, SCEVUMinExpr>(nearer) || nearer->operands().size() != 2)
            return;
        SmallVector<const SCEV *, 2> ends;
        for (const SCEV *term : nearer->operands()) {
            ends.push_back(evolution.getAddExpr(term, moved));
            bool is_plain = evolution.isKnownNonNegative(term) && evolution.isKnownNonNegative(ends.back());
            if (!is_plain && (!moved->isZero() || isa<SCEVSMinExpr>(nearer) != ICmpInst::isSigned(guard.order)))
                return;
        }
        for (unsigned i = 0; i < 2 && !guard.length; i++) {
            const SCEV *length = evolution.getMinusSCEV(ends[i], guard.counter->getStart());
            if (isa<SCEVConstant>(length) && evolution.isKnownPositive(length) && is_known_before(loop, ends[!i])) {
                guard.length = length;
                guard.other = ends[!i];
                limit(evolution.getNoopOrZeroExtend(length, wide));
            }
        }
    }

    /* Plans the guard's new test. A counter that may wrap is also compared with its start. */
    bool settle(const Guard &guard)
    {
        IRBuilder<> builder(cast<Instruction>(guard.test->get()));
        Value *end = guard.length && cannot_wrap(guard, guard.length) ? expand_before(loop, guard.other) : guard.end;
        Value *holds = builder.CreateICmp(guard.order, guard.position, end);
        if (!cannot_wrap(guard, count)) {
            if (!guard.counter->getOperand(1)->isOne() || !isUIntN(end->getType()->getIntegerBitWidth(), MOST_GUARDED))
                return false;
            Value *first = expand_before(loop, guard.counter->getStart());
            holds = builder.CreateAnd(
                holds, builder.CreateICmp(CmpInst::getNonStrictPredicate(guard.order), first, guard.position));
        }
        changes.emplace_back(guard.test, guard.answer ? holds : builder.CreateNot(holds));
        return true;
    }

    bool cannot_wrap(const Bound &guard, const SCEV *rounds)
    {
        enum { BITS = 256 };
        const SCEV *first = guard.counter->getStart(), *step = guard.counter->getOperand(1);
        unsigned bits = first->getType()->getIntegerBitWidth();
        APInt last = ICmpInst::isSigned(guard.order) ? evolution.getSignedRangeMax(first).sext(BITS)
                                                     : evolution.getUnsignedRangeMax(first).zext(BITS);
        last += evolution.getUnsignedRangeMax(step).zext(BITS) * evolution.getUnsignedRangeMax(rounds).zext(BITS);
        return ICmpInst::isSigned(guard.order) ? last.isSignedIntN(bits) : last.isIntN(bits);
    }

    Loop &loop;
    Type *wide;
    lw_is_fixed_value *is_fixed;
    void *context;
    const SCEV *count = nullptr;
    bool is_guarded = false;
    SmallVector<Guard> guards; /* those that change with the round */
    SmallVector<std::pair<Use *, Value *>> changes;
};

} // namespace

LLVMValueRef lw_even_out_rounds(LLVMBasicBlockRef header, lw_is_fixed_value *is_fixed, void *context)
{
    return wrap(CoarseLoop(*unwrap(header), is_fixed, context).even_out());
}

bool lw_keep_one_round(LLVMBasicBlockRef header, lw_is_fixed_value *is_fixed, void *context, lw_fine_ids ids)
{
    CoarseLoop loop(*unwrap(header), is_fixed, context);
    return loop.even_out() && loop.keep_one_round(unwrap(ids.round), unwrap(ids.id), unwrap(ids.fine));
}
