/* Lets each lane count in a bin of local memory by itself, where data picks the bin. That is one instruction, in place
 * of a gather, an addition and a scatter.
 *
 *     bins[data * size + lid]++;
 * becomes
 *     atomic_inc(&bins[data * size + lid]);    which is plain in local memory
 *
 * It relies on nothing being stored between the load and the store. Work-items have no order between barriers. */
#include "compiler/analysis/access.h"
#include "compiler/analysis/address.h"
#include "compiler/analysis/agreement.h"
#include "compiler/analysis/exchanges.h"
#include "compiler/ir/module.h"
#include "compiler/passes/passes.h"

static bool has_one_use(LLVMValueRef value)
{
    return !LLVMGetNextUse(LLVMGetFirstUse(value));
}

static bool is_ordinary(struct lw_unit *unit, LLVMValueRef access)
{
    return lw_is_plain_access(unit, access) && !LLVMGetVolatile(access) &&
           lw_space_of(lw_pointer_of(access)) == LW_SPACE_LOCAL &&
           LLVMGetAlignment(access) >= lw_size_of(unit, lw_access_type(access));
}

/* The block's last load from the store's address, unless something is written after it. */
static LLVMValueRef load_before(struct lw_unit *unit, LLVMValueRef store)
{
    struct lw_address written = lw_address_of(unit, store);
    for (LLVMValueRef at = LLVMGetPreviousInstruction(store); at && !lw_may_write_memory(at);
         at = LLVMGetPreviousInstruction(at)) {
        struct lw_address read = LLVMIsALoadInst(at) ? lw_address_of(unit, at) : (struct lw_address){0};
        if (read.base == written.base && read.offset == written.offset)
            return is_ordinary(unit, at) && LLVMTypeOf(at) == lw_access_type(store) ? at : NULL;
    }
    return NULL;
}

struct update {
    LLVMValueRef load, store, operand;
    LLVMAtomicRMWBinOp operation;
};

static struct update *find_update(struct lw_unit *unit, LLVMValueRef store)
{
    struct update found = {.store = store};
    LLVMValueRef result = LLVMIsAStoreInst(store) && is_ordinary(unit, store) ? LLVMGetOperand(store, 0) : NULL;
    if (!result || !LLVMIsAInstruction(result) || !has_one_use(result) || !(found.load = load_before(unit, store)) ||
        !(found.operand = lw_updating_operand(result, found.load, &found.operation)) || !has_one_use(found.load) ||
        LLVMGetUser(LLVMGetFirstUse(found.load)) != result)
        return NULL;
    struct update *update = LW_NEW(unit->pool, struct update, 1);
    *update = found;
    return update;
}

static void fuse(struct lw_unit *unit, const struct update *update)
{
    LLVMValueRef result = LLVMGetOperand(update->store, 0);
    lw_build_before(unit, update->store);
    LLVMBuildAtomicRMW(unit->builder, update->operation, lw_pointer_of(update->store), update->operand,
                       LLVMAtomicOrderingMonotonic, true);
    LLVMInstructionEraseFromParent(update->store);
    LLVMInstructionEraseFromParent(result);
    LLVMInstructionEraseFromParent(update->load);
}

static struct lw_list find_updates(struct lw_unit *unit, LLVMValueRef region)
{
    struct lw_list updates = {0};
    lw_each_block(block, region)
        lw_each_instruction(store, block) {
            struct update *update = find_update(unit, store);
            if (update)
                lw_list_add(unit->pool, &updates, update);
        }
    return updates;
}

static void fuse_in(struct lw_unit *unit, LLVMValueRef region)
{
    if (!find_updates(unit, region).count)
        return;
    const struct lw_shapes *shapes = lw_find_trial_shapes(unit, lw_normalized_graph(unit, region));
    struct lw_list updates = find_updates(unit, region), chosen = {0};
    lw_each(struct update *, update, &updates)
        if (lw_classify_access(shapes, &(struct lw_map){0}, update->store).kind == LW_SCATTERED &&
            lw_comes_from_data(shapes, lw_pointer_of(update->store)) && lw_apply(unit, LW_OPT_FUSE_UPDATES))
            lw_list_add(unit->pool, &chosen, update);
    lw_each(struct update *, update, &chosen)
        fuse(unit, update);
}

void lw_fuse_updates(struct lw_unit *unit)
{
    if (lw_width(unit) == 1 || unit->flags & LW_CODE_PLAIN || unit->has_sub_groups)
        return;
    lw_each(LLVMValueRef, region, &unit->regions)
        fuse_in(unit, region);
}
