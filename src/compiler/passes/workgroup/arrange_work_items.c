/* Decides what the work-item loops run over: the work-items of a group by their ids or in one line, or, where the
 * kernel cannot tell, any box of the range.
 *
 *     for (group ...) for (lid < 3) body(group * 3 + lid);
 * becomes
 *     for (id in a tile of any size) body(id);
 *
 * Free tiles rely on the kernel having no barrier, local memory or group function; no kept call has one, and
 * pass-context has made a call's ids the kernel's. A work-item may still wait for another of its group through
 * global memory, so the runtime cuts the tiles of a kernel that may wait at the ends of groups. */
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

enum { SHORTEST_ROW = 4 }; /* that fills the narrowest vector */

/* Local ids and sizes are small, and vectors divide 32-bit numbers much faster. */
static LLVMValueRef divide(struct lw_unit *unit, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b, bool is_small)
{
    LLVMTypeRef type = is_small ? unit->i32 : unit->i64;
    LLVMValueRef dividend = LLVMBuildTrunc(unit->builder, a, type, "");
    LLVMValueRef divisor = LLVMBuildTrunc(unit->builder, b, type, "");
    return LLVMBuildZExt(unit->builder, LLVMBuildBinOp(unit->builder, opcode, dividend, divisor, ""), unit->i64, "");
}

static LLVMValueRef from_linear_id(struct lw_unit *unit, enum lw_primitive primitive, LLVMValueRef call)
{
    if (primitive != LW_LOCAL_ID && primitive != LW_GLOBAL_ID)
        return NULL;
    unsigned dimension = lw_primitive_number(call);
    LLVMValueRef id = lw_query(unit, LW_LOCAL_LINEAR_ID, 0);
    for (unsigned lower = 0; lower < dimension; lower++)
        id = divide(unit, LLVMUDiv, id, lw_query(unit, LW_LOCAL_SIZE, lower), true);
    id = divide(unit, LLVMURem, id, lw_query(unit, LW_LOCAL_SIZE, dimension), true);
    if (primitive == LW_LOCAL_ID)
        return id;
    LLVMValueRef group = lw_query(unit, LW_GROUP_ID, dimension);
    LLVMValueRef first = LLVMBuildMul(unit->builder, group, lw_query(unit, LW_ENQUEUED_LOCAL_SIZE, dimension), "");
    first = LLVMBuildAdd(unit->builder, first, lw_query(unit, LW_GLOBAL_OFFSET, dimension), "");
    return LLVMBuildAdd(unit->builder, first, id, "");
}

static LLVMValueRef from_local_ids(struct lw_unit *unit, enum lw_primitive primitive, LLVMValueRef call)
{
    (void)call;
    if (primitive != LW_LOCAL_LINEAR_ID)
        return NULL;
    LLVMValueRef id = lw_int(unit->i64, 0);
    for (unsigned dimension = 3; dimension-- > 0;)
        if (unit->local_size[dimension] != 1) {
            id = LLVMBuildMul(unit->builder, id, lw_query(unit, LW_LOCAL_SIZE, dimension), "");
            id = LLVMBuildAdd(unit->builder, id, lw_query(unit, LW_LOCAL_ID, dimension), "");
        }
    return id;
}

static LLVMValueRef from_global_id(struct lw_unit *unit, enum lw_primitive primitive, LLVMValueRef call)
{
    if (primitive != LW_LOCAL_ID && primitive != LW_GROUP_ID)
        return NULL;
    unsigned dimension = lw_primitive_number(call);
    LLVMValueRef id = lw_query(unit, LW_GLOBAL_ID, dimension);
    id = LLVMBuildSub(unit->builder, id, lw_query(unit, LW_GLOBAL_OFFSET, dimension), "");
    return divide(unit, primitive == LW_LOCAL_ID ? LLVMURem : LLVMUDiv, id, lw_query(unit, LW_LOCAL_SIZE, dimension),
                  unit->flags & LW_CODE_SMALL_RANGE);
}

static void rewrite(struct lw_unit *unit, LLVMValueRef rule(struct lw_unit *, enum lw_primitive, LLVMValueRef))
{
    struct lw_list all = lw_instructions(unit, unit->kernel);
    lw_each(LLVMValueRef, call, &all) {
        lw_build_before(unit, call);
        LLVMValueRef value = rule(unit, lw_primitive_of(unit, call), call);
        if (value)
            lw_replace(call, LLVMBuildTrunc(unit->builder, value, LLVMTypeOf(call), ""));
    }
}

bool lw_has_local_memory(const struct lw_unit *unit)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(unit->module); global; global = LLVMGetNextGlobal(global))
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == LW_SPACE_LOCAL && LLVMGetFirstUse(global))
            return true;
    for (unsigned i = 0; i < unit->job->kernel->argument_count; i++)
        if (unit->job->kernel->arguments[i].kind == LW_ARGUMENT_LOCAL && LLVMGetFirstUse(LLVMGetParam(unit->kernel, i)))
            return true;
    return false;
}

void lw_arrange_work_items(struct lw_unit *unit)
{
    bool calls[LW_PRIMITIVE_COUNT] = {0};
    lw_each_block(block, unit->kernel)
        lw_each_instruction(instruction, block)
            calls[lw_primitive_of(unit, instruction)] = true;
    unit->has_barriers = calls[LW_BARRIER] || calls[LW_PAUSE];
    unit->has_sub_groups = lw_width(unit) > 1 && unit->job->kernel->uses & LW_USES_SUB_GROUPS;
    unit->has_sub_groups |= calls[LW_LANE] || calls[LW_BALLOT] || calls[LW_SHUFFLE] || calls[LW_LANE_BARRIER];

    uint32_t *size = unit->local_size;
    bool cooperates = calls[LW_BARRIER] || unit->has_sub_groups || calls[LW_GROUP_SCRATCH] || lw_has_local_memory(unit);
    bool sees_groups = calls[LW_LOCAL_ID] || calls[LW_LOCAL_LINEAR_ID] || calls[LW_GROUP_ID] || calls[LW_LOCAL_SIZE];
    bool has_short_rows = size[0] && size[0] < lw_width(unit);
    bool fills_whole_vectors = size[0] && (size[0] % lw_width(unit) == 0 || size[1] * size[2] == 1);
    /* The runtime cuts such quick code's range into groups, and free tiles would have to begin at whole vectors. */
    bool runs_by_groups = unit->tier.is_quick && unit->request.lanes != 1 && unit->job->kernel->uses & LW_USES_GROUPS &&
                          !unit->code.spread.kinds;
    unit->groupless =
        !cooperates && !runs_by_groups && (!sees_groups || has_short_rows) && lw_apply(unit, LW_OPT_FREE_TILES);
    unit->merged_groups = unit->groupless || unit->request.groups <= 1 ? 1 : lw_groups_to_merge(unit);
    unit->linear = unit->merged_groups > 1 ? false
                   : unit->has_sub_groups
                       ? !fills_whole_vectors && lw_width(unit) > 1
                       : !unit->groupless && has_short_rows && (size[0] < SHORTEST_ROW || unit->request.is_linear) &&
                             size[1] * size[2] > 1;

    rewrite(unit, unit->linear ? from_linear_id : from_local_ids);
    if (unit->groupless) {
        rewrite(unit, from_global_id);
        size[0] = size[1] = size[2] = 0;
    }
}
