#include "compiler/ir/peel.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace
{

Value *copyOf(Value *value, ValueToValueMapTy &copies)
{
    Value *copy = copies.lookup(value);
    return copy ? copy : value;
}

SmallVector<BasicBlock *> copyBlocks(ArrayRef<LLVMBasicBlockRef> blocks, ValueToValueMapTy &copies)
{
    SmallVector<BasicBlock *> made;
    for (LLVMBasicBlockRef block : blocks) {
        made.push_back(CloneBasicBlock(unwrap(block), copies, "", unwrap(block)->getParent()));
        copies[unwrap(block)] = made.back();
    }
    return made;
}

void replaceWithCopies(MutableArrayRef<LLVMValueRef> values, ValueToValueMapTy &copies)
{
    for (LLVMValueRef &value : values)
        value = wrap(copyOf(unwrap(value), copies));
}

void joinExits(BasicBlock *block, ValueToValueMapTy &copies)
{
    for (BasicBlock *next : successors(block))
        if (!copies.count(next))
            for (PHINode &phi : next->phis())
                phi.addIncoming(copyOf(phi.getIncomingValueForBlock(block), copies), cast<BasicBlock>(copies[block]));
}

void markUnlikely(BasicBlock *target)
{
    enum : uint16_t { RARELY = 1, MOSTLY = 2000 };
    for (BasicBlock *from : predecessors(target)) {
        Instruction *branch = from->getTerminator();
        if (branch->getNumSuccessors() != 2)
            continue;
        bool isFirst = branch->getSuccessor(0) == target;
        MDBuilder builder(target->getContext());
        branch->setMetadata(LLVMContext::MD_prof,
                            builder.createBranchWeights(isFirst ? RARELY : MOSTLY, isFirst ? MOSTLY : RARELY));
    }
}

/* The block goes on to `usual`, one of its successors, without its test unless `detour` holds. Returns the block that
 * then makes the test, and goes to `instead` in place of `usual`. */
BasicBlock *addDetour(BasicBlock *block, Value *detour, BasicBlock *usual, BasicBlock *instead)
{
    BasicBlock *fork = block->splitBasicBlock(block->getTerminator());
    fork->getTerminator()->replaceSuccessorWith(usual, instead);
    block->getTerminator()->eraseFromParent();
    IRBuilder<>(block).CreateCondBr(detour, fork, usual);
    return fork;
}

} // namespace

void lw_peel_loop(LLVMBasicBlockRef preheader, const LLVMBasicBlockRef *blocks, unsigned count)
{
    BasicBlock *before = unwrap(preheader), *header = unwrap(blocks[0]), *latch = unwrap(blocks[count - 1]);
    ValueToValueMapTy copies;
    SmallVector<BasicBlock *> round = copyBlocks(ArrayRef(blocks, count), copies);
    for (PHINode &phi : header->phis()) {
        auto *copy = cast<Instruction>(copies[&phi]);
        copies[&phi] = phi.getIncomingValueForBlock(before);
        copy->eraseFromParent();
    }
    remapInstructionsInBlocks(round, copies);
    for (LLVMBasicBlockRef block : ArrayRef(blocks, count))
        joinExits(unwrap(block), copies);
    for (PHINode &phi : header->phis()) {
        phi.setIncomingValueForBlock(before, copyOf(phi.getIncomingValueForBlock(latch), copies));
        phi.replaceIncomingBlockWith(before, round.back());
    }
    before->getTerminator()->replaceSuccessorWith(header, round.front());
    round.back()->getTerminator()->replaceSuccessorWith(round.front(), header);
    round.back()->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
    markUnlikely(round.back());
}

void lw_copy_loop(const LLVMBasicBlockRef *blocks, unsigned count, LLVMValueRef *values, unsigned value_count)
{
    ValueToValueMapTy copies;
    remapInstructionsInBlocks(copyBlocks(ArrayRef(blocks, count), copies), copies);
    replaceWithCopies(MutableArrayRef(values, value_count), copies);
}

void lw_version_loop(LLVMBasicBlockRef preheader, const LLVMBasicBlockRef *blocks, unsigned count,
                     LLVMValueRef condition, LLVMValueRef *values, unsigned value_count)
{
    ValueToValueMapTy copies;
    SmallVector<BasicBlock *> loop = copyBlocks(ArrayRef(blocks, count), copies);
    remapInstructionsInBlocks(loop, copies);
    for (LLVMBasicBlockRef block : ArrayRef(blocks, count))
        joinExits(unwrap(block), copies);
    Instruction *jump = unwrap(preheader)->getTerminator();
    IRBuilder<>(jump).CreateCondBr(unwrap(condition), unwrap(blocks[0]), loop.front());
    jump->eraseFromParent();
    replaceWithCopies(MutableArrayRef(values, value_count), copies);
}

void lw_continue_in_copy(LLVMBasicBlockRef preheader, const LLVMBasicBlockRef *blocks, unsigned count,
                         LLVMValueRef breaks_off, LLVMValueRef stays_out)
{
    BasicBlock *header = unwrap(blocks[0]), *latch = unwrap(blocks[count - 1]), *last = latch->getSinglePredecessor();
    ValueToValueMapTy copies;
    SmallVector<BasicBlock *> rest = copyBlocks(ArrayRef(blocks, count), copies);
    remapInstructionsInBlocks(rest, copies);
    joinExits(last, copies);
    cast<Instruction>(copies[unwrap(breaks_off)])->eraseFromParent();

    BasicBlock *before = unwrap(preheader), *fork = addDetour(last, unwrap(breaks_off), latch, rest.front());
    BasicBlock *entry =
        stays_out ? addDetour(before->getSinglePredecessor(), unwrap(stays_out), before, rest.front()) : nullptr;
    for (PHINode &phi : header->phis()) {
        auto *copy = cast<PHINode>(copies[&phi]);
        copy->setIncomingValueForBlock(before, phi.getIncomingValueForBlock(latch));
        copy->replaceIncomingBlockWith(before, fork);
        if (entry)
            copy->addIncoming(phi.getIncomingValueForBlock(before), entry);
    }
    markUnlikely(rest.front());
}
