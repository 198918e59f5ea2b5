#include "compiler/analysis/roots.h"

#include "compiler/analysis/address.h"
#include "compiler/ir/module.h"
#include "compiler/ir/primitive.h"

#include <stdlib.h>

enum { LARGEST_SCALE = 8 }; /* of x86 addressing */

static char no_root;

static bool is_small_object(struct lw_unit *unit, LLVMValueRef value)
{
    bool small_buffers = unit->flags & LW_CODE_SMALL_BUFFERS;
    if (LLVMIsAArgument(value))
        return lw_is_kernel_argument(unit, value) &&
               (small_buffers || lw_space_of(value) == LW_SPACE_LOCAL || lw_space_of(value) == LW_SPACE_PRIVATE);
    if (LLVMIsALoadInst(value))
        return small_buffers && lw_is_image(unit, lw_address_of(unit, value).base);
    enum lw_primitive primitive = lw_primitive_of(unit, value);
    return LLVMIsAAllocaInst(value) || LLVMIsAGlobalVariable(value) || primitive == LW_LOCAL_AT ||
           (primitive == LW_PRIVATE_AT && !unit->has_large_private);
}

LLVMValueRef lw_root_of(const struct lw_roots *roots, LLVMValueRef pointer)
{
    LLVMValueRef stand_in = lw_map_get(&roots->stand_ins, pointer);
    if (stand_in)
        return stand_in == pointer ? pointer : LLVMGetOperand(stand_in, 0);
    if (is_small_object(roots->shapes->unit, pointer))
        return pointer;
    void *root = lw_map_get(&roots->root_of, pointer);
    return root == &no_root ? NULL : root;
}

static bool is_choice(LLVMValueRef value)
{
    return (LLVMIsAPHINode(value) || LLVMIsASelectInst(value)) && lw_is_pointer(LLVMTypeOf(value));
}

/* A choice takes the root of an input that comes before it, until lw_find_roots finds that the others disagree. */
static void *trace(const struct lw_roots *roots, const struct lw_block *block, LLVMValueRef pointer)
{
    LLVMOpcode opcode = lw_opcode(pointer);
    if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast)
        return lw_root_of(roots, LLVMGetOperand(pointer, 0));
    if (!is_choice(pointer))
        return NULL;
    void *mixed = lw_map_get(&roots->mixed, pointer);
    if (mixed)
        return mixed;
    if (block->latch && opcode == LLVMPHI)
        return lw_root_of(roots, lw_incoming(pointer, block->anchor->ref));
    return lw_root_of(roots, LLVMGetOperand(pointer, opcode == LLVMSelect));
}

/* Returns whether the choice has to give up its root. It can be one itself only if it chooses among the starts of
 * objects, or places near them: from a pointer far outside, the way back need not fit in 32 bits. */
static bool demote(struct lw_roots *roots, LLVMValueRef choice)
{
    LLVMValueRef root = lw_root_of(roots, choice);
    bool agree = true, all_known = true, all_near = true;
    for (unsigned i = lw_opcode(choice) == LLVMSelect; root && i < lw_operand_count(choice); i++) {
        LLVMValueRef other = lw_root_of(roots, LLVMGetOperand(choice, i));
        agree &= other == root;
        all_known &= other != NULL;
        struct lw_address input = lw_address_at(roots->shapes->unit, LLVMGetOperand(choice, i));
        bool cannot_drift = input.offset == 0 || (other != choice && !is_choice(other));
        all_near &= input.base == other && cannot_drift && llabs(input.offset) <= LW_INDEX_SLACK;
    }
    if (all_known && (root == choice ? all_near : agree))
        return false;
    bool is_own_root = all_known && all_near && lw_is_uniform(roots->shapes, choice);
    lw_map_set(roots->shapes->unit->pool, &roots->mixed, choice, is_own_root ? (void *)choice : &no_root);
    return true;
}

unsigned lw_scale_of(const struct lw_roots *roots, LLVMValueRef root)
{
    const unsigned *scale = lw_map_get(&roots->scale_of, root);
    return scale ? *scale : LARGEST_SCALE;
}

static void limit_scale(struct lw_roots *roots, LLVMValueRef gep, LLVMValueRef root)
{
    struct lw_unit *unit = roots->shapes->unit;
    uint64_t bits = lw_scale_of(roots, root);
    for (struct lw_gep_walk walk = {.gep = gep}; lw_next_gep_term(unit, &walk);) {
        int64_t number = 1;
        lw_constant(walk.index, &number);
        bits |= walk.scale * (uint64_t)number;
    }
    unsigned *scale = LW_NEW(unit->pool, unsigned, 1);
    *scale = (unsigned)(bits & -bits);
    lw_map_set(unit->pool, &roots->scale_of, root, scale);
}

unsigned lw_alignment_of(const struct lw_roots *roots, LLVMValueRef pointer)
{
    const unsigned *alignment = lw_map_get(&roots->alignment_of, pointer);
    return alignment ? *alignment : LARGEST_SCALE;
}

/* Returns whether the pointer has turned out to be less aligned than was hoped. */
static bool limit_alignment(struct lw_roots *roots, LLVMValueRef pointer)
{
    struct lw_unit *unit = roots->shapes->unit;
    uint64_t bits = LARGEST_SCALE;
    for (unsigned i = 0; i < lw_operand_count(pointer); i++)
        bits |= lw_alignment_of(roots, LLVMGetOperand(pointer, i));
    for (struct lw_gep_walk walk = {.gep = pointer};
         LLVMIsAGetElementPtrInst(pointer) && lw_next_gep_term(unit, &walk);)
        if (walk.scale % LARGEST_SCALE)
            bits |= walk.scale << LW_MIN(lw_known_zeros(unit->layout, walk.index), 8);
    if ((bits & -bits) == lw_alignment_of(roots, pointer))
        return false;
    unsigned *alignment = LW_NEW(unit->pool, unsigned, 1);
    *alignment = (unsigned)(bits & -bits);
    lw_map_set(unit->pool, &roots->alignment_of, pointer, alignment);
    return true;
}

static void find_alignments(struct lw_roots *roots, const struct lw_list *pointers)
{
    for (bool changed = true; changed;) {
        changed = false;
        lw_each(LLVMValueRef, pointer, pointers)
            changed |= LLVMIsAAllocaInst(lw_root_of(roots, pointer)) && limit_alignment(roots, pointer);
    }
}

struct lw_roots *lw_find_roots(const struct lw_shapes *shapes, struct lw_map stand_ins)
{
    struct lw_pool *pool = shapes->unit->pool;
    struct lw_roots *roots = LW_NEW(pool, struct lw_roots, 1);
    struct lw_list pointers = {0};
    *roots = (struct lw_roots){.shapes = shapes, .stand_ins = stand_ins};
    lw_each(struct lw_block *, block, &shapes->graph->blocks)
        lw_each_instruction(value, block->ref)
            if (lw_is_pointer(LLVMTypeOf(value)))
                lw_list_add(pool, &pointers, value);

    for (bool changed = true; changed;) {
        changed = false;
        lw_each(LLVMValueRef, pointer, &pointers)
            lw_map_set(pool, &roots->root_of, pointer, trace(roots, lw_block_of(shapes->graph, pointer), pointer));
        lw_each(LLVMValueRef, pointer, &pointers)
            changed |= is_choice(pointer) && demote(roots, pointer);
    }
    lw_each(LLVMValueRef, pointer, &pointers)
        if (lw_opcode(pointer) == LLVMGetElementPtr && lw_root_of(roots, pointer))
            limit_scale(roots, pointer, lw_root_of(roots, pointer));
    find_alignments(roots, &pointers);
    return roots;
}
