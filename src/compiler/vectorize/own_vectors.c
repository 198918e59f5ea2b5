/* Work-items' own vectors, side by side. Where the plan keeps them, the float4 of four work-items are one vector of 16
 * floats, in the order in which they lie in memory: so loads and stores need no transposition, and arithmetic on whole
 * vectors is as wide as ever. This widens the instructions that move components.
 *
 *     v.yx    of the work-items a and b
 * becomes
 *     shuffle(a.x a.y b.x b.y,  1 0 3 2)
 *
 * Each component gets the same operations as it would alone, so it assumes nothing. */
#include "compiler/ir/types.h"
#include "compiler/vectorize/widen.h"

static unsigned length_of(LLVMValueRef value)
{
    return lw_lanes_of_type(LLVMTypeOf(value));
}

LLVMValueRef lw_spread(const struct lw_widener *w, LLVMValueRef vector, LLVMTypeRef model)
{
    unsigned count = LLVMGetVectorSize(model), each = count / length_of(vector);
    int *picks = LW_NEW(w->unit->pool, int, count);
    for (unsigned i = 0; i < count; i++)
        picks[i] = (int)(i / each);
    return each == 1 ? vector : lw_shuffle(w->unit, vector, NULL, picks, count);
}

LLVMValueRef lw_repeat(const struct lw_widener *w, LLVMValueRef vector, unsigned first, unsigned length, unsigned times)
{
    int *picks = LW_NEW(w->unit->pool, int, (size_t)length *times);
    for (unsigned i = 0; i < length * times; i++)
        picks[i] = (int)(first + i % length);
    return lw_shuffle(w->unit, vector, NULL, picks, length * times);
}

/* `other` takes the places at which place / unit % period is `at`. */
static LLVMValueRef overlay(const struct lw_widener *w, LLVMValueRef wide, LLVMValueRef other, unsigned unit,
                            unsigned period, unsigned at)
{
    unsigned count = length_of(wide);
    int *picks = LW_NEW(w->unit->pool, int, count);
    for (unsigned i = 0; i < count; i++)
        picks[i] = (int)(i / unit % period == at ? count + i : i);
    return lw_shuffle(w->unit, wide, other, picks, count);
}

LLVMValueRef lw_set_own_vector(const struct lw_widener *w, LLVMValueRef wide, unsigned lane, LLVMValueRef value)
{
    return overlay(w, wide, lw_repeat(w, value, 0, length_of(value), w->lanes), length_of(value), w->lanes, lane);
}

bool lw_moves_components(LLVMValueRef instruction)
{
    LLVMOpcode opcode = lw_opcode(instruction);
    return opcode == LLVMShuffleVector || opcode == LLVMExtractElement || opcode == LLVMInsertElement;
}

LLVMValueRef lw_move_components(struct lw_widener *w, LLVMValueRef instruction, unsigned part)
{
    LLVMOpcode opcode = lw_opcode(instruction);
    LLVMValueRef first = lw_vector(w, LLVMGetOperand(instruction, 0), part);
    unsigned from = length_of(LLVMGetOperand(instruction, 0)), to = length_of(instruction);
    int64_t index = 0;
    lw_constant(LLVMGetOperand(instruction, lw_operand_count(instruction) - 1), &index);
    if (opcode == LLVMInsertElement)
        return overlay(w, first, lw_spread(w, lw_vector(w, LLVMGetOperand(instruction, 1), part), LLVMTypeOf(first)), 1,
                       from, (unsigned)index);
    int *picks = LW_NEW(w->unit->pool, int, (size_t)to * w->lanes);
    for (unsigned i = 0; i < to * w->lanes; i++) {
        int pick = opcode == LLVMShuffleVector ? LLVMGetMaskValue(instruction, i % to) : (int)index;
        unsigned start = (unsigned)pick / from * from * w->lanes + i / to * from;
        picks[i] = pick < 0 ? -1 : (int)(start + (unsigned)pick % from);
    }
    LLVMValueRef second = opcode == LLVMShuffleVector ? lw_vector(w, LLVMGetOperand(instruction, 1), part) : NULL;
    return lw_shuffle(w->unit, first, second, picks, to * w->lanes);
}
