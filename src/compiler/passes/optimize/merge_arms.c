/* Makes one block of two arms that do the same on different operands, where data decides between them, as in a merge or
 * a search. Such a branch is mispredicted half of the time, and lanes run both arms.
 *
 *     if (b[j] < a[i]) *out = b[j++]; else *out = a[i++];
 * becomes
 *     c = b[j] < a[i]; *out = *(c ? &b[j] : &a[i]); j += c; i += !c;
 *
 * The arms' accesses are paired in order, so memory sees just those of the arm that was meant. All else in them is
 * pure, and is computed for both. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/stride.h"
#include "compiler/ir/divide.h"
#include "compiler/passes/passes.h"

#include <string.h>

enum {
    LONGEST_ARM = 16, /* instructions */
    DEEPEST = 6,      /* of the operations between a load and the condition */
    MOST_SWEEPS = 2,
};

struct arm {
    const struct lw_block *block;
    LLVMValueRef accesses[LONGEST_ARM];
    unsigned count;
};

static bool depends_on_data(const struct lw_graph *graph, const struct lw_block *header, LLVMValueRef value,
                            unsigned depth)
{
    if (!lw_in_loop(lw_block_of(graph, value), header))
        return false;
    if (LLVMIsALoadInst(value))
        return !lw_is_invariant(graph, header, lw_pointer_of(value));
    for (unsigned i = 0; depth < DEEPEST && i < lw_operand_count(value); i++)
        if (depends_on_data(graph, header, LLVMGetOperand(value, i), depth + (LLVMIsAPHINode(value) ? 2 : 1)))
            return true;
    return false;
}

static bool is_cheap(LLVMValueRef value)
{
    return lw_is_pure(value) && lw_opcode(value) != LLVMFDiv && !lw_is_intrinsic(value, "llvm.sqrt");
}

static bool read_arm(const struct lw_block *block, struct arm *arm)
{
    unsigned length = 0;
    *arm = (struct arm){.block = block};
    lw_each_instruction(value, block->ref) {
        bool is_access = LLVMIsALoadInst(value) || LLVMIsAStoreInst(value);
        if (++length > LONGEST_ARM || (is_access ? LLVMGetVolatile(value) || lw_is_atomic(value)
                                                 : !is_cheap(value) && !LLVMIsATerminatorInst(value)))
            return false;
        if (is_access)
            arm->accesses[arm->count++] = value;
    }
    return block->successor_count == 1 && !block->is_rare;
}

/* Addresses that step evenly are better off under a mask, and a choice between variables would pin both in memory. */
static bool may_pair(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header, LLVMValueRef a,
                     LLVMValueRef b)
{
    if (lw_opcode(a) != lw_opcode(b) || lw_access_type(a) != lw_access_type(b) ||
        LLVMTypeOf(lw_pointer_of(a)) != LLVMTypeOf(lw_pointer_of(b)))
        return false;
    int64_t first = lw_stride_in_loop(unit, graph, header, lw_pointer_of(a));
    int64_t second = lw_stride_in_loop(unit, graph, header, lw_pointer_of(b));
    LLVMValueRef root = lw_address_of(unit, a).root, other = lw_address_of(unit, b).root;
    if (root == other)
        return first == second;
    return first == LW_NO_STRIDE && second == LW_NO_STRIDE && !LLVMIsAAllocaInst(root) && !LLVMIsAAllocaInst(other);
}

/* Whether all that the arm needs from before it is at hand wherever the other arm begins. */
static bool is_at_hand(const struct lw_graph *graph, const struct lw_block *arm, const struct lw_block *join)
{
    struct lw_block *block;
    lw_each_instruction(user, arm->ref)
        for (unsigned i = 0; i < lw_operand_count(user); i++)
            if ((block = lw_block_of(graph, LLVMGetOperand(user, i))) && block != arm && !lw_dominates(block, join))
                return false;
    lw_each_phi(phi, join->ref)
        if ((block = lw_block_of(graph, lw_incoming(phi, arm->ref))) && block != arm && !lw_dominates(block, join))
            return false;
    return true;
}

static LLVMValueRef choose(struct lw_unit *unit, LLVMValueRef is_first, LLVMValueRef a, LLVMValueRef b)
{
    if (a == b)
        return a;
    bool are_elements = LLVMIsAGetElementPtrInst(a) && LLVMIsAGetElementPtrInst(b) && lw_operand_count(a) == 2 &&
                        lw_operand_count(b) == 2;
    /* Within one array the index is chosen, so that the address keeps its root. */
    if (are_elements && LLVMGetOperand(a, 0) == LLVMGetOperand(b, 0) &&
        LLVMGetGEPSourceElementType(a) == LLVMGetGEPSourceElementType(b) &&
        LLVMTypeOf(LLVMGetOperand(a, 1)) == LLVMTypeOf(LLVMGetOperand(b, 1)))
        return lw_element_at(unit, LLVMGetGEPSourceElementType(a), LLVMGetOperand(a, 0),
                             choose(unit, is_first, LLVMGetOperand(a, 1), LLVMGetOperand(b, 1)));
    LLVMValueRef choice = LLVMBuildSelect(unit->builder, is_first, a, b, "");
    if (LLVMIsASelectInst(choice))
        lw_mark(unit, choice, "unpredictable", NULL, 0);
    return choice;
}

/* Sends all who would run either arm to the join, and returns which it was. */
static LLVMValueRef redirect(struct lw_unit *unit, const struct arm arms[2], LLVMBasicBlockRef join)
{
    lw_build_before(unit, LLVMGetFirstInstruction(join));
    LLVMValueRef is_first = LLVMBuildPhi(unit->builder, unit->i1, "");
    for (unsigned side = 0; side < 2; side++)
        lw_each(struct lw_block *, from, &arms[side].block->predecessors) {
            LLVMValueRef branch = LLVMGetBasicBlockTerminator(from->ref), value = lw_int(unit->i1, !side);
            bool has_both = lw_list_has(&arms[!side].block->predecessors, from);
            if (has_both && side)
                continue;
            if (has_both) {
                lw_build_before(unit, branch);
                value = lw_condition(from);
                value = from->successors[0] == arms[0].block ? value : LLVMBuildNot(unit->builder, value, "");
                LLVMBuildBr(unit->builder, join);
                LLVMInstructionEraseFromParent(branch);
            } else {
                LLVMSetSuccessor(branch, from->successors[0] != arms[side].block, join);
            }
            LLVMAddIncoming(is_first, &value, &from->ref, 1);
        }
    return is_first;
}

/* Moves the arm's instructions that come before `end`. */
static void move_up_to(const struct arm *arm, LLVMValueRef end, LLVMValueRef place)
{
    for (LLVMValueRef value; (value = LLVMGetFirstInstruction(arm->block->ref)) != end;) {
        lw_drop_promises(value);
        lw_move_before(value, place);
    }
}

static void merge(struct lw_unit *unit, const struct arm arms[2], LLVMBasicBlockRef join)
{
    struct lw_list phis = {0};
    lw_each_phi(phi, join)
        lw_list_add(unit->pool, &phis, phi);
    LLVMValueRef is_first = redirect(unit, arms, join), place = lw_first_after_phis(join);
    for (unsigned i = 0; i < arms[0].count; i++) {
        LLVMValueRef a = arms[0].accesses[i], b = arms[1].accesses[i];
        move_up_to(&arms[0], a, place);
        move_up_to(&arms[1], b, place);
        lw_build_before(unit, place);
        for (unsigned operand = 0; operand < lw_operand_count(a); operand++)
            LLVMSetOperand(a, operand, choose(unit, is_first, LLVMGetOperand(a, operand), LLVMGetOperand(b, operand)));
        LLVMSetAlignment(a, LW_MIN(LLVMGetAlignment(a), LLVMGetAlignment(b)));
        lw_drop_promises(a);
        lw_move_before(a, place);
        lw_replace(b, a);
    }
    for (unsigned side = 0; side < 2; side++)
        move_up_to(&arms[side], LLVMGetBasicBlockTerminator(arms[side].block->ref), place);
    lw_build_before(unit, place);
    lw_each(LLVMValueRef, phi, &phis)
        lw_replace(phi,
                   choose(unit, is_first, lw_incoming(phi, arms[0].block->ref), lw_incoming(phi, arms[1].block->ref)));
    for (unsigned side = 0; side < 2; side++)
        LLVMDeleteBasicBlock(arms[side].block->ref);
}

static bool may_merge(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *join,
                      struct arm arms[2])
{
    if (!join->loop || join->latch || join->predecessors.count != 2)
        return false;
    for (unsigned side = 0; side < 2; side++)
        if (!read_arm(join->predecessors.items[side], &arms[side]) || !is_at_hand(graph, arms[side].block, join))
            return false;
    bool is_on_data = false;
    lw_each(struct lw_block *, from, &arms[0].block->predecessors)
        is_on_data |= from->loop == join->loop && lw_list_has(&arms[1].block->predecessors, from) &&
                      depends_on_data(graph, join->loop, lw_condition(from), 0);
    bool matches = is_on_data && arms[0].count == arms[1].count;
    for (unsigned i = 0; matches && i < arms[0].count; i++)
        matches = may_pair(unit, graph, join->loop, arms[0].accesses[i], arms[1].accesses[i]);
    return matches;
}

/* An arm that is itself such a join waits for the next sweep. */
static bool merge_in(struct lw_unit *unit, LLVMValueRef function)
{
    const struct lw_graph *graph = lw_normalized_graph(unit, function);
    struct lw_list found = {0};
    struct lw_map is_taken = {0};
    lw_each(struct lw_block *, join, &graph->blocks) {
        struct arm arms[2];
        if (!may_merge(unit, graph, join, arms) || lw_map_get(&is_taken, arms[0].block) ||
            lw_map_get(&is_taken, arms[1].block) || !lw_apply(unit, LW_OPT_MERGE_ARMS))
            continue;
        lw_map_mark(unit->pool, &is_taken, join);
        lw_list_add(unit->pool, &found, memcpy(LW_NEW(unit->pool, struct arm, 2), arms, sizeof arms));
    }
    lw_each(const struct arm *, arms, &found)
        merge(unit, arms, arms->block->successors[0]->ref);
    return found.count;
}

void lw_merge_arms(struct lw_unit *unit)
{
    struct lw_list functions = unit->flags & LW_CODE_PLAIN ? (struct lw_list){0} : lw_definitions(unit);
    lw_each(LLVMValueRef, function, &functions)
        for (int i = 0; i < MOST_SWEEPS && lw_count_loops(function) && merge_in(unit, function); i++)
            lw_optimize(unit, function, "simplifycfg,early-cse<memssa>," LW_COMBINE ",simplifycfg");
}
