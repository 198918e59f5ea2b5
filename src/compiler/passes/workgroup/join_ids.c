/* Finds the global ids that a program puts together itself, as those ported from CUDA do. A kernel that has no other
 * use for its groups then becomes groupless.
 *
 *     i = get_group_id(0) * 256 + get_local_id(0);    in groups of 256
 * becomes
 *     i = get_global_id(0) - get_global_offset(0);
 *
 * It relies on the launch having the unit's local size. An id is below 2^31 or has 64 bits, so one cast of it keeps
 * all the bits that count in the sum's type. */
#include "compiler/analysis/stride.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

/* The call of an id whose low bits the value has, as far as its own type goes; or NULL. */
static LLVMValueRef id_in(struct lw_unit *unit, LLVMValueRef value, enum lw_primitive primitive)
{
    if (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value) || LLVMIsATruncInst(value))
        value = LLVMGetOperand(value, 0);
    return lw_primitive_of(unit, value) == primitive ? value : NULL;
}

/* Whether it is the first id of the group, in this dimension. */
static bool starts_group(struct lw_unit *unit, LLVMValueRef value, unsigned dimension)
{
    struct lw_stride_rule rule = lw_stride_rule_of(value);
    bool is_product =
        rule.motion == LW_LINEAR && rule.is_constant && (lw_opcode(value) == LLVMMul || lw_opcode(value) == LLVMShl);
    LLVMValueRef group = is_product ? id_in(unit, LLVMGetOperand(value, 0), LW_GROUP_ID) : NULL;
    return group && lw_primitive_number(group) == dimension && rule.factors[0] == unit->local_size[dimension];
}

/* The dimension whose global id the value is, less the offset; or -1. */
static int dimension_of(struct lw_unit *unit, LLVMValueRef value)
{
    if (lw_primitive_of(unit, value) == LW_GROUP_ID && unit->local_size[lw_primitive_number(value)] == 1)
        return (int)lw_primitive_number(value);
    bool adds = lw_opcode(value) == LLVMAdd || (lw_opcode(value) == LLVMOr && LLVMGetIsDisjoint(value));
    for (unsigned i = 0; adds && i < 2; i++) {
        LLVMValueRef local = id_in(unit, LLVMGetOperand(value, i), LW_LOCAL_ID);
        if (local && starts_group(unit, LLVMGetOperand(value, !i), lw_primitive_number(local)))
            return (int)lw_primitive_number(local);
    }
    return -1;
}

void lw_join_ids(struct lw_unit *unit)
{
    bool is_open = unit->local_size[0] && !(unit->flags & LW_CODE_PLAIN) && !unit->tier.is_quick &&
                   !(unit->job->kernel->uses & LW_USES_SUB_GROUPS);
    struct lw_list all = is_open ? lw_instructions(unit, unit->kernel) : (struct lw_list){0};
    lw_each(LLVMValueRef, value, &all)
        if (lw_primitive_of(unit, value) == LW_BARRIER)
            return;
    bool found = false;
    lw_each(LLVMValueRef, value, &all) {
        int dimension = dimension_of(unit, value);
        if (dimension < 0 || !lw_apply(unit, LW_OPT_JOIN_IDS))
            continue;
        lw_build_before(unit, value);
        LLVMValueRef id = lw_query(unit, LW_GLOBAL_ID, (unsigned)dimension);
        id = LLVMBuildSub(unit->builder, id, lw_query(unit, LW_GLOBAL_OFFSET, (unsigned)dimension), "");
        lw_replace(value, LLVMBuildTrunc(unit->builder, id, LLVMTypeOf(value), ""));
        found = true;
    }
    if (found)
        lw_optimize(unit, unit->kernel, LW_COMBINE ",early-cse,adce");
}
