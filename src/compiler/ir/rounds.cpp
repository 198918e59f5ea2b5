/* A dependence test on ScalarEvolution's forms of the 32-bit indices. In round r an access is at
 *
 *     root + start + r * step + j * pitch    bytes,
 *
 * where j counts an inner loop, if there is one. Two accesses to one object, of which one writes, must agree in root,
 * step and pitch. They are then apart in different rounds of a window if they are fields of one record of `step` bytes,
 * or if their starts are more than a window's steps from each other; and so must be the rows of an inner loop. What is
 * no constant is tested at run time. Indices wrap, but those that are used lie in one small object, so their
 * differences are exact. */
#include "compiler/ir/rounds.h"

#include "compiler/ir/evolution.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace
{

enum { MOST_ACCESSES = 400, MOST_TESTS = 24, DEEPEST_TWIN = 8, MOST_ROUNDS = 1 << 30 };
enum : int64_t { LONGEST_WINDOW = INT32_MAX }; /* of all its steps, which then cannot wrap */

struct Access {
    Value *pointer, *root;
    int64_t scale, offset, size;
    const SCEV *start, *step, *pitch; /* in units of the scale; null if the index has no such form */
    const SCEV *last;                 /* the largest j, in 64 bits; null if it is not known */
    bool skips;                       /* some of those rounds do not make the access */
    bool writes;
};

/* |distance| >= times * |step| + slack, in units of the scale. Without a step, the distance is one. Without the last,
 * `times` is the rounds of a window. */
using Test = std::tuple<const SCEV *, const SCEV *, int64_t, const SCEV *>;

/* Writes a % b as a - a / b * b, so that the row and column of a flat index give that index again. */
struct Remainders : SCEVRewriteVisitor<Remainders> {
    using SCEVRewriteVisitor::SCEVRewriteVisitor;

    const SCEV *visitUnknown(const SCEVUnknown *unknown)
    {
        using namespace PatternMatch;
        Value *dividend, *divisor, *is_zero;
        /* As rejoin-divisions leaves it. */
        if (match(unknown->getValue(), m_Select(m_Value(is_zero), m_Zero(), m_Value(dividend))))
            return SE.getMulExpr(SE.getSCEV(dividend),
                                 SE.getZeroExtendExpr(SE.getNotSCEV(SE.getSCEV(is_zero)), unknown->getType()));
        if (!match(unknown->getValue(), m_SRem(m_Value(dividend), m_Value(divisor))) || isa<Constant>(dividend))
            return unknown;
        for (User *quotient : dividend->users())
            if (match(quotient, m_SDiv(m_Specific(dividend), m_Specific(divisor))))
                return SE.getMinusSCEV(SE.getSCEV(dividend), SE.getMulExpr(SE.getSCEV(quotient), SE.getSCEV(divisor)));
        return unknown;
    }
};

} // namespace

struct lw_dependences : Evolution {
    lw_dependences(Function &function, lw_may_share *may_share, void *context)
        : Evolution(function), may_share(may_share), context(context)
    {
    }

    bool count(Loop &loop, unsigned window, lw_rounds &rounds)
    {
        PredicatedScalarEvolution assuming(evolution, loop);
        const SCEV *taken = assuming.getBackedgeTakenCount();
        SmallVector<const SCEV *> steps;
        SetVector<Test> tests;
        if (isa<SCEVCouldNotCompute>(taken) || !is_known_before(loop, taken) || !find_steps(loop, steps) ||
            !find_tests(loop, window, tests))
            return false;

        Instruction *end = loop.getLoopPreheader()->getTerminator();
        IRBuilder<> builder(end);
        rounds.are_all = leaves_at_its_end_with_nothing(loop);
        Value *count =
            builder.CreateZExtOrTrunc(builder.CreateFreeze(expand_before(loop, taken)), builder.getInt64Ty());
        Value *holds = builder.CreateICmpULT(count, builder.getInt64(MOST_ROUNDS));
        count = builder.CreateAdd(count, builder.getInt64(rounds.are_all));
        rounds.untested = wrap(count);
        Value *fails = expander.expandCodeForPredicate(&assuming.getPredicate(), end);
        holds = builder.CreateLogicalAnd(holds, builder.CreateNot(fails));
        holds = builder.CreateLogicalAnd(holds, build_tests(loop, tests, count, window));
        count = builder.CreateSelect(builder.CreateFreeze(holds), count, builder.getInt64(0));
        rounds.count = wrap(builder.CreateTrunc(count, builder.getInt32Ty()));
        rounds.counter_count = 0;
        for (const SCEV *step : steps)
            rounds.steps[rounds.counter_count++] = wrap(expand_before(loop, step));
        return true;
    }

    Value *test_all_rounds(Loop &loop, Value *count, lw_is_fixed_value *may_compare)
    {
        auto *known = dyn_cast<ConstantInt>(count);
        unsigned window = known ? static_cast<unsigned>(known->getLimitedValue(MOST_ROUNDS)) : unsigned{MOST_ROUNDS};
        SetVector<Test> tests;
        is_for_launch = true;
        is_fixed = may_compare;
        if (!find_tests(loop, window, tests))
            return nullptr;
        IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
        Value *holds = build_tests(loop, tests, count, window);
        for (auto [a, b] : equalities) {
            if (!loop.isLoopInvariant(a) || !loop.isLoopInvariant(b))
                return nullptr;
            holds = builder.CreateLogicalAnd(holds, builder.CreateICmpEQ(a, b));
        }
        return builder.CreateAnd(holds, builder.CreateICmpULE(count, builder.getInt64(window)));
    }

  private:
    Value *build_tests(Loop &loop, const SetVector<Test> &tests, Value *count, unsigned window)
    {
        IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
        auto magnitude = [&](const SCEV *value) {
            Value *wide = builder.CreateSExt(expand_before(loop, value), builder.getInt64Ty());
            return builder.CreateBinaryIntrinsic(Intrinsic::abs, wide, builder.getFalse());
        };
        Value *together = builder.CreateBinaryIntrinsic(Intrinsic::umin, count, builder.getInt64(window));
        Value *holds = builder.getTrue();
        for (auto [distance, step, slack, times] : tests) {
            Value *far = magnitude(distance), *least = builder.getInt64(static_cast<uint64_t>(slack));
            if (step)
                least = builder.CreateAdd(
                    least, builder.CreateMul(times ? expand_before(loop, times) : together, magnitude(step)));
            holds = builder.CreateLogicalAnd(holds, builder.CreateICmpSGE(far, least));
            if (!step)
                holds = builder.CreateLogicalAnd(
                    holds, builder.CreateICmpSLE(builder.CreateMul(far, together), builder.getInt64(LONGEST_WINDOW)));
        }
        return holds;
    }

    static bool leaves_at_its_end_with_nothing(Loop &loop)
    {
        BasicBlock *latch = loop.getLoopLatch(), *exit = loop.getExitBlock();
        /* instcombine sinks there what only the next round needs. */
        auto only_counts = [](const Instruction &step) {
            return step.isTerminator() || step.getOpcode() == Instruction::Add || isa<GetElementPtrInst>(step);
        };
        return exit && exit->phis().empty() && all_of(*latch, only_counts) &&
               loop.getExitingBlock() == latch->getSinglePredecessor();
    }

    bool find_steps(Loop &loop, SmallVectorImpl<const SCEV *> &steps)
    {
        for (PHINode &phi : loop.getHeader()->phis()) {
            const SCEVAddRecExpr *counter = counter_of(loop, &phi);
            if (!counter)
                return false;
            steps.push_back(counter->getOperand(1));
        }
        return steps.size() <= LW_MOST_COUNTERS;
    }

    /* The next for a loop that work-items take in turns: as if it began at 0, and endless if its counter might wrap. */
    const SCEV *last_round_of_any(Loop &loop, Loop &inner, Instruction &instruction)
    {
        auto *branch = cast<BranchInst>(inner.getHeader()->getTerminator());
        auto *compare = inner.isLoopExiting(inner.getHeader()) ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
        std::optional<Bound> bound =
            compare ? bound_of(inner, *compare, inner.contains(branch->getSuccessor(0))) : std::nullopt;
        if (!bound || !ICmpInst::isLT(bound->order) || !inner.contains(&instruction) ||
            instruction.getParent() == inner.getHeader())
            return nullptr;
        const SCEV *step = bound->counter->getOperand(1), *end = evolution.getSCEV(bound->end);
        if (isa<SCEVConstant>(step) || step->getType()->getIntegerBitWidth() < 32 || !is_known_before(loop, step) ||
            !is_known_before(loop, end) || !evolution.isKnownNonNegative(bound->counter->getStart()))
            return nullptr;
        Type *wide = Type::getInt64Ty(step->getType()->getContext());
        const SCEV *one = evolution.getOne(wide), *most = evolution.getConstant(wide, INT32_MAX);
        step = evolution.getUMinExpr(evolution.getNoopOrZeroExtend(step, wide), most);
        end = evolution.getUMinExpr(evolution.getNoopOrZeroExtend(end, wide), most);
        const SCEV *wraps = evolution.getUDivExpr(evolution.getAddExpr(end, step), most);
        const SCEV *last = evolution.getUDivExpr(evolution.getMinusSCEV(evolution.getUMaxExpr(end, one), one),
                                                 evolution.getUMaxExpr(step, one));
        const SCEV *stands = evolution.getMinusSCEV(one, evolution.getUMinExpr(step, one));
        return evolution.getUMinExpr(
            evolution.getAddExpr(last, evolution.getMulExpr(evolution.getAddExpr(wraps, stands), most)), most);
    }

    /* The last round of an inner loop in which the instruction may run, if that is known beforehand. */
    const SCEV *last_round(Loop &loop, Loop &inner, Instruction &instruction)
    {
        if (const SCEV *last = is_fixed ? last_round_of_any(loop, inner, instruction) : nullptr)
            return last;
        const SCEV *last = evolution.getSymbolicMaxBackedgeTakenCount(&inner);
        if (isa<SCEVCouldNotCompute>(last) || !is_known_before(loop, last) ||
            last->getType()->getIntegerBitWidth() > 64)
            return nullptr;
        Type *wide = Type::getInt64Ty(last->getType()->getContext());
        last = evolution.getUMinExpr(evolution.getNoopOrZeroExtend(last, wide), evolution.getConstant(wide, INT32_MAX));
        bool follows_exit = inner.getExitingBlock() && inner.contains(&instruction) &&
                            dominators.properlyDominates(inner.getExitingBlock(), instruction.getParent());
        return evolution.getMinusSCEV(last, evolution.getConstant(wide, follows_exit));
    }

    const SCEV *offset_in_argument(Value *pointer, Value *root)
    {
        const SCEV *address = evolution.getSCEV(pointer);
        if (!isa<Argument>(root) || evolution.getPointerBase(address) != evolution.getSCEV(root))
            return nullptr;
        return evolution.getTruncateExpr(evolution.removePointerBase(address), Type::getInt32Ty(root->getContext()));
    }

    /* LLVM makes one load of `c ? a[i] : b[j]`, through a choice of two pointers. */
    bool may_meet(const Access &a, const Access &b) const
    {
        SmallVector<const Value *> firsts, seconds;
        getUnderlyingObjects(a.root, firsts, nullptr, 0);
        getUnderlyingObjects(b.root, seconds, nullptr, 0);
        return any_of(firsts, [&](const Value *first) {
            return any_of(seconds, [&](const Value *second) { return may_share(context, wrap(first), wrap(second)); });
        });
    }

    Access describe(Loop &loop, Instruction &instruction)
    {
        Value *pointer = getLoadStorePointerOperand(&instruction);
        Access access = {};
        access.pointer = pointer;
        access.writes = isa<StoreInst>(instruction);
        access.size = static_cast<int64_t>(layout.getTypeStoreSize(getLoadStoreType(&instruction)));
        GetElementPtrInst *indexed = without_constants(pointer, access.offset);
        Value *index = index_of(indexed);
        access.root = index ? indexed->getPointerOperand() : getUnderlyingObject(pointer);
        const SCEV *place = index ? evolution.getSCEV(index) : nullptr;
        access.scale = index ? static_cast<int64_t>(layout.getTypeAllocSize(indexed->getSourceElementType())) : 1;
        if (is_for_launch && !index && (place = offset_in_argument(pointer, access.root)))
            access.offset = 0;
        if (!place || !loop.isLoopInvariant(access.root))
            return access;
        auto *form = dyn_cast<SCEVAddRecExpr>(Remainders(evolution).visit(place));
        if (form && form->getLoop() != &loop && loop.contains(form->getLoop()) && form->isAffine()) {
            access.pitch = form->getOperand(1);
            access.last = last_round(loop, *loops.getLoopFor(form->getLoop()->getHeader()), instruction);
            access.skips = !dominators.dominates(instruction.getParent(), form->getLoop()->getLoopLatch());
            if (access.skips && !access.last)
                return access;
            form = dyn_cast<SCEVAddRecExpr>(form->getStart());
        }
        if (form && form->getLoop() == &loop && form->isAffine() &&
            all_of(form->operands(), [&](const SCEV *term) { return is_known_before(loop, term); }) &&
            (!access.pitch || is_known_before(loop, access.pitch))) {
            access.start = form->getStart();
            access.step = form->getOperand(1);
        }
        return access;
    }

    static std::optional<int64_t> constant_of(const SCEV *value)
    {
        auto *constant = dyn_cast<SCEVConstant>(value);
        return constant ? std::optional(constant->getAPInt().getSExtValue()) : std::nullopt;
    }

    /* Adds the test unless it is known to pass. Returns false if it is known to fail. */
    bool require(const Test &test, unsigned window, SetVector<Test> &tests)
    {
        auto [distance, step, slack, times] = test;
        std::optional<int64_t> far = constant_of(distance), each = step ? constant_of(step) : 0;
        std::optional<int64_t> count = times ? constant_of(times) : window;
        if (far && each && count && std::abs(*far) >= *count * std::abs(*each) + slack &&
            (step || std::abs(*far) * window <= LONGEST_WINDOW))
            return true;
        /* A short loop may yet fit in between. */
        if (far && each && std::abs(*far) < (step && !times ? 4 : 0) * std::abs(*each) + slack)
            return false;
        tests.insert(test);
        return tests.size() <= MOST_TESTS;
    }

    /* Whether a round's inner loop is likely to stay between that round's place and the next one's. */
    bool walks_within_step(const Access &access) const
    {
        std::optional<int64_t> step = constant_of(access.step), pitch = constant_of(access.pitch);
        if (!pitch && !step)
            return is_fixed && access.last && access.step->getExpressionSize() > access.pitch->getExpressionSize();
        return access.last && pitch && (!step || std::abs(*step) > std::abs(*pitch));
    }

    bool are_apart(const Access &a, const Access &b, unsigned window, SetVector<Test> &tests)
    {
        bool move_alike = a.scale == b.scale && a.step == b.step && a.pitch == b.pitch;
        if (!a.step || a.root != b.root || !move_alike)
            return false;
        const SCEV *distance = evolution.getMinusSCEV(b.start, a.start);
        std::optional<int64_t> known = constant_of(distance), step = constant_of(a.step);
        int64_t bytes = b.offset - a.offset + known.value_or(0) * a.scale;
        int64_t record = divideCeilSigned(std::max(a.size, bytes + b.size) - std::min<int64_t>(bytes, 0), a.scale);
        bool is_one_record = known && (!step || record <= std::abs(*step));
        if (is_for_launch && a.pitch && walks_within_step(a) && b.last)
            return is_one_record && require({a.step, nullptr, record, nullptr}, window, tests) &&
                   require({a.step, a.pitch, record, a.last}, window, tests) &&
                   require({a.step, a.pitch, record, b.last}, window, tests);
        /* Between two rows that are used, those that are skipped must not add up to a wrap. */
        for (const Access *access : {&a, &b})
            if (access->skips &&
                !require({evolution.getConstant(a.step->getType(), LONGEST_WINDOW / 2), a.pitch, 0, access->last},
                         window, tests))
                return false;
        if (is_one_record)
            return require({a.step, nullptr, record, nullptr}, window, tests) &&
                   (!a.pitch || require({a.pitch, a.step, 0, nullptr}, window, tests));
        int64_t near = b.offset - a.offset;
        distance = evolution.getAddExpr(distance, evolution.getConstant(distance->getType(), near / a.scale, true));
        int64_t slack = divideCeilSigned(std::max(a.size, b.size), a.scale) - (near % a.scale == 0);
        /* Such a test may well fail, and a launch pays dearly for that. */
        return !a.pitch && !is_for_launch && require({distance, a.step, slack, nullptr}, window, tests);
    }

    /* Notes which arguments must be equal for the two values to be so. */
    bool unify(Value *a, Value *b, unsigned depth)
    {
        if (a == b || a->getType() != b->getType())
            return a == b;
        auto *first = dyn_cast<Instruction>(a), *second = dyn_cast<Instruction>(b);
        if (is_fixed(context, wrap(a)) && is_fixed(context, wrap(b))) {
            equalities.insert({a, b});
            return a->getType()->isIntOrPtrTy() && !(isa<Constant>(a) && isa<Constant>(b));
        }
        if (!depth || !first || !second || !isa<BinaryOperator, CastInst, GetElementPtrInst>(first) ||
            !first->isSameOperationAs(second))
            return false;
        return all_of(zip(first->operands(), second->operands()),
                      [&](auto pair) { return unify(std::get<0>(pair), std::get<1>(pair), depth - 1); });
    }

    /* Where the arguments overlap, it is mostly since the work is done in place. Then both accesses are one, and the
     * store is tested against itself. */
    bool may_be_twins(const Access &a, const Access &b)
    {
        return is_fixed && a.root != b.root && a.size == b.size && unify(a.pointer, b.pointer, DEEPEST_TWIN);
    }

    bool find_tests(Loop &loop, unsigned window, SetVector<Test> &tests)
    {
        SmallVector<Access> accesses;
        for (BasicBlock *block : loop.blocks())
            for (Instruction &instruction : *block) {
                if (!instruction.mayReadOrWriteMemory())
                    continue;
                if (!isa<LoadInst, StoreInst>(instruction) || instruction.isAtomic() || instruction.isVolatile() ||
                    accesses.size() == MOST_ACCESSES)
                    return false;
                accesses.push_back(describe(loop, instruction));
            }
        for (size_t i = 0; i < accesses.size(); i++)
            for (size_t j = i; j < accesses.size(); j++) {
                const Access &a = accesses[i], &b = accesses[j];
                if ((a.writes || b.writes) && may_meet(a, b) && !are_apart(a, b, window, tests) && !may_be_twins(a, b))
                    return false;
            }
        return true;
    }

    lw_may_share *may_share;
    void *context;
    bool is_for_launch = false;
    lw_is_fixed_value *is_fixed = nullptr;
    SetVector<std::pair<Value *, Value *>> equalities;
};

lw_dependences *lw_open_dependences(LLVMValueRef function, lw_may_share *may_share, void *context)
{
    return new lw_dependences(*unwrap<Function>(function), may_share, context);
}

void lw_close_dependences(lw_dependences *dependences)
{
    delete dependences;
}

bool lw_count_independent_rounds(lw_dependences *dependences, LLVMBasicBlockRef header, unsigned window,
                                 lw_rounds *rounds)
{
    return dependences->count(*dependences->loops.getLoopFor(unwrap(header)), window, *rounds);
}

LLVMValueRef lw_test_rounds(LLVMBasicBlockRef header, lw_may_share *may_share, lw_is_fixed_value *is_fixed,
                            void *context, LLVMValueRef count)
{
    lw_dependences dependences(*unwrap(header)->getParent(), may_share, context);
    return wrap(dependences.test_all_rounds(*dependences.loops.getLoopFor(unwrap(header)), unwrap(count), is_fixed));
}

LLVMValueRef lw_count_repeats(LLVMBasicBlockRef header)
{
    Evolution analyses(*unwrap(header)->getParent());
    Loop *loop = analyses.loops.getLoopFor(unwrap(header));
    const SCEV *taken = analyses.evolution.getBackedgeTakenCount(loop);
    Instruction *end = loop->getLoopPreheader()->getTerminator();
    if (isa<SCEVCouldNotCompute>(taken) || !analyses.expander.isSafeToExpandAt(taken, end))
        return nullptr;
    return wrap(analyses.expander.expandCodeFor(taken, taken->getType(), end));
}

bool lw_count_fixed_rounds(LLVMBasicBlockRef header, lw_rounds *rounds)
{
    Function &function = *unwrap(header)->getParent();
    Evolution analyses(function);
    ScalarEvolution &evolution = analyses.evolution;
    Loop *loop = analyses.loops.getLoopFor(unwrap(header));
    const SCEV *taken = evolution.getBackedgeTakenCount(loop);
    auto is_late = [](const SCEV *term) {
        auto *unknown = dyn_cast<SCEVUnknown>(term);
        return unknown && !isa<Argument>(unknown->getValue());
    };
    Instruction *start = &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
    auto *most = dyn_cast<SCEVConstant>(evolution.getConstantMaxBackedgeTakenCount(loop));
    if (isa<SCEVCouldNotCompute>(taken) || !most || SCEVExprContains(taken, is_late) ||
        taken->getType()->getIntegerBitWidth() > 64 || !analyses.expander.isSafeToExpandAt(taken, start) ||
        range_size(unwrap(header)->phis()) > LW_MOST_COUNTERS)
        return false;
    IRBuilder<> builder(start);
    Value *last = analyses.expander.expandCodeFor(taken, taken->getType(), start);
    last = builder.Insert(new FreezeInst(builder.CreateZExt(last, builder.getInt64Ty())));
    rounds->most_repeats = most->getAPInt().getLimitedValue();
    rounds->count = wrap(builder.CreateAdd(last, builder.getInt64(1)));
    rounds->counter_count = 0;
    for (PHINode &phi : unwrap(header)->phis()) {
        const SCEVAddRecExpr *counter = analyses.counter_of(*loop, &phi);
        rounds->steps[rounds->counter_count++] =
            counter ? wrap(analyses.expand_before(*loop, counter->getOperand(1))) : nullptr;
    }
    return true;
}
