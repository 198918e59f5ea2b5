#include "compiler/analysis/pressure.h"

enum { MOST_REGISTERS = 32 };

unsigned lw_registers_for(const struct lw_shapes *shapes, LLVMTypeRef type)
{
    const struct lw_unit *unit = shapes->unit;
    if (type == unit->nothing || (type == unit->i1 && unit->target->abilities & LW_HAS_MASK_REGISTERS))
        return 0;
    return (unsigned)LW_DIVIDE_UP(lw_size_of(unit, type) * shapes->pack.lanes, unit->target->register_bytes);
}

static unsigned held_in(const struct lw_shapes *shapes, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || !lw_shape_of(shapes, value).varying || lw_is_pointer(LLVMTypeOf(value)))
        return 0;
    return lw_registers_for(shapes, LLVMTypeOf(value)) * lw_copies_of(shapes, value);
}

/* A load that only one operation needs becomes an operand of that. */
static bool is_folded(const struct lw_shapes *shapes, LLVMValueRef value, LLVMValueRef user)
{
    return lw_copies_of(shapes, value) == lw_copies_of(shapes, user) && LLVMIsALoadInst(value) &&
           !LLVMGetNextUse(LLVMGetFirstUse(value)) && !LLVMIsAStoreInst(user) &&
           LLVMGetInstructionParent(value) == LLVMGetInstructionParent(user);
}

static bool is_used_elsewhere(LLVMValueRef value, const struct lw_block *block)
{
    lw_each_use(use, value)
        if (LLVMGetInstructionParent(LLVMGetUser(use)) != block->ref || LLVMIsAPHINode(LLVMGetUser(use)))
            return true;
    return false;
}

unsigned lw_pressure(const struct lw_shapes *shapes, const struct lw_block *block)
{
    struct lw_pool *pool = shapes->unit->pool;
    struct lw_map live = {0};
    unsigned now = 0;
    lw_each_instruction(value, block->ref)
        if (is_used_elsewhere(value, block) && lw_map_mark(pool, &live, value))
            now += held_in(shapes, value);
    unsigned most = now;
    for (LLVMValueRef value = LLVMGetLastInstruction(block->ref); value && !LLVMIsAPHINode(value);
         value = LLVMGetPreviousInstruction(value)) {
        now -= lw_map_get(&live, value) ? held_in(shapes, value) : 0;
        for (unsigned i = 0; i < lw_operand_count(value); i++) {
            LLVMValueRef operand = LLVMGetOperand(value, i);
            bool is_near = !block->loop || lw_in_loop(lw_block_of(shapes->graph, operand), block->loop);
            if (is_near && !is_folded(shapes, operand, value) && lw_map_mark(pool, &live, operand))
                now += held_in(shapes, operand);
        }
        most = LW_MAX(most, now);
    }
    return most;
}

/* Returns whether the value needs no register, or is among those touched last. */
static bool touch(const struct lw_shapes *shapes, LLVMValueRef *recent, LLVMValueRef value)
{
    unsigned size = held_in(shapes, value);
    if (!size)
        return true;
    unsigned count = shapes->unit->target->registers / size, at = 0;
    while (at < count && recent[at] != value)
        at++;
    for (unsigned i = LW_MIN(at, count - 1); count && i > 0; i--)
        recent[i] = recent[i - 1];
    recent[0] = value;
    return at < count;
}

double lw_spills(const struct lw_shapes *shapes, const struct lw_block *block)
{
    LLVMValueRef recent[MOST_REGISTERS] = {0};
    double misses = 0;
    lw_each_instruction(value, block->ref) {
        for (unsigned i = 0; !LLVMIsAPHINode(value) && i < lw_operand_count(value); i++)
            misses += touch(shapes, recent, LLVMGetOperand(value, i)) ? 0 : held_in(shapes, LLVMGetOperand(value, i));
        touch(shapes, recent, value);
    }
    return misses;
}
