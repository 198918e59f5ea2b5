/* The contents of lobbies are SSA values, merged by phis where control comes together. All other values need no repair,
 * since the order of the blocks keeps every definition dominant. */
#include "compiler/widen/lobby.h"

/* Contents are the masks, if the block needs its own, and then the forms of each phi. They are never changed. */
struct lw_lobby {
    unsigned mask_count, count;
    LLVMValueRef *empty;
    LLVMValueRef *held; /* when the block at hand began, if lanes may wait here */
    LLVMValueRef *sent; /* after lw_send, else NULL */
    LLVMBasicBlockRef entry;
    struct lw_list arrivals;
    LLVMValueRef **at_head; /* of a loop's header: the phis for its own lobby and those of the waiting */
};

struct arrival {
    LLVMBasicBlockRef from;
    LLVMValueRef **contents; /* of the block's own lobby and those of the waiting */
};

static const struct lw_list *waiting_at(const struct lw_lobbies *lobbies, const struct lw_block *block)
{
    return &lobbies->w->shapes->flows[block->index].waiting;
}

/* The block itself, and then those that wait while it runs. */
static const struct lw_block *concerned(const struct lw_lobbies *lobbies, const struct lw_block *block, unsigned i)
{
    return i ? waiting_at(lobbies, block)->items[i - 1] : block;
}

struct lw_lobbies lw_make_lobbies(struct lw_widener *w)
{
    const struct lw_list *blocks = &w->shapes->graph->blocks;
    struct lw_lobbies lobbies = {.w = w, .of_block = LW_NEW(w->unit->pool, struct lw_lobby, blocks->count)};
    lw_each(struct lw_block *, block, blocks) {
        struct lw_lobby *lobby = &lobbies.of_block[block->index];
        struct lw_list empty = {0};
        lobby->mask_count = waiting_at(&lobbies, block)->count && !block->follows_anchor ? w->parts : 0;
        for (unsigned part = 0; part < lobby->mask_count; part++)
            lw_list_add(w->unit->pool, &empty, LLVMConstNull(lw_wide_type(w, w->unit->i1)));
        lw_each_phi(phi, block->ref)
            for (unsigned part = 0; part < lw_distinct_parts(w, phi); part++)
                lw_list_add(w->unit->pool, &empty,
                            LLVMGetPoison(lw_varies(w, phi) ? lw_wide_type(w, LLVMTypeOf(phi)) : LLVMTypeOf(phi)));
        lobby->count = empty.count;
        lobby->empty = LW_NEW(w->unit->pool, LLVMValueRef, empty.count);
        for (unsigned i = 0; i < empty.count; i++)
            lobby->empty[i] = empty.items[i];
        lobby->entry = lw_new_block(w->unit, "");
    }
    return lobbies;
}

void lw_send(struct lw_lobbies *lobbies, const struct lw_block *target, const LLVMValueRef *masks)
{
    struct lw_widener *w = lobbies->w;
    struct lw_lobby *lobby = &lobbies->of_block[target->index];
    bool joins = masks && lw_list_has(waiting_at(lobbies, w->block), target);
    unsigned at = 0;
    lobby->sent = LW_NEW(w->unit->pool, LLVMValueRef, lobby->count);
    lw_list_add(w->unit->pool, &lobbies->sent_to, lobby);
    for (; at < lobby->mask_count; at++) {
        LLVMValueRef mask = masks ? masks[at] : lw_mask(w, at);
        lobby->sent[at] = joins ? LLVMBuildOr(w->builder, lobby->held[at], mask, "") : mask;
    }
    lw_each_phi(phi, target->ref) {
        LLVMValueRef input = lw_incoming(phi, w->block->ref);
        for (unsigned part = 0; part < lw_distinct_parts(w, phi); part++, at++) {
            LLVMValueRef value = lw_varies(w, phi) ? lw_vector(w, input, part) : lw_scalar(w, input, part);
            lobby->sent[at] = joins ? lw_blend(w, masks[part], value, lobby->held[at]) : value;
        }
    }
}

LLVMBasicBlockRef lw_depart(struct lw_lobbies *lobbies, const struct lw_block *next)
{
    struct lw_widener *w = lobbies->w;
    struct lw_lobby *goal = &lobbies->of_block[next->index];
    unsigned count = 1 + waiting_at(lobbies, next)->count;
    struct arrival *arrival = LW_NEW(w->unit->pool, struct arrival, 1);
    *arrival = (struct arrival){LLVMGetInsertBlock(w->builder), LW_NEW(w->unit->pool, LLVMValueRef *, count)};
    for (unsigned i = 0; i < count; i++) {
        const struct lw_block *block = concerned(lobbies, next, i);
        const struct lw_lobby *lobby = &lobbies->of_block[block->index];
        LLVMValueRef *before =
            w->block && lw_list_has(waiting_at(lobbies, w->block), block) ? lobby->held : lobby->empty;
        arrival->contents[i] = lobby->sent ? lobby->sent : before;
        for (unsigned at = 0; goal->at_head && at < lobby->count; at++)
            LLVMAddIncoming(goal->at_head[i][at], &arrival->contents[i][at], &arrival->from, 1);
    }
    lw_list_add(w->unit->pool, &goal->arrivals, arrival);
    for (struct lw_lobby *lobby; (lobby = lw_list_pop(&lobbies->sent_to));)
        lobby->sent = NULL;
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

const LLVMValueRef *lw_admit(struct lw_lobbies *lobbies)
{
    struct lw_widener *w = lobbies->w;
    struct lw_lobby *own = &lobbies->of_block[w->block->index];
    unsigned count = 1 + waiting_at(lobbies, w->block)->count;
    LLVMValueRef **merged = LW_NEW(w->unit->pool, LLVMValueRef *, count);
    LLVMPositionBuilderAtEnd(w->builder, own->entry);
    for (unsigned i = 0; i < count; i++) {
        struct lw_lobby *lobby = &lobbies->of_block[concerned(lobbies, w->block, i)->index];
        lobby->held = merged[i] = LW_NEW(w->unit->pool, LLVMValueRef, lobby->count);
        for (unsigned at = 0; at < lobby->count; at++)
            lobby->held[at] = merge(w, &own->arrivals, i, at, lobby->empty[at]);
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
