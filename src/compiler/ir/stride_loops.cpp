/* Each exit compares a rising counter with an end, and both are linear in the ids. How their distance depends on those
 * tells what the exit limits: the rounds, the place within a block, or the element. That holds in whole numbers, since
 * a test at run time keeps all terms small. All else is computed modulo the size of its type, and so needs no test. */
#include "compiler/ir/stride_loops.h"

#include "abi/specialization.h"
#include "compiler/ir/evolution.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;
using namespace PatternMatch;

namespace
{

enum { MOST_LIMITS = 4 };

class StrideLoop : Evolution
{
  public:
    StrideLoop(BasicBlock &header, lw_is_fixed_value *is_fixed, void *context, lw_sharing sharing)
        : Evolution(*header.getParent()), loop(*loops.getLoopFor(&header)),
          builder(loop.getLoopPreheader()->getTerminator()), is_fixed(is_fixed), context(context),
          outer(unwrap(sharing.outer)), inner(unwrap(sharing.inner)), outer_count(unwrap(sharing.outer_count)),
          inner_count(unwrap(sharing.inner_count))
    {
    }

    bool analyze()
    {
        SmallVector<BasicBlock *> exiting;
        loop.getExitingBlocks(exiting);
        for (BasicBlock *block : exiting) {
            auto *branch = cast<BranchInst>(block->getTerminator());
            if (loops.getLoopFor(block) != &loop || !dominators.dominates(block, loop.getLoopLatch()) ||
                !add_exit(branch->getOperandUse(0), loop.contains(branch->getSuccessor(0)), *block))
                return false;
        }
        return !limits.empty() && limits.size() <= MOST_LIMITS && find_length() &&
               all_of(limits, [&](const Limit &limit) { return fits_blocks(limit); }) && follows_elements();
    }

    lw_elements count()
    {
        Value *turns = widen(inner_count), *block = nullptr, *all = nullptr;
        for (const Limit &limit : limits) {
            Value *places = build_limit(limit);
            if (outer && limit.is_in_block)
                block = places;
            else
                all = all ? builder.CreateBinaryIntrinsic(Intrinsic::umin, all, places) : places;
        }
        if (block) {
            require_small(block);
            for (const Limit &limit : limits)
                if (!limit.is_in_block)
                    require_equal(builder.CreateSub(term(limit.first.outer), term(limit.end.outer)),
                                  builder.CreateMul(block, builder.getInt64(limit.scale)));
            Value *blocks = builder.CreateMul(block, widen(outer_count));
            all = all ? builder.CreateBinaryIntrinsic(Intrinsic::umin, all, blocks) : blocks;
        }
        require_small(all);
        return {wrap(builder.CreateSelect(holds, all, builder.getInt64(0))),
                wrap(divide_up(block ? block : all, turns))};
    }

    void keep_one(Value *element)
    {
        SmallVector<Value *> replacements;
        for (auto [value, form] : forms) {
            const SCEV *number = evolution.getTruncateOrNoop(evolution.getSCEV(element), form.scale->getType());
            replacements.push_back(
                expand_before(loop, evolution.getAddExpr(form.origin, evolution.getMulExpr(form.scale, number))));
        }
        expander.clear();
        for (auto [test, answer] : tests)
            test->set(ConstantInt::getBool(test->get()->getType(), answer));
        for (auto [value, replacement] : zip(make_first_range(forms), replacements))
            value->replaceAllUsesWith(replacement);
        Instruction *jump = loop.getLoopLatch()->getTerminator();
        loop.getHeader()->removePredecessor(loop.getLoopLatch());
        IRBuilder<>(jump).CreateRetVoid();
        jump->eraseFromParent();
    }

  private:
    /* constant + outer * the outer id + inner * the inner id */
    struct Linear {
        const SCEV *constant, *outer, *inner;
    };

    /* first + round * step < end + extra */
    struct Limit {
        Linear first, end;
        const SCEV *step;
        bool extra, is_of_rounds, is_in_block;
        uint64_t scale; /* how far the counter moves from one round, or else from one element, to the next */
    };

    /* origin + scale * element */
    struct Form {
        const SCEV *origin, *scale;
    };

    const SCEV *number_in(Type *type, Value *number)
    {
        return evolution.getTruncateOrZeroExtend(evolution.getSCEV(number), type);
    }

    const SCEV *with_ids(const SCEV *form, unsigned outer_id, unsigned inner_id)
    {
        ValueToSCEVMapTy ids;
        if (outer)
            ids[outer] = evolution.getConstant(outer->getType(), outer_id);
        if (inner)
            ids[inner] = evolution.getConstant(inner->getType(), inner_id);
        return SCEVParameterRewriter::rewrite(form, evolution, ids);
    }

    std::optional<Linear> linear(const SCEV *form)
    {
        const SCEV *constant = with_ids(form, 0, 0), *sum = constant;
        Linear terms = {constant, evolution.getMinusSCEV(with_ids(form, 1, 0), constant),
                        evolution.getMinusSCEV(with_ids(form, 0, 1), constant)};
        for (auto [id, factor] : {std::pair(outer, terms.outer), std::pair(inner, terms.inner)}) {
            if (isa<SCEVCouldNotCompute>(factor))
                return std::nullopt;
            if (id)
                sum = evolution.getAddExpr(sum, evolution.getMulExpr(factor, number_in(factor->getType(), id)));
        }
        return are_equal(sum, form) ? std::optional(terms) : std::nullopt;
    }

    /* ScalarEvolution multiplies out only constants. */
    const SCEV *multiplied_out(const SCEV *form)
    {
        SmallVector<const SCEV *> terms(form->operands());
        if (isa<SCEVAddExpr>(form)) {
            transform(terms, terms.begin(), [&](const SCEV *part) { return multiplied_out(part); });
            return evolution.getAddExpr(terms);
        }
        auto *sum = find_if(terms, IsaPred<SCEVAddExpr>);
        if (!isa<SCEVMulExpr>(form) || sum == terms.end() || form->getExpressionSize() > LARGEST_PRODUCT)
            return form;
        SmallVector<const SCEV *> parts((*sum)->operands());
        terms.erase(sum);
        const SCEV *rest = evolution.getMulExpr(terms);
        transform(parts, parts.begin(),
                  [&](const SCEV *part) { return multiplied_out(evolution.getMulExpr(part, rest)); });
        return evolution.getAddExpr(parts);
    }

    bool are_equal(const SCEV *a, const SCEV *b)
    {
        return a == b || multiplied_out(a) == multiplied_out(b);
    }

    bool is_fixed_term(const SCEV *form)
    {
        return is_known_before(loop, form) && !SCEVExprContains(form, [&](const SCEV *term) {
                   return isa<SCEVUnknown>(term) && !is_fixed(context, wrap(cast<SCEVUnknown>(term)->getValue()));
               });
    }

    std::optional<Linear> fixed_linear(const SCEV *form)
    {
        std::optional<Linear> terms = linear(form);
        bool are_fixed =
            terms && is_fixed_term(terms->constant) && is_fixed_term(terms->outer) && is_fixed_term(terms->inner);
        return are_fixed ? terms : std::nullopt;
    }

    /* The loop goes on while the test has this answer. */
    bool add_exit(Use &test, bool answer, BasicBlock &block)
    {
        auto *both = dyn_cast<Instruction>(test.get());
        if (both && both->hasOneUse() && (answer ? match(both, m_LogicalAnd()) : match(both, m_LogicalOr())))
            return add_exit(both->getOperandUse(0), answer, block) &&
                   add_exit(both->getOperandUse(isa<SelectInst>(both) && !answer ? 2 : 1), answer, block);
        bool is_first = comes_first(loop, block);
        if (loop.isLoopInvariant(test.get()))
            return is_first;
        tests.emplace_back(&test, answer);
        const SCEV *passed = evolution.computeExitLimitFromCond(&loop, test.get(), !answer, false).ExactNotTaken;
        if (auto *rounds = dyn_cast<SCEVConstant>(passed)) {
            Type *wide = builder.getInt64Ty();
            return (is_first || comes_last(block)) && rounds->getType()->getIntegerBitWidth() <= 64 &&
                   add_limit(evolution.getZero(wide), evolution.getOne(wide),
                             evolution.getNoopOrZeroExtend(rounds, wide), !is_first);
        }
        auto *compare = dyn_cast<ICmpInst>(test.get());
        std::optional<Bound> bound = compare && is_first ? bound_of(loop, *compare, answer) : std::nullopt;
        return bound && bound->end->getType()->getIntegerBitWidth() >= 32 &&
               add_limit(bound->counter->getStart(), bound->counter->getOperand(1), evolution.getSCEV(bound->end),
                         ICmpInst::isLE(bound->order));
    }

    bool comes_last(BasicBlock &exiting)
    {
        return all_of(loop.blocks(), [&](BasicBlock *block) {
            return !dominators.properlyDominates(&exiting, block) || is_harmless(loop, *block);
        });
    }

    bool add_limit(const SCEV *start, const SCEV *step, const SCEV *end, bool extra)
    {
        std::optional<Linear> first = fixed_linear(start), last = fixed_linear(end);
        if (!first || !is_fixed_term(step))
            return false;
        if (!last)
            return add_minimum(start, step, end, extra);
        Limit limit = {
            *first, *last, step, extra, inner && first->inner == last->inner, are_equal(first->outer, last->outer), 0};
        const SCEV *scale = inner && !limit.is_of_rounds ? evolution.getMinusSCEV(first->inner, last->inner) : step;
        if (!isa<SCEVConstant>(scale) || (limit.is_of_rounds && !limit.is_in_block) ||
            (!limit.is_of_rounds && !steps_by_turns(scale, step)))
            return false;
        limit.scale = cast<SCEVConstant>(scale)->getAPInt().getLimitedValue();
        limits.push_back(limit);
        return limit.scale > 0 && limit.scale < LW_SMALL_LIMIT;
    }

    /* LLVM moves a constant out of a minimum. Among small numbers both kinds are the same. */
    bool add_minimum(const SCEV *start, const SCEV *step, const SCEV *end, bool extra)
    {
        auto [moved, nearer] = without_constant(end);
        return isa<SCEVSMinExpr, SCEVUMinExpr>(nearer) &&
               all_of(nearer->operands(), [&, moved = moved](const SCEV *one) {
                   std::optional<Linear> terms = fixed_linear(one);
                   if (terms && !moved->isZero())
                       small.push_back(*terms);
                   return terms && add_limit(start, step, evolution.getAddExpr(one, moved), extra);
               });
    }

    bool steps_by_turns(const SCEV *scale, const SCEV *step)
    {
        return are_equal(step, evolution.getMulExpr(scale, number_in(scale->getType(), inner_count)));
    }

    /* Of a block, if there are several. A constant one that a work-item has to itself is left to uncoarsen.c. */
    bool find_length()
    {
        if (!outer)
            return true;
        auto is_in_block = [](const Limit &limit) { return limit.is_in_block; };
        if (count_if(limits, is_in_block) != 1)
            return false;
        const Limit &limit = *find_if(limits, is_in_block);
        Type *type = limit.step->getType();
        length = evolution.getAddExpr(evolution.getMinusSCEV(limit.end.constant, limit.first.constant),
                                      evolution.getConstant(type, limit.extra));
        auto *known = dyn_cast<SCEVConstant>(length);
        if (known ? !inner : limit.scale > 1)
            return false;
        if (known)
            length =
                evolution.getConstant(type, divideCeil(known->getAPInt().getLimitedValue(LW_SMALL_LIMIT), limit.scale));
        if (limit.is_of_rounds)
            length = evolution.getMulExpr(length, number_in(type, inner_count));
        return true;
    }

    /* The length is small, so it may be extended either way. */
    bool steps_by_blocks(const SCEV *scale, const SCEV *step)
    {
        Type *type = scale->getType();
        return !outer ||
               are_equal(step, evolution.getMulExpr(scale, evolution.getTruncateOrZeroExtend(length, type))) ||
               are_equal(step, evolution.getMulExpr(scale, evolution.getTruncateOrSignExtend(length, type)));
    }

    bool fits_blocks(const Limit &limit)
    {
        return limit.is_in_block || steps_by_blocks(evolution.getConstant(limit.step->getType(), limit.scale),
                                                    evolution.getMinusSCEV(limit.first.outer, limit.end.outer));
    }

    bool is_personal(const SCEV *form)
    {
        return SCEVExprContains(form, [&](const SCEV *term) {
            auto *value = isa<SCEVUnknown>(term) ? dyn_cast<Instruction>(cast<SCEVUnknown>(term)->getValue()) : nullptr;
            return value && personal.contains(value);
        });
    }

    std::optional<Form> by_element(Instruction &value)
    {
        const SCEVAddRecExpr *counter = loop.contains(&value) ? counter_of(loop, &value) : nullptr;
        std::optional<Linear> first = counter ? linear(counter->getStart()) : std::nullopt;
        if (!first)
            return std::nullopt;
        Form form = {first->constant, inner ? first->inner : counter->getOperand(1)};
        bool follows = steps_by_turns(form.scale, counter->getOperand(1)) && steps_by_blocks(form.scale, first->outer);
        return follows && !is_personal(form.origin) && !is_personal(form.scale) ? std::optional(form) : std::nullopt;
    }

    bool uses_personal(Instruction &value)
    {
        return any_of(value.operands(), [&](Use &operand) {
            auto *source = dyn_cast<Instruction>(operand.get());
            return source && personal.contains(source) && !is_contained(make_first_range(tests), &operand);
        });
    }

    /* Finds the first values on each way from the ids and the counters that the element alone decides. */
    bool follows_elements()
    {
        for (Value *id : {outer, inner})
            if (id)
                personal.insert(cast<Instruction>(id));
        ReversePostOrderTraversal<Function *> order(loop.getHeader()->getParent());
        for (size_t known = 0; std::exchange(known, personal.size()) != personal.size();)
            for (BasicBlock *block : order)
                for (Instruction &value : *block) {
                    if (loops.getLoopFor(block) && !loop.contains(block))
                        break;
                    bool is_carried = block == loop.getHeader() && isa<PHINode>(value);
                    if (personal.contains(&value) || forms.contains(&value) || !(is_carried || uses_personal(value)))
                        continue;
                    if (std::optional<Form> form = by_element(value))
                        forms[&value] = *form;
                    else if (value.isTerminator() || value.mayHaveSideEffects())
                        return false;
                    else
                        personal.insert(&value);
                }
        return !forms.empty();
    }

    Value *widen(Value *number)
    {
        return builder.CreateZExt(number, builder.getInt64Ty());
    }

    Value *term(const SCEV *form)
    {
        return widen(expand_before(loop, form));
    }

    Value *divide_up(Value *dividend, Value *divisor)
    {
        return builder.CreateUDiv(builder.CreateAdd(dividend, builder.CreateSub(divisor, builder.getInt64(1))),
                                  divisor);
    }

    void require_equal(Value *a, Value *b)
    {
        holds = builder.CreateLogicalAnd(holds, builder.CreateICmpEQ(a, b));
    }

    Value *require_small(Value *number)
    {
        holds = builder.CreateLogicalAnd(holds, builder.CreateICmpULT(number, builder.getInt64(LW_SMALL_LIMIT)));
        return number;
    }

    /* Returns more than it is for any work-item. */
    Value *require_small(const Linear &terms)
    {
        Value *most = require_small(term(terms.constant));
        for (auto [factor, count] : {std::pair(terms.outer, outer_count), std::pair(terms.inner, inner_count)})
            if (!factor->isZero())
                most = builder.CreateAdd(most, builder.CreateMul(require_small(term(factor)), widen(count)));
        return most;
    }

    /* How many elements, or places in a block, it lets through. */
    Value *build_limit(const Limit &limit)
    {
        Value *step = require_small(term(limit.step)), *scale = builder.getInt64(limit.scale);
        require_small(require_small(limit.first));
        require_small(builder.CreateAdd(require_small(limit.end), step));
        for (const Linear &terms : std::exchange(small, {}))
            require_small(require_small(terms));
        if (!limit.is_of_rounds)
            require_equal(step, builder.CreateMul(scale, widen(inner_count)));
        Value *end = builder.CreateAdd(term(limit.end.constant), builder.getInt64(limit.extra));
        Value *first = term(limit.first.constant);
        Value *places =
            divide_up(builder.CreateSub(builder.CreateBinaryIntrinsic(Intrinsic::umax, end, first), first), scale);
        return limit.is_of_rounds ? builder.CreateMul(places, widen(inner_count)) : places;
    }

    enum { LARGEST_PRODUCT = 24 }; /* nodes, that is multiplied out */

    Loop &loop;
    IRBuilder<> builder;
    lw_is_fixed_value *is_fixed;
    void *context;
    Value *outer, *inner, *outer_count, *inner_count;
    const SCEV *length = nullptr;
    SmallVector<Limit> limits;
    SmallVector<Linear> small; /* more that must not wrap */
    SmallVector<std::pair<Use *, bool>> tests;
    SetVector<Instruction *> personal; /* what differs among the work-items and rounds that might have an element */
    MapVector<Instruction *, Form> forms;
    Value *holds = builder.getTrue();
};

} // namespace

bool lw_count_elements(LLVMBasicBlockRef header, lw_is_fixed_value *is_fixed, void *context, lw_sharing sharing,
                       lw_elements *elements)
{
    StrideLoop loop(*unwrap(header), is_fixed, context, sharing);
    if (!loop.analyze())
        return false;
    *elements = loop.count();
    return true;
}

bool lw_keep_one_element(LLVMBasicBlockRef header, lw_is_fixed_value *is_fixed, void *context, lw_sharing sharing,
                         LLVMValueRef element)
{
    StrideLoop loop(*unwrap(header), is_fixed, context, sharing);
    if (!loop.analyze())
        return false;
    loop.keep_one(unwrap(element));
    return true;
}
