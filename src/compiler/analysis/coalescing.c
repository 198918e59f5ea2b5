/* Lets the values that a phi joins share their place across barriers.
 *
 *     region 1: save(A, load(B) + x);    region 2: save(B, load(A));
 * becomes
 *     region 1: save(A, load(A) + x);    region 2: nothing
 *
 * It relies on no region needing two values of one place, and on a region loading all that it needs before it saves
 * any. The places are a work-item's own, and no pointer of the program leads to them, so nobody else can tell. */
#include "compiler/analysis/coalescing.h"

/* Values that phis join, and the regions that need one of them. Chaitin's coalescing, with union-find. */
struct web {
    struct web *parent;
    struct lw_list starts;
    struct lw_map has_start;
    struct lw_live_value *owner;
};

static struct web *web_of(struct lw_pool *pool, struct lw_map *webs, LLVMValueRef value)
{
    struct web *web = lw_map_get(webs, value);
    if (!web)
        lw_map_set(pool, webs, value, web = LW_NEW(pool, struct web, 1));
    while (web->parent)
        web = web->parent;
    lw_map_set(pool, webs, value, web);
    return web;
}

static void join(struct lw_unit *unit, struct web *a, struct web *b)
{
    struct web *small = a->starts.count < b->starts.count ? a : b, *large = small == a ? b : a;
    lw_each(struct lw_start *, start, &small->starts)
        if (lw_map_get(&large->has_start, start))
            return;
    if (a == b || (small->starts.count && !lw_apply(unit, LW_OPT_COALESCE_SLOTS)))
        return;
    lw_each(struct lw_start *, start, &small->starts) {
        lw_list_add(unit->pool, &large->starts, start);
        lw_map_mark(unit->pool, &large->has_start, start);
    }
    small->parent = large;
}

void lw_coalesce_slots(struct lw_liveness *liveness)
{
    struct lw_unit *unit = liveness->shapes->unit;
    struct lw_map webs = {0};
    lw_each(struct lw_start *, start, &liveness->starts)
        lw_each(struct lw_live_value *, carried, &start->needs) {
            if (carried->recovery != LW_SAVED)
                continue;
            struct web *web = web_of(unit->pool, &webs, carried->value);
            lw_list_add(unit->pool, &web->starts, start);
            lw_map_mark(unit->pool, &web->has_start, start);
        }
    lw_each(struct lw_block *, block, &liveness->shapes->graph->blocks)
        lw_each_phi(phi, block->ref)
            for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
                if (LLVMIsAInstruction(LLVMGetIncomingValue(phi, i)))
                    join(unit, web_of(unit->pool, &webs, phi), web_of(unit->pool, &webs, LLVMGetIncomingValue(phi, i)));
    lw_each(struct lw_live_value *, carried, &liveness->all) {
        struct web *web = carried->recovery == LW_SAVED ? web_of(unit->pool, &webs, carried->value) : NULL;
        if (web)
            carried->owner = web->owner = web->owner ? web->owner : carried;
    }
}
