/* Follows each lane's distance from the first through 32-bit arithmetic with constants, so that an access needs
 * shuffles and no gather.
 *
 *     a[lid ^ 1]
 * becomes
 *     shuffle(a[first .. first + 3],  1 0 3 2)
 *
 * It relies on the low zero bits that the shapes prove of the first lane's value, and on sums wrapping. What is
 * loaded or returned by a call has a pattern only if its shape is a stride, so memory and other threads add no
 * assumption. */
#include "compiler/analysis/pattern.h"

#include "compiler/analysis/address.h"
#include "compiler/analysis/stride.h"
#include "compiler/ir/indexed.h"

enum { DEEPEST = 12 };

static const struct lw_pattern *find(const struct lw_shapes *shapes, LLVMValueRef value, unsigned depth);

static uint32_t low_bits(unsigned count)
{
    return (uint32_t)((1ULL << count) - 1);
}

/* Whether the lanes differ only in their low bits. */
static bool stays_below(const struct lw_pattern *pattern, unsigned length, unsigned bits)
{
    for (unsigned i = 1; i < length; i++)
        if ((pattern->offsets[i] ^ pattern->offsets[0]) & ~low_bits(bits))
            return false;
    return true;
}

static bool bitwise(LLVMOpcode opcode, const struct lw_pattern *a, const struct lw_pattern *b, unsigned length,
                    struct lw_pattern *result)
{
    unsigned bits = LW_MIN(a->zeros, b->zeros);
    bool drops_base = opcode == LLVMAnd && b->zeros == 32 && b->offsets[0] <= low_bits(bits);
    if (!stays_below(b, length, bits) || (!drops_base && !stays_below(a, length, bits)))
        return false;
    result->zeros = drops_base ? 32 : bits;
    for (unsigned i = 0; i < length; i++) {
        uint32_t x = a->offsets[i], y = b->offsets[i], either = opcode == LLVMOr ? x | y : x ^ y;
        result->offsets[i] = (opcode == LLVMAnd ? x & y : either) & low_bits(bits);
    }
    return true;
}

static unsigned zeros_of_term(uint32_t factor, const struct lw_pattern *term)
{
    return factor ? LW_MIN(term->zeros + (unsigned)__builtin_ctz(factor), 32) : 32;
}

static bool combine(LLVMValueRef value, const struct lw_pattern *a, const struct lw_pattern *b, unsigned length,
                    struct lw_pattern *result)
{
    struct lw_stride_rule rule = lw_stride_rule_of(value);
    uint32_t first = (uint32_t)rule.factors[0], second = (uint32_t)rule.factors[1], number = (uint32_t)rule.number;
    if (rule.motion == LW_MASK || rule.motion == LW_FLIP || rule.has_offset)
        return bitwise(lw_opcode(value), a, b, length, result);
    if (rule.motion == LW_LINEAR) {
        result->zeros = LW_MIN(zeros_of_term(first, a), zeros_of_term(second, b));
        for (unsigned i = 0; i < length; i++)
            result->offsets[i] = first * a->offsets[i] + second * b->offsets[i];
        return true;
    }
    unsigned bits = LW_MIN(a->zeros, 31);
    bool is_proper_shift = rule.is_shift && rule.is_constant && number && number < 32;
    if (!is_proper_shift || !stays_below(a, length, bits))
        return false;
    result->zeros = a->zeros == 32 && !(a->offsets[0] >> 31) ? 32 : bits - LW_MIN(number, bits);
    for (unsigned i = 0; i < length; i++)
        result->offsets[i] = (a->offsets[i] & low_bits(bits)) >> number;
    return true;
}

static bool derive(const struct lw_shapes *shapes, LLVMValueRef value, unsigned depth, struct lw_pattern *result)
{
    struct lw_shape shape = lw_shape_of(shapes, value);
    unsigned length = shapes->pack.lanes * shapes->pack.spans;
    int64_t number = 0;
    if (!shape.varying) {
        result->zeros = lw_constant(value, &number) ? 32 : LW_MIN(shape.zeros, 31);
        for (unsigned i = 0; i < length; i++)
            result->offsets[i] = (uint32_t)number + i * (uint32_t)shape.stride;
        return true;
    }
    if (depth > DEEPEST || !LLVMIsABinaryOperator(value))
        return false;
    const struct lw_pattern *a = find(shapes, LLVMGetOperand(value, 0), depth + 1);
    const struct lw_pattern *b = a ? find(shapes, LLVMGetOperand(value, 1), depth + 1) : NULL;
    /* Each access computes its first lane anew, so a long chain would cost the square of its length. */
    if (!b || LW_MAX(a->steps, b->steps) > DEEPEST)
        return false;
    result->steps = LW_MAX(a->steps, b->steps) + 1;
    return combine(value, a, b, length, result);
}

static const struct lw_pattern *find(const struct lw_shapes *shapes, LLVMValueRef value, unsigned depth)
{
    static char none;
    struct lw_pattern found = {0}, *kept = lw_map_get(shapes->patterns, value);
    if (!kept) {
        kept = derive(shapes, value, depth, &found) ? LW_NEW(shapes->unit->pool, struct lw_pattern, 1) : (void *)&none;
        lw_map_set(shapes->unit->pool, shapes->patterns, value, kept);
        if (kept != (void *)&none)
            *kept = found;
    }
    return kept == (void *)&none ? NULL : kept;
}

const struct lw_pattern *lw_pattern_of(const struct lw_shapes *shapes, LLVMValueRef value)
{
    return LLVMTypeOf(value) == shapes->unit->i32 && lw_is_enabled(shapes->unit, LW_OPT_PATTERNS)
               ? find(shapes, value, 0)
               : NULL;
}

/* Returns the other operand, or NULL if neither is the same in all lanes of a row. */
static LLVMValueRef take_flat_operand(const struct lw_shapes *shapes, LLVMValueRef value, LLVMValueRef *flat)
{
    for (unsigned i = 0; i < 2; i++) {
        struct lw_shape shape = lw_shape_of(shapes, *flat = LLVMGetOperand(value, i));
        if (!shape.varying && !shape.stride)
            return LLVMGetOperand(value, !i);
    }
    return NULL;
}

/* Under a mask the run may only lie in scratch memory, within whose margin a lane that is on keeps the whole row. */
bool lw_find_butterfly(const struct lw_shapes *shapes, LLVMValueRef access, struct lw_butterfly *found)
{
    struct lw_unit *unit = shapes->unit;
    LLVMValueRef base = lw_address_of(unit, access).base;
    bool may_permute = lw_is_enabled(unit, LW_OPT_PATTERNS) && unit->target->abilities & LW_HAS_VARIABLE_PERMUTE;
    if (!may_permute || !lw_is_indexed(unit, base) || !lw_is_uniform(shapes, LLVMGetOperand(base, 0)))
        return false;
    uint64_t size = lw_size_of(unit, lw_access_type(access));
    bool is_whole_element = size >= 4 && size == lw_size_of(unit, LLVMGetGEPSourceElementType(base));
    bool may_touch_all = lw_is_full(shapes, lw_block_of(shapes->graph, access)) ||
                         (shapes->pack.rows == 1 && lw_is_scratch(unit, access));
    if (!is_whole_element || !may_touch_all || LLVMGetVolatile(access))
        return false;
    LLVMValueRef index = LLVMGetOperand(base, 1);
    *found = (struct lw_butterfly){0};
    if (lw_opcode(index) == LLVMAdd)
        index = take_flat_operand(shapes, index, &found->addend);
    if (!index || lw_opcode(index) != LLVMXor || !(found->id = take_flat_operand(shapes, index, &found->partner)))
        return false;
    struct lw_shape id = lw_shape_of(shapes, found->id);
    return !id.varying && id.stride == 1 && id.zeros >= __builtin_ctz(shapes->pack.lanes * shapes->pack.spans);
}
