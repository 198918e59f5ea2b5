/* Lets lanes take turns at a compare-and-exchange loop. In step, all would expect the same word and one would win each
 * round, so a pack of n would make n * n / 2 tries.
 *
 *     do old = *p; while (atomic_cmpxchg(p, old, f(old, x)) != old);
 * becomes
 *     update(p, x);    a scalar function, called for each lane that is on
 *
 * It relies on the loop being lock-free (analysis/exchanges.h), so that a lane never needs another to go on. One thread
 * runs a group, so in local memory the function needs no atomics. See also lw_widen_update. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/exchanges.h"
#include "compiler/analysis/loops.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

#include <string.h>

/* Then the function may be given a copy of the word in its place. */
static bool is_only_accessed(LLVMValueRef pointer)
{
    lw_each_use(use, pointer)
        if (lw_pointer_index(LLVMGetUser(use)) != 0)
            return false;
    return true;
}

static bool needs_pack(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header)
{
    struct lw_list all = lw_instructions_in(unit, graph, header);
    lw_each(LLVMValueRef, call, &all)
        if (lw_primitive_of(unit, call) || lw_defined_callee(call))
            return true;
    return false;
}

/* A loop that may also give up seeks a minimum or the like, and few candidates get past the same test before it. */
static void expect_few(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header,
                       LLVMValueRef exchange)
{
    const struct lw_block *fork = header->anchor->dominator;
    bool gives_up = false;
    for (unsigned i = header->index; i <= header->latch->index; i++)
        gives_up |= lw_leaves_loop(graph->blocks.items[i], header) &&
                    !lw_leaves_on_success_only(graph->blocks.items[i], header, exchange);
    bool is_guarded = fork && fork->successor_count == 2 && header->anchor->predecessors.count == 1;
    if (!gives_up || !is_guarded || fork->loop != header->outer)
        return;
    lw_mark_unlikely(unit, LLVMGetBasicBlockTerminator(fork->ref), fork->successors[1] == header->anchor);
}

static void outline_in(struct lw_unit *unit, LLVMValueRef function)
{
    const struct lw_graph *graph = lw_normalized_graph(unit, function);
    unsigned changed = graph->blocks.count;
    for (unsigned i = graph->blocks.count; i-- > 0;) {
        const struct lw_block *header = graph->blocks.items[i], *exit;
        LLVMValueRef exchange =
            header->latch && header->latch->index < changed ? lw_retried_exchange(graph, header) : NULL;
        bool is_update = exchange && lw_only_updates(unit, graph, header, exchange) && !needs_pack(unit, graph, header);
        if (!is_update || !(exit = lw_only_exit(graph, header)) || !lw_apply(unit, LW_OPT_ATOMIC_UPDATES))
            continue;
        changed = i;
        expect_few(unit, graph, header, exchange);
        bool is_scratch = lw_is_scratch(unit, exchange);
        lw_hoist(graph, header, lw_pointer_of(exchange));
        LLVMValueRef update = lw_outline_loop(unit, graph, header, exit);
        if (is_scratch)
            lw_make_accesses_plain(unit, update);
        else if (LLVMIsAArgument(lw_pointer_of(exchange)) && is_only_accessed(lw_pointer_of(exchange)))
            LLVMSetValueName2(update, LW_UPDATE_FUNCTION, strlen(LW_UPDATE_FUNCTION));
    }
}

void lw_outline_updates(struct lw_unit *unit)
{
    if (lw_width(unit) == 1 || unit->flags & LW_CODE_PLAIN)
        return;
    lw_each(LLVMValueRef, region, &unit->regions)
        if (lw_first_exchange(region))
            outline_in(unit, region);
    lw_each(struct lw_callee *, callee, &unit->callees)
        if (lw_first_exchange(callee->function))
            outline_in(unit, callee->function);
}
