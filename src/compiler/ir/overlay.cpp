#include "compiler/ir/overlay.h"

#include <llvm/Analysis/StackLifetime.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

/* First fit, from the largest down. */
void lw_overlay(LLVMValueRef function, const LLVMValueRef *variables, unsigned count)
{
    Function &whole = *unwrap<Function>(function);
    SmallVector<AllocaInst *> allocas;
    for (LLVMValueRef variable : ArrayRef(variables, count))
        allocas.push_back(unwrap<AllocaInst>(variable));
    auto size_of = [&](const AllocaInst *alloca) {
        return alloca->getAllocationSize(whole.getDataLayout()).value_or(TypeSize::getZero());
    };
    stable_sort(allocas, [&](const AllocaInst *a, const AllocaInst *b) { return size_of(a) > size_of(b); });
    StackLifetime lifetimes(whole, allocas, StackLifetime::LivenessType::May);
    lifetimes.run();

    SmallVector<std::pair<AllocaInst *, StackLifetime::LiveRange>, 0> places;
    for (AllocaInst *alloca : allocas) {
        const StackLifetime::LiveRange &range = lifetimes.getLiveRange(alloca);
        auto *place = find_if(places, [&](const auto &other) { return !other.second.overlaps(range); });
        if (place == places.end()) {
            places.emplace_back(alloca, range);
            continue;
        }
        place->second.join(range);
        place->first->setAlignment(std::max(place->first->getAlign(), alloca->getAlign()));
        place->first->moveBefore(whole.getEntryBlock(), whole.getEntryBlock().begin());
        alloca->replaceAllUsesWith(place->first);
        alloca->eraseFromParent();
    }
}
