#include "compiler/ir/thread.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace
{

PHINode *flag_of(BasicBlock &block)
{
    Instruction *branch = block.getTerminator();
    auto *flag = branch->getNumSuccessors() > 1 ? dyn_cast<PHINode>(branch->getOperand(0)) : nullptr;
    return flag && flag->getParent() == &block && &*block.getFirstNonPHIIt() == branch ? flag : nullptr;
}

BasicBlock *target_of(Instruction &branch, ConstantInt &flag)
{
    auto *choice = dyn_cast<SwitchInst>(&branch);
    return choice ? choice->findCaseValue(&flag)->getCaseSuccessor() : branch.getSuccessor(flag.isZero());
}

void bypass(BasicBlock &block, BasicBlock *from, BasicBlock *to)
{
    BasicBlock *way = BasicBlock::Create(block.getContext(), "", block.getParent());
    IRBuilder<>(way).CreateBr(to);
    from->getTerminator()->replaceSuccessorWith(&block, way);
    for (PHINode &phi : to->phis())
        phi.addIncoming(phi.getIncomingValueForBlock(&block), way);
    for (PHINode &phi : block.phis()) {
        SSAUpdater updater;
        updater.Initialize(phi.getType(), "");
        updater.AddAvailableValue(&block, &phi);
        updater.AddAvailableValue(way, phi.removeIncomingValue(from, false));
        for (Use *use : to_vector(make_pointer_range(phi.uses())))
            updater.RewriteUseAfterInsertions(*use);
    }
}

} // namespace

bool lw_thread_constants(LLVMValueRef function)
{
    Function &body = *unwrap<Function>(function);
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> edges;
    FindFunctionBackedges(body, edges);
    bool found = false;
    for (BasicBlock *block : ReversePostOrderTraversal(&body)) {
        PHINode *flag = flag_of(*block);
        if (!flag || is_contained(make_second_range(edges), block))
            continue;
        for (BasicBlock *from : to_vector(flag->blocks())) {
            auto *constant = dyn_cast<ConstantInt>(flag->getIncomingValueForBlock(from));
            if (!constant || count(flag->blocks(), from) > 1)
                continue;
            bypass(*block, from, target_of(*block->getTerminator(), *constant));
            found = true;
        }
    }
    if (found)
        EliminateUnreachableBlocks(body);
    return found;
}
