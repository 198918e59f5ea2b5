/* The blocks are put in a row, and each piece is a stretch of it that is entered only at its first block. */
#include "compiler/ir/divide.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

using namespace llvm;

namespace
{

/* In instructions. */
constexpr unsigned LONGEST_BLOCK = 1000, SMALLEST_PIECE = 200, LARGEST_PIECE = 3000;
constexpr unsigned MANY_USES = 32;

struct place {
    BasicBlock *block;
    size_t size, first_source, last_source; /* the sources are the places of its predecessors */
};

/* Variables and returns must stay where they are, so they get blocks of their own. */
void cut_blocks(Function &function)
{
    function.getEntryBlock().splitBasicBlock(function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    SmallVector<Instruction *> cuts;
    for (BasicBlock &block : drop_begin(function)) {
        unsigned length = 0;
        for (Instruction &instruction : make_range(block.getFirstNonPHIIt(), block.end()))
            if (++length % LONGEST_BLOCK == 0 || isa<ReturnInst>(instruction))
                cuts.push_back(&instruction);
    }
    for (Instruction *cut : reverse(cuts))
        cut->getParent()->splitBasicBlock(cut);
}

/* The dominator tree in preorder, small subtrees first: a statement's blocks then come before the rest of the code. */
SmallVector<BasicBlock *> order_blocks(Function &function)
{
    DominatorTree tree(function);
    tree.updateDFSNumbers();
    auto is_larger = [](const DomTreeNode *a, const DomTreeNode *b) {
        return a->getDFSNumOut() - a->getDFSNumIn() > b->getDFSNumOut() - b->getDFSNumIn();
    };
    SmallVector<BasicBlock *> order;
    for (SmallVector<DomTreeNode *> work = {tree.getRootNode()}; !work.empty();) {
        DomTreeNode *node = work.pop_back_val();
        order.push_back(node->getBlock());
        auto *children = work.insert(work.end(), node->begin(), node->end());
        std::stable_sort(children, work.end(), is_larger);
    }
    return order;
}

SmallVector<place> place_blocks(ArrayRef<BasicBlock *> order)
{
    DenseMap<BasicBlock *, size_t> index_of;
    for (auto [index, block] : enumerate(order))
        index_of[block] = index;
    SmallVector<place> places;
    for (BasicBlock *block : order) {
        place here = {block, block->size(), order.size(), 0};
        for (BasicBlock *source : predecessors(block)) {
            here.first_source = std::min(here.first_source, index_of[source]);
            here.last_source = std::max(here.last_source, index_of[source]);
        }
        places.push_back(here);
    }
    return places;
}

bool must_stay(const BasicBlock &block)
{
    return any_of(block, [](const Instruction &instruction) { return isa<ReturnInst, AllocaInst>(instruction); });
}

/* How many blocks the longest piece from `first` has; 0 if none is worth a call. */
size_t piece_length(ArrayRef<place> places, size_t first)
{
    size_t length = 0, size = 0, last_source = first;
    for (size_t at = first; at < places.size() && size < LARGEST_PIECE && !must_stay(*places[at].block); at++) {
        if (at > first && places[at].first_source < first)
            break;
        if (at > first)
            last_source = std::max(last_source, places[at].last_source);
        size += places[at].size;
        if (last_source <= at && size >= SMALLEST_PIECE)
            length = at + 1 - first;
    }
    return length;
}

/* The extractor visits all uses of each input, also those in other pieces. So an input with many has a stand-in. */
Function *extract(ArrayRef<BasicBlock *> blocks, const CodeExtractorAnalysisCache &cache)
{
    SmallPtrSet<BasicBlock *, MANY_USES> inside(blocks.begin(), blocks.end());
    Instruction *outside = blocks.front()->getParent()->getEntryBlock().getTerminator();
    MapVector<Value *, Instruction *> stand_ins;
    auto is_input = [&](Value *value) {
        return isa<Argument>(value) ||
               (isa<Instruction>(value) && !inside.contains(cast<Instruction>(value)->getParent()));
    };
    for (BasicBlock *block : blocks)
        for (Instruction &user : *block)
            for (Use &use : user.operands()) {
                if (is_input(use) && !stand_ins.contains(use) && use->hasNUsesOrMore(MANY_USES))
                    stand_ins.insert({use, new FreezeInst(use, "", outside->getIterator())});
                if (Instruction *stand_in = stand_ins.lookup(use))
                    use.set(stand_in);
            }
    Function *piece = CodeExtractor(blocks).extractCodeRegion(cache);
    for (auto [input, stand_in] : stand_ins) {
        stand_in->replaceAllUsesWith(input);
        stand_in->eraseFromParent();
    }
    return piece;
}

} // namespace

unsigned lw_count_instructions(LLVMValueRef function)
{
    return unwrap<Function>(function)->getInstructionCount();
}

unsigned lw_longest_block(LLVMValueRef function)
{
    size_t longest = 0;
    for (const BasicBlock &block : *unwrap<Function>(function))
        longest = std::max(longest, block.size());
    return static_cast<unsigned>(longest);
}

unsigned lw_count_loops(LLVMValueRef function)
{
    return static_cast<unsigned>(LoopInfo(DominatorTree(*unwrap<Function>(function))).getLoopsInPreorder().size());
}

void lw_divide(LLVMValueRef function, void (*found)(void *context, LLVMValueRef piece), void *context)
{
    Function &whole = *unwrap<Function>(function);
    EliminateUnreachableBlocks(whole);
    cut_blocks(whole);
    SmallVector<BasicBlock *> order = order_blocks(whole);
    SmallVector<place> places = place_blocks(order);
    CodeExtractorAnalysisCache cache(whole);
    for (size_t first = 1, length = 0; first < places.size(); first += std::max<size_t>(length, 1)) {
        length = piece_length(places, first);
        Function *piece = length ? extract(ArrayRef(order).slice(first, length), cache) : nullptr;
        if (piece)
            found(context, wrap(piece));
    }
}
