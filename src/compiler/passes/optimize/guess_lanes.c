/* Guesses, for the passes that come before the plan, along which dimension the lanes will lie: that in which more
 * accesses are contiguous.
 *
 *     out[get_global_id(0) * width + get_global_id(1)]    gives dimension 1
 *
 * It changes no code, and choose-lanes decides for itself. */
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/loops.h"
#include "compiler/analysis/speculation.h"
#include "compiler/ir/divide.h"
#include "compiler/passes/passes.h"

/* How often a work-item makes such an access. */
static double contiguous_along(struct lw_unit *unit, const struct lw_graph *graph, unsigned dimension)
{
    unit->trial_dimension = dimension;
    const struct lw_shapes *shapes = lw_find_trial_shapes(unit, graph);
    double count = 0;
    lw_each(struct lw_block *, block, &graph->blocks)
        lw_each_instruction(access, block->ref) {
            int64_t stride = lw_pointer_index(access) < 0 ? 0 : lw_trace_lane_stride(shapes, lw_pointer_of(access));
            count += stride && stride == (int64_t)lw_size_of(unit, lw_access_type(access)) ? block->frequency : 0;
        }
    return count;
}

void lw_guess_lanes(struct lw_unit *unit)
{
    bool has_rows = unit->groupless && !(unit->flags & (LW_CODE_SHORT_Y | LW_CODE_PLAIN));
    if (!has_rows || lw_width(unit) == 1 || !lw_count_loops(unit->kernel) ||
        !lw_is_enabled(unit, LW_OPT_LANE_DIMENSION))
        return;
    const struct lw_graph *graph = lw_normalized_graph(unit, unit->kernel);
    lw_weigh_blocks(unit, graph);
    double along_rows = contiguous_along(unit, graph, 0);
    unit->trial_dimension = contiguous_along(unit, graph, 1) > 2 * along_rows;
}
