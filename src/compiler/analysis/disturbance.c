/* A phase is a connected part of the function once it is cut at its barriers, and holds every region that it touches.
 * Phases are found by union-find over the blocks' ends. */
#include "compiler/analysis/disturbance.h"

#include "compiler/analysis/address.h"
#include "compiler/analysis/ordering.h"
#include "compiler/ir/module.h"
#include "compiler/ir/primitive.h"

struct phase {
    struct phase *parent;
    struct lw_map has_root;
    struct lw_list roots; /* of the pointers through which it writes */
    bool orders, writes_anywhere;
};

static struct phase *whole_of(struct phase *phase)
{
    while (phase->parent) {
        phase->parent = phase->parent->parent ? phase->parent->parent : phase->parent;
        phase = phase->parent;
    }
    return phase;
}

/* From each instruction that touches memory to its phase. */
static struct lw_map find_phases(struct lw_unit *unit, const struct lw_graph *graph, struct lw_list *accesses)
{
    struct lw_map phase_of = {0};
    struct phase *first = LW_NEW(unit->pool, struct phase, graph->blocks.count);
    lw_each(struct lw_block *, block, &graph->blocks) {
        struct phase *phase = &first[block->index];
        lw_each_instruction(value, block->ref) {
            enum lw_primitive primitive = lw_primitive_of(unit, value);
            if (primitive == LW_BARRIER)
                phase = LW_NEW(unit->pool, struct phase, 1);
            if (primitive || (!lw_may_read_memory(value) && !lw_may_write_memory(value)))
                continue;
            lw_list_add(unit->pool, accesses, value);
            lw_map_set(unit->pool, &phase_of, value, phase);
        }
        for (unsigned i = 0; i < block->successor_count; i++) {
            struct phase *next = whole_of(&first[block->successors[i]->index]);
            if (next != whole_of(phase))
                next->parent = whole_of(phase);
        }
    }
    return phase_of;
}

static void note_write(struct lw_unit *unit, struct phase *phase, LLVMValueRef pointer)
{
    LLVMValueRef root = lw_address_at(unit, pointer).root;
    bool is_own = lw_space_of(root) == LW_SPACE_PRIVATE;
    if (!is_own && lw_map_mark(unit->pool, &phase->has_root, root))
        lw_list_add(unit->pool, &phase->roots, root);
}

static bool is_disturbed(struct lw_unit *unit, const struct phase *phase, LLVMValueRef read)
{
    if (!LLVMIsALoadInst(read))
        return phase->orders || phase->writes_anywhere || phase->roots.count;
    LLVMValueRef root = lw_address_of(unit, read).root;
    if (lw_space_of(root) == LW_SPACE_CONSTANT || lw_space_of(root) == LW_SPACE_PRIVATE || lw_is_image(unit, root) ||
        lw_primitive_of(unit, root) == LW_LAUNCH)
        return false;
    if (phase->orders || phase->writes_anywhere)
        return true;
    lw_each(LLVMValueRef, written, &phase->roots)
        if (lw_may_share_object(unit, root, written))
            return true;
    return false;
}

struct lw_map lw_find_disturbed_reads(struct lw_unit *unit, const struct lw_graph *graph)
{
    struct lw_list accesses = {0};
    struct lw_map phase_of = find_phases(unit, graph, &accesses), callees = {0}, disturbed = {0};
    lw_each(LLVMValueRef, access, &accesses) {
        struct phase *phase = whole_of(lw_map_get(&phase_of, access));
        phase->orders |= lw_ordering_of(unit, &callees, access) != 0;
        if (LLVMIsAStoreInst(access) || LLVMIsAMemIntrinsic(access))
            note_write(unit, phase, LLVMGetOperand(access, LLVMIsAStoreInst(access) != NULL));
        else
            phase->writes_anywhere |= lw_may_write_memory(access) && !LLVMIsAIntrinsicInst(access);
    }
    lw_each(LLVMValueRef, access, &accesses)
        if (!lw_may_write_memory(access) && is_disturbed(unit, whole_of(lw_map_get(&phase_of, access)), access))
            lw_map_mark(unit->pool, &disturbed, access);
    return disturbed;
}
