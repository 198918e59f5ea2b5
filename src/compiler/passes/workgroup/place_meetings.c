/* A pause lets the other lanes of a sub-group run ahead, but a sub-group function needs them together again. So each
 * that they can reach before the next barrier gets a meeting, where lanes wait for those at earlier places:
 *
 *     while (pause(...), atomic_xchg(lock, 1)); ...; x = sub_group_broadcast(x, 0);
 * becomes
 *     while (pause(...), atomic_xchg(lock, 1)); ...; meet(); x = sub_group_broadcast(x, 0);
 *
 * "Earlier" is the order of the graph's blocks. For that to hold across rounds, a loop with a meeting has one at its
 * latch too. It relies on no lane calling such a function while it holds what another of its sub-group waits for. */
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

struct walk {
    struct lw_unit *unit;
    struct lw_list work; /* the instructions from which lanes may go on apart */
    struct lw_map seen, has_meeting;
};

static void meet_before(struct walk *walk, LLVMValueRef instruction)
{
    if (!lw_map_mark(walk->unit->pool, &walk->has_meeting, instruction))
        return;
    lw_build_before(walk->unit, instruction);
    lw_call_primitive(walk->unit, LW_MEET, walk->unit->nothing, NULL, 0);
}

static void walk_block(struct walk *walk, const struct lw_block *block, LLVMValueRef from)
{
    bool has_met = false;
    for (LLVMValueRef at = from; at; at = LLVMGetNextInstruction(at)) {
        enum lw_primitive primitive = lw_primitive_of(walk->unit, at);
        if (primitive == LW_BARRIER)
            return;
        if (has_met || (primitive != LW_BALLOT && primitive != LW_SHUFFLE && primitive != LW_LANE_BARRIER))
            continue;
        has_met = true;
        meet_before(walk, at);
        for (const struct lw_block *loop = block->loop; loop; loop = loop->outer)
            meet_before(walk, LLVMGetBasicBlockTerminator(loop->latch->ref));
    }
    for (unsigned i = 0; i < block->successor_count; i++)
        if (lw_map_mark(walk->unit->pool, &walk->seen, block->successors[i]))
            lw_list_add(walk->unit->pool, &walk->work, LLVMGetFirstInstruction(block->successors[i]->ref));
}

void lw_place_meetings(struct lw_unit *unit)
{
    if (!unit->waits || !unit->has_sub_groups)
        return;
    const struct lw_graph *graph = lw_normalized_graph(unit, unit->kernel);
    struct walk walk = {.unit = unit};
    struct lw_list all = lw_instructions(unit, unit->kernel);
    lw_each(LLVMValueRef, call, &all)
        if (lw_primitive_of(unit, call) == LW_PAUSE)
            lw_list_add(unit->pool, &walk.work, call);
    for (LLVMValueRef from; (from = lw_list_pop(&walk.work));)
        walk_block(&walk, lw_block_of(graph, from), from);
}
