/* Profiles. count-blocks makes each block count its runs in lw_launch.counts, and in a later compilation weigh-branches
 * turns those counts into LLVM's branch weights, which the cost model reads.
 *
 * Both number the blocks in the module's order. They rely on running at one point of the pipeline, before which nothing
 * depends on the plan, the tier or the values of integer arguments. A wrong profile only costs speed. */
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

#include <stddef.h>
#include <string.h>

static struct lw_list all_blocks(struct lw_unit *unit)
{
    struct lw_list functions = lw_definitions(unit), blocks = {0};
    lw_each(LLVMValueRef, function, &functions)
        lw_each_block(block, function)
            lw_list_add(unit->pool, &blocks, block);
    return blocks;
}

void lw_count_blocks(struct lw_unit *unit)
{
    struct lw_list blocks = all_blocks(unit);
    unit->tier.block_count = blocks.count;
    LLVMValueRef counts = NULL;
    for (unsigned i = 0; i < blocks.count && unit->flags & LW_CODE_COUNTS; i++) {
        LLVMBasicBlockRef block = blocks.items[i];
        lw_build_before(unit, LLVMGetBasicBlockTerminator(block));
        if (block == LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(block))) {
            LLVMValueRef launch = lw_call_primitive(unit, LW_LAUNCH, unit->pointer, NULL, 0);
            counts = lw_load(unit, LLVMPointerTypeInContext(unit->context, LW_SPACE_GLOBAL),
                             lw_offset(unit, launch, offsetof(struct lw_launch, counts)), sizeof(void *));
        }
        LLVMValueRef place = lw_offset(unit, counts, (int64_t)(i * sizeof(uint32_t)));
        LLVMValueRef count = lw_load(unit, unit->i32, place, sizeof(uint32_t));
        lw_store(unit, LLVMBuildAdd(unit->builder, count, lw_int(unit->i32, 1), ""), place, sizeof(uint32_t));
    }
}

static uint64_t count_of(const struct lw_map *counts, LLVMBasicBlockRef block)
{
    uint32_t count;
    memcpy(&count, lw_map_get(counts, block), sizeof count);
    return count;
}

static bool has_one_way_in(LLVMBasicBlockRef block)
{
    return !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(block)));
}

/* An edge is known if it is the only one into its block. The others share what is left. */
static void weigh(struct lw_unit *unit, const struct lw_map *counts, LLVMValueRef branch, uint64_t runs)
{
    unsigned edges = LLVMGetNumSuccessors(branch), unknown = 0;
    uint64_t left = runs;
    for (unsigned i = 0; i < edges; i++) {
        LLVMBasicBlockRef to = LLVMGetSuccessor(branch, i);
        unknown += !has_one_way_in(to);
        left -= has_one_way_in(to) ? LW_MIN(count_of(counts, to), left) : 0;
    }
    LLVMValueRef *fields = LW_NEW(unit->pool, LLVMValueRef, edges + 1);
    fields[0] = LLVMMetadataAsValue(unit->context,
                                    LLVMMDStringInContext2(unit->context, "branch_weights", strlen("branch_weights")));
    for (unsigned i = 0; i < edges; i++) {
        LLVMBasicBlockRef to = LLVMGetSuccessor(branch, i);
        uint64_t taken = LW_MIN(count_of(counts, to), has_one_way_in(to) ? runs : left / LW_MAX(unknown, 1));
        /* What a sample has not seen is rare, and not impossible. */
        fields[i + 1] = lw_int(unit->i32, (int64_t)LW_MIN(taken * edges + 1, INT32_MAX));
    }
    lw_mark(unit, branch, "prof", fields, edges + 1);
}

void lw_weigh_branches(struct lw_unit *unit)
{
    struct lw_list blocks = all_blocks(unit);
    struct lw_bytes profile = unit->job->profile;
    if (profile.size != blocks.count * sizeof(uint32_t))
        return;
    struct lw_map counts = {0};
    for (unsigned i = 0; i < blocks.count; i++)
        lw_map_set(unit->pool, &counts, blocks.items[i], (char *)profile.data + i * sizeof(uint32_t));
    lw_each(LLVMBasicBlockRef, block, &blocks) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (LLVMGetNumSuccessors(branch) > 1 && count_of(&counts, block))
            weigh(unit, &counts, branch, count_of(&counts, block));
    }
}
