/* Leaves a kernel at width 1 if its own vector types already fill the registers and it mostly moves them: taking them
 * apart into lanes would add a transposition to every access, and gain nothing. */
#include "compiler/analysis/cost.h"
#include "compiler/passes/passes.h"

#include <math.h>

static const double TRANSPOSITION = 3; /* shuffles for each register that is loaded or stored */
/* Lanes also hide latency, which these sums leave out, so packed code must be clearly cheaper. */
static const double CLEAR_GAIN = 0.8;

static double registers_of(const struct lw_unit *unit, LLVMValueRef value)
{
    LLVMTypeRef type = lw_pointer_index(value) >= 0 ? lw_access_type(value) : LLVMTypeOf(value);
    return type == unit->nothing ? 0 : (double)LW_MAX(lw_size_of(unit, type), 4) / unit->target->register_bytes;
}

static bool moves_whole_registers(struct lw_unit *unit)
{
    lw_each_block(block, unit->kernel)
        lw_each_instruction(access, block)
            if (lw_pointer_index(access) >= 0 && lw_is_vector(lw_access_type(access)) &&
                registers_of(unit, access) >= 1)
                return true;
    return false;
}

void lw_keep_packed(struct lw_unit *unit)
{
    if (lw_width(unit) == 1 || unit->has_sub_groups || !moves_whole_registers(unit))
        return;
    const struct lw_shapes *shapes = lw_find_group_shapes(unit, lw_normalized_graph(unit, unit->kernel));
    double packed = 0, in_lanes = 0;
    lw_each(struct lw_block *, block, &shapes->graph->blocks)
        lw_each_instruction(value, block->ref) {
            double weight = block->is_rare ? 0 : pow(LW_ASSUMED_ROUNDS, block->depth),
                   registers = registers_of(unit, value);
            bool is_access = lw_pointer_index(value) >= 0 && lw_is_vector(lw_access_type(value));
            if (LLVMIsAPHINode(value) || LLVMIsAGetElementPtrInst(value) || lw_is_uniform(shapes, value))
                continue;
            packed += weight * ceil(registers);
            if (!LLVMIsAExtractElementInst(value) && !LLVMIsAInsertElementInst(value) &&
                !LLVMIsAShuffleVectorInst(value))
                in_lanes += weight * registers * (is_access ? 1 + TRANSPOSITION : 1);
        }
    if (packed < CLEAR_GAIN * in_lanes && lw_apply(unit, LW_OPT_KEEP_PACKED))
        unit->scalar_reason = "its own vectors fill the registers";
}
