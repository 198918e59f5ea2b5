/* Grants or declines a request for quick code, and guesses what tuned code costs to compile.
 *
 * Quick code is plain code that skips LLVM's loop passes, most of its clean-up and its optimizing code generator. A
 * small kernel would save too little by that, and is tuned at once. This pass comes after simplify, on which the passes
 * that tolerate races rely, and before any pass that reads LW_CODE_TUNING_HINTS. */
#include "compiler/ir/divide.h"
#include "compiler/passes/passes.h"

/* Nanoseconds, fitted to the kernels of SHOC, PolyBench and SNU-NPB. */
enum { LEAST_COST = 6000000, INSTRUCTION_COST = 100000, FINAL_INSTRUCTION_COST = 35000 };
/* A large launch soon makes up for a few milliseconds of compiling. */
enum { LEAST_COST_IF_SMALL = 9000000, LEAST_COST_IF_LARGE = 100000000 };
/* With more, the tuned code is seldom in lanes, and quick code in lanes takes as long to compile. */
enum { MOST_LOOPS_IN_LANES = 6 };

static bool has_local_memory(const struct lw_kernel_info *kernel)
{
    bool has = kernel->local_bytes;
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        has |= kernel->arguments[i].kind == LW_ARGUMENT_LOCAL;
    return has;
}

/* A kernel that waits must run in tiles of whole groups, which leaves no way to hand a launch over. */
static bool is_quick(const struct lw_unit *unit)
{
    uint64_t least = unit->flags & LW_CODE_SMALL_LAUNCH ? LEAST_COST_IF_SMALL : LEAST_COST_IF_LARGE;
    if (unit->flags & LW_CODE_PLAIN || unit->waits)
        return false;
    return unit->flags & (LW_CODE_QUICK | LW_CODE_COUNTS) ||
           (unit->flags & LW_CODE_MAY_BE_QUICK && unit->tier.tuned_cost >= least);
}

/* Programs that share local memory count on the lockstep of lanes, though nothing promises it. */
static bool keeps_lanes(struct lw_unit *unit)
{
    if (unit->flags & LW_CODE_COUNTS)
        return false;
    return has_local_memory(unit->job->kernel) ||
           (!(unit->flags & LW_CODE_SMALL_LAUNCH) && lw_count_loops(unit->kernel) <= MOST_LOOPS_IN_LANES);
}

static uint64_t cost_at(struct lw_unit *unit, uint64_t instruction_cost)
{
    struct lw_list functions = lw_definitions(unit);
    uint64_t cost = LEAST_COST;
    lw_each(LLVMValueRef, function, &functions)
        cost += lw_count_instructions(function) * instruction_cost;
    return cost;
}

/* Widening makes some kernels thirty times as long. */
uint64_t lw_final_cost(struct lw_unit *unit)
{
    return LW_MAX(unit->tier.tuned_cost, unit->tier.is_quick ? 0 : cost_at(unit, FINAL_INSTRUCTION_COST));
}

void lw_choose_tier(struct lw_unit *unit)
{
    unit->tier.tuned_cost = cost_at(unit, INSTRUCTION_COST);
    unit->tier.is_quick = is_quick(unit);
    if (!unit->tier.is_quick)
        return;
    unit->flags = (unit->flags | LW_CODE_PLAIN) & ~LW_CODE_TUNING_HINTS;
    unit->request = (struct lw_candidate){.lanes = !keeps_lanes(unit)};
    lw_buffer_printf(&unit->summary, "quick code; ");
}
