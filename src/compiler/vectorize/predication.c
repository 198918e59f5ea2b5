/* The contents of joins are SSA values, merged by phis where control comes together. All other values need no repair,
 * since the order of the blocks keeps every definition dominant. */
#include "compiler/vectorize/predication.h"

/* Contents are the masks, if the block needs its own, and then the forms of each phi. They are never changed. */
struct lw_join {
    unsigned mask_count, count;
    LLVMValueRef *empty;
    LLVMValueRef *held; /* when the block at hand began, if lanes may wait here */
    LLVMValueRef *sent; /* after lw_send, else NULL */
    LLVMBasicBlockRef entry;
    struct lw_list arrivals;
    LLVMValueRef **at_head; /* of a loop's header: the phis for its own join and those of the waiting */
};

struct arrival {
    LLVMBasicBlockRef from;
    LLVMValueRef **contents; /* of the block's own join and those of the waiting */
};

static const struct lw_list *waiting_at(const struct lw_joins *joins, const struct lw_block *block)
{
    return &joins->w->shapes->flows[block->index].waiting;
}

/* The block itself, and then those that wait while it runs. */
static const struct lw_block *concerned(const struct lw_joins *joins, const struct lw_block *block, unsigned i)
{
    return i ? waiting_at(joins, block)->items[i - 1] : block;
}

struct lw_joins lw_make_joins(struct lw_widener *w)
{
    const struct lw_list *blocks = &w->shapes->graph->blocks;
    struct lw_joins joins = {.w = w, .of_block = LW_NEW(w->unit->pool, struct lw_join, blocks->count)};
    lw_each(struct lw_block *, block, blocks) {
        struct lw_join *join = &joins.of_block[block->index];
        struct lw_list empty = {0};
        join->mask_count = waiting_at(&joins, block)->count && !block->follows_anchor ? w->parts : 0;
        for (unsigned part = 0; part < join->mask_count; part++)
            lw_list_add(w->unit->pool, &empty, LLVMConstNull(lw_wide_type(w, w->unit->i1)));
        lw_each_phi(phi, block->ref)
            for (unsigned part = 0; part < lw_distinct_parts(w, phi); part++)
                lw_list_add(w->unit->pool, &empty,
                            LLVMGetPoison(lw_varies(w, phi) ? lw_wide_type(w, LLVMTypeOf(phi)) : LLVMTypeOf(phi)));
        join->count = empty.count;
        join->empty = LW_NEW(w->unit->pool, LLVMValueRef, empty.count);
        for (unsigned i = 0; i < empty.count; i++)
            join->empty[i] = empty.items[i];
        join->entry = lw_new_block(w->unit, "");
    }
    return joins;
}

void lw_send(struct lw_joins *joins, const struct lw_block *target, const LLVMValueRef *masks)
{
    struct lw_widener *w = joins->w;
    struct lw_join *join = &joins->of_block[target->index];
    bool merges = masks && lw_list_has(waiting_at(joins, w->block), target);
    unsigned at = 0;
    join->sent = LW_NEW(w->unit->pool, LLVMValueRef, join->count);
    lw_list_add(w->unit->pool, &joins->sent_to, join);
    for (; at < join->mask_count; at++) {
        LLVMValueRef mask = masks ? masks[at] : lw_mask(w, at);
        join->sent[at] = merges ? LLVMBuildOr(w->builder, join->held[at], mask, "") : mask;
    }
    lw_each_phi(phi, target->ref) {
        LLVMValueRef input = lw_incoming(phi, w->block->ref);
        for (unsigned part = 0; part < lw_distinct_parts(w, phi); part++, at++) {
            LLVMValueRef value = lw_varies(w, phi) ? lw_vector(w, input, part) : lw_scalar(w, input, part);
            join->sent[at] = merges ? lw_blend(w, masks[part], value, join->held[at]) : value;
        }
    }
}

LLVMBasicBlockRef lw_depart(struct lw_joins *joins, const struct lw_block *next)
{
    struct lw_widener *w = joins->w;
    struct lw_join *goal = &joins->of_block[next->index];
    unsigned count = 1 + waiting_at(joins, next)->count;
    struct arrival *arrival = LW_NEW(w->unit->pool, struct arrival, 1);
    *arrival = (struct arrival){LLVMGetInsertBlock(w->builder), LW_NEW(w->unit->pool, LLVMValueRef *, count)};
    for (unsigned i = 0; i < count; i++) {
        const struct lw_block *block = concerned(joins, next, i);
        const struct lw_join *join = &joins->of_block[block->index];
        LLVMValueRef *before = w->block && lw_list_has(waiting_at(joins, w->block), block) ? join->held : join->empty;
        arrival->contents[i] = join->sent ? join->sent : before;
        for (unsigned at = 0; goal->at_head && at < join->count; at++)
            LLVMAddIncoming(goal->at_head[i][at], &arrival->contents[i][at], &arrival->from, 1);
    }
    lw_list_add(w->unit->pool, &goal->arrivals, arrival);
    for (struct lw_join *join; (join = lw_list_pop(&joins->sent_to));)
        join->sent = NULL;
    return goal->entry;
}

static LLVMValueRef merge(const struct lw_widener *w, const struct lw_list *arrivals, unsigned i, unsigned at,
                          LLVMValueRef empty)
{
    LLVMValueRef first = arrivals->count ? ((struct arrival *)arrivals->items[0])->contents[i][at] : empty;
    bool differ = w->block->latch;
    lw_each(struct arrival *, arrival, arrivals)
        differ |= arrival->contents[i][at] != first;
    if (!differ)
        return first;
    LLVMValueRef phi = LLVMBuildPhi(w->builder, LLVMTypeOf(empty), "");
    lw_each(struct arrival *, arrival, arrivals)
        LLVMAddIncoming(phi, &arrival->contents[i][at], &arrival->from, 1);
    return phi;
}

const LLVMValueRef *lw_admit(struct lw_joins *joins)
{
    struct lw_widener *w = joins->w;
    struct lw_join *own = &joins->of_block[w->block->index];
    unsigned count = 1 + waiting_at(joins, w->block)->count;
    LLVMValueRef **merged = LW_NEW(w->unit->pool, LLVMValueRef *, count);
    LLVMPositionBuilderAtEnd(w->builder, own->entry);
    for (unsigned i = 0; i < count; i++) {
        struct lw_join *join = &joins->of_block[concerned(joins, w->block, i)->index];
        join->held = merged[i] = LW_NEW(w->unit->pool, LLVMValueRef, join->count);
        for (unsigned at = 0; at < join->count; at++)
            join->held[at] = merge(w, &own->arrivals, i, at, join->empty[at]);
    }
    own->at_head = w->block->latch ? merged : NULL;

    unsigned at = own->mask_count;
    lw_each_phi(phi, w->block->ref) {
        LLVMValueRef *forms = lw_new_forms(w, phi);
        for (unsigned part = 0; part < lw_distinct_parts(w, phi); part++)
            forms[part] = own->held[at++];
        lw_share_rows(w, phi, forms);
    }
    return own->mask_count ? own->held : NULL;
}
