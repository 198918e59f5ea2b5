/* Leaves a kernel at width 1 if its own vector types already fill the registers and it mostly moves them: taking them
 * apart into lanes would add a transposition to every access, and gain nothing. */
#include "compiler/analysis/shape.h"
#include "compiler/passes/passes.h"

#include <math.h>

static const double TRANSPOSITION = 3; /* shuffles for each register that is loaded or stored */

static double registers_of(const struct lw_unit *unit, LLVMValueRef value)
{
    LLVMTypeRef type = lw_pointer_index(value) >= 0 ? lw_access_type(value) : LLVMTypeOf(value);
    return type == unit->nothing ? 0 : (double)LW_MAX(lw_size_of(unit, type), 4) / (4.0 * unit->variant->lanes);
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
    if (unit->lanes == 1 || unit->has_sub_groups || !moves_whole_registers(unit))
        return;
    const struct lw_shapes *shapes = lw_find_group_shapes(unit, lw_make_graph(unit, unit->kernel));
    double packed = 0, in_lanes = 0;
    lw_each(struct lw_block *, block, &shapes->graph->blocks)
        lw_each_instruction(value, block->ref) {
            double weight = block->is_rare ? 0 : pow(16, block->depth), registers = registers_of(unit, value);
            bool is_access = lw_pointer_index(value) >= 0 && lw_is_vector(lw_access_type(value));
            if (LLVMIsAPHINode(value) || LLVMIsAGetElementPtrInst(value) || lw_is_uniform(shapes, value))
                continue;
            packed += weight * ceil(registers);
            if (!LLVMIsAExtractElementInst(value) && !LLVMIsAInsertElementInst(value) &&
                !LLVMIsAShuffleVectorInst(value))
                in_lanes += weight * registers * (is_access ? 1 + TRANSPOSITION : 1);
        }
    if (packed < 0.8 * in_lanes)
        unit->lanes = 1;
}
