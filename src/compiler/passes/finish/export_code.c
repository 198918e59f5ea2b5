/* Gives the runtime what it must know of the finished code: the struct lw_code of abi/launch.h. */
#include "compiler/ir/formula.h"
#include "compiler/passes/passes.h"

#include <stddef.h>

/* What the C library, SLEEF and a signal's frame may need on top. */
enum { STACK_RESERVE = 64 << 10 };

/* No frame is larger than its variables and a slot for each of its values. */
static uint64_t bound_stack(struct lw_unit *unit, struct lw_map *bounds, LLVMValueRef function)
{
    uint64_t *bound = lw_map_get(bounds, function), deepest = 0;
    if (bound)
        return *bound;
    bound = LW_NEW(unit->pool, uint64_t, 1);
    lw_map_set(unit->pool, bounds, function, bound);
    lw_each_block(block, function)
        lw_each_instruction(value, block) {
            if (LLVMIsAAllocaInst(value))
                *bound += lw_variable_size(unit, value) + LLVMGetAlignment(value);
            if (LLVMTypeOf(value) != unit->nothing)
                *bound += LW_ROUND_UP(lw_size_of(unit, LLVMTypeOf(value)), sizeof(uint64_t));
            uint64_t inner = lw_callee(value) ? bound_stack(unit, bounds, lw_callee(value)) : 0;
            deepest = LW_MAX(deepest, inner + lw_copied_bytes(unit, value));
        }
    return *bound += deepest;
}

/* Leaves the builder in it. Its parameters are pointers, the first to the launch. */
static LLVMValueRef begin_function(struct lw_unit *unit, const char *name, LLVMTypeRef result, unsigned count)
{
    LLVMTypeRef parameters[] = {unit->pointer, unit->pointer};
    LLVMValueRef function = LLVMAddFunction(unit->module, name, LLVMFunctionType(result, parameters, count, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMPositionBuilderAtEnd(unit->builder, LLVMAppendBasicBlockInContext(unit->context, function, ""));
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    return function;
}

static LLVMValueRef build_row_length(struct lw_unit *unit)
{
    const struct lw_fine_range *fine = &unit->fine;
    const struct lw_formula *length =
        lw_has_added_dimension(fine) ? fine->axes[fine->axis_count - 1].count : fine->row_length;
    if (!length)
        return LLVMConstNull(unit->pointer);
    LLVMValueRef function = begin_function(unit, "lw.row_length", unit->i64, 1);
    LLVMBuildRet(unit->builder, lw_build_formula_at(unit, length, LLVMGetParam(function, 0)));
    return function;
}

static LLVMValueRef build_count_elements(struct lw_unit *unit)
{
    if (!unit->code.spread.kinds)
        return LLVMConstNull(unit->pointer);
    LLVMValueRef function = begin_function(unit, "lw.count_elements", unit->nothing, 2);
    LLVMValueRef launch = LLVMGetParam(function, 0);
    for (unsigned dimension = 0; dimension < 3; dimension++) {
        const struct lw_spread_axis *axis = &unit->spread.axes[dimension];
        if (!axis->counts.count)
            continue;
        LLVMValueRef count = lw_build_formula_at(unit, axis->counts.items[0], launch), zero = lw_int(unit->i64, 0);
        for (unsigned i = 0; i < axis->counts.count; i++) {
            LLVMValueRef own = i ? lw_build_formula_at(unit, axis->counts.items[i], launch) : count;
            count = LLVMBuildSelect(unit->builder, LLVMBuildICmp(unit->builder, LLVMIntEQ, own, count, ""), count, zero,
                                    "");
            count = LLVMBuildSelect(unit->builder, lw_build_formula_at(unit, axis->tests.items[i], launch), count, zero,
                                    "");
        }
        LLVMBuildStore(unit->builder, LLVMBuildFreeze(unit->builder, count, ""),
                       lw_offset(unit, LLVMGetParam(function, 1), dimension * (int64_t)sizeof(uint64_t)));
    }
    LLVMBuildRetVoid(unit->builder);
    return function;
}

void lw_export_code(struct lw_unit *unit)
{
    struct lw_code code = unit->code;
    code.tier = unit->tier;
    code.tier.tuned_cost = lw_final_cost(unit);
    code.item_cost = code.tier.is_quick ? 0 : code.item_cost;
    code.stack_bytes = bound_stack(unit, &(struct lw_map){0}, unit->kernel) + STACK_RESERVE;
    size_t numbers = offsetof(struct lw_code, rows);
    LLVMValueRef parts[] = {
        unit->kernel, build_row_length(unit), build_count_elements(unit),
        LLVMConstStringInContext2(unit->context, (const char *)&code + numbers, sizeof code - numbers, true)};
    LLVMValueRef value = LLVMConstStructInContext(unit->context, parts, LW_COUNT(parts), false);
    LLVMValueRef symbol = LLVMAddGlobal(unit->module, LLVMTypeOf(value), LW_CODE_SYMBOL);
    LLVMSetInitializer(symbol, value);
    LLVMSetGlobalConstant(symbol, true);
    if (!(unit->flags & LW_CODE_UNANNOUNCED))
        lw_buffer_printf(unit->job->log, "kernel %s runs at width %u on %s\n", unit->job->kernel->name,
                         (unsigned)code.width, unit->variant->name);
}
