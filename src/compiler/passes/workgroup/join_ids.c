/* Finds the global ids that a program puts together itself, as those ported from CUDA do. A kernel that has no other
 * use for its groups then becomes groupless.
 *
 *     i = get_group_id(0) * 1024 + start + get_local_id(0) * 4;    in groups of 256
 * becomes
 *     i = (get_global_id(0) - get_global_offset(0)) * 4 + start;
 *
 * It relies on the launch having the unit's local size. An id is below 2^31 or has 64 bits, so one cast of it keeps
 * all the bits that count in the sum's type. */
#include "compiler/analysis/stride.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

enum { MOST_TERMS = 8 };

/* factor * value. An id may be narrower than the sum. */
struct term {
    LLVMValueRef value;
    uint64_t factor;
};

struct sum {
    struct term others[MOST_TERMS];
    unsigned count, visits;
    uint64_t local[3], group[3]; /* the factors of the ids */
};

static bool add_id(struct lw_unit *unit, struct sum *sum, LLVMValueRef value, uint64_t factor)
{
    if (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value) || LLVMIsATruncInst(value)) {
        value = LLVMGetOperand(value, 0);
        /* LLVM scales a small id before it extends it. */
        struct lw_stride_rule rule = lw_stride_rule_of(value);
        bool is_product = lw_opcode(value) == LLVMMul || lw_opcode(value) == LLVMShl;
        if (is_product && rule.is_constant && rule.number > 0 && LLVMGetNSW(value)) {
            factor *= rule.factors[0];
            value = LLVMGetOperand(value, 0);
        }
    }
    enum lw_primitive primitive = lw_primitive_of(unit, value);
    if (primitive != LW_LOCAL_ID && primitive != LW_GROUP_ID)
        return false;
    (primitive == LW_LOCAL_ID ? sum->local : sum->group)[lw_primitive_number(value)] += factor;
    return true;
}

static bool is_sum(LLVMValueRef value)
{
    struct lw_stride_rule rule = lw_stride_rule_of(value);
    return LLVMIsABinaryOperator(value) && rule.motion == LW_LINEAR && !rule.is_real && !rule.has_offset &&
           LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64;
}

/* Returns false if there are too many terms. */
static bool add_terms(struct lw_unit *unit, struct sum *sum, LLVMValueRef value, uint64_t factor)
{
    if (!factor || add_id(unit, sum, value, factor))
        return true;
    if (is_sum(value) && ++sum->visits <= MOST_TERMS) {
        struct lw_stride_rule rule = lw_stride_rule_of(value);
        return add_terms(unit, sum, LLVMGetOperand(value, 0), factor * rule.factors[0]) &&
               add_terms(unit, sum, LLVMGetOperand(value, 1), factor * rule.factors[1]);
    }
    if (sum->count == MOST_TERMS)
        return false;
    sum->others[sum->count++] = (struct term){value, factor};
    return true;
}

static bool holds_global_id(const struct lw_unit *unit, const struct sum *sum, unsigned dimension)
{
    uint64_t size = unit->local_size[dimension];
    return sum->group[dimension] && (size == 1 || sum->group[dimension] == sum->local[dimension] * size);
}

static LLVMValueRef plus(struct lw_unit *unit, LLVMValueRef total, struct term term)
{
    LLVMTypeRef type = LLVMTypeOf(total);
    LLVMValueRef value = LLVMBuildTrunc(unit->builder, term.value, type, "");
    return LLVMBuildAdd(unit->builder, total,
                        LLVMBuildMul(unit->builder, value, lw_int(type, (int64_t)term.factor), ""), "");
}

/* Returns whether it has replaced the value. */
static bool join(struct lw_unit *unit, LLVMValueRef value)
{
    struct sum sum = {0};
    if (!(is_sum(value) || lw_primitive_of(unit, value) == LW_GROUP_ID) || !add_terms(unit, &sum, value, 1))
        return false;
    bool has_id = false;
    for (unsigned dimension = 0; dimension < 3; dimension++) {
        if ((sum.local[dimension] || sum.group[dimension]) && !holds_global_id(unit, &sum, dimension))
            return false;
        has_id |= sum.group[dimension] != 0;
    }
    if (!has_id || !lw_apply(unit, LW_OPT_JOIN_IDS))
        return false;
    lw_build_before(unit, value);
    LLVMValueRef total = LLVMConstNull(LLVMTypeOf(value));
    for (unsigned dimension = 0; dimension < 3; dimension++) {
        if (!sum.group[dimension])
            continue;
        LLVMValueRef id = lw_query(unit, LW_GLOBAL_ID, dimension);
        id = LLVMBuildSub(unit->builder, id, lw_query(unit, LW_GLOBAL_OFFSET, dimension), "");
        total =
            plus(unit, total, (struct term){id, (unit->local_size[dimension] == 1 ? sum.group : sum.local)[dimension]});
    }
    for (unsigned i = 0; i < sum.count; i++)
        total = plus(unit, total, sum.others[i]);
    lw_replace(value, total);
    return true;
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
    lw_each(LLVMValueRef, value, &all)
        found |= join(unit, value);
    if (found)
        lw_optimize(unit, unit->kernel, LW_COMBINE ",early-cse,adce");
}
