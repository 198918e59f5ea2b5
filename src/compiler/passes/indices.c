/* An offset into a small object is whole in its low 32 bits, and sums and products have
 * the same low bits in any width. So extensions drop out, and with them the question of whether an index wraps. */
#include "compiler/passes/indices.h"

#include "compiler/analysis/address.h"

enum { DEEPEST = 24 }; /* an expression is followed this far, then cut to 32 bits as it is */

static struct lw_index narrow(struct lw_indexer *indexer, LLVMValueRef value, unsigned depth);

LLVMValueRef lw_index_value(struct lw_unit *unit, struct lw_index index)
{
    LLVMValueRef constant = lw_int(unit->i32, index.constant);
    if (!index.variable)
        return constant;
    return index.constant ? LLVMBuildAdd(unit->builder, index.variable, constant, "") : index.variable;
}

static struct lw_index sum(struct lw_unit *unit, struct lw_index a, struct lw_index b)
{
    LLVMValueRef variable = a.variable ? a.variable : b.variable;
    if (a.variable && b.variable)
        variable = LLVMBuildAdd(unit->builder, a.variable, b.variable, "");
    return (struct lw_index){variable, a.constant + b.constant};
}

static struct lw_index scaled(struct lw_unit *unit, struct lw_index index, uint32_t factor)
{
    if (index.variable && factor != 1)
        index.variable = LLVMBuildMul(unit->builder, index.variable, lw_int(unit->i32, factor), "");
    return (struct lw_index){index.variable, index.constant * factor};
}

static struct lw_index remember(struct lw_indexer *indexer, struct lw_map *map, LLVMValueRef value,
                                struct lw_index index)
{
    struct lw_index *kept = LW_NEW(indexer->roots->shapes->unit->pool, struct lw_index, 1);
    *kept = index;
    lw_map_set(indexer->roots->shapes->unit->pool, map, value, kept);
    return index;
}

static struct lw_index input_of(struct lw_indexer *indexer, LLVMValueRef value, unsigned operand, unsigned depth)
{
    LLVMValueRef input = LLVMGetOperand(value, operand);
    return lw_is_pointer(LLVMTypeOf(input)) ? lw_index_of(indexer, input) : narrow(indexer, input, depth + 1);
}

/* The twin of a phi or select, of pointers or of wide integers. */
static struct lw_index choice(struct lw_indexer *indexer, struct lw_map *map, LLVMValueRef value, unsigned depth)
{
    struct lw_unit *unit = indexer->roots->shapes->unit;
    if (lw_opcode(value) == LLVMSelect) {
        struct lw_index yes = input_of(indexer, value, 1, depth), no = input_of(indexer, value, 2, depth);
        lw_build_after(unit, value);
        LLVMValueRef first = lw_index_value(unit, yes), second = lw_index_value(unit, no);
        return (struct lw_index){LLVMBuildSelect(unit->builder, LLVMGetOperand(value, 0), first, second, ""), 0};
    }
    lw_build_before(unit, value);
    struct lw_index phi =
        remember(indexer, map, value, (struct lw_index){LLVMBuildPhi(unit->builder, unit->i32, ""), 0});
    for (unsigned i = 0; i < LLVMCountIncoming(value); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(value, i);
        struct lw_index input = input_of(indexer, value, i, depth);
        LLVMValueRef incoming = NULL;
        for (unsigned same = 0; same < i; same++)
            if (LLVMGetIncomingBlock(value, same) == from)
                incoming = LLVMGetIncomingValue(phi.variable, same);
        lw_build_before(unit, LLVMGetBasicBlockTerminator(from));
        incoming = incoming ? incoming : lw_index_value(unit, input);
        LLVMAddIncoming(phi.variable, &incoming, &from, 1);
    }
    return phi;
}

static struct lw_index as_it_is(const struct lw_indexer *indexer, LLVMValueRef value, bool is_signed)
{
    struct lw_unit *unit = indexer->roots->shapes->unit;
    if (LLVMIsAInstruction(value))
        lw_build_after(unit, value);
    else
        lw_build_at_entry(unit, indexer->roots->shapes->graph->function);
    return (struct lw_index){LLVMBuildIntCast2(unit->builder, value, unit->i32, is_signed, ""), 0};
}

static unsigned width_of(LLVMValueRef value)
{
    return LLVMGetIntTypeWidth(LLVMTypeOf(value));
}

/* The operand that `ashr (shl x, 32), 32 - n` extends from 32 bits and then shifts left by n. */
static LLVMValueRef extended_by_shifts(LLVMValueRef value, int64_t right)
{
    LLVMValueRef inner = LLVMGetOperand(value, 0);
    int64_t left;
    bool may_extend = width_of(value) == 64 && right <= 32 && right > 0;
    if (may_extend && lw_opcode(inner) == LLVMShl && lw_constant(LLVMGetOperand(inner, 1), &left) && left >= right &&
        left - right < 32)
        return LLVMGetOperand(inner, 0);
    return NULL;
}

static struct lw_index narrow_binary(struct lw_indexer *indexer, LLVMValueRef value, unsigned depth)
{
    struct lw_unit *unit = indexer->roots->shapes->unit;
    LLVMOpcode opcode = lw_opcode(value) == LLVMOr && LLVMGetIsDisjoint(value) ? LLVMAdd : lw_opcode(value);
    int64_t number = 0;
    bool is_constant = lw_constant(LLVMGetOperand(value, 1), &number);
    if ((opcode == LLVMAShr || opcode == LLVMLShr) && is_constant && extended_by_shifts(value, number)) {
        struct lw_index inner = narrow(indexer, extended_by_shifts(value, number), depth + 1);
        int64_t left = LLVMConstIntGetSExtValue(LLVMGetOperand(LLVMGetOperand(value, 0), 1));
        lw_build_after(unit, value);
        return scaled(unit, inner, 1U << (left - number));
    }
    bool is_shift = opcode == LLVMShl && is_constant && number >= 0 && number < 32;
    bool is_bitwise = opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor;
    bool is_arithmetic = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || is_shift;
    if (!is_arithmetic && !(is_bitwise && width_of(value) > 32))
        return as_it_is(indexer, value, true);

    struct lw_index a = input_of(indexer, value, 0, depth), b = input_of(indexer, value, 1, depth);
    /* With no constant to take out, a 32-bit instruction serves as it is, with what LLVM knows about it. */
    if (width_of(value) == 32 && !a.constant && (!b.constant || opcode == LLVMMul || is_shift))
        return (struct lw_index){value, 0};
    lw_build_after(unit, value);
    if (opcode == LLVMAdd || opcode == LLVMSub)
        return sum(unit, a, scaled(unit, b, opcode == LLVMAdd ? 1 : UINT32_MAX));
    if (is_shift || (opcode == LLVMMul && is_constant))
        return scaled(unit, a, is_shift ? 1U << number : b.constant);
    if (opcode == LLVMAnd && is_constant && b.constant == UINT32_MAX)
        return a;
    if (width_of(value) == 32)
        return (struct lw_index){value, 0};
    LLVMValueRef left = lw_index_value(unit, a), right = lw_index_value(unit, b);
    return (struct lw_index){LLVMBuildBinOp(unit->builder, opcode, left, right, ""), 0};
}

/* The low 32 bits of an integer, which is sign-extended if it has fewer. */
static struct lw_index narrow(struct lw_indexer *indexer, LLVMValueRef value, unsigned depth)
{
    const struct lw_index *known = lw_map_get(&indexer->narrow_of, value);
    int64_t number;
    if (known)
        return *known;
    if (lw_constant(value, &number))
        return (struct lw_index){NULL, (uint32_t)number};

    LLVMOpcode opcode = depth > DEEPEST || width_of(value) < 32 ? 0 : lw_opcode(value);
    struct lw_index index;
    if (opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc) {
        LLVMValueRef source = LLVMGetOperand(value, 0);
        index =
            width_of(source) >= 32 ? narrow(indexer, source, depth + 1) : as_it_is(indexer, source, opcode == LLVMSExt);
    } else if ((opcode == LLVMPHI || opcode == LLVMSelect) && width_of(value) > 32) {
        index = choice(indexer, &indexer->narrow_of, value, depth);
    } else if (opcode && LLVMIsABinaryOperator(value)) {
        index = narrow_binary(indexer, value, depth);
    } else {
        index = as_it_is(indexer, value, true);
    }
    return remember(indexer, &indexer->narrow_of, value, index);
}

static struct lw_index gep_index(struct lw_indexer *indexer, LLVMValueRef gep)
{
    struct lw_unit *unit = indexer->roots->shapes->unit;
    int64_t scale = lw_scale_of(indexer->roots, lw_root_of(indexer->roots, gep)), number;
    struct lw_index index = lw_index_of(indexer, LLVMGetOperand(gep, 0));
    struct lw_index *terms = LW_NEW(unit->pool, struct lw_index, lw_operand_count(gep));
    for (struct lw_gep_walk walk = {.gep = gep}; lw_next_gep_term(unit, &walk);)
        terms[walk.position] = narrow(indexer, walk.index, 0);

    lw_build_after(unit, gep);
    for (struct lw_gep_walk walk = {.gep = gep}; lw_next_gep_term(unit, &walk);)
        if (lw_constant(walk.index, &number))
            index.constant += (uint32_t)((int64_t)((uint64_t)number * walk.scale) / scale);
        else
            index = sum(unit, index, scaled(unit, terms[walk.position], (uint32_t)(walk.scale / (uint64_t)scale)));
    return index;
}

struct lw_index lw_index_of(struct lw_indexer *indexer, LLVMValueRef pointer)
{
    const struct lw_index *known = lw_map_get(&indexer->offset_of, pointer);
    if (known)
        return *known;
    if (lw_root_of(indexer->roots, pointer) == pointer)
        return (struct lw_index){0};
    if (LLVMIsAArgument(pointer))
        return lw_index_of(indexer, lw_map_get(&indexer->roots->stand_ins, pointer));
    if (lw_opcode(pointer) == LLVMAddrSpaceCast)
        return lw_index_of(indexer, LLVMGetOperand(pointer, 0));
    bool is_gep = lw_opcode(pointer) == LLVMGetElementPtr;
    return remember(indexer, &indexer->offset_of, pointer,
                    is_gep ? gep_index(indexer, pointer) : choice(indexer, &indexer->offset_of, pointer, 0));
}
