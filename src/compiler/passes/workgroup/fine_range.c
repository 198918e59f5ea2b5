#include "compiler/passes/workgroup/fine_range.h"

#include "compiler/analysis/address.h"
#include "compiler/ir/divide.h"
#include "compiler/passes/passes.h"

enum { MOST_ALTERNATIVES = 16 };
enum { LARGEST_KERNEL = 2000 }; /* instructions: it is planned twice */

bool lw_may_change_range(struct lw_unit *unit, enum lw_optimization optimization)
{
    bool is_wanted = unit->lanes > 1 && lw_is_enabled(unit, optimization) && lw_is_enabled(unit, LW_OPT_FREE_TILES);
    bool is_known = (unit->flags & (LW_CODE_SMALL_RANGE | LW_CODE_PLAIN)) == LW_CODE_SMALL_RANGE;
    bool is_alone = !(unit->job->kernel->uses & ~LW_USES_GROUPS) && !unit->waits;
    return is_wanted && is_known && is_alone && lw_count_instructions(unit->kernel) <= LARGEST_KERNEL &&
           !lw_has_local_memory(unit);
}

bool lw_may_refine(struct lw_unit *unit, enum lw_optimization optimization)
{
    return (!unit->request.lanes || unit->request.is_uncoarsened) && lw_may_change_range(unit, optimization);
}

static bool may_follow_loop(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header)
{
    bool *follows = LW_NEW(unit->pool, bool, graph->blocks.count);
    lw_each(struct lw_block *, block, &graph->blocks)
        for (unsigned i = 0; i < block->successor_count; i++)
            if (block->successors[i]->index > block->index && !lw_in_loop(block, header))
                follows[block->successors[i]->index] |= follows[block->index] || block->loop;
    return follows[header->index];
}

struct lw_list lw_whole_loops(struct lw_unit *unit, const struct lw_graph *graph)
{
    struct lw_list headers = {0};
    lw_each(struct lw_block *, block, &graph->blocks) {
        if (block->latch && !block->outer) {
            if (headers.count == MOST_ALTERNATIVES || may_follow_loop(unit, graph, block))
                return (struct lw_list){0};
            lw_list_add(unit->pool, &headers, block);
        }
    }
    lw_each(struct lw_block *, block, &graph->blocks)
        lw_each_instruction(value, block->ref) {
            bool touches_memory = lw_may_read_memory(value) || lw_may_write_memory(value);
            if (touches_memory && !block->loop && !lw_is_read_only(unit, value))
                return (struct lw_list){0};
        }
    return headers;
}

bool lw_sees_only_global_ids(struct lw_unit *unit)
{
    lw_each_function(function, unit->module)
        lw_each_block(block, function)
            lw_each_instruction(call, block) {
                enum lw_primitive primitive = lw_primitive_of(unit, call);
                bool is_of_launch = primitive == LW_GLOBAL_SIZE || primitive == LW_GLOBAL_OFFSET ||
                                    primitive == LW_GROUP_COUNT ||
                                    (primitive == LW_GLOBAL_ID && function == unit->kernel);
                if (primitive && !is_of_launch && !lw_is_on_registers(primitive))
                    return false;
            }
    return true;
}

struct lw_list lw_calls_for(struct lw_unit *unit, enum lw_primitive primitive, unsigned dimension)
{
    struct lw_list calls = {0};
    lw_each_block(block, unit->kernel)
        lw_each_instruction(call, block)
            if (lw_primitive_of(unit, call) == primitive && lw_primitive_number(call) == dimension)
                lw_list_add(unit->pool, &calls, call);
    return calls;
}
