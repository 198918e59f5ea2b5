#include "compiler/ir/llvm_extra.h"

#include "compiler/compat/llvm_cxx.h"

#include <llvm-c/Core.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

static bool parse_scalarize(StringRef name, FunctionPassManager &manager, ArrayRef<PassBuilder::PipelineElement>)
{
    if (name != "scalarize")
        return false;
    manager.addPass(compat::scalarizerOfAccessesToo());
    return true;
}

void lw_run_passes(LLVMValueRef function, LLVMTargetMachineRef machine, const char *passes)
{
    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    CGSCCAnalysisManager components;
    ModuleAnalysisManager modules;
    PassBuilder builder(reinterpret_cast<TargetMachine *>(machine));
    builder.registerModuleAnalyses(modules);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
    builder.registerPipelineParsingCallback(parse_scalarize);

    FunctionPassManager manager;
    if (Error error = builder.parsePassPipeline(manager, passes))
        report_fatal_error(std::move(error));
    manager.run(*unwrap<Function>(function), functions);
}

void lw_inline_call(LLVMValueRef call, void (*found)(void *context, LLVMValueRef call), void *context)
{
    InlineFunctionInfo info;
    InlineResult result = InlineFunction(*unwrap<CallBase>(call), info);
    if (!result.isSuccess())
        report_fatal_error(result.getFailureReason());
    for (CallBase *inner : info.InlinedCallSites)
        if (found)
            found(context, wrap(inner));
}

LLVMBasicBlockRef lw_split_block(LLVMValueRef first)
{
    auto *instruction = unwrap<Instruction>(first);
    return wrap(instruction->getParent()->splitBasicBlock(instruction));
}

void lw_split_back_edges(LLVMValueRef function)
{
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> edges;
    FindFunctionBackedges(*unwrap<Function>(function), edges);
    for (auto [from, to] : edges)
        if (!from->getUniqueSuccessor())
            SplitBlockPredecessors(const_cast<BasicBlock *>(to), {const_cast<BasicBlock *>(from)}, "");
}

void lw_lower_switches(LLVMValueRef function, LLVMTargetMachineRef machine)
{
    Function &whole = *unwrap<Function>(function);
    EliminateUnreachableBlocks(whole);
    if (none_of(whole, [](const BasicBlock &block) { return isa<SwitchInst>(block.getTerminator()); }))
        return;
    lw_run_passes(function, machine, "lower-switch");
    EliminateUnreachableBlocks(whole);
}

void lw_remove_unreachable_blocks(LLVMValueRef function)
{
    EliminateUnreachableBlocks(*unwrap<Function>(function));
}

void lw_remove_dead_functions(LLVMModuleRef module, LLVMValueRef root)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (Function &function : make_early_inc_range(*unwrap(module))) {
            function.removeDeadConstantUsers();
            if (function.isDeclaration() || !function.use_empty() || &function == unwrap(root))
                continue;
            function.eraseFromParent();
            changed = true;
        }
    }
}

bool lw_comes_before(LLVMValueRef instruction, LLVMValueRef other)
{
    return unwrap<Instruction>(instruction)->comesBefore(unwrap<Instruction>(other));
}

void lw_move_before(LLVMValueRef instruction, LLVMValueRef position)
{
    auto *next = unwrap<Instruction>(position);
    unwrap<Instruction>(instruction)->moveBefore(*next->getParent(), next->getIterator());
}

static void mark_loop(LLVMValueRef branch, StringRef wish, std::optional<unsigned> number)
{
    LLVMContext &context = unwrap(branch)->getContext();
    SmallVector<Metadata *> words = {MDString::get(context, wish)};
    if (number)
        words.push_back(ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), *number)));
    MDNode *loop = MDNode::getDistinct(context, {nullptr, MDNode::get(context, words)});
    loop->replaceOperandWith(0, loop);
    unwrap<Instruction>(branch)->setMetadata(LLVMContext::MD_loop, loop);
}

void lw_ask_to_unroll(LLVMValueRef branch, unsigned rounds)
{
    if (rounds)
        mark_loop(branch, "llvm.loop.unroll.count", rounds);
    else
        mark_loop(branch, "llvm.loop.unroll.full", std::nullopt);
}

void lw_drop_partial_unrolling(LLVMValueRef branch, unsigned runs)
{
    auto *jump = unwrap<Instruction>(branch);
    MDNode *asked = findOptionMDForLoopID(jump->getMetadata(LLVMContext::MD_loop), "llvm.loop.unroll.count");
    if (!runs || (asked && mdconst::extract<ConstantInt>(asked->getOperand(1))->getZExtValue() + 1 < runs))
        jump->setMetadata(LLVMContext::MD_loop, nullptr);
}

void lw_forbid_vectorizing(LLVMValueRef branch)
{
    mark_loop(branch, "llvm.loop.isvectorized", 1);
}

void lw_expand_constant_users(LLVMValueRef constant)
{
    convertUsersOfConstantsToInstructions(unwrap<Constant>(constant));
}

void lw_drop_promises(LLVMValueRef instruction)
{
    auto *changed = unwrap<Instruction>(instruction);
    changed->dropPoisonGeneratingAnnotations();
    changed->dropUBImplyingAttrsAndMetadata();
}

unsigned lw_known_zeros(LLVMTargetDataRef layout, LLVMValueRef value)
{
    return computeKnownBits(unwrap(value), *unwrap(layout)).countMinTrailingZeros();
}

uint64_t lw_known_maximum(LLVMTargetDataRef layout, LLVMValueRef value)
{
    return computeKnownBits(unwrap(value), *unwrap(layout)).getMaxValue().getLimitedValue();
}

unsigned lw_signed_bits(LLVMTargetDataRef layout, LLVMValueRef value)
{
    return ComputeMaxSignificantBits(unwrap(value), *unwrap(layout));
}

bool lw_read_constant(LLVMTargetDataRef layout, LLVMValueRef constant, uint64_t offset, uint64_t size, char *bytes)
{
    Type *type = Type::getInt8Ty(unwrap(constant)->getContext());
    for (uint64_t i = 0; i < size; i++) {
        Constant *byte =
            ConstantFoldLoadFromConst(unwrap<Constant>(constant), type, APInt(64, offset + i), *unwrap(layout));
        if (!isa_and_nonnull<ConstantInt, UndefValue>(byte))
            return false;
        bytes[i] = static_cast<char>(isa<UndefValue>(byte) ? 0 : cast<ConstantInt>(byte)->getZExtValue());
    }
    return true;
}

LLVMValueRef lw_copy_function(LLVMValueRef function)
{
    ValueToValueMapTy copies;
    return wrap(CloneFunction(unwrap<Function>(function), copies));
}

bool lw_is_pure(LLVMValueRef instruction)
{
    auto *asked = unwrap<Instruction>(instruction);
    return !isa<PHINode>(asked) && !asked->mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(asked);
}

bool lw_may_write_memory(LLVMValueRef instruction)
{
    return unwrap<Instruction>(instruction)->mayWriteToMemory();
}

bool lw_may_read_memory(LLVMValueRef instruction)
{
    return unwrap<Instruction>(instruction)->mayReadFromMemory();
}

double lw_branch_chance(LLVMValueRef branch)
{
    SmallVector<uint32_t, 2> weights;
    if (!extractBranchWeights(*unwrap<Instruction>(branch), weights) || weights.size() != 2 ||
        !(weights[0] | weights[1]))
        return -1;
    return weights[0] / (static_cast<double>(weights[0]) + weights[1]);
}

LLVMValueRef lw_wide_intrinsic(LLVMValueRef call, unsigned lanes)
{
    auto *scalar = unwrap<CallInst>(call);
    Intrinsic::ID id = scalar->getIntrinsicID();
    if (!isTriviallyVectorizable(id) || !VectorType::isValidElementType(scalar->getType()->getScalarType()))
        return nullptr;
    if (auto *own = dyn_cast<FixedVectorType>(scalar->getType()))
        lanes *= own->getNumElements();
    SmallVector<Type *> overloads;
    if (compat::isOverloadedOn(id, -1))
        overloads.push_back(FixedVectorType::get(scalar->getType()->getScalarType(), lanes));
    for (unsigned i = 0; i < scalar->arg_size(); i++) {
        Type *type = scalar->getArgOperand(i)->getType();
        if (compat::isOverloadedOn(id, static_cast<int>(i)))
            overloads.push_back(compat::staysScalar(id, i) ? type : FixedVectorType::get(type->getScalarType(), lanes));
    }
    return LLVMGetIntrinsicDeclaration(wrap(scalar->getModule()), id, wrap(overloads.data()), overloads.size());
}

bool lw_stays_scalar(LLVMValueRef call, unsigned argument)
{
    return compat::staysScalar(unwrap<CallInst>(call)->getIntrinsicID(), argument);
}

LLVMValueRef lw_build_atomic_update(LLVMBuilderRef builder, LLVMValueRef atomic, LLVMValueRef old, LLVMValueRef value)
{
    AtomicRMWInst::BinOp operation = unwrap<AtomicRMWInst>(atomic)->getOperation();
    return wrap(buildAtomicRMWValue(operation, *unwrap(builder), unwrap(old), unwrap(value)));
}
