/* Specializes a kernel on integer arguments. find-steering tells the runtime which are worth it, and bind-values
 * replaces those that the runtime then vouches for with constants.
 *
 * No result may change. So this comes after inline-calls and lower-is-constant, which choose between formulas that
 * round differently. And it leaves kernels that flush subnormal numbers alone: LLVM drops a product with a factor that
 * has become 1, which would have flushed. */
#include "compiler/ir/types.h"
#include "compiler/passes/passes.h"

enum { MOST_STEERING = 64 }; /* the bits of lw_tier.steering */
enum { MOST_FOLLOWED = 256 };

static bool may_bind(const struct lw_unit *unit, unsigned index)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(unit->kernel, index));
    return unit->job->kernel->arguments[index].kind == LW_ARGUMENT_VALUE && lw_is_integer(type) &&
           lw_size_of(unit, type) <= sizeof(uint64_t) && !(unit->flags & LW_CODE_FLUSHES);
}

void lw_bind_values(struct lw_unit *unit)
{
    const struct lw_specialization *known = unit->job->specialization;
    for (const struct lw_fact *fact = known->facts; fact < known->facts + known->fact_count; fact++) {
        LLVMValueRef parameter = LLVMGetParam(unit->kernel, (unsigned)fact->argument);
        if (may_bind(unit, (unsigned)fact->argument))
            LLVMReplaceAllUsesWith(parameter, lw_int(LLVMTypeOf(parameter), (int64_t)fact->value));
    }
}

static bool is_arithmetic(LLVMValueRef value)
{
    return LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsASelectInst(value) ||
           LLVMIsAFreezeInst(value) || LLVMIsAPHINode(value) || LLVMIsAIntrinsicInst(value) ||
           LLVMIsAInsertElementInst(value) || LLVMIsAShuffleVectorInst(value);
}

static bool divides_by(LLVMValueRef user, LLVMValueRef value)
{
    LLVMOpcode opcode = lw_opcode(user);
    return (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem) &&
           LLVMGetOperand(user, 1) == value;
}

static bool is_steered(LLVMValueRef user)
{
    LLVMOpcode opcode = lw_opcode(user);
    if (opcode == LLVMMul || opcode == LLVMShl)
        return !LLVMIsAConstant(LLVMGetOperand(user, 1));
    /* A pointer that a loop steps along. */
    if (opcode == LLVMGetElementPtr)
        return LLVMIsAPHINode(LLVMGetOperand(user, 0));
    return opcode == LLVMICmp || opcode == LLVMSwitch;
}

/* Follows the argument through a few steps of integer arithmetic. Further on it has mostly been mixed with data. */
static void follow(struct lw_unit *unit, unsigned index)
{
    struct lw_list reached = {0};
    struct lw_map seen = {0};
    lw_list_add(unit->pool, &reached, LLVMGetParam(unit->kernel, index));
    lw_each(LLVMValueRef, value, &reached)
        lw_each_use(use, value) {
            LLVMValueRef user = LLVMGetUser(use);
            LLVMTypeRef type = LLVMTypeOf(user);
            unit->tier.steering |= (uint64_t)is_steered(user) << index;
            unit->tier.divisors |= (uint64_t)divides_by(user, value) << index;
            if (reached.count < MOST_FOLLOWED && is_arithmetic(user) && lw_is_integer(lw_lane_type(type)) &&
                lw_map_mark(unit->pool, &seen, user))
                lw_list_add(unit->pool, &reached, user);
        }
}

void lw_find_steering(struct lw_unit *unit)
{
    for (unsigned i = 0; i < LW_MIN(unit->job->kernel->argument_count, MOST_STEERING); i++)
        if (may_bind(unit, i) && !(unit->flags & LW_CODE_PLAIN))
            follow(unit, i);
    uint64_t all = unit->tier.steering | unit->tier.divisors;
    for (unsigned i = 0; i < MOST_STEERING; i++)
        if (all >> i & 1)
            lw_buffer_printf(&unit->summary, "%s %s; ", unit->job->kernel->arguments[i].name,
                             unit->tier.divisors >> i & 1 ? "divides" : "steers");
}
